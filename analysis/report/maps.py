"""The two maps: all communities, and one entity's ego network."""

import dataclasses
import math
from collections.abc import Sequence

from scipy import sparse

from corder.analysis.communities.matrices import Matrix
from corder.analysis.communities.stored import outside_communities, stored_communities
from corder.analysis.lookup import find_entity
from corder.analysis.network.related import by_strength, grouped, members_first
from corder.analysis.report.context import ReportContext, report_context
from corder.analysis.report.drawing import (
    FEW_PEOPLE,
    Bonds,
    Drawing,
    EgoNetwork,
    draw_ego_network,
    draw_map,
)
from corder.analysis.report.layout import Layout, lay_out
from corder.base.entities import TYPES, EntityType
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

_MOST = 14


def community_map(context: ReportContext) -> Drawing:
    """The map of the organisation's own people, in their communities."""
    if sum(whole.size for whole in context.main) <= FEW_PEOPLE:
        bonds = _bonds(context.ties.worked, list(context.rows))
    else:
        bonds = _bonds(context.traffic, [whole.id for whole in context.top_level])
    return draw_map([*context.main, *(part for part in context.communities if part.parent)], bonds)


def whole_layout(graph: Graph) -> Layout:
    outside = [person.id for person in outside_communities(graph)]
    everyone = [community.with_outsiders() for community in stored_communities(graph)]
    return graph.memo("layout", lambda: lay_out(everyone, outside))


def overview_map(corpus: Corpus, graph: Graph, everyone: bool) -> Drawing:
    """The report's map of the organisation's own people, or one that takes everyone for such."""

    def draw() -> Drawing:
        context = report_context(corpus, graph)
        if everyone:
            widened = [community.with_outsiders() for community in context.communities]
            context = dataclasses.replace(context, communities=widened)
        return community_map(context)

    return graph.memo(f"map {everyone}", draw)


def ego_network(corpus: Corpus, graph: Graph, name: str, type: EntityType | None) -> EgoNetwork:
    """An entity's strongest ties in a ring, and the ties among those."""
    entity = find_entity(corpus, name).entity
    ties = grouped(members_first(corpus, by_strength(graph, [entity])), type, _MOST)
    best = {tie.type: tie.score or 1 for tie in sorted(ties, key=lambda tie: tie.score)}
    # Weights span orders of magnitude, hence the root.
    ring = [
        ((tie.id, tie.name, TYPES[tie.type].colour), math.sqrt(tie.score / best[tie.type]))
        for tie in ties
    ]
    centre = (entity.id, entity.name, TYPES[entity.type].colour)
    return draw_ego_network(centre, ring, _among(graph, [tie.id for tie in ties]))


def _among(graph: Graph, ring: Sequence[str]) -> list[tuple[str, str]]:
    """Each one's strongest tie within the ring. More would hide the rest."""
    pairs: list[tuple[str, str]] = []
    for id, ties in graph.ties_from(ring).items():
        other = next((tie.id for tie in ties if tie.id in ring), "")
        if other and (other, id) not in pairs:
            pairs.append((id, other))
    return pairs


def _bonds(matrix: Matrix, ids: Sequence[str]) -> Bonds:
    pairs = sparse.triu(matrix, 1)
    entries = zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True)
    return {(ids[first], ids[second]): amount for first, second, amount in entries if amount}
