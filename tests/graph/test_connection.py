import json
import socket

import pytest

from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings.neo4j import Neo4jSettings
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
    [("CREATE (:A)", "--write"), ("MACH (n)", "Invalid input"), (" ", "empty")],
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
