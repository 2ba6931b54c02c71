"""The driver's errors as ours, each with a message that says what to do."""

import ssl
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from corder.base.errors import Advice, CorderError

if TYPE_CHECKING:
    from neo4j.exceptions import DriverError, Neo4jError


_WRONG_PASSWORD = ("Unauthorized", "AuthenticationRateLimit", "CredentialsExpired")
_HALTED = (
    "DatabaseUnavailable",
    "TransactionCommitFailed",
    "TransactionLogError",
    "TransactionStartFailed",
)


class Address(Struct, frozen=True):
    """Where a server is, and what to tell the user when it fails or refuses the password."""

    uri: str
    user: str
    password: str
    database: str | None = "neo4j"
    """None is the user's home database."""
    is_embedded: bool = False
    heap_mb: int = 700
    """A cautious guess, for a server that we did not start."""
    advice: str = ""
    password_advice: str = ""

    def __repr__(self) -> str:
        return f"Address({self.uri!r})"


class RetryableError(CorderError):
    """The same request may succeed later, as after a deadlock or a cluster's change of leader."""

    is_final = False
    """Set once the retries are used up, so that an outer loop does not begin them again."""


class UnreachableError(RetryableError):
    """The server does not answer."""


class HaltedError(UnreachableError):
    """The server answers, but its database never started, or stopped after a failed write."""


class TooLargeError(CorderError):
    """A transaction does not fit in the server's memory."""


class StatementError(CorderError):
    """Neo4j refused one statement, which says nothing against its store."""

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def from_server(error: "Neo4jError", address: Address) -> CorderError:
    """Our error for one with a code, such as Neo.ClientError.Statement.SyntaxError."""
    code, message = error.code or "", error.message or ""
    reason = code.rpartition(".")[2]
    failure = f"Neo4j failed: {message.rstrip('.')}. {address.advice}"
    if reason in _WRONG_PASSWORD:
        return CorderError(
            f"Neo4j at {address.uri} refused the password of {address.user}. "
            f"{address.password_advice}"
        )
    if reason == "AccessMode":
        return CorderError(
            "This statement would change the database.",
            Advice("Add {} to allow that.", option="write"),
        )
    if reason == "DatabaseNotFound":
        return CorderError(failure)
    if reason in _HALTED:
        return HaltedError(failure)
    if "Memory" in reason:
        return TooLargeError(f"Neo4j says: {message}\nAsk for less at once.")
    if error.is_retryable():
        return RetryableError(f"Neo4j says: {message}\nTry again in a moment.")
    return StatementError(failure if ".DatabaseError." in code else f"Neo4j says: {message}", code)


def from_driver(error: "DriverError", address: Address) -> CorderError:
    """Our error for a connection that failed."""
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return CorderError(
                f"The certificate of Neo4j at {address.uri} is not trusted: "
                f"{cause.verify_message.rstrip('.')}. Use the host name that it was issued for, "
                "and add its authority to the system's trust store or name that file in "
                "SSL_CERT_FILE. To go without the check, write +ssc for +s in NEO4J_URI."
            )
    return UnreachableError(f"Neo4j does not answer at {address.uri}. {address.advice}")


def _causes(error: BaseException) -> Iterator[BaseException]:
    """An error and all that led to it. The driver groups the failures of a host's addresses."""
    yield error
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    for cause in filter(None, inner):
        yield from _causes(cause)
