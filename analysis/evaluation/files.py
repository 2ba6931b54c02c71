"""The files of judgements, ratings and corrections, as CSV or TREC qrels, and TREC runs."""

import io
import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from msgspec import Struct

from corder.analysis.evaluation.records import Kind
from corder.base.entities import ENTITY_TYPES, EntityType, parse_type
from corder.base.errors import CorderError, UnreadableError
from corder.base.files import LARGEST_FILE
from corder.base.tables import Columns, NoHeaderError, read_csv
from corder.text.cleaning import decode, tidy
from corder.text.words import name_key

_COLUMNS = Columns(
    {
        "name": ("person", "expert"),
        "id": (),
        "query": ("topic",),
        "relevance": ("relevant", "judgement", "judgment", "grade"),
        "rater": ("judge",),
        "rating": (),
        "subject": (),
        "type": (),
        "rank": (),
    },
    required=("name", "id"),
)
_WORDS: dict[str, Mapping[str, float | None]] = {
    "relevance": {"yes": 1, "true": 1, "y": 1, "no": 0, "false": 0, "n": 0, "": None},
    "rank": {"": 0, "no": 0},
    "rating": {"strongly disagree": -2, "disagree": -1, "maybe": 0, "agree": 1, "strongly agree": 2}
    | dict.fromkeys(("", "don t know", "dont know", "n/a", "n a")),
}
_EXPECTED = {
    "relevance": "a number, yes or no",
    "rank": "a place from 1, or nothing for a wrong entry",
    "rating": "a number from -2 to 2, or “don't know”",
}
_RANGES = {"relevance": (-1e9, 1e9), "rank": (0, 1e9), "rating": (-2, 2)}
_QRELS = re.compile(r"(.+?) [Qq]?\d+ (.+) ([-+]?\d+(?:\.\d+)?)")
_RUN = re.compile(r"(.+?) [Qq]?0 (.+) \d+ ([-+]?\d*\.?\d+(?:[eE][-+]?\d+)?) (\S+)")
_LONGEST_LINE = 5000


class Judgement(Struct, frozen=True):
    """One row of any kind of file."""

    question: str
    """A query, or the subject of a corrected list."""
    name: str
    value: float | None
    """The relevance, rating or rank. None for "don't know"."""
    id: str = ""
    type: EntityType = "person"
    rater: str = ""


class RunEntry(Struct, frozen=True):
    """One line of a run."""

    method: str
    question: str
    name: str
    score: float


def read_judgements(path: Path, queries: Mapping[str, str]) -> tuple[Kind, list[Judgement]]:
    with _lines(path) as lines:
        try:
            rows = list(read_csv(lines, _COLUMNS))
        except NoHeaderError:
            return "judgements", list(_qrels(lines, queries))
        kind = _kind(rows[0][1]) if rows else "judgements"
        return kind, [_judgement(kind, line, row) for line, row in rows]


def read_run(path: Path, queries: Mapping[str, str]) -> list[RunEntry]:
    with _lines(path) as lines:
        found = _matched(lines, _RUN, "is not “QUERY Q0 NAME RANK SCORE TAG”. Give a TREC run.")
        return [RunEntry(m[4], _question(m[1], queries), m[2], float(m[3])) for _, m in found]


def read_queries(path: Path) -> dict[str, str]:
    with _lines(path) as lines:
        found = _matched(
            lines, re.compile(r"([^\s,;]+)[ ,;]+(.+)"), "is not an id and a query. Give both."
        )
        return {match[1]: match[2] for _, match in found}


@contextmanager
def _lines(path: Path) -> Iterator[list[str]]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UnreadableError(f"it is over {LARGEST_FILE // 10**6} MB. Split it.")
        yield io.StringIO(decode(path.read_bytes()), newline=None).readlines()
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnreadableError as error:
        raise CorderError(f"Cannot read {path}: {error}") from error


def _kind(row: Mapping[str, str]) -> Kind:
    if "subject" in row and "rank" in row:
        return "corrections"
    if "query" not in row:
        raise UnreadableError("it needs a “query” column, or “subject” and “rank”. Add one.")
    return "ratings" if "rating" in row else "judgements"


def _judgement(kind: Kind, line: int, row: Mapping[str, str]) -> Judgement:
    # Text that a spreadsheet would take for a formula is saved behind an apostrophe.
    cells = {column: re.sub(r"^'(?=[-+=@])", "", tidy(cell)) for column, cell in row.items()}
    asked = "subject" if kind == "corrections" else "query"
    name, id = cells.get("name", ""), cells.get("id", "")
    if not cells[asked] or not (name or id):
        raise UnreadableError(
            f"line {line}: the {'name' if cells[asked] else asked} is missing. Fill it in."
        )
    column = {"corrections": "rank", "ratings": "rating", "judgements": "relevance"}[kind]
    value = _value(column, cells.get(column, "1"), line)
    type = _type(cells.get("type", ""), line) if kind == "corrections" else "person"
    return Judgement(cells[asked], name or id, value, id, type, name_key(cells.get("rater", "")))


def _value(column: str, cell: str, line: int) -> float | None:
    if name_key(cell) in _WORDS[column]:
        return _WORDS[column][name_key(cell)]
    number, (least, most) = math.nan, _RANGES[column]
    with suppress(ValueError):
        number = float(re.sub("[−–]", "-", cell).replace(",", "."))
    if not least <= number <= most:
        raise UnreadableError(
            f"line {line}: “{cell[:50]}” is no {column}. Give {_EXPECTED[column]}."
        )
    return number


def _type(cell: str, line: int) -> EntityType:
    if type := parse_type(name_key(cell) or "person"):
        return type
    raise UnreadableError(f"line {line}: “{cell[:50]}” is no type. Use {', '.join(ENTITY_TYPES)}.")


def _qrels(lines: list[str], queries: Mapping[str, str]) -> Iterator[Judgement]:
    problem = (
        "is not “QUERY 0 NAME RELEVANCE”. Give TREC qrels, or a CSV file with a “name” column."
    )
    for line, match in _matched(lines, _QRELS, problem):
        if match[1] not in queries and (queries or match[1].isdigit()):
            raise UnreadableError(
                f"line {line}: query {match[1]} has no text. Give a file of queries too."
            )
        yield Judgement(_question(match[1], queries), match[2], float(match[3]))


def _question(id: str, queries: Mapping[str, str]) -> str:
    """A query id's text. TREC's columns hold no spaces, so an inner underscore stands for one."""
    return queries.get(id) or re.sub(r"(?<=[^\W_])_(?=[^\W_])", " ", id)


def _matched(
    lines: list[str], pattern: re.Pattern[str], problem: str
) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in enumerate(map(tidy, lines), 1):
        if line and not line.startswith("#"):
            if len(line) > _LONGEST_LINE or not (match := pattern.fullmatch(line)):
                raise UnreadableError(f"line {number} {problem}")
            yield number, match
