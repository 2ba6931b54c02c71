import json
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
import trustme
from neo4j.exceptions import Neo4jError

from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Neo4jSettings
from corder.graph.connection import PAUSES
from corder.graph.server import Server


@pytest.fixture
def own(database, tmp_path):
    return Server(Project(tmp_path), Neo4jSettings(server="own"), Progress())


def test_answers_are_plain_data(database):
    database.run("CREATE (:A {n: 1})-[:R {on: date('2024-01-02')}]->(:B)", write=True)
    table = database.run(
        "MATCH p = (:B)<-[r]-(a) RETURN a, r, p, 0.0 / $zero AS nan", {"zero": 0.0}
    )
    a = {"labels": ["A"], "properties": {"n": 1}}
    r = {"type": "R", "properties": {"on": "2024-01-02"}}
    b = {"labels": ["B"], "properties": {}}
    path = {"nodes": [b, a], "relationships": [{**r, "start": 1, "end": 0}]}
    assert table.columns == ("a", "r", "p", "nan")
    assert json.loads(json.dumps(table.rows)) == [{"a": a, "r": r, "p": path, "nan": "nan"}]


@pytest.mark.parametrize(
    ("statement", "message"),
    [("CREATE (:A)", "Add `write`"), ("MACH (n)", "Invalid input"), (" ", "empty")],
)
def test_a_refused_statement_says_why(database, statement, message):
    with pytest.raises(CorderError, match=message):
        database.run(statement)
    assert database.read("MATCH (n) RETURN n") == []


def test_an_own_server_is_reached_and_never_stopped(own, tmp_path):
    own.launch()
    own.start()
    own.stop()
    assert own.status().running
    assert list(tmp_path.iterdir()) == []


def test_the_variables_alone_do_not_choose_a_server(database, tmp_path):
    assert not Server(Project(tmp_path), Neo4jSettings(), Progress()).status().running


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("NEO4J_URI", "", "NEO4J_URI is not set"),
        ("NEO4J_URI", "http://", "web address"),
        ("NEO4J_URI", "graph", "not a Neo4j address"),
        ("NEO4J_PASSWORD", "mistyped", "refused the password"),
        ("NEO4J_DATABASE", "absent", "NEO4J_DATABASE"),
    ],
)
def test_a_wrong_variable_is_named(own, monkeypatch, variable, value, message):
    monkeypatch.setenv(variable, value)
    with pytest.raises(CorderError, match=message):
        own.connect().read("RETURN 1")


def test_an_address_with_no_server_is_named(own, monkeypatch):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{silent.getsockname()[1]}")
        assert not own.status().running
        with pytest.raises(CorderError, match="does not answer"):
            own.connect()


def test_the_users_home_database_is_the_default(own, monkeypatch):
    monkeypatch.delenv("NEO4J_DATABASE")
    with closing(own.connect()) as connection:
        assert connection._address.database is None
        assert connection.read("CALL db.info() YIELD name") == [{"name": "neo4j"}]


def test_an_untrusted_certificate_is_named(own, monkeypatch):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)

    def shake_hands():
        with suppress(OSError), listener.accept()[0] as client:
            context.wrap_socket(client, server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=shake_hands, daemon=True).start()
        monkeypatch.setenv("NEO4J_URI", f"bolt+s://127.0.0.1:{listener.getsockname()[1]}")
        with pytest.raises(CorderError, match=r"certificate.*not trusted: unable to get local"):
            own.connect()


def test_the_loser_of_a_deadlock_is_retried(database):
    database.run("CREATE (:A {n: 0}), (:B {n: 0})", write=True)
    both_hold_one, attempts = threading.Barrier(2), []

    def add_to_both(first, second):
        attempts.append(first)
        with database.session(write=True) as session, session.begin_transaction() as transaction:
            transaction.run(f"MATCH (x:{first}) SET x.n = x.n + 1").consume()
            if attempts.count(first) == 1:
                both_hold_one.wait()
            transaction.run(f"MATCH (x:{second}) SET x.n = x.n + 1").consume()

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda pair: database.with_retries(lambda: add_to_both(*pair)), ["AB", "BA"]))
    assert len(attempts) > 2
    assert database.read("MATCH (x) RETURN x.n AS n") == [{"n": 2}] * 2


@pytest.mark.parametrize(
    ("code", "pauses"),
    [
        ("Neo.ClientError.Cluster.NotALeader", list(PAUSES)),
        ("Neo.ClientError.General.ForbiddenOnReadOnlyDatabase", list(PAUSES)),
        ("Neo.TransientError.General.MemoryPoolOutOfMemoryError", []),
        ("Neo.DatabaseError.Statement.ExecutionFailed", []),
    ],
)
def test_only_what_may_pass_is_retried_and_with_pauses(database, monkeypatch, code, pauses):
    """A single server never sends the first two, so the driver's errors are raised directly."""
    slept = []
    monkeypatch.setattr("corder.graph.connection.time", SimpleNamespace(sleep=slept.append))

    def fail():
        with database.session():
            raise Neo4jError._hydrate_neo4j(code=code, message="the server's words")

    with pytest.raises(CorderError, match="the server's words"):
        database.with_retries(lambda: database.with_retries(fail))
    assert slept == pauses
