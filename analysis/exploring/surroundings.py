"""The map on an entity's page: its strongest ties in a ring, and the ties among those."""

import cmath
import math
from collections.abc import Iterator, Sequence

from corder.analysis.exploring.published import related, weights_from
from corder.analysis.exploring.records import Surroundings
from corder.analysis.neighbourhoods.records import Related
from corder.analysis.neighbourhoods.related import grouped
from corder.analysis.report.labels import Labels
from corder.analysis.report.shapes import Circle, Drawing, Line
from corder.base.entities import Entity, EntityType
from corder.extract.cache.corpus import Corpus

COLOURS: dict[EntityType, str] = {
    "person": "#3b82c4",
    "organization": "#d9702a",
    "project": "#9071cf",
    "topic": "#2f9463",
}

_WIDTH, _HEIGHT = 460, 440
_MOST = 14
_MIDDLE = complex(_WIDTH, _HEIGHT) / 2


def surroundings(corpus: Corpus, entity: Entity, type: EntityType | None) -> Surroundings:
    ties = grouped(related(corpus, entity.id), type, _MOST)
    centre = Circle(entity.id, entity.name, _MIDDLE.real, _MIDDLE.imag, 15, COLOURS[entity.type])
    shares = _shares(ties)
    ring = [_dot(tie, at, len(ties), shares[at]) for at, tie in enumerate(ties)]
    labels = Labels(_WIDTH, _HEIGHT, [centre, *ring])
    names = [labels.name(dot, above=dot.y < _MIDDLE.imag) for dot in ring]
    spokes = [(centre, dot, 1 + 3 * share) for dot, share in zip(ring, shares, strict=True)]
    joined = [*((a, b, 1.0) for a, b in _among(corpus, ring)), *spokes]
    lines = tuple(_line(a, b, width, a is centre) for a, b, width in joined)
    drawing = Drawing(
        _WIDTH, _HEIGHT, lines=lines, dots=(centre, *ring), names=tuple(filter(None, names))
    )
    return Surroundings(drawing, tuple((a.id, b.id) for a, b, _ in joined))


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
    return Circle(tie.id, tie.name, round(x, 1), round(y, 1), radius, COLOURS[tie.type])


def _among(corpus: Corpus, ring: Sequence[Circle]) -> Iterator[tuple[Circle, Circle]]:
    """Each one's strongest tie within the ring. More would hide the rest."""
    dots, seen = {dot.id: dot for dot in ring}, set()
    for dot in ring:
        weights = weights_from(corpus, dot.id)
        other = max(sorted(weights.keys() & dots.keys()), key=weights.__getitem__, default="")
        if other and (other, dot.id) not in seen:
            seen.add((dot.id, other))
            yield dot, dots[other]


def _line(first: Circle, second: Circle, width: float, is_spoke: bool) -> Line:
    length = math.dist((first.x, first.y), (second.x, second.y))
    radius = round(length * (50 if is_spoke else 2))
    return Line(first.x, first.y, second.x, second.y, radius, round(width, 1), is_spoke)
