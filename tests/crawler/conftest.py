import pytest

from corder.crawler.sources import folder
from tests.crawler.fixtures import Collector, scripted_site


@pytest.fixture
def site():
    with scripted_site() as served:
        yield served


@pytest.fixture
def other_site():
    with scripted_site() as served:
        yield served


@pytest.fixture
def trusted_times(monkeypatch):
    """Take files as settled at once, instead of after two seconds."""
    monkeypatch.setattr(folder, "_SETTLED_NS", -(10**12))


@pytest.fixture
def collector(tmp_path):
    return Collector(tmp_path / "project")
