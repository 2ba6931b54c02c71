import pytest
from playwright.sync_api import expect

from tests.corder.web.visitors import NOTES, client_of
from tests.projects import own_network, write_records

# A decision runs the pipeline before its page comes.
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def explorer(demo):
    with demo.serve(port=0) as running:
        yield running


@pytest.fixture(scope="module")
def client(explorer):
    with client_of(explorer) as opened:
        yield opened


@pytest.fixture
def lab(tmp_path, database):
    with own_network(tmp_path / "lab") as network:
        network.build(write_records(tmp_path / "notes.jsonl", NOTES))
        yield network


@pytest.fixture
def editable(lab):
    with lab.serve(port=0, edit=True) as running:
        yield running
