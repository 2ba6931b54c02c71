import ipaddress
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest

from corder.base.errors import CorderError
from corder.base.processes import is_alive
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Neo4jSettings
from corder.base.workspace import open_workspace
from corder.graph.additions import tables
from corder.graph.server import Server, ServerStatus
from corder.graph.server.home import Home, State
from tests.graph.networks import Notes, column, crowd, expected, held, person, publisher, write
from tests.neo4j import ADDITIONS, whole_graph

SCHEMA = "SHOW INDEXES YIELD createStatement ORDER BY createStatement"
START = """
import sys, pathlib
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Neo4jSettings
from corder.graph.server import Server
Server(Project(pathlib.Path(sys.argv[1])), Neo4jSettings(), Progress()).start()
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "Zoë's lab"
    yield folder
    server_in(folder).stop()


def server_in(folder, progress=None, **settings):
    return Server(Project(folder), Neo4jSettings(**settings), progress or Progress())


def home_of(folder):
    return Home(folder.resolve() / ".corder" / "neo4j")


def processes_of(folder):
    mark = home_of(folder).mark
    return [p for p in psutil.process_iter(["cmdline"]) if mark in (p.info["cmdline"] or ())]


def copied(folder):
    with open_workspace(Project(folder)) as workspace:
        return tables.read(workspace, tables.COPIED)


def wait_for_exit(*processes):
    while any(map(is_alive, processes)):
        time.sleep(0.05)


def test_asking_and_stopping_leave_an_unused_folder_alone(folder):
    server_in(folder).stop()
    assert server_in(folder).status() == ServerStatus(False, "", "", "neo4j")
    assert not folder.exists()


def test_stopping_right_after_launching_leaves_no_process(shared_server, folder):
    server = server_in(folder)
    server.launch()
    server.stop()
    assert processes_of(folder) == []


def test_the_server_is_private_and_serves_browser(shared_server):
    home = shared_server._home
    sockets = psutil.Process(home.state().java).net_connections()
    addresses = [ipaddress.ip_address(each.laddr.ip) for each in sockets if each.status == "LISTEN"]
    assert [(getattr(a, "ipv4_mapped", None) or a).is_loopback for a in addresses] == [True, True]
    # Neo4j sets some modes itself, so the folder is what keeps other accounts out.
    for path in (home.folder, home.password_file, home.data / "dbms", home.logs / "debug.log"):
        assert path.stat().st_mode & 0o077 == 0
    with urlopen(f"{shared_server.status().http}/browser/") as page:
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_two_commands_get_one_server_which_ends_with_its_project(folder):
    command = [sys.executable, "-P", "-c", START, str(folder)]
    both = [subprocess.Popen(command, stdout=-1, stderr=-1) for _ in range(2)]
    # This returns only because the server holds neither pipe.
    assert [(*each.communicate(), each.returncode) for each in both] == [(b"", b"", 0)] * 2
    (java,) = [each for each in processes_of(folder) if each.name().startswith("java")]

    supervisor = psutil.Process(home_of(folder).state().supervisor)
    supervisor.kill()
    wait_for_exit(supervisor)
    server_in(folder).start()
    assert home_of(folder).state().java == java.pid

    running = processes_of(folder)
    shutil.rmtree(folder)
    wait_for_exit(*running)
    assert not folder.exists()


def test_an_idle_server_stops_and_comes_back_when_asked(folder):
    server = server_in(folder, idle_minutes=0.025)
    with closing(server.connect()) as connection:
        connection.run("CREATE (:Note {text: 'kept'})", write=True)
        before, password = server.status(), server.password()
        wait_for_exit(*processes_of(folder))
        assert not server.status().running
        assert [each.node.properties for each in copied(folder)] == [{"text": "kept"}]
        home_of(folder).password_file.unlink()
        assert column(connection, "MATCH (n:Note) RETURN n.text") == ["kept"]
    server.start(keep=True)
    time.sleep(3)
    assert server.status() == before
    assert server.password() != password


def test_a_damaged_store_is_set_aside_and_all_that_it_held_comes_back(folder):
    progress, nodes, home = Notes(), crowd(5, 2), home_of(folder)
    server = server_in(folder, progress)
    with closing(server.connect()) as connection, publisher(connection, folder) as publish:
        publish(*nodes)
        write(connection, ADDITIONS)
        write(connection, "CREATE (:Alone), (:Alone), (:Desk {n: 1})-[:BY]->(:Desk {n: 2})")
        write(connection, "CREATE CONSTRAINT desks FOR (d:Desk) REQUIRE d.n IS UNIQUE")
        write(connection, "CREATE FULLTEXT INDEX notes FOR (p:Person) ON EACH [p.note]")
        before = whole_graph(connection), column(connection, SCHEMA)
        server.stop()
        assert "INFO  Stopped." in (home.logs / "console.log").read_text("utf-8")
        (home.data / "databases" / "neo4j" / "neostore").write_bytes(b"damage" * 2000)
        write(connection, "CREATE (:Later)")

        # The new store is stopped before any run fills it, and by then has no supervisor.
        psutil.Process(home.state().supervisor).kill()
        server.stop()
        assert [each.node.labels for each in copied(folder)] == [("Later",)]

        publish(*nodes)
        write(connection, "MATCH (n:Later) DELETE n")
        assert (whole_graph(connection), column(connection, SCHEMA)) == before
    assert "set-aside-1" in progress.notes[0]
    assert (home.folder / "set-aside-1" / "databases" / "neo4j" / "neostore").exists()


def test_a_store_that_can_start_is_never_replaced(folder):
    server, home, nodes = server_in(folder), home_of(folder), crowd(5, 2)
    with closing(server.connect()) as connection, publisher(connection, folder) as publish:
        publish(*nodes)
        # Three values, each within our limit, are too long for one key: a Neo.DatabaseError.
        write(connection, "CREATE INDEX wide FOR (p:Person) ON (p.a, p.b, p.c)")
        java = home.state().java
        with pytest.raises(CorderError, match=r"(?s)too large to index.*drop it"):
            publish(*nodes, person("wide", **dict.fromkeys("abc", "x" * 4000)))
        server._request_check()
        assert home.state().java == java

        server.stop()
        (home.data / "databases" / "system" / "neostore").write_bytes(b"damage" * 2000)
        assert held(connection) == expected(nodes)
    assert list(home.folder.glob("set-aside-*/databases/neo4j")) == []


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of a running server's files")
def test_a_database_that_halted_on_a_full_disk_is_restarted(folder):
    server, home = server_in(folder), home_of(folder)
    server.start(keep=True)
    with closing(server.connect()) as connection:
        write(connection, "CREATE (:Note {text: 'kept'})")
        java = psutil.Process(home.state().java)
        java.rlimit(psutil.RLIMIT_FSIZE, (1, 1))
        with pytest.raises(CorderError):
            write(connection, "CREATE (:Note {text: 'refused'})")
        assert column(connection, "MATCH (n:Note) RETURN n.text") == ["kept"]
    assert home.state().java != java.pid and home.is_kept(home.state())
    assert list(home.folder.glob("set-aside-*")) == []


@pytest.mark.parametrize("operation", ["replace", "read_bytes"])
def test_the_state_outlasts_a_file_that_is_busy_as_on_windows(tmp_path, monkeypatch, operation):
    real, refusals = getattr(Path, operation), [PermissionError(13, "Access is denied")] * 2

    def busy(*arguments):
        if refusals:
            raise refusals.pop()
        return real(*arguments)

    monkeypatch.setattr(Path, operation, busy)
    Home(tmp_path).record(State(supervisor=7))
    assert Home(tmp_path).state() == State(supervisor=7)
    assert refusals == []
