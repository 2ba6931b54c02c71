"""The stored ties, read from Neo4j as a walk comes to need them."""

from collections.abc import Iterable
from typing import cast

from msgspec import Struct

from corder.base.entities import EntityType
from corder.cypher import statement
from corder.graph.connection import Connection


class Tie(Struct, frozen=True, gc=False):
    id: str
    name: str
    weight: float
    cooccurrences: int
    collaboration: float | None
    """Between people: the sum of strengths, with long lists of names discounted."""

    @property
    def type(self) -> EntityType:
        return type_of(self.id)


def type_of(id: str) -> EntityType:
    return cast(EntityType, id.partition(":")[0])


def ties_from(graph: Connection, ids: Iterable[str]) -> dict[str, list[Tie]]:
    """Each entity's ties, strongest first."""
    return _read(graph, "related", ids)


def ties_with_people(graph: Connection, ids: Iterable[str]) -> dict[str, list[Tie]]:
    """Each entity's ties to and from people, strongest first. A person can come twice."""
    return _read(graph, "acquaintances", ids)


def _read(graph: Connection, name: str, ids: Iterable[str]) -> dict[str, list[Tie]]:
    ties: dict[str, list[Tie]] = {id: [] for id in ids}
    for row in graph.read(statement(name), ids=list(ties)):
        found = (Tie(*values) for values in row["ties"])
        ties[row["id"]] = sorted(found, key=lambda tie: (-tie.weight, tie.id))
    return ties
