"""Talking to Neo4j, with every failure turned into a message that says what to do."""

import logging
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from msgspec import Struct

from corder.base.errors import CorderError

if TYPE_CHECKING:
    from neo4j import Driver, Result, Session

Row = dict[str, Any]
T = TypeVar("T")
Remedy = Literal["start", "restart", "replace"]
"""What can be done for the embedded server. The last gives it an empty store."""

OLDEST_SERVER = (5, 26)

# The driver logs each failure that it also raises.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class UnreachableError(CorderError):
    """The server does not answer."""


class StoreError(CorderError):
    """The server answers, but cannot use its database."""


class HaltedError(StoreError):
    """After a failed write, as on a full disk, Neo4j refuses all work until it is restarted."""


class RetryableError(CorderError):
    """A transaction was too large for the server's memory, or ran into another one."""


class Address(Struct, frozen=True):
    """Where a server is, and what to tell the user when it fails or refuses the password."""

    uri: str
    user: str
    password: str
    database: str = "neo4j"
    heap_mb: int = 700
    """A cautious guess, for a server that we did not start."""
    advice: str = ""
    password_advice: str = ""

    def __repr__(self) -> str:
        return f"Address({self.uri!r})"


class Table(Struct, frozen=True):
    """The answer to a user's statement, as data that JSON can hold."""

    columns: tuple[str, ...]
    rows: list[Row]


class Connection:
    """Safe to share between threads. `revive` mends the embedded server, and says where it is."""

    def __init__(self, address: Address, revive: Callable[[Remedy], Address] | None = None) -> None:
        self._address = address
        self._revive = revive
        self._lock = threading.RLock()
        self._driver = _open_driver(address)

    @property
    def heap_mb(self) -> int:
        return self._address.heap_mb

    def verified(self) -> Self:
        """This connection, once the server has accepted it."""
        try:
            self._reviving(self._check_version)
        except BaseException:
            self.close()
            raise
        return self

    def read(self, statement: str, /, **parameters: object) -> list[Row]:
        """Ask one of our own statements. Values come as the driver gives them."""

        def ask() -> list[Row]:
            with self.session() as session:
                return list(_rows(session.run(statement, parameters)))

        return self._reviving(ask)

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
                result = session.run(statement, dict(parameters or {}))
                rows = [plain(row) for row in islice(_rows(result), limit or None)]
                table = Table(tuple(result.keys()), rows)
                result.consume()
                return table

        if not write:
            return self._reviving(ask)
        # A write that was cut off may have happened, so it is never sent twice.
        self._reviving(self._check_version)
        return ask()

    @contextmanager
    def session(self, write: bool = False, fetch_size: int = 10_000) -> Iterator["Session"]:
        with (
            self._explained(),
            self._driver.session(
                database=self._address.database,
                default_access_mode="WRITE" if write else "READ",
                # In a cluster, these make each statement see what the last one wrote.
                bookmark_manager=self._driver.execute_query_bookmark_manager,
                fetch_size=fetch_size,
            ) as session,
        ):
            yield session

    def close(self) -> None:
        self._driver.close()

    @property
    def is_embedded(self) -> bool:
        return self._revive is not None

    def mend(self, remedy: Remedy) -> None:
        """Connect afresh. A user's own server is left as it is, whatever the remedy."""
        with self._lock:
            if self._revive:
                self._address = self._revive(remedy)
            stale, self._driver = self._driver, _open_driver(self._address)
            stale.close()

    def _reviving(self, action: Callable[[], T]) -> T:
        driver = self._driver
        try:
            return action()
        except (UnreachableError, HaltedError) as error:
            with self._lock:
                if self._driver is driver:  # Otherwise another thread was quicker.
                    self.mend("restart" if isinstance(error, HaltedError) else "start")
            return action()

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
            raise _refusal(error.code or "", error.message or "", self._address) from error
        except DriverError as error:
            raise UnreachableError(
                f"Neo4j does not answer at {self._address.uri}. {self._address.advice}"
            ) from error


def _rows(result: "Result") -> Iterator[Row]:
    columns = result.keys()
    return (dict(zip(columns, record, strict=True)) for record in result)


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


def _refusal(code: str, message: str, address: Address) -> CorderError:
    """`code` is of the form Neo.ClientError.Statement.SyntaxError."""
    reason = code.rpartition(".")[2]
    if reason in ("Unauthorized", "AuthenticationRateLimit", "CredentialsExpired"):
        return CorderError(
            f"Neo4j at {address.uri} refused the password of {address.user}. "
            f"{address.password_advice}"
        )
    if reason == "AccessMode":
        return CorderError("This statement would change the database. Add --write to allow that.")
    failure = f"Neo4j failed: {message.rstrip('.')}. {address.advice}"
    if reason in ("TransactionStartFailed", "DatabaseUnavailable"):
        return HaltedError(failure)
    if reason == "DatabaseNotFound" or ".DatabaseError." in code:
        return StoreError(failure)
    if ".TransientError." in code:
        return RetryableError(f"Neo4j says: {message}\nTry again, or ask for less at once.")
    return CorderError(f"Neo4j says: {message}")
