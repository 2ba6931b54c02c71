"""One real Neo4j for the whole test session, which tests reach as a server of the user's own."""

from contextlib import closing

import pytest

from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Neo4jSettings
from corder.graph.server import Server

OWN_SERVER = '[neo4j]\nserver = "own"\n'
"""What a test's corder.toml needs, to use the `database` fixture."""

ADDITIONS = """
    MATCH (a:Person)-[tie:RELATED_TO {corder: true}]->(b:Person)
    WITH a, tie, b ORDER BY a.id, b.id LIMIT 1
    MATCH (network:Network)
    SET a.note = 'call', a:`Key person`, tie.checked = date('2024-02-29'), network.owner = 'IT'
    CREATE (a)-[:MENTORS {since: 2020}]->(b), (a)-[:MENTORS {since: 2020}]->(b),
           (:Room {name: '101'})-[:HOUSES]->(a), (a)-[:HOLDS]->(:Key), (b)-[:HOLDS]->(:Key)
"""
"""Every kind of addition that hangs on a network, with twin relationships and twin nodes."""


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    # Should the session be killed, the server stops when idle.
    server = Server(Project(tmp_path_factory.mktemp("neo4j")), Neo4jSettings(), Progress())
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture(scope="session")
def shared_connection(shared_server):
    with closing(shared_server.connect()) as connection:
        yield connection


@pytest.fixture
def database(shared_server, shared_connection, monkeypatch):
    """A connection to an empty database, which the NEO4J_* variables name."""
    empty(shared_connection)
    for name, value in variables(shared_server).items():
        monkeypatch.setenv(name, value)
    return shared_connection


def variables(server):
    status = server.status()
    return {
        "NEO4J_URI": status.bolt,
        "NEO4J_USERNAME": status.user,
        "NEO4J_PASSWORD": server.password(),
        "NEO4J_DATABASE": "neo4j",
    }


def empty(connection):
    for statement in (
        "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 20000 ROWS",
        "MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 20000 ROWS",
    ):
        connection.run(statement, write=True)


def whole_graph(connection):
    """Each node with its relationships, ours and users', in an order that can be compared."""
    rows = connection.run(
        "MATCH (n) RETURN n, [(n)-[r]->(m) | [r, m]] AS leaving, "
        "[(n)<-[r]-(m) | [r, m]] AS arriving"
    ).rows
    for row in rows:
        if "Network" in row["n"]["labels"]:
            row["n"] = row["n"]["properties"].get("owner")
        row["leaving"].sort(key=repr)
        row["arriving"].sort(key=repr)
    return sorted(map(repr, rows))
