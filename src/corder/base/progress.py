"""How long work reports on itself, without knowing whether anyone is watching."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

log = logging.getLogger("corder")

Advance = Callable[[int], None]


class Progress:
    """Reports to the log alone. The command line subclasses it to draw bars."""

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Advance]:
        """Time one step. Call the yielded function with each number of units done."""
        started = perf_counter()
        yield lambda _units: None
        log.info("%s: %.2f s", label, perf_counter() - started)

    def note(self, message: str) -> None:
        """Tell the user something that is not a result."""
        log.info("%s", message)
