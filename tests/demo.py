"""The demo's network, built once for the whole session on an embedded server of its own."""

import pytest

from corder import Network


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """For reading only. A test that changes anything builds a project of its own."""
    with Network(tmp_path_factory.mktemp("demo")) as network:
        try:
            network.demo()
            yield network
        finally:
            network.db.stop()
