"""The transactions of one publish: a single one if the changes fit in it, and otherwise many.

`SHOW TRANSACTIONS` cannot, since it sees only one server of a cluster, and often only one user.
The Network node cannot hold the lease, since a long commit keeps that node locked.
"""

import secrets
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime

from neo4j import Record, Session, Transaction

from corder.base.errors import CorderError
from corder.cypher import statement
from corder.graph.connection import Connection
from corder.graph.errors import RetryableError
from corder.graph.state import FORMAT, NetworkState

LEASE_SECONDS = 10.0
"""How long commands wait for a publisher that was killed."""
_RENEWALS = 5
"""In one lease's time, so that a few may come late."""


class Lease:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)

    def hold(self, transaction: Transaction) -> None:
        """Take the lease, which is renewed from then on."""
        _extend(transaction)
        if self._renewer.ident is None:
            self._renewer.start()

    def end(self, transaction: Transaction) -> None:
        self._stop_renewing()
        transaction.run(statement("end_lease")).consume()

    def close(self) -> None:
        """After a failure, spare readers the wait if the server can still be told."""
        if self._renewer.is_alive():
            self._stop_renewing()
            with suppress(CorderError), self._connection.session(write=True) as session:
                session.run(statement("end_lease")).consume()

    def _stop_renewing(self) -> None:
        self._ended.set()
        if self._renewer.is_alive():
            self._renewer.join()

    def _renew(self) -> None:
        while not self._ended.wait(LEASE_SECONDS / _RENEWALS):
            # The publisher meets the same trouble, and reports it.
            with suppress(CorderError), self._connection.session(write=True) as session:
                _extend(session)


class Transactions:
    """A publish's transactions. None is committed before the Network node tells readers so."""

    def __init__(
        self,
        data: Session,
        marks: Session,
        lease: Lease,
        project: str,
        network: NetworkState,
        limit: int,
    ) -> None:
        self.stamp = secrets.token_hex(8)
        self.owned = set(network.owned)
        self.limit = limit
        """The most nodes and relationships that one transaction may change."""
        self._data = data
        self._marks = marks
        self._lease = lease
        self._project = project
        self._is_partial = network.state == "publishing"
        self._open: Transaction | None = None
        self._size = 0

    def read(self, text: str, /, **parameters: object) -> list[Record]:
        """A statement's rows, in a transaction that sees what this publish has written so far."""
        return list(self._current().run(text, parameters))

    def write(self, text: str, size: int, /, **parameters: object) -> list[Record]:
        """Change `size` elements. That is committed by a later write at the earliest."""
        return list(self._with_room(size).run(text, parameters))

    def create(self, text: str, size: int, /, **parameters: object) -> int:
        """Like `write`, and returns the number of new relationships."""
        summary = self._with_room(size).run(text, parameters).consume()
        return summary.counters.relationships_created

    def mark_partial(self) -> None:
        """Mark the network as partial, with a stamp that has the next publish check it all."""
        self._is_partial = True
        self._announce(state="publishing", stamp=self.stamp)

    def finish(self, fragments: int) -> None:
        self._announce(state="publishing" if self._is_partial else "committing")
        self._mark(self._current(), state="committing", stamp=self.stamp, fragments=fragments)
        self._commit()
        self.mark_complete()

    def mark_complete(self) -> None:
        census = self._marks.run(statement("census")).single(strict=True)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        with self._marks.begin_transaction() as transaction:
            self._lease.end(transaction)
            self._mark(transaction, state="complete", refreshed=now, **census.data())

    @property
    def has_written(self) -> bool:
        return self._is_partial or self._size > 0

    def _with_room(self, size: int) -> Transaction:
        if self._size and self._size + size > self.limit:
            self.mark_partial()
            self._commit()
        self._size += size
        return self._current()

    def _current(self) -> Transaction:
        if self._open is None:
            self._open = self._data.begin_transaction(timeout=0)
        return self._open

    def _commit(self) -> None:
        self._current().commit()
        self._open, self._size = None, 0

    def _announce(self, **properties: object) -> None:
        """Tell readers at once that a publisher is at work."""
        with self._marks.begin_transaction() as transaction:
            self._lease.hold(transaction)
            self._mark(transaction, **properties)

    def _mark(self, transaction: Transaction, **properties: object) -> None:
        properties |= {"format": FORMAT, "owned": sorted(self.owned)}
        parameters = {"project": self._project, "properties": properties}
        if not list(transaction.run(statement("mark_network"), parameters)):
            raise RetryableError("Another project began to publish to this Neo4j database.")


@contextmanager
def publishing(
    connection: Connection, project: str, network: NetworkState, limit: int
) -> Iterator[Transactions]:
    """Whatever is not committed when the block ends is rolled back."""
    with (
        closing(Lease(connection)) as lease,
        connection.session(write=True) as data,
        connection.session(write=True) as marks,
    ):
        yield Transactions(data, marks, lease, project, network, limit)


def _extend(runner: Session | Transaction) -> None:
    runner.run(statement("hold_lease"), milliseconds=int(LEASE_SECONDS * 1000)).consume()
