"""Choosing what to export from the published rows, and giving it all a place on the map."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from corder.analysis.communities.layout import lay_out
from corder.analysis.communities.records import Community, Place
from corder.analysis.communities.rows import stored_communities, stored_people
from corder.analysis.export.records import Excerpt, Filter, Tie, Vertex
from corder.base.entities import LABELS
from corder.extract.cache.corpus import Corpus
from corder.graph.difference import each_link
from corder.graph.staging import Staging

# People stand this far apart, in the units in which Gephi draws a node's size.
_SPACING = 200
_GOLDEN_RATIO = (1 + math.sqrt(5)) / 2


def excerpt(corpus: Corpus, filter: Filter) -> Excerpt:
    """An entity has the same place whatever the filter."""
    staging = Staging(corpus.db)
    everything = sorted(corpus.entities(), key=lambda stored: stored.entity.id)
    entities = {stored.entity.id: stored for stored in everything}
    ties = list(_stored_ties(staging, corpus.fragments))
    people = stored_people(staging)
    communities = stored_communities(staging, people)
    places = _places(list(entities), set(people), communities, ties)
    homes = {community.id: community for community in communities}
    ties = [tie for tie in ties if tie.strength >= filter.min_strength]
    within = _around(filter.community, set(people), ties) if filter.community else entities.keys()
    vertices = {
        id: Vertex(s.entity, s.mentions, s.documents, places[id], homes.get(places[id].community))
        for id, s in entities.items()
        if id in within and filter.takes(s.entity.type)
    }
    return Excerpt(vertices, [t for t in ties if t.source in vertices and t.target in vertices])


def _stored_ties(staging: Staging, fragments: int) -> Iterator[Tie]:
    for label in LABELS.values():
        for node in staging.nodes(label):
            related = (links for links in node.links if links.type == "RELATED_TO")
            for (_, other), properties in each_link(related):
                link: Mapping[str, Any] = properties
                weight = link["weight"]
                yield Tie(node.id, other, weight, weight / fragments, link["cooccurrences"])


def _around(community: Community, people: set[str], ties: Sequence[Tie]) -> set[str]:
    """A community's members, and whatever they are tied to that is not a person."""
    members = {member.id for member in community.members}
    return members | {tie.target for tie in ties if tie.source in members} - people


def _places(
    ids: Sequence[str], people: set[str], communities: Sequence[Community], ties: Sequence[Tie]
) -> dict[str, Place]:
    """People stand as in the report. All else circles a person, or else lies around the map."""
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


def _anchors(to_people: Sequence[Tie], homes: Mapping[str, str]) -> dict[str, str]:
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
    """The report's y runs down the page, and other tools' runs up."""
    return replace(place, x=round(place.x * _SPACING, 1), y=round(-place.y * _SPACING, 1))
