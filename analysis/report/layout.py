"""The map: a disc and a colour for each community, and a place in it for each member.

Communities whose people work together lie side by side. Inside a disc the core stands in the
middle, and each part at level 2 has a wedge. The same communities always give the same map, in
time that grows with the number of people.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.analysis.communities.records import Community, Member, colour

GREY = "#8a939c"

Points = NDArray[np.complex128]
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_MOST_IN_A_RING = 7
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)
# Beyond these, communities are small and many, and rings around the others are good enough.
_ARRANGED = 60
_WIDER_THAN_TALL = 1.4


class Place(Struct, frozen=True):
    """Where a person stands on the map. Neighbours are about one unit apart."""

    x: float
    y: float
    colour: str
    community: str
    """Their home at level 1, or empty."""


class Disc(Struct, frozen=True):
    """The area of a top-level community. No two overlap."""

    community: str
    x: float
    y: float
    radius: float
    colour: str


class Layout(Struct, frozen=True):
    places: dict[str, Place]
    discs: tuple[Disc, ...]


def lay_out(
    communities: Sequence[Community], outside: Sequence[str] = (), gap: float = 0.8
) -> Layout:
    """Place the members of `communities`, and in grey around them the people `outside` any."""
    top_level = [community for community in communities if community.level == 1]
    parts = {m.id: rank for rank, c in enumerate(communities) if c.parent for m in c.members}
    visits = _visits(top_level)
    radii = np.array([_radius(len(whole.members)) for whole in top_level] + [0.5] * len(outside))
    centres = _centres(radii + gap / 2, _bonds(top_level, visits), min(len(top_level), _ARRANGED))
    places, discs = {}, []
    for whole, centre, radius in zip(top_level, centres, radii, strict=False):
        discs.append(Disc(whole.id, *_xy(centre), round(float(radius), 2), colour(whole)))
        seats = dict(_seats(whole.members, parts))
        turn = _turn(
            (seats[m.id], centres[to] - centre) for m in whole.members for to in visits[m.id]
        )
        for id, seat in seats.items():
            places[id] = Place(*_xy(centre + turn * seat), colour(whole), whole.id)
    for id, centre in zip(outside, centres[len(top_level) :], strict=True):
        places[id] = Place(*_xy(centre), GREY, "")
    return Layout(places, tuple(discs))


def _radius(people: int) -> float:
    return float(np.abs(_pattern(people)).max()) + 0.7


def _pattern(people: int) -> Points:
    """Points for this many people: a ring for a few, and a sunflower spiral for more."""
    steps = np.arange(people)
    if people > _MOST_IN_A_RING + 1:
        return np.asarray(0.6 * np.sqrt(steps + 0.5) * np.exp(1j * _GOLDEN_ANGLE * steps))
    inner = people == 1 or people >= 5
    ring = np.exp(2j * np.pi * steps[inner:] / max(people - inner, 1))
    return np.append(np.zeros(int(inner)), ring * (1.2 if inner else 0.75))


def _seats(members: Sequence[Member], parts: Mapping[str, int]) -> Iterator[tuple[str, complex]]:
    """Each member's point. A subcommunity gets a wedge, with its central members innermost."""
    seats = _pattern(len(members))
    around = iter(seats[np.angle(seats).argsort(kind="stable")].tolist())
    wedges = defaultdict(list)
    for member in members:
        wedges[parts.get(member.id)].append(member.id)
    for wedge in wedges.values():
        theirs = sorted(islice(around, len(wedge)), key=lambda seat: round(abs(seat), 6))
        yield from zip(wedge, theirs, strict=True)


def _turn(wishes: Iterable[tuple[complex, complex]]) -> complex:
    """The rotation that points the first seat off the centre in the direction paired with it."""
    turns = (direction / seat for seat, direction in wishes if seat and direction)
    return next((turn / abs(turn) for turn in turns), 1)


def _visits(top_level: Sequence[Community]) -> defaultdict[str, list[int]]:
    """By person, the communities that they visit."""
    visits = defaultdict(list)
    for rank, whole in enumerate(top_level):
        for visitor in whole.visitors:
            visits[visitor.id].append(rank)
    return visits


def _bonds(
    top_level: Sequence[Community], visits: defaultdict[str, list[int]]
) -> Counter[tuple[int, int]]:
    """How many visits pass between two communities, with the later one first."""
    return Counter(
        (max(home, host), min(home, host))
        for home, whole in enumerate(top_level)
        for member in whole.members
        for host in visits[member.id]
    )


def _centres(radii: NDArray[np.float64], bonds: Counter[tuple[int, int]], arranged: int) -> Points:
    centres: Points = np.zeros(len(radii), complex)
    for disc in range(1, arranged):
        pulls = np.array([bonds[disc, other] for other in range(disc)])
        centres[disc] = _nearest_free(centres[:disc], radii[:disc], radii[disc], pulls)
    rim = np.max(np.abs(centres[:arranged]) + radii[:arranged], initial=0)
    centres[arranged:] = list(_rings(rim, radii[arranged:].tolist()))
    return centres


def _nearest_free(
    centres: Points, radii: NDArray[np.float64], radius: float, pulls: NDArray[np.int64]
) -> complex:
    """Of the spots that touch a disc and overlap none, the nearest to friends and the middle."""
    spots = (centres[:, None] + (radii + radius)[:, None] * _DIRECTIONS).ravel()
    clearance = np.abs(spots[:, None] - centres) - (radii + radius)
    free = clearance.min(axis=1) > -1e-6
    offset = spots - np.average(centres, weights=radii**2)
    cost = np.hypot(offset.real / _WIDER_THAN_TALL, offset.imag)
    cost += 0.3 * clearance @ pulls / max(pulls.sum(), 1)
    return complex(spots[free][cost[free].round(6).argmin()])


def _rings(rim: float, radii: Sequence[float]) -> Iterator[complex]:
    """Centres for discs in rings around a circle."""
    start = 0
    while start < len(radii):
        width = max(radii[start:])
        count = int(math.pi / math.asin(width / (rim + width)))
        count = min(count, len(radii) - start)
        yield from (rim + width) * np.exp(2j * np.pi * np.arange(count) / count)
        start, rim = start + count, rim + 2 * width


def _xy(point: complex) -> tuple[float, float]:
    return round(float(point.real), 2), round(float(point.imag), 2)
