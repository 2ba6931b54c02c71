"""Data files, whose records have no fixed fields: YAML, JSON, Excel, and tables."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, BinaryIO

from corder.base.errors import UnreadableError
from corder.base.tables import NoHeaderError, any_csv, any_grid, read_csv, read_grid
from corder.crawler.documents import Fetched, Field
from corder.crawler.readers import publications, slack
from corder.crawler.readers.dates import readings, shows_day_first
from corder.crawler.readers.fields import fields_of, kind_by_name, title_of, values_of
from corder.crawler.readers.formats import NO_PEOPLE, whole_bytes, whole_text
from corder.crawler.readers.privacy import mark_in_fields
from corder.crawler.readers.records import COLUMNS, Record, fetch_records
from corder.text.cleaning import text_lines, tidy
from corder.text.words import name_key

MOST_RECORDS = 200_000
LARGEST_YAML = 5_000_000
"""Characters. Its parser reads about 300,000 in a second."""

_PEOPLE = ("authors", "speakers", "people", "reviewers", "family")
_NAMES = re.compile(r"(?:[^\W\d_a-z][^\W\d_]*[.'’-]? ?){2,4}(?:[,;&]|$)")
_MOST_UNSURE = 2000
"""Records. A file with no sign of a name may still hold people's ids, but a data set is larger."""
_LONGEST_TITLE = 200
_DEEPEST = 6

Table = Mapping[Any, Any]


