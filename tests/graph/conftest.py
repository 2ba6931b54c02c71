import pytest

from tests.graph.networks import publisher, write


@pytest.fixture
def publish(database, tmp_path):
    with publisher(database, tmp_path) as publish:
        yield publish


@pytest.fixture
def small_transactions(database, monkeypatch):
    monkeypatch.setattr("corder.graph.publish.publisher.CHANGES_PER_HEAP_MB", 20 / database.heap_mb)


@pytest.fixture
def define(database):
    """Runs `CREATE INDEX name ...` or `CREATE CONSTRAINT name ...` for this test only."""
    made = []

    def define(statement):
        made.append(" ".join(statement.split()[1:3]))
        write(database, statement)
        write(database, "CALL db.awaitIndexes()")

    yield define
    for name in made:
        write(database, f"DROP {name} IF EXISTS")
