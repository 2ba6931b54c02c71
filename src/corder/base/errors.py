"""Failures that a user can act on. Each message names the cause and the next step."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Advice(NamedTuple):
    """A next step through a command or an option, which each front end names at `{}`."""

    text: str
    command: str = ""
    option: str = ""


class CorderError(Exception):
    """Shown as one message, with no traceback. Its `str` is worded for Python programs."""

    exit_code = 1

    def __init__(
        self,
        message: str,
        advice: Advice | None = None,
        suggestions: Sequence[str] = (),
        typed: str = "",
    ) -> None:
        """`suggestions` are names that the user may have meant by `typed`. They replace advice."""
        super().__init__(message)
        self.message, self.advice, self.suggestions = message, advice, tuple(suggestions)
        self.typed = typed

    def __str__(self) -> str:
        return self.worded(_for_python)

    def worded(self, word: Callable[[Advice], str]) -> str:
        """The whole message, given a front end's wording of advice."""
        if self.suggestions:
            return f"{self.message} Did you mean {', '.join(f'“{s}”' for s in self.suggestions)}?"
        return f"{self.message} {word(self.advice)}" if self.advice else self.message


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


class StaleError(CorderError):
    """What a request is about has changed since the user saw it."""


class NotFoundError(CorderError):
    """No entity, community or document goes by the given name."""


class UnreadableError(Exception):
    """One document cannot be read. The message is a short reason, which a run counts and lists."""


def _for_python(advice: Advice) -> str:
    return advice.text.format(
        f"`Network.{advice.command}()`" if advice.command else f"`{advice.option}`"
    )
