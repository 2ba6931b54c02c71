"""What searches answer with. Importing these costs nothing."""

from datetime import date
from typing import Literal

from msgspec import Struct

Method = Literal["best", "corder", "cooccurrence"]
METHODS: tuple[Method, ...] = ("best", "corder", "cooccurrence")
Since = date | str | int | None
Role = Literal["named", "author", "subject", "participant", "reviewer", "leader"]
ROLES: tuple[Role, ...] = (
    "named",
    "author",
    "subject",
    "participant",
    "subject",
    "reviewer",
    "leader",
)
"""By a mention's role."""


class Mark(Struct, frozen=True):
    """Characters of a passage's text: a match of the query, or else an entity's name."""

    start: int
    end: int
    entity: str = ""


class Passage(Struct, frozen=True):
    document: str
    """The id of the document's node."""
    address: str
    """Its URL. For one record of a file, with `#` and its id."""
    title: str
    date: str
    """The document's, or the year of the reference or the section that the passage is in."""
    text: str
    marks: tuple[Mark, ...]
    """In order, and never overlapping."""
    role: Role = "named"
    """What ties the person to the passage: their name, their byline, a page of their own, or
    their part in the work that the page records.
    """
    link: str = ""
    """The address, with what makes a browser open a web page at the passage."""
    word: int = 0
    """Its place in the document, in words."""
    work: str = ""
    """For the evidence of a stated tie, the title of the work if the passage is a reference."""


class Expert(Struct, frozen=True):
    id: str
    name: str
    score: float
    documents: int
    """How many documents their evidence comes from."""
    groups: tuple[str, ...]
    outsider: bool
    """They are not one of the organisation's own."""
    evidence: tuple[Passage, ...]
    reason: str
    """Such as "leads 2 projects, wrote 9 papers, latest 2025"."""


class Subject(Struct, frozen=True):
    id: str
    name: str


class Correction(Struct, frozen=True):
    typed: str
    meant: str


class Interpretation(Struct, frozen=True):
    """How a query was read."""

    words: tuple[str, ...]
    """Those that were searched for."""
    excluded: tuple[str, ...]
    """The phrases that were ruled out."""
    corrections: tuple[Correction, ...]
    unmatched: tuple[str, ...]
    """The words that no document has."""
    is_known: bool
    """False if the documents have nothing on it but a stray word."""
    topics: tuple[Subject, ...]
    """The topics and projects that it was taken to mean."""
    nearest: tuple[Subject, ...]
    """The nearest topics and projects that a member knows."""
    older: int
    undated: int
    """The matching documents that a date left out, as too old or for having no date."""


class Hit(Struct, frozen=True):
    id: str
    title: str
    address: str
    date: str
    score: float
    passage: Passage
