"""The rows that the plain questions answer with. Importing them costs nothing."""

from msgspec import Struct

from corder.base.entities import EntityType


class EntityRow(Struct, frozen=True):
    id: str
    name: str
    type: EntityType
    aliases: tuple[str, ...]
    mentions: int
    documents: int


class MentionRow(Struct, frozen=True):
    document: str
    text: str
    type: EntityType
    entity: str


class Period(Struct, frozen=True):
    """One year of an entity's timeline."""

    year: int
    documents: int
    names: tuple[str, ...]
    """What it was most strongly tied to in that year's documents, strongest first."""
    ids: tuple[str, ...]
    new: tuple[str, ...]
    """Those of the names that no earlier year has."""


class DoubtfulPair(Struct, frozen=True):
    first: str
    second: str
    first_id: str
    second_id: str
    reason: str
    links: int | None
    """The fewest links between pages that hold the two: 0 for one page, None if they are far."""
    score: float
