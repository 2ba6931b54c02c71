import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import pytest

from corder.base.errors import CorderError, NotFoundError
from corder.base.progress import Progress
from corder.graph.reader import Reader
from tests.graph.networks import column, crowd, expected, held, write

OLD, NEW = crowd(30, 3), crowd(30, 3, weight=2.0, shift=5)


class Midway(Progress):
    """Does something once most of the relationships are written."""

    def __init__(self, action):
        self.steps = iter([None] * 25 + [action])

    @contextmanager
    def task(self, label, total=None):
        yield lambda _units: (next(self.steps, None) or int)()


def interrupt():
    raise KeyboardInterrupt


def total_weight(database, publish):
    query = "MATCH ()-[r]->() RETURN sum(r.weight)"
    return Reader(database, publish.id).read(lambda _network: column(database, query)[0])


def test_an_empty_database_names_refresh(database, publish):
    with pytest.raises(CorderError, match=r"Network\.refresh"):
        total_weight(database, publish)


@pytest.mark.parametrize("fails", [False, True])
def test_a_question_is_asked_again_when_the_network_moved(database, publish, fails):
    publish(*OLD, fragments=1)

    def ask(network):
        if network.fragments == 1:
            publish(*NEW, fragments=2)
            if fails:
                raise NotFoundError("gone")
        return network.fragments

    assert Reader(database, publish.id).read(ask) == 2


def test_an_interrupted_usual_refresh_leaves_the_old_network(database, publish):
    publish(*OLD)
    with pytest.raises(KeyboardInterrupt):
        publish(*crowd(40, 3, weight=2.0), progress=Midway(interrupt))
    assert total_weight(database, publish) == 90
    assert held(database) == expected(OLD)


def test_an_interrupted_large_refresh_is_named_and_then_finished(
    database, publish, small_transactions
):
    publish(*OLD)
    with pytest.raises(KeyboardInterrupt):
        publish(*NEW, progress=Midway(interrupt))
    with pytest.raises(CorderError, match=r"part of the network.*Network\.refresh"):
        total_weight(database, publish)
    publish(*OLD)
    assert held(database) == expected(OLD)


def test_a_reader_waits_for_a_live_large_refresh(database, publish, small_transactions):
    publish(*OLD)
    answers = []
    with ThreadPoolExecutor(1) as pool:

        def read():
            answers.append(pool.submit(total_weight, database, publish))
            assert wait(answers, timeout=0.5).not_done

        publish(*NEW, progress=Midway(read))
        assert answers[0].result() == 180


def test_a_slow_publisher_renews_its_lease_and_then_ends_it(
    database, publish, small_transactions, monkeypatch
):
    monkeypatch.setattr("corder.graph.publish.transactions.LEASE_SECONDS", 0.5)
    lease, seen = "MATCH (lease:CorderLease) RETURN lease.until", set()

    def dawdle():
        while len(seen) < 3:
            seen.update(column(database, lease))
            time.sleep(0.02)

    publish(*OLD, progress=Midway(dawdle))
    assert len(seen) == 3
    assert column(database, lease) == []


def test_a_publisher_that_shows_no_transaction_is_alive_until_its_lease_expires(database, publish):
    """As one does on another member of a cluster, or under another login."""
    publish(*OLD)
    write(
        database,
        "MATCH (n:Network) SET n.state = 'publishing' "
        "CREATE (:CorderLease {until: timestamp() + 600000})",
    )
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(total_weight, database, publish)
        waited = wait([answer], timeout=0.5).not_done
        write(database, "MATCH (lease:CorderLease) SET lease.until = timestamp()")
        assert waited
        with pytest.raises(CorderError, match="part of the network"):
            answer.result()
