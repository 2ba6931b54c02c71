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


class Related(Struct, frozen=True):
    id: str
    name: str
    type: EntityType
    score: float
    """R, the CORDER relation strength."""
    cooccurrences: int
