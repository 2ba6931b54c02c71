"""A document given as fields: a line of JSON, a row of a table or an entry of a feed."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import BinaryIO

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from corder.base.errors import UnreadableError
from corder.base.packing import fingerprint
from corder.base.tables import Columns
from corder.crawler.documents import Block, Document, Fetched, Field, Identity, Medium, Span
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import readings, shows_day_first
from corder.crawler.readers.fields import fields_of
from corder.crawler.readers.formats import RECORD
from corder.crawler.readers.plain import paragraphs, under_title
from corder.crawler.readers.privacy import PRIVATE_VALUES, mark_in_fields
from corder.text.cleaning import text_lines, tidy

_DATE_ADVICE = "Write dates as YYYY-MM-DD."

_LINE_ADVICE = 'Each line must be one JSON object, such as {"text": "..."}.'
# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_CONTENT = ("text", "title", "authors", "author")

COLUMNS = Columns(
    {
        "text": ("body", "content", "full text", "abstract"),
        "id": (),
        "url": ("link",),
        "title": (),
        "date": ("published", "publication date", "year"),
        "authors": ("author",),
        "category": ("categories",),
        **dict.fromkeys(PRIVATE_VALUES, ()),
    },
    required=("text",),
    keeps_others=True,
)
_OWN = {*COLUMNS.spellings, "author", "categories"}


class Record(Struct, frozen=True, omit_defaults=True):
    id: str = ""
    url: str = ""
    title: str = ""
    text: str = ""
    html: str = ""
    """In place of `text`, in a feed's entry."""
    date: str = ""
    authors: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    privacy_mark: str = ""
    fields: tuple[Field, ...] = ()
    """All others."""
    file: str = ""
    """The data file that it is from, if any."""
    wikitext: str = ""
    medium: Medium = ""
    reviewers: tuple[str, ...] = ()
    identities: tuple[Identity, ...] = ()
    paths: tuple[str, ...] = ()
    """The files that a commit touches."""

    def as_fetched(self) -> Fetched:
        body = msgspec.json.encode(self)
        # One without an id is known by its text, and stays the same when other fields change.
        key = (
            self.id
            or self.url
            or f"#{fingerprint(msgspec.json.encode(replace(self, fields=()))):016x}"
        )
        return Fetched(key, RECORD, body, self.url, privacy_mark=self.privacy_mark)


def read_document(fetched: Fetched) -> Document:
    record = msgspec.json.decode(fetched.body, type=Record)
    blocks = _blocks(record)
    if paths := tidy(" ".join([*record.paths, *_words_within(record.paths)])):
        blocks += (Block(paths, spans=(Span(0, len(paths), "code"),)),)
    title = tidy(record.title)
    return Document(
        under_title(title, blocks),
        title=title,
        url=record.url,
        date=record.date,
        authors=split_authors(record.authors),
        categories=tuple(dict.fromkeys(filter(None, map(tidy, record.categories)))),
        fields=record.fields,
        data_file=record.file,
        medium=record.medium,
        reviewers=split_authors(record.reviewers),
        identities=record.identities,
    )


def _words_within(paths: Iterable[str]) -> Iterable[str]:
    """The parts of names such as "ticket_lock", which a search would otherwise take as one word."""
    names = (name for path in paths for name in re.findall(r"\w+", path) if "_" in name)
    return dict.fromkeys(name.replace("_", " ") for name in names)


def _blocks(record: Record) -> tuple[Block, ...]:
    if not (record.html or record.wikitext):
        return paragraphs(record.text)
    from corder.crawler.readers.html_blocks import blocks_of_markup

    if record.html:
        return blocks_of_markup(record.html, record.url)
    from corder.crawler.readers.wikitext import as_html

    return blocks_of_markup(as_html(record.wikitext), record.url)


def fetch_records(rows: Iterable[tuple[int, Mapping[str, object]]]) -> Iterator[Fetched]:
    """A document for each line number and its fields, with its date in ISO form.

    01/02/2024 is read in the order that the file's other dates show, so it waits for the last row.
    """
    waiting: list[tuple[int, Record]] = []
    orders: set[bool | None] = set()
    for line, fields in rows:
        record = _record(fields)
        dates = _dates(line, record.date)
        orders.add(shows_day_first(record.date))
        if len(dates) > 1:
            waiting.append((line, record))
        else:
            yield replace(record, date=dates[0]).as_fetched()
    for line, record in waiting:
        yield replace(record, date=_settled(line, record.date, orders - {None})).as_fetched()


def strings(value: object) -> tuple[str, ...]:
    """The texts in a field that may hold a text, a number, an object with a name, or a list."""
    items = value if isinstance(value, list) else [value]
    named = (item.get("name") if isinstance(item, dict) else item for item in items)
    texts = (str(item).strip() for item in named if not isinstance(item, list | dict | bool | None))
    # JSON can spell half a surrogate pair, which nothing can store.
    return tuple(text.encode(errors="ignore").decode() for text in texts if text)


def _record(fields: Mapping[str, object]) -> Record:
    def text(name: str) -> str:
        return "\n\n".join(strings(fields.get(name)))

    categories = strings(fields.get("category") or fields.get("categories"))
    return Record(
        id=text("id"),
        url=text("url"),
        title=text("title"),
        text=text("text"),
        date=text("date"),
        authors=strings(fields.get("authors") or fields.get("author")),
        categories=tuple(part for entry in categories for part in re.split("[|;]", entry)),
        privacy_mark=mark_in_fields(
            (name, str(fields[name]).lower()) for name in PRIVATE_VALUES if name in fields
        ),
        fields=fields_of({name: value for name, value in fields.items() if name not in _OWN}),
    )


def _dates(line: int, written: str) -> tuple[str, ...]:
    # "n/a", "unknown" and 0000-00-00 say that there is no date.
    if not re.search("[1-9]", written):
        return ("",)
    if found := readings(written):
        return found
    raise UnreadableError(f'line {line}: "{written[:40]}" is not a date. {_DATE_ADVICE}')


def _settled(line: int, written: str, orders: set[bool | None]) -> str:
    day_first, month_first = readings(written)
    if len(orders) != 1:
        raise UnreadableError(
            f'line {line}: "{written}" could be {day_first} or {month_first}. {_DATE_ADVICE}'
        )
    return day_first if True in orders else month_first


def split_json_lines(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    lines = zip(count(1), text_lines(stream, media_type))
    return fetch_records((at, _fields(at, line)) for at, line in lines if line.strip())


def _fields(number: int, line: str) -> dict[str, object]:
    try:
        fields = _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"line {number}: not valid JSON. {_LINE_ADVICE}") from error
    if not isinstance(fields, dict):
        raise UnreadableError(f"line {number}: not an object. {_LINE_ADVICE}")
    fields = {key.strip().lower(): value for key, value in fields.items()}
    if fields.keys().isdisjoint(_CONTENT):
        raise UnreadableError(f'line {number}: there is no "text" key. {_LINE_ADVICE}')
    return fields
