"""A user's list of names, from a text, CSV, Excel or SKOS file."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from corder.base.entities import LONGEST_NAME, TYPES, EntityType
from corder.base.errors import CorderError, UnreadableError
from corder.base.files import LARGEST_FILE
from corder.base.tables import (
    FENCE,
    Columns,
    NoHeaderError,
    Row,
    read_csv,
    read_grid,
    split_line,
    unquoted,
)
from corder.crawler.readers.authors import split_authors
from corder.extract.resolution.records import ListedName
from corder.text.cleaning import decode, is_binary, tidy
from corder.text.wordlists import ANY_LANGUAGE, word_lines, word_set
from corder.text.words import fold

_SKOS_FORMATS = {".ttl": "turtle", ".nt": "nt", ".rdf": "xml", ".xml": "xml", ".owl": "xml"}
_OTHER_SUFFIXES = {".xls", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".json", ".jsonl"}

_OTHER_COLUMNS = {
    "aliases": ("alias", "synonyms", "alt labels", "alt label", "other names", "also known as"),
    "ticker": ("ticker symbol",),
    "homepage": ("website", "url", "web page"),
    "groups": ("group", "teams", "team", "department"),
    "job title": ("position", "role", "job", "title"),
    "email": ("email address", "work email", "mail"),
    "broader": ("broader topic", "broader term", "parent"),
}
_NAME_PARTS = {
    "first name": ("given name", "given names", "forename", "first", "given"),
    "middle name": (),
    "last name": ("family name", "surname", "last", "family"),
}
_ADD_HEADER = 'Add a header row with a "name" column, or keep one name on each line.'


def read_list(path: Path, type: EntityType) -> tuple[ListedName, ...]:
    """The list's entries in order. One that stands twice is there once."""
    try:
        names = _merged(_entries(path, type))
    except OSError as error:
        raise CorderError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnreadableError as error:
        raise CorderError(f"Cannot read {path}: {error}") from error
    if not names:
        raise CorderError(f"{path} holds no names. Put one on each line.")
    return names


