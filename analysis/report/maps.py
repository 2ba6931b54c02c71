"""The two maps: all communities, and one entity's ego network."""

import cmath
import dataclasses
import math
from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from scipy import sparse

from corder.analysis.communities.matrices import Matrix
from corder.analysis.communities.stored import outside_communities, stored_communities
from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Related
from corder.analysis.network.related import by_strength, grouped
from corder.analysis.report.context import ReportContext, report_context
from corder.analysis.report.drawing import (
    FEW_PEOPLE,
    Bonds,
    Circle,
    Drawing,
    EgoNetwork,
    Labels,
    Line,
    draw_map,
)
from corder.analysis.report.layout import Layout, lay_out
from corder.base.entities import TYPES, EntityType
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

_WIDTH, _HEIGHT = 460, 440
_MOST = 14
_MIDDLE = complex(_WIDTH, _HEIGHT) / 2


def community_map(context: ReportContext) -> Drawing:
    """The organisation's own people, in their communities."""
    if sum(whole.size for whole in context.main) <= FEW_PEOPLE:
        bonds = _bonds(context.collaboration + context.collaboration.T, list(context.rows))
    else:
        bonds = _bonds(context.traffic, [whole.id for whole in context.top_level])
    return draw_map([*context.main, *(part for part in context.own if part.parent)], bonds)


def whole_layout(graph: Graph) -> Layout:
    outside = [person.id for person in outside_communities(graph)]
    return graph.memo("layout", lambda: lay_out(stored_communities(graph), outside))


def overview_map(corpus: Corpus, graph: Graph, everyone: bool) -> Drawing:
    """The report's map of the organisation's own people, or one that takes everyone for such."""

    def draw() -> Drawing:
        context = report_context(corpus, graph)
        if everyone:
            people = [replace(person, outsider=False) for person in context.ties.people]
            ties = dataclasses.replace(context.ties, has_list=True, people=people)
            context = dataclasses.replace(context, ties=ties)
        return community_map(context)

    return graph.memo(f"map {everyone}", draw)


def ego_network(corpus: Corpus, graph: Graph, name: str, type: EntityType | None) -> EgoNetwork:
    """An entity's strongest ties in a ring, and the ties among those."""
    entity = find_entity(corpus, name).entity
    ties = grouped(by_strength(graph, [entity]), type, _MOST)
    centre = Circle(
        entity.id, entity.name, _MIDDLE.real, _MIDDLE.imag, 15, TYPES[entity.type].colour
    )
    shares = _shares(ties)
    ring = [_dot(tie, at, len(ties), shares[at]) for at, tie in enumerate(ties)]
    labels = Labels(_WIDTH, _HEIGHT, [centre, *ring])
    names = [labels.name(dot, above=dot.y < _MIDDLE.imag) for dot in ring]
    spokes = [(centre, dot, 1 + 3 * share) for dot, share in zip(ring, shares, strict=True)]
    joined = [*((a, b, 1.0) for a, b in _among(graph, ring)), *spokes]
    lines = tuple(_line(a, b, width, a is centre) for a, b, width in joined)
    drawing = Drawing(
        _WIDTH, _HEIGHT, lines=lines, dots=(centre, *ring), names=tuple(filter(None, names))
    )
    return EgoNetwork(drawing, tuple((a.id, b.id) for a, b, _ in joined))


def _shares(ties: Sequence[Related]) -> list[float]:
    """From 0 to 1 within each type. Weights span orders of magnitude, hence the root."""
    best = {tie.type: tie.score for tie in reversed(ties)}
    return [math.sqrt(tie.score / (best[tie.type] or 1)) for tie in ties]


def _dot(tie: Related, place: int, places: int, share: float) -> Circle:
    way = cmath.rect(1, 2 * math.pi * place / places - math.pi / 2)
    # Near the top and the bottom, neighbours stand side by side, and their names need the room.
    reach = 0.74 if place % 2 and abs(way.real) < 0.5 and places > 10 else 1
    x, y = _MIDDLE.real + 172 * reach * way.real, _MIDDLE.imag + 170 * reach * way.imag
    radius = round(6 + 4 * share, 1)
    return Circle(tie.id, tie.name, round(x, 1), round(y, 1), radius, TYPES[tie.type].colour)


def _among(graph: Graph, ring: Sequence[Circle]) -> Iterator[tuple[Circle, Circle]]:
    """Each one's strongest tie within the ring. More would hide the rest."""
    dots, seen = {dot.id: dot for dot in ring}, set()
    for dot, ties in zip(ring, graph.ties_from(dots).values(), strict=True):
        weights = {tie.id: tie.weight for tie in ties}
        other = max(sorted(weights.keys() & dots.keys()), key=weights.__getitem__, default="")
        if other and (other, dot.id) not in seen:
            seen.add((dot.id, other))
            yield dot, dots[other]


def _line(first: Circle, second: Circle, width: float, is_spoke: bool) -> Line:
    length = math.dist((first.x, first.y), (second.x, second.y))
    radius = round(length * (50 if is_spoke else 2))
    return Line(first.x, first.y, second.x, second.y, radius, round(width, 1), is_spoke)


def _bonds(matrix: Matrix, ids: Sequence[str]) -> Bonds:
    pairs = sparse.triu(matrix, 1)
    entries = zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True)
    return {(ids[first], ids[second]): amount for first, second, amount in entries if amount}
