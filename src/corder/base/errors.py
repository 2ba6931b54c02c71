"""Failures that a user can act on. Each message names the cause and the next step."""

from typing import Any


class CorderError(Exception):
    """Shown as one message, with no traceback."""

    exit_code = 1


class UsageError(CorderError):
    """An argument or option that cannot be right, whatever the project holds."""

    exit_code = 2


class LockedError(CorderError):
    """Another run holds the project's lock."""

    exit_code = 3


class LargeDeletionError(CorderError):
    """The run would remove a large share of a source, and nobody confirmed it."""

    exit_code = 4


class IncompleteRunError(CorderError):
    """Much of a source could not be read. The rest has been stored and published."""

    exit_code = 5

    def __init__(self, message: str, summary: Any = None) -> None:
        super().__init__(message)
        self.summary = summary
        """The `RunSummary` that the run would have returned."""


class NotFoundError(CorderError):
    """No entity, community or document goes by the given name."""
