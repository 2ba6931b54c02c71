"""Adding people's ratings and corrections to the files that `evaluate` reads."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from filelock import FileLock

from corder.base.errors import CorderError
from corder.base.files import replacing
from corder.base.project import Project
from corder.base.spreadsheets import as_cell
from corder.crawler.readers.tables import SEPARATORS
from corder.crawler.readers.text import decode, tidy

RATINGS = ("query", "rater", "name", "rating", "id")
CORRECTIONS = ("subject", "type", "name", "rank", "id")
DONT_KNOW = "don't know"


def append(
    project: Project, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> Path:
    """Rows that are already there stay, with whatever separator a spreadsheet has given them."""
    path = project.folder / name
    with FileLock(project.make_home() / "feedback.lock"), replacing(path) as draft:
        old = decode(path.read_bytes()).strip() if path.exists() else ""
        lines = old.splitlines() or [",".join(header)]
        added = io.StringIO()
        writer = csv.writer(
            added, delimiter=_separator(path, lines[0], header), lineterminator="\n"
        )
        writer.writerows(
            [as_cell(tidy(c) if isinstance(c, str) else c) for c in row] for row in rows
        )
        project.note_output(path)
        draft.write_text("\n".join([*lines, added.getvalue()]), encoding="utf-8-sig")
    return path


def _separator(path: Path, first_line: str, header: Sequence[str]) -> str:
    for separator in SEPARATORS:
        if first_line.replace('"', "").casefold().split(separator)[: len(header)] == list(header):
            return separator
    raise CorderError(
        f"{path} does not start with the columns {', '.join(header)}, so nothing was added to it. "
        "Put them back, or rename the file."
    )
