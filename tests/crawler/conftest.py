import pytest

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
def collector(tmp_path):
    return Collector(tmp_path / "project")
