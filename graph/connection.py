"""Talking to Neo4j, with every failure turned into a message that says what to do."""

import logging
import re
import threading
import time
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

from msgspec import Struct

from corder.base.errors import CorderError, UsageError
from corder.graph.errors import (
    Address,
    HaltedError,
    RetryableError,
    UnreachableError,
    from_driver,
    from_server,
)

if TYPE_CHECKING:
    from neo4j import Driver, Result, Session

Row = dict[str, Any]
T = TypeVar("T")

OLDEST_SERVER = (5, 26)
PAUSES = (0, 1, 3, 9)
"""Seconds before each retry. Together they outlast a cluster's choice of a new leader."""

# The driver logs each failure that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Table(Struct, frozen=True):
    """The answer to a user's statement, as data that JSON can hold."""

    columns: tuple[str, ...]
    rows: list[Row]


class _Bookmarks:
    """The driver's `BookmarkManager`, which notes the last transaction that a statement has seen.

    In a cluster, sending that makes each statement see what the last one wrote. The embedded server
    needs none, and once its store is replaced it would wait for a transaction that never comes.
    """

    def __init__(self, are_sent: bool) -> None:
        self.last: frozenset[str] = frozenset()
        self._are_sent, self._lock = are_sent, threading.Lock()

    def update_bookmarks(
        self, previous_bookmarks: Collection[str], new_bookmarks: Collection[str]
    ) -> None:
        with self._lock:
            self.last = self.get_bookmarks().difference(previous_bookmarks).union(new_bookmarks)

    def get_bookmarks(self) -> frozenset[str]:
        return self.last if self._are_sent else frozenset()


class Connection:
    """A connection to one database. Safe to share between threads.

    `reach` returns the embedded server's address once that is ready. It is told whether the
    database seemed to have halted.
    """

    def __init__(
        self,
        address: Address,
        reach: Callable[[bool], Address] | None = None,
        pauses: Sequence[float] = PAUSES,
    ) -> None:
        self._address = address
        self._reach = reach
        self._pauses = pauses
        self._lock = threading.RLock()
        self._driver = _open_driver(address)
        self._bookmarks = _Bookmarks(are_sent=not address.is_embedded)

    @property
    def heap_mb(self) -> int:
        return self._address.heap_mb

    def verified(self) -> Self:
        """This connection, once the server has accepted it."""
        try:
            if self.is_embedded:
                self.with_retries(self._check_version)
            else:
                self._check_version()  # A mistyped address should fail at once.
        except BaseException:
            self.close()
            raise
        return self

    def read(self, statement: str, /, **parameters: object) -> list[Row]:
        """Ask one of our own statements. Values come as the driver gives them."""

        def ask() -> list[Row]:
            with self.session() as session:
                return list(rows_of(session.run(statement, parameters)))

        return self.with_retries(ask)

    def run(
        self,
        statement: str,
        parameters: Mapping[str, object] | None = None,
        write: bool = False,
        limit: int = 0,
    ) -> Table:
        """Run a user's statement, which the server lets change nothing unless `write` is set."""
        from corder.graph.values import plain

        if not statement.strip():
            raise CorderError("The statement is empty. Try: MATCH (p:Person) RETURN p.name LIMIT 5")

        def ask() -> Table:
            with self.session(write) as session:
                result = _send(session, statement, parameters or {})
                rows = [plain(row) for row in islice(rows_of(result), limit or None)]
                table = Table(tuple(result.keys()), rows)
                result.consume()
                return table

        if not write:
            return self.with_retries(ask)
        # A write that was cut off may have happened, so it is never sent twice.
        self.with_retries(self._check_version)
        return ask()

    @contextmanager
    def session(self, write: bool = False, fetch_size: int = 10_000) -> Iterator["Session"]:
        with (
            self._explained(),
            self._driver.session(
                database=self._address.database,
                default_access_mode="WRITE" if write else "READ",
                bookmark_manager=self._bookmarks,
                fetch_size=fetch_size,
            ) as session,
        ):
            yield session

    def close(self) -> None:
        self._driver.close()

    def bookmarks(self) -> frozenset[str]:
        """What names the last transaction, by anyone, that a statement of ours has seen."""
        return self._bookmarks.last

    @property
    def is_embedded(self) -> bool:
        return self._address.is_embedded

    def with_retries(self, action: Callable[[], T]) -> T:
        """The result of an action that is safe to repeat, tried again after each pause."""
        remaining = iter(self._pauses)
        while True:
            driver = self._driver
            try:
                return action()
            except RetryableError as error:
                if error.is_final or (pause := next(remaining, None)) is None:
                    error.is_final = True
                    raise
                time.sleep(pause)
                if isinstance(error, UnreachableError):
                    self._reconnect(driver, isinstance(error, HaltedError))

    def _reconnect(self, stale: "Driver", has_halted: bool) -> None:
        with self._lock:
            if self._driver is stale:  # Otherwise another thread was quicker.
                if self._reach:
                    self._address = self._reach(has_halted)
                self._driver = _open_driver(self._address)
                self._bookmarks = _Bookmarks(are_sent=not self.is_embedded)
                stale.close()

    def _check_version(self) -> None:
        with self._explained():
            agent = self._driver.get_server_info().agent
        found = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
        if found and tuple(map(int, found.groups())) < OLDEST_SERVER:
            raise CorderError(
                f"{self._address.uri} is {agent}, and corder needs Neo4j 5.26 or later. "
                "Upgrade it, or use the embedded server."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        from neo4j.exceptions import DriverError, Neo4jError

        try:
            yield
        except Neo4jError as error:
            raise from_server(error, self._address) from error
        except DriverError as error:
            raise from_driver(error, self._address) from error


def rows_of(result: "Result") -> Iterator[Row]:
    columns = result.keys()
    return (dict(zip(columns, record, strict=True)) for record in result)


def _send(session: "Session", statement: str, parameters: Mapping[str, object]) -> "Result":
    try:
        return session.run(statement, dict(parameters))
    except (OverflowError, TypeError, ValueError) as error:
        raise UsageError(
            f"Neo4j cannot take one of the parameters ({error}). Give texts, numbers of up to 64 "
            "bits, or lists and maps of those."
        ) from error


def _open_driver(address: Address) -> "Driver":
    from neo4j import GraphDatabase
    from neo4j.exceptions import ConfigurationError

    try:
        return GraphDatabase.driver(
            address.uri,
            auth=(address.user, address.password) if address.password else None,
            connection_timeout=10,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )
    except (ConfigurationError, ValueError) as error:
        raise CorderError(
            f"{address.uri} is not a Neo4j address. Set NEO4J_URI to one such as "
            "bolt://localhost:7687 or neo4j+s://neo4j.example.org."
        ) from error
