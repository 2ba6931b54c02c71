"""The transactions of one publish: a single one if the changes fit in it, and otherwise many."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from neo4j import Record, Session, Transaction

from corder.cypher import statement
from corder.graph.connection import Connection, RetryableError
from corder.graph.reading import FORMAT, PUBLISHER, NetworkState


class Transactions:
    """Nothing is committed unless the Network node first tells readers so."""

    def __init__(
        self, data: Session, marks: Session, project: str, network: NetworkState, limit: int
    ) -> None:
        self.stamp = secrets.token_hex(8)
        self.owned = set(network.owned)
        self.limit = limit
        """The most nodes and relationships that one transaction may change."""
        self._data = data
        self._marks = marks
        self._project = project
        self._is_partial = network.state == "publishing"
        self._open: Transaction | None = None
        self._size = 0

    def read(self, text: str, /, **parameters: object) -> list[Record]:
        """Sees what this publish has written so far."""
        return list(self._current().run(text, parameters))

    def write(self, text: str, size: int, /, **parameters: object) -> list[Record]:
        """Change `size` elements. That is committed by a later write at the earliest."""
        return list(self._with_room(size).run(text, parameters))

    def create(self, text: str, size: int, /, **parameters: object) -> int:
        """Like `write`, and returns the number of new relationships."""
        summary = self._with_room(size).run(text, parameters).consume()
        return summary.counters.relationships_created

    def mark_partial(self) -> None:
        """The new stamp makes the next publish check everything, should this one be killed."""
        self._is_partial = True
        self._mark(self._marks, state="publishing", stamp=self.stamp)

    def finish(self, fragments: int) -> None:
        self._mark(self._marks, state="publishing" if self._is_partial else "committing")
        self._mark(self._current(), state="committing", stamp=self.stamp, fragments=fragments)
        self._commit()
        self.mark_complete()

    def mark_complete(self) -> None:
        census = self._marks.run(statement("census")).single(strict=True)
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self._mark(self._marks, state="complete", refreshed=now, **census.data())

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
            self._open = _begin(self._data)
        return self._open

    def _commit(self) -> None:
        self._current().commit()
        self._open, self._size = None, 0

    def _mark(self, runner: Session | Transaction, **properties: object) -> None:
        properties |= {"format": FORMAT, "owned": sorted(self.owned)}
        parameters = {"project": self._project, "properties": properties}
        if not list(runner.run(statement("mark_network"), parameters)):
            raise RetryableError("Another project began to publish to this Neo4j database.")


@contextmanager
def publishing(
    connection: Connection, project: str, network: NetworkState, limit: int
) -> Iterator[Transactions]:
    """Whatever is not committed when the block ends is rolled back."""
    with (
        connection.session(write=True) as sign_of_life,
        connection.session(write=True) as data,
        connection.session(write=True) as marks,
    ):
        # Open from start to end, so readers can tell a publish that is slow from one that died.
        _begin(sign_of_life)
        yield Transactions(data, marks, project, network, limit)


def _begin(session: Session) -> Transaction:
    return session.begin_transaction(metadata=dict(PUBLISHER), timeout=0)
