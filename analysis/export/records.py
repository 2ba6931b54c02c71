"""What an export holds. Importing these records costs nothing."""

from typing import Literal, get_args

from msgspec import Struct

from corder.analysis.communities.records import Community, Place
from corder.base.entities import Entity, EntityType

TableName = Literal["ties", "entities", "matrix"]
TABLE_NAMES: tuple[TableName, ...] = get_args(TableName)


class Filter(Struct, frozen=True):
    types: tuple[EntityType, ...] = ()
    """None for all."""
    min_strength: float = 0
    community: Community | None = None

    def takes(self, type: EntityType) -> bool:
        return not self.types or type in self.types


class Vertex(Struct, frozen=True):
    entity: Entity
    mentions: int
    documents: int
    place: Place
    home: Community | None
    """At level 1. For what is not a person, the community whose people it is most tied to."""


class Tie(Struct, frozen=True):
    source: str
    target: str
    weight: float
    strength: float
    """R: the weight over the number of fragments."""
    cooccurrences: int


class Excerpt(Struct, frozen=True):
    """The part of the network that a filter leaves. Both ends of each tie are in it."""

    vertices: dict[str, Vertex]
    ties: list[Tie]
