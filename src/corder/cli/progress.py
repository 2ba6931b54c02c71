"""Progress bars on a terminal, and silence without one."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from corder.base.progress import Advance, Progress
from corder.cli.output import note

if TYPE_CHECKING:
    import rich.progress


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._bars: rich.progress.Progress | None = None
        self._lock = threading.Lock()

    @contextmanager
    def task(self, label: str, total: int | None = None) -> Iterator[Advance]:
        with super().task(label, total) as unseen:
            if not sys.stderr.isatty() or total == 0:
                yield unseen
                return
            with self._lock:
                bars = self._bars = self._bars or _start_bars()
                task = bars.add_task(label, total=total)
            try:
                yield lambda units: bars.advance(task, units)
            finally:
                with self._lock:
                    bars.remove_task(task)
                    if not bars.tasks:
                        bars.stop()
                        self._bars = None

    def note(self, message: str) -> None:
        super().note(message)
        note(message)


def _start_bars() -> rich.progress.Progress:
    from rich import console, progress, text

    class Count(progress.ProgressColumn):
        def render(self, task: progress.Task) -> text.Text:
            of = f"/{task.total:,.0f}" if task.total else ""
            return text.Text(f"{task.completed:,.0f}{of}" if task.completed else "")

    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        Count(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=5,
    )
    bars.start()
    return bars
