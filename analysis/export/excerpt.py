"""The part of the network that an export holds, with a place on the map for each entity."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.communities.records import Community
from corder.analysis.communities.stored import stored_communities
from corder.analysis.report.layout import Place, lay_out
from corder.base.entities import ENTITY_TYPES, TYPES, Entity, EntityType, type_of
from corder.graph.reader import Graph
from corder.graph.rows import Node, each_link
from corder.text.cleaning import fit_for_xml

# People stand this far apart, in the units in which Gephi draws a node's size.
_SPACING = 200
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2

ATTRIBUTES = (
    *("name", "type", "aliases", "mentions", "documents"),
    *("listed", "groups", "community", "community_id", "member"),
)


class Filter(Struct, frozen=True):
    types: tuple[EntityType, ...] = ()
    """None for all."""
    min_strength: float = 0
    community: Community | None = None
    outsiders: bool = False

    def takes(self, type: EntityType) -> bool:
        return not self.types or type in self.types


class Vertex(Struct, frozen=True):
    entity: Entity
    mentions: int
    documents: int
    place: Place
    member: bool
    home: Community | None
    """At level 1. For what is not a person, the community whose people it is most tied to."""


class Edge(Struct, frozen=True):
    source: str
    target: str
    weight: float
    strength: float
    """R: the weight over the number of fragments."""
    cooccurrences: int


class Excerpt(Struct, frozen=True):
    """The part of the network that a filter leaves. Both ends of each tie are in it."""

    vertices: dict[str, Vertex]
    ties: list[Edge]


def excerpt(graph: Graph, filter: Filter) -> Excerpt:
    """What the filter leaves. An entity has the same place whatever the filter."""
    found = (graph.nodes(info.label, "RELATED_TO", "BROADER") for info in TYPES.values())
    nodes = {node.id: node for of_type in found for node in of_type}
    ties = [tie for node in nodes.values() for tie in _edges(node, graph.fragments)]
    people = {id for id in nodes if type_of(id) == "person"}
    communities = [community.with_outsiders() for community in stored_communities(graph)]
    places = _places(sorted(nodes), people, communities, ties)
    homes = {community.id: community for community in communities}
    ties = [tie for tie in ties if tie.strength >= filter.min_strength]
    within = _around(filter.community, people, ties) if filter.community else nodes.keys()
    left_out = (
        () if filter.outsiders else {id for id in people if not nodes[id].properties["member"]}
    )
    vertices = {
        id: _vertex(nodes[id], places[id], homes.get(places[id].community))
        for id in sorted(nodes)
        if id in within and id not in left_out and filter.takes(type_of(id))
    }
    return Excerpt(vertices, [t for t in ties if t.source in vertices and t.target in vertices])


def attributes(vertex: Vertex) -> dict[str, object]:
    entity, home = vertex.entity, vertex.home
    values = (
        *(entity.name, entity.type, list(entity.aliases), vertex.mentions, vertex.documents),
        *(entity.listed, list(entity.groups), home.label if home else "", home.id if home else ""),
        vertex.member,
    )
    return dict(zip(ATTRIBUTES, values, strict=True))


def flat(value: object) -> object:
    """A list as one text, the way that a list of names writes its aliases."""
    return "|".join(value) if isinstance(value, list) else value


def xml_text(value: object) -> object:
    """The value, with a space for each character that XML cannot hold."""
    return fit_for_xml(value) if isinstance(value, str) else value


def _vertex(node: Node, place: Place, home: Community | None) -> Vertex:
    known: Mapping[str, Any] = node.properties
    broader = sorted(id for links in node.links if links.type == "BROADER" for id in links.others)
    names = (node.id, known["name"], type_of(node.id), known["aliases"])
    entity = Entity(*names, known["listed"], known["groups"], broader=tuple(broader))
    return Vertex(entity, known["mentions"], known["documents"], place, known["member"], home)


def _edges(node: Node, fragments: int) -> list[Edge]:
    """Its ties by type, the strongest first."""
    links: Iterable[tuple[tuple[str, str], Mapping[str, Any]]] = each_link(node.links)
    edges = (
        Edge(node.id, other, link["weight"], link["weight"] / fragments, link["cooccurrences"])
        for (type, other), link in links
        if type == "RELATED_TO"
    )
    return sorted(edges, key=lambda e: (ENTITY_TYPES.index(type_of(e.target)), -e.weight, e.target))


def _around(community: Community, people: set[str], ties: Sequence[Edge]) -> set[str]:
    """A community's members, and whatever they are tied to that is not a person."""
    members = {member.id for member in community.everyone}
    return members | {tie.target for tie in ties if tie.source in members} - people


def _places(
    ids: Sequence[str], people: set[str], communities: Sequence[Community], ties: Sequence[Edge]
) -> dict[str, Place]:
    """Each entity's coordinates: people as in the report, all else around a person or the map."""
    homes = {m.id: c.id for c in communities if c.level == 1 for m in c.members}
    anchors = _anchors([t for t in ties if t.source not in people and t.target in people], homes)
    outside = [id for id in ids if id not in homes and id not in anchors]
    outside.sort(key=lambda id: id not in people)
    places = {id: _scaled(at) for id, at in lay_out(communities, outside).places.items()}
    satellites = defaultdict(list)
    for id, anchor in anchors.items():
        satellites[anchor].append(id)
    for anchor, circling in satellites.items():
        centre = places[anchor]
        for id, offset in zip(circling, _orbit(len(circling)), strict=True):
            x, y = round(centre.x + offset.real, 1), round(centre.y + offset.imag, 1)
            places[id] = Place(x, y, centre.colour, centre.community)
    return places


def _anchors(to_people: Sequence[Edge], homes: Mapping[str, str]) -> dict[str, str]:
    """For each entity, its strongest person in the community where most of its weight lies."""
    pull: defaultdict[tuple[str, str], float] = defaultdict(float)
    for tie in to_people:
        pull[tie.source, homes.get(tie.target, tie.target)] += tie.weight
    weakest_first = sorted(
        to_people,
        key=lambda t: (t.source, pull[t.source, homes.get(t.target, t.target)], t.weight, t.target),
    )
    return {tie.source: tie.target for tie in weakest_first}


def _orbit(count: int) -> Iterator[complex]:
    """Spots spread evenly over a ring that stops short of the next person's."""
    for step in range(count):
        radius = _SPACING * math.sqrt(0.06 + 0.16 * (step + 0.5) / count)
        yield cmath.rect(radius, math.tau * _GOLDEN_RATIO * step)


def _scaled(place: Place) -> Place:
    """The place in other tools' coordinates, whose y runs up the page."""
    return replace(place, x=round(place.x * _SPACING, 1), y=round(-place.y * _SPACING, 1))
