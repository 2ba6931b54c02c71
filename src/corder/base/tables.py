"""Tables as people save them: any separator, a title above the header, any case, empty rows."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

from msgspec import Struct

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE

Cells = tuple[int, Sequence[str]]
"""A line's number and its cells."""
Row = tuple[int, dict[str, str]]
"""A line's number and its values, by column."""

# Stands around a table that was copied from Markdown.
FENCE = "```"
SEPARATORS = ",;\t|"
# The header is looked for in this many lines.
LINES_ABOVE_HEADER = 50
_HEADING = re.compile(r"\W*[^\W\d].{0,80}", re.DOTALL)


class NoHeaderError(UnreadableError):
    """No row names a required column."""


class Columns(Struct, frozen=True):
    """The columns that a table may have."""

    spellings: Mapping[str, Sequence[str]]
    """Each column's other headings, best first."""
    required: Sequence[str]
    """A header is a row that has one of these."""
    keeps_others: bool = False
    """Whether rows have the other columns too, under their headings."""
    may_overflow: bool = False
    """Whether a row may have more cells than the header, as those that Scopus writes do."""

    def find(self, cells: Sequence[str]) -> dict[str, int]:
        """The position of each column in a header. Nothing, if this row is no header."""
        headings = [_plain(cell) for cell in cells]
        found = {
            column: headings.index(known[0])
            for column, others in self.spellings.items()
            if (known := [name for name in map(_plain, (column, *others)) if name in headings])
        }
        return {} if found.keys().isdisjoint(self.required) else found


_ANY = Columns({}, (), keeps_others=True)


def read_csv(lines: Iterable[str], columns: Columns) -> Iterator[Row]:
    """The rows under the header. The separator is the one under which the header reads best."""
    rest = iter(lines)
    top = list(islice(rest, LINES_ABOVE_HEADER))
    at, separator, header = _find_header(top, columns)
    body = chain(top[at + 1 :], rest)
    if len(header) == 1:
        return _rows(header, _single_cells(body, at + 2), columns)
    return _rows(header, _cells(body, separator, at + 2), columns)


def read_grid(grid: Iterable[Sequence[str]], columns: Columns) -> Iterator[Row]:
    """The same for cells that are already apart, as in a workbook."""
    rest = enumerate(grid, 1)
    top = list(islice(rest, LINES_ABOVE_HEADER))
    line, header = top[_best_header(top, columns)]
    trimmed = ((at, cells[: len(header)]) for at, cells in chain(top[line:], rest))
    return _rows(header, trimmed, columns)


def any_csv(lines: Iterable[str]) -> Iterator[Row]:
    """The rows under the first line that has the most headings, whatever those are."""
    rest = iter(lines)
    top = list(islice(rest, LINES_ABOVE_HEADER))
    tries = [
        (at, separator, split_line(line[:10_000], separator))
        for at, line in enumerate(top)
        for separator in SEPARATORS
    ]
    if not tries:
        return iter(())
    at, separator, header = tries[_widest([cells for _, _, cells in tries])]
    return _rows(header, _cells(chain(top[at + 1 :], rest), separator, at + 2), _ANY)


def any_grid(grid: Sequence[Sequence[str]]) -> Iterator[Row]:
    """The same for cells that are already apart."""
    if not grid:
        return iter(())
    at = _widest(grid[:LINES_ABOVE_HEADER])
    body = ((line, cells[: len(grid[at])]) for line, cells in enumerate(grid[at + 1 :], at + 2))
    return _rows(grid[at], body, _ANY)


def _widest(rows: Sequence[Sequence[str]]) -> int:
    """The first row with about as many cells as any, all of them headings."""
    filled = [[cell for cell in cells if cell.strip()] for cells in rows]
    widths = [len(cells) * all(map(_HEADING.fullmatch, cells)) for cells in filled]
    return next(
        at for at, width in enumerate(widths) if width > 0.6 * max(widths) or not any(widths)
    )


def split_line(line: str, separator: str) -> list[str]:
    csv.field_size_limit(LARGEST_FILE)
    return next(csv.reader([line.strip("\r\n")], delimiter=separator, skipinitialspace=True), [])


def unquoted(line: str) -> str:
    """A line that is one cell, in which a separator is text."""
    text = line.strip()
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', text)
    return quoted[1].replace('""', '"') if quoted else text


def _plain(heading: str) -> str:
    return re.sub(r"\(s\)|[\W_]", "", heading[:100].casefold())


def _find_header(top: list[str], columns: Columns) -> tuple[int, str, list[str]]:
    tries = [
        (at, separator, split_line(line[:10_000], separator))
        for at, line in enumerate(top)
        for separator in SEPARATORS
    ]

    return tries[_best_header([(at, cells) for at, _, cells in tries], columns)]


def _best_header(rows: Sequence[Cells], columns: Columns) -> int:
    """Which of these rows, each with its line, names the most columns."""
    wanted = columns.required[0]
    filled = {at for at, cells in rows if "".join(cells).strip(SEPARATORS + " ")}

    def merit(row: Cells) -> tuple[int, bool, bool]:
        at, cells = row
        found, exact = len(columns.find(cells)), wanted in map(_plain, cells)
        # Amid a bare list of topics, "skill" is one of them.
        an_entry = len(cells) == 1 and not exact and {at - 1, at - 2} <= filled
        return 0 if an_entry else found, exact, len(cells) > 1

    merits = [merit(row) for row in rows]
    if not merits or not max(merits)[0]:
        raise NoHeaderError(f'there is no "{wanted}" column. Add a header row that names one.')
    return merits.index(max(merits))


def _cells(lines: Iterable[str], separator: str, first: int) -> Iterator[Cells]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise UnreadableError(
            f"line {line}: a quotation mark is out of place. "
            "Put the whole cell in quotation marks, and double those inside it."
        ) from error


def _single_cells(lines: Iterable[str], first: int) -> Iterator[Cells]:
    cell: list[str] = []
    inside = False
    for number, line in enumerate(lines, first):
        cell.append(line)
        inside ^= cell[0].startswith('"') and line.count('"') % 2 == 1
        if not inside:
            yield number - len(cell) + 1, [unquoted("".join(cell))]
            first, cell = number + 1, []
    if cell:
        raise UnreadableError(f"line {first}: a quotation mark is never closed. Close it.")


def _rows(header: Sequence[str], body: Iterable[Cells], columns: Columns) -> Iterator[Row]:
    positions = columns.find(header)
    if columns.keeps_others:
        others = {
            cell.strip(): at for at, cell in enumerate(header) if at not in positions.values()
        }
        positions = others | positions
    headings = [cell.strip() for cell in header]
    for line, raw in body:
        cells = [cell.replace("\0", "").strip() for cell in raw]
        if any(cells[len(header) :]) and not columns.may_overflow:
            raise UnreadableError(
                f"line {line}: there are more cells than the header has columns. "
                "Put quotation marks around a cell that holds the separator."
            )
        # Tables that were pasted together repeat their header.
        if any(cells) and cells != headings and cells != [FENCE]:
            cells += [""] * len(header)
            yield line, {column: cells[at] for column, at in positions.items()}


def as_cell(value: object) -> object:
    """The value, with an apostrophe before text that a spreadsheet would run as a formula."""
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
