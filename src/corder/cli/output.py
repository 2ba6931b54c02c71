"""Printing rows as a table, JSON or CSV, and progress bars on a terminal."""

from __future__ import annotations

import csv
import io
import re
import shlex
import shutil
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import msgspec

from corder.analysis.search.records import Passage
from corder.base.errors import Advice, CorderError
from corder.base.progress import Advance, Progress
from corder.base.tables import as_cell

if TYPE_CHECKING:
    import rich.progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_NARROWEST_COLUMN = 24
# What to type for the methods of `Network` whose name alone is not enough.
_COMMANDS = {"build": "build SOURCE", "queries": "cypher", "query": "cypher NAME --show"}


def prepare_streams() -> None:
    """Pipes and files get UTF-8 and line feeds. On Windows they would get a code page and CRLF."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace", newline="\n")


def quoted(word: str) -> str:
    """A word as it is typed into a shell. Windows' cmd.exe knows only double quotes."""
    if sys.platform == "win32":
        escaped = word.replace('"', '""')
        return word if re.fullmatch(r"[\w.:\\/-]+", word) else f'"{escaped}"'
    return shlex.quote(word)


def show(
    rows: Sequence[object],
    format: str,
    columns: Sequence[str],
    empty: str = "Nothing found.",
    fields: Sequence[str] = (),
) -> None:
    """Print records. A table has only `columns`, and CSV has every field.

    `fields` is CSV's header when there are no rows to take it from.
    """
    plain: list[dict[str, Any]] = msgspec.to_builtins(list(rows))
    if format == "json":
        print_json(plain)
    elif format == "csv":
        _print_csv(plain, list(plain[0]) if plain else fields or columns)
    elif plain:
        _print_table(plain, columns)
    if not plain and empty:
        note(empty)


def show_one(record: object, format: str) -> None:
    """Print a status: one JSON object, one CSV row, or a line for each field."""
    plain: dict[str, Any] = msgspec.to_builtins(record)
    if format == "json":
        print_json(plain)
    elif format == "csv":
        _print_csv([plain], list(plain))
    else:
        width = max(map(len, plain))
        for name, value in plain.items():
            say(f"{name:{width}}  {_as_text(value)}")


def print_json(value: object) -> None:
    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


def say(text: str = "") -> None:
    """Print a result. Crawled text cannot steer the terminal."""
    print(_printable(text, sys.stdout.encoding))


def note(text: str) -> None:
    """Print what is not a result."""
    sys.stdout.flush()
    print(_printable(text, sys.stderr.encoding), file=sys.stderr)


def note_error(error: CorderError) -> None:
    note(f"Error: {error.worded(_for_the_command_line)}")


def _for_the_command_line(advice: Advice) -> str:
    command = f"`corder {_COMMANDS.get(advice.command, advice.command)}`"
    return advice.text.format(command if advice.command else f"--{advice.option.replace('_', '-')}")


def _printable(text: str, encoding: str) -> str:
    return _CONTROL.sub(" ", text).encode(encoding, "replace").decode(encoding)


def _print_csv(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(as_cell, columns))
    writer.writerows([as_cell(_flat(row[column])) for column in columns] for row in rows)


def _flat(value: object) -> object:
    if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return "|".join(value)
    return msgspec.json.encode(value).decode() if isinstance(value, list | tuple | dict) else value


def _print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> None:
    cells = [list(columns), *([_as_text(row[column]) for column in columns] for row in rows)]
    widths = _fitted([max(len(line[at]) for line in cells) for at in range(len(columns))])
    numeric = [type(rows[0][column]) in (int, float) for column in columns]
    cells.insert(1, ["-" * width for width in widths])
    for line in cells:
        cut = (
            cell if len(cell) <= w else f"{cell[: w - 1]}…"
            for cell, w in zip(line, widths, strict=True)
        )
        padded = (
            c.rjust(w) if n else c.ljust(w) for c, w, n in zip(cut, widths, numeric, strict=True)
        )
        say("  ".join(padded).rstrip())


def _fitted(widths: list[int]) -> list[int]:
    """On a terminal the widest columns give way. In a pipe nothing is cut."""
    if not sys.stdout.isatty():
        return widths
    room = shutil.get_terminal_size().columns - 2 * (len(widths) - 1)
    most = min(max(widths), room)
    while most > _NARROWEST_COLUMN and sum(min(width, most) for width in widths) > room:
        most -= 1
    return [min(width, max(most, _NARROWEST_COLUMN)) for width in widths]


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value))
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_as_text(item)}" for key, item in value.items()) + "}"
    return "" if value is None else " ".join(str(value).split())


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


def marked(passage: Passage) -> str:
    """The text with its marks between asterisks."""
    text = passage.text
    for mark in reversed(passage.marks):
        text = f"{text[: mark.start]}*{text[mark.start : mark.end]}*{text[mark.end :]}"
    return text
