"""What searches answer with. Importing these costs nothing."""

from datetime import date
from typing import Literal

from msgspec import Struct

Method = Literal["best", "corder", "cooccurrence"]
METHODS: tuple[Method, ...] = ("best", "corder", "cooccurrence")
Since = date | str | int | None
Role = Literal["named", "author", "subject", "participant", "reviewer"]
ROLES: tuple[Role, ...] = ("named", "author", "subject", "participant", "subject", "reviewer")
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


class Expert(Struct, frozen=True):
    id: str
    name: str
    score: float
    documents: int
    """How many documents the score comes from."""
    groups: tuple[str, ...]
    outsider: bool
    """They are not one of the organisation's own."""
    evidence: tuple[Passage, ...]


class Hit(Struct, frozen=True):
    id: str
    title: str
    address: str
    date: str
    score: float
    passage: Passage