def split_yaml(stream: BinaryIO, media_type: str, key: str) -> Iterator[Fetched]:
    import yaml

    if len(text := whole_text(stream, media_type)) > LARGEST_YAML:
        raise UnreadableError(f"larger than {LARGEST_YAML // 10**6} MB. Save it as JSON.")
    try:
        # This loader builds only strings, lists and maps, so a title such as "No" stays a title.
        documents = list(yaml.load_all(text, yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}: " if mark else ""
        raise UnreadableError(f"{where}not valid YAML. Correct it.") from error
    return fetch_data(key, _records(documents[0] if len(documents) == 1 else documents))


def split_json(stream: BinaryIO, media_type: str, key: str) -> Iterator[Fetched]:
    try:
        content = json.loads(whole_text(stream, media_type), strict=False)
    except (ValueError, RecursionError) as error:
        where = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise UnreadableError(f"{where}not valid JSON. Correct it.") from error
    if slack.is_messages(content):
        raise UnreadableError(
            f"it may be private. Give Slack's whole export, with its {slack.INDEX}."
        )
    if publications.is_csl(content):
        return publications.from_csl(key, content)
    return fetch_data(key, _records(content))


def split_workbook(stream: BinaryIO, _media_type: str, key: str) -> Iterator[Fetched]:
    from corder.crawler.readers.office import sheets

    grids = sheets(whole_bytes(stream))
    names = [f"{key}#{number}" if grids[1:] else key for number in range(1, len(grids) + 1)]
    return _required([each for pair in zip(names, grids, strict=True) for each in _sheet(*pair)])


def _sheet(key: str, grid: Sequence[Sequence[str]]) -> Iterable[Fetched]:
    with suppress(NoHeaderError):
        rows = [row for _, row in read_grid(grid, publications.EXPORT)]
        if rows and publications.is_export(rows[0]):
            return publications.from_export(key, rows)
    return _fetched(key, (row for _, row in any_grid(grid)))


def split_csv(stream: BinaryIO, media_type: str, key: str) -> Iterator[Fetched]:
    with suppress(NoHeaderError):
        rows = (row for _, row in read_csv(text_lines(stream, media_type), publications.EXPORT))
        if publications.is_export(first := next(rows, {})):
            return publications.from_export(key, chain([first], rows))
    try:
        stream.seek(0)
        return fetch_records(read_csv(text_lines(stream, media_type), COLUMNS))
    except NoHeaderError:
        stream.seek(0)
        return fetch_data(key, (row for _, row in any_csv(text_lines(stream, media_type))))


def fetch_data(key: str, tables: Iterable[Table]) -> Iterator[Fetched]:
    """A document for each record of a file, or `UnreadableError` if they cannot be about people."""
    return _required(_fetched(key, tables))


def _required(found: list[Fetched]) -> Iterator[Fetched]:
    if not found:
        raise UnreadableError(f'{NO_PEOPLE}, and has no "text" column')
    return iter(found)


def _fetched(key: str, tables: Iterable[Table]) -> list[Fetched]:
    records: list[tuple[tuple[Field, ...], str]] = []
    for table in tables:
        flags = (
            (str(name).lower(), str(value).lower())
            for name, value in table.items()
            if not isinstance(value, list | dict)
        )
        records.append((fields_of(table), mark_in_fields(flags)))
        if len(records) == _MOST_UNSURE and not _may_name_people(records):
            return []
        if len(records) > MOST_RECORDS:
            raise UnreadableError(f"it has over {MOST_RECORDS:,} records. Split it.")
    every = [fields for fields, _ in records]
    naming = _naming_field(every)
    orders = {shows_day_first(date) for fields in every for date in values_of(fields, "date")}
    return [
        _record(key, fields, naming, orders - {None}, mark).as_fetched()
        for fields, mark in records
        if any(field.values for field in fields)
    ]


def _record(
    file: str, fields: tuple[Field, ...], naming: str, orders: set[bool | None], mark: str
) -> Record:
    named = (field.values[0] for field in fields if field.name == naming and field.values)
    title = (title_of(fields) or tidy(next(named, "")))[:_LONGEST_TITLE]
    own = "".join(values_of(fields, "id")[:1]) or name_key(title).replace(" ", "-")
    dates = readings("".join(values_of(fields, "date")[:1]))
    # 01/02/2024 is read in the order that the file's other dates show, or else as its year.
    if len(dates) > 1:
        dates = (dates[False in orders],) if len(orders) == 1 else (f"{dates[0][:4]}-01-01",)
    return Record(
        f"{file}#{own}",
        title=title,
        date="".join(dates),
        privacy_mark=mark,
        fields=fields,
        file=file,
    )


def _may_name_people(records: Sequence[tuple[Sequence[Field], str]]) -> bool:
    named = Counter(
        field.name
        for fields, _ in records
        for field in fields
        if field.values and (kind_by_name(field.name) in _PEOPLE or _NAMES.match(field.values[0]))
    )
    return 2 * max(named.values(), default=0) >= len(records)


def _naming_field(records: Sequence[Sequence[Field]]) -> str:
    """The first field that tells the records apart in words, for those that have no title."""
    values = defaultdict(list)
    for field in (field for fields in records for field in fields):
        if len(field.values) == 1 and not field.entry and not kind_by_name(field.name):
            values[field.name].append(field.values[0])
    for name, texts in values.items():
        worded = {text for text in texts if text[0].isalpha() and not text.islower()}
        if len(worded) > 0.8 * len(records):
            return name
    return ""


def _records(content: object, depth: int = 0) -> Iterator[Table]:
    """The records in a list, or in a table of them by id, under any tables that only group them."""
    if depth > _DEEPEST:
        return
    if isinstance(content, list):
        for item in content[: MOST_RECORDS + 1]:
            yield from _records(item, depth + 1)
    elif isinstance(content, dict):
        nested = {key: part for key, part in content.items() if _holds_tables(part)}
        # At the top, a list may stand beside a few details of the file.
        is_wrapper = not depth and any(isinstance(part, list) for part in nested.values())
        if len(nested) < len(content) and not (is_wrapper and not title_of(fields_of(content))):
            yield content
            return
        for key, part in nested.items():
            for record in _records(part, depth + 1):
                yield {"id": key, **record} if record is part else record


def _holds_tables(value: object) -> bool:
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, dict) for item in items)