def _entries(path: Path, type: EntityType) -> Iterable[ListedName]:
    suffix = path.suffix.lower()
    if path.stat().st_size > LARGEST_FILE:
        raise UnreadableError(f"it is over {LARGEST_FILE // 10**6} MB. Keep only the names.")
    if suffix in _OTHER_SUFFIXES:
        raise UnreadableError(f"a list cannot be a {suffix} file. Save it as .csv or .xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        return listed_in_workbook(path.read_bytes(), type)
    if suffix in _SKOS_FORMATS:
        from corder.extract.resolution.skos import listed_in_skos

        return listed_in_skos(path.read_bytes(), _SKOS_FORMATS[suffix], type)
    return listed_in_text(path.read_bytes(), type)


def _merged(entries: Iterable[ListedName]) -> tuple[ListedName, ...]:
    """Join the rows of one name, but not people whose homepages or groups tell them apart."""
    found: dict[tuple[str, str, tuple[str, ...]], ListedName] = {}
    for entry in entries:
        key = entry.name, entry.homepage, entry.groups if entry.type == "person" else ()
        earlier = found.get(key, entry)
        found[key] = replace(
            entry,
            aliases=tuple(dict.fromkeys(earlier.aliases + entry.aliases)),
            groups=tuple(dict.fromkeys(earlier.groups + entry.groups)),
            broader=tuple(dict.fromkeys(earlier.broader + entry.broader)),
        )
    return tuple(found.values())


def listed_in_text(body: bytes, type: EntityType) -> list[ListedName]:
    text = decode(body)
    if is_binary(text):
        raise UnreadableError("it is not a text file. Save it as CSV in UTF-8, or as .xlsx.")
    lines = io.StringIO(text, newline=None).readlines()
    try:
        return _listed(read_csv(lines, _columns(type)), type)
    except NoHeaderError:
        rows = list(_bare_names(map(_cells_of_bare_line, lines)))
    if type == "person":
        _require_one_column(rows)
    return _listed(rows, type)


def listed_in_workbook(body: bytes, type: EntityType) -> list[ListedName]:
    """The entries of the first sheet with a header, or else of the first sheet's one column."""
    from corder.crawler.readers.office import sheets

    grids = sheets(body)
    for grid in grids:
        try:
            return _listed(read_grid(grid, _columns(type)), type)
        except NoHeaderError:
            continue
    return _listed(_bare_names(grids[0] if grids else ()), type)


def _columns(type: EntityType) -> Columns:
    parts = _NAME_PARTS if type == "person" else {}
    spellings = {"name": ("names", *TYPES[type].headings), **parts, **_OTHER_COLUMNS}
    translated = {column: (*names, *_translations(column)) for column, names in spellings.items()}
    return Columns(translated, required=("name", "last name"))


def _translations(column: str) -> list[str]:
    lines = (
        [word.replace("_", " ") for word in line] for line in word_lines("columns", ANY_LANGUAGE)
    )
    own = (heading for first, *headings in lines if first == column for heading in headings)
    return [spelling for heading in own for spelling in (heading, fold(heading))]


def _cells_of_bare_line(line: str) -> list[str]:
    """A line's cells. A comma before a space belongs to the name, as in "Norvell, Ida"."""
    text = line.strip()
    if text.startswith(("# ", FENCE)):
        return []
    separator = re.search(r"[;\t]|,(?![ \d])", re.sub('"[^"]*"', "", text))
    return split_line(text, separator[0]) if separator else [unquoted(text)]


def _bare_names(grid: Iterable[Sequence[str]]) -> Iterator[Row]:
    for line, cells in enumerate(grid, 1):
        filled = [cell for cell in cells if cell.strip()]
        if len(filled) > 1:
            raise UnreadableError(f"line {line}: there are several columns. {_ADD_HEADER}")
        if filled:
            yield line, {"name": re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", filled[0])}


def _listed(rows: Iterable[Row], type: EntityType) -> list[ListedName]:
    entries = (_entry(line, row, type) for line, row in rows)
    return [entry for entry in entries if entry.name]


def _require_one_column(rows: list[Row]) -> None:
    """Refuse a list without a header in which "Ruiz Sol, Ana" may be one name or two cells."""
    names = (", ".join(split_authors([row["name"]])) for _, row in rows)
    if rows and all(re.match(r"[^ ,]+ [^,]+,", name) for name in names):
        line, row = rows[0]
        raise UnreadableError(
            f'line {line}: "{row["name"][:60]}" may be several names or columns. {_ADD_HEADER}'
        )


def _entry(line: int, row: dict[str, str], type: EntityType) -> ListedName:
    name = _person(line, row) if type == "person" else tidy(row["name"])
    if len(name) > LONGEST_NAME:
        raise UnreadableError(f"line {line}: a name is over {LONGEST_NAME} characters. Shorten it.")
    aliases = _several(row, "aliases") + _several(row, "ticker")
    return ListedName(
        type,
        name,
        aliases=tuple(alias for alias in aliases if alias != name and len(alias) <= LONGEST_NAME),
        homepage=tidy(row.get("homepage", "")),
        groups=_several(row, "groups"),
        broader=_several(row, "broader"),
        title=_job_title(row) if type == "person" else "",
        email=tidy(row.get("email", ""))[:LONGEST_NAME] if type == "person" else "",
    )


def _job_title(row: dict[str, str]) -> str:
    title = tidy(row.get("job title", ""))[:LONGEST_NAME]
    return (
        "" if title.lower().rstrip(".") in word_set("titles", ANY_LANGUAGE) else title
    )  # "Dr" is none.


def _person(line: int, row: dict[str, str]) -> str:
    """The name with the given name first."""
    first, middle, last = (tidy(row.get(part, "")) for part in _NAME_PARTS)
    name = tidy(row.get("name", ""))
    if not name:
        return tidy(f"{first} {middle} {last}")
    # Beside a "Surname" or "First name" column, "Name" may hold only the other part.
    if last and (last not in name or (first and last == name)):
        return tidy(f"{first or name} {middle} {last}")
    if first and " " not in name and name != first:
        return tidy(f"{first} {middle} {name}")
    return _given_name_first(line, name) if "," in name else name


def _given_name_first(line: int, name: str) -> str:
    found = split_authors([name])
    if len(found) > 2:
        raise UnreadableError(f'line {line}: "{name[:60]}" is several names. Give each a line.')
    family, _, given = ", ".join(found).partition(", ")
    return tidy(f"{given} {family}")


def _several(row: dict[str, str], column: str) -> tuple[str, ...]:
    return tuple(filter(None, map(tidy, re.split(r"[|;\n]", row.get(column, "")))))
