"""What the crawler hands on: a document's bytes, the text read from them, and a source's report."""

from typing import Literal

from msgspec import Struct

from corder.base.entities import EntityType

BlockKind = Literal["text", "heading", "item", "row", "byline", "code"]
SpanKind = Literal["link", "code", "person", "organization"]
EntryPath = tuple[int, ...]
"""The numbers of the entries that something stands in, from the outermost. Empty for none.

An entry is a list item, a table row, a card, a reference, or a table in a record's list.
"""
Medium = Literal["", "publication", "commit", "message", "wiki"]
SMALL_RECORDS: tuple[Medium, ...] = ("commit", "message")
Identity = tuple[str, str]
"""A name, and what tells who bears it: an address at ORCID, a handle, or a mail address's hash."""


class Fetched(Struct, frozen=True):
    """One document as it was fetched. A file of many (JSON Lines, mbox, WARC) is split first."""

    key: str
    """Its name within its source: a URL, a path or a record's id."""
    media_type: str
    """With the charset, where the server gave one."""
    body: bytes
    url: str = ""
    first_fetched: str = "9999-12-31"
    """An ISO date. A document's own date counts only up to this one."""
    privacy_mark: str = ""
    """Set where the file around it marks it as private, so that it is not stored."""


class Span(Struct, frozen=True, array_like=True, gc=False):
    """Characters that the markup set apart: a link, inline code, or a name marked as such."""

    start: int
    end: int
    kind: SpanKind
    target: str = ""
    """A link's absolute address."""


class Block(Struct, frozen=True, array_like=True, gc=False):
    """A paragraph, heading, list item or table row, in NFC with single spaces.

    A line feed is a boundary that no name or phrase crosses: a `<br>`, or the edge of a cell.
    """

    text: str
    kind: BlockKind = "text"
    level: int = 0
    """A heading's level, from 1."""
    margin: bool = False
    """Whether it stands in the page's navigation, banner, sidebar or footer."""
    spans: tuple[Span, ...] = ()
    entry: EntryPath = ()


class Field(Struct, frozen=True, array_like=True, gc=False):
    """A field of a record, named like `members.first_name`. A private one has no values."""

    name: str
    values: tuple[str, ...]
    entry: EntryPath = ()


class Document(Struct, frozen=True):
    blocks: tuple[Block, ...]
    title: str = ""
    url: str = ""
    date: str = ""
    """An ISO date, or nothing."""
    authors: tuple[str, ...] = ()
    """From a record, front matter, a byline or a mail's sender; one name each."""
    metadata_authors: tuple[str, ...] = ()
    """From HTML, PDF or DOCX metadata, which often names a webmaster instead."""
    declared: tuple[tuple[EntityType, str], ...] = ()
    """Names that JSON-LD or other unseen markup gives a type."""
    categories: tuple[str, ...] = ()
    due: str = ""
    """The earliest date that was passed over for being later than the first fetch."""
    fields: tuple[Field, ...] = ()
    data_file: str = ""
    """The file that it is a record of, if that was not made for us and may hold anything."""
    site_name: str = ""
    """What it says that its site is called."""
    medium: Medium = ""
    reviewers: tuple[str, ...] = ()
    identities: tuple[Identity, ...] = ()


class Skipped(Struct, frozen=True, order=True):
    key: str
    reason: str


class SourceReport(Struct, frozen=True):
    source: str
    documents: int
    """How many are stored now."""
    added: int = 0
    changed: int = 0
    removed: int = 0
    kept: int = 0
    """How many could not be read, and stay as they were."""
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What even an unattended run should say."""
    failure: str = ""
    """Set if so much could not be read that the run must fail."""
