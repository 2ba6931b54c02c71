import pytest

from tests.graph.networks import publisher


@pytest.fixture
def publish(database, tmp_path):
    with publisher(database, tmp_path) as publish:
        yield publish


@pytest.fixture
def small_transactions(database, monkeypatch):
    monkeypatch.setattr("corder.graph.publish.CHANGES_PER_HEAP_MB", 20 / database.heap_mb)
