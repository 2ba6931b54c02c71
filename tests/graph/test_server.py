import ipaddress
import shutil
import subprocess
import sys
import time
from contextlib import closing
from urllib.request import urlopen

import psutil
import pytest

from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings.neo4j import Neo4jSettings
from corder.graph.server import Server, ServerStatus
from corder.graph.server.home import Home
from corder.graph.server.processes import is_alive
from tests.graph.networks import column, crowd, expected, held, publisher

START = """
import sys, pathlib
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings.neo4j import Neo4jSettings
from corder.graph.server import Server
Server(Project(pathlib.Path(sys.argv[1])), Neo4jSettings(), Progress()).start()
"""


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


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
    assert home.password_file.stat().st_mode & 0o077 == 0
    with urlopen(f"{shared_server.status().http}/browser/") as page:
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_two_commands_get_one_server_which_ends_with_its_project(folder):
    command = [sys.executable, "-P", "-c", START, str(folder)]
    both = [subprocess.Popen(command, stdout=-1, stderr=-1) for _ in range(2)]
    # This returns only because the server holds neither pipe.
    assert [(*each.communicate(), each.returncode) for each in both] == [(b"", b"", 0)] * 2
    (java,) = [each for each in processes_of(folder) if each.name().startswith("java")]

    keeper = psutil.Process(home_of(folder).state().keeper)
    keeper.kill()
    wait_for_exit(keeper)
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
        home_of(folder).password_file.unlink()
        assert column(connection, "MATCH (n:Note) RETURN n.text") == ["kept"]
    server.start(keep=True)
    time.sleep(3)
    assert server.status() == before
    assert server.password() != password


def test_a_damaged_store_is_set_aside_and_republished(folder):
    progress, nodes = Notes(), crowd(5, 2)
    server = server_in(folder, progress)
    with closing(server.connect()) as connection, publisher(connection, folder) as publish:
        publish(*nodes)
        server.stop()
        (home_of(folder).data / "databases" / "neo4j" / "neostore").write_bytes(b"damage" * 2000)
        publish(*nodes)
        assert held(connection) == expected(nodes)
    assert "set-aside-1" in progress.notes[0]
    assert (home_of(folder).folder / "set-aside-1" / "databases" / "neo4j" / "neostore").exists()
