"""The map: a disc and a colour for each community, and a place in it for each member.

Communities whose people work together lie side by side. Inside a disc the core stands in the
middle, and each part at level 2 has a wedge. The same communities always give the same map, in
time that grows with the number of people.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from corder.analysis.communities.records import Community, Disc, Layout, Member, Place

PALETTE = (
    *("#2a6fb0", "#d9702a", "#2f9463", "#b8456b", "#7a5cb8", "#b08d12"),
    *("#1b9aaa", "#8c5a3c", "#6d8f1f", "#c2453a", "#4b5fa8", "#a5509f"),
)
GREY = "#8a939c"

Points = NDArray[np.complex128]
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_DIRECTIONS = np.exp(2j * np.pi * np.arange(24) / 24)
# Beyond these, communities are small and many, and a spiral around the others is good enough.
_ARRANGED = 60
_WIDER_THAN_TALL = 1.4


def colours(communities: Sequence[Community]) -> dict[str, str]:
    """By community id, for both levels. A part has the colour of its whole."""
    wholes = [community.id for community in communities if community.level == 1]
    chosen = {id: PALETTE[rank % len(PALETTE)] for rank, id in enumerate(wholes)}
    return chosen | {c.id: chosen[c.parent] for c in communities if c.parent in chosen}


def lay_out(
    communities: Sequence[Community], outside: Sequence[str] = (), gap: float = 0.8
) -> Layout:
    """Place the members of `communities`, and in grey around them the people `outside` any."""
    wholes = [community for community in communities if community.level == 1]
    parts = {m.id: rank for rank, c in enumerate(communities) if c.parent for m in c.members}
    radii = np.array([_reach(len(whole.members)) + 0.55 for whole in wholes] + [0.5] * len(outside))
    centres = _centres(radii + gap / 2, _bonds(wholes), min(len(wholes), _ARRANGED))
    colour, places, discs = colours(wholes), {}, []
    for whole, centre, radius in zip(wholes, centres, radii, strict=False):
        discs.append(Disc(whole.id, *_xy(centre), round(float(radius), 2), colour[whole.id]))
        for member, seat in _seats(whole.members, parts):
            places[member.id] = Place(*_xy(centre + seat), colour[whole.id], whole.id)
    for id, centre in zip(outside, centres[len(wholes) :], strict=True):
        places[id] = Place(*_xy(centre), GREY, "")
    return Layout(places, tuple(discs))


def _reach(people: int) -> float:
    return 0.6 * math.sqrt(people)


def _seats(members: Sequence[Member], parts: Mapping[str, int]) -> Iterator[tuple[Member, complex]]:
    """The seeds of a sunflower, dealt out in wedges."""
    steps = np.arange(len(members))
    seats = _reach(1) * np.sqrt(steps + 0.5) * np.exp(1j * _GOLDEN_ANGLE * steps)
    around = iter(seats[np.angle(seats).argsort(kind="stable")].tolist())
    wedges = defaultdict(list)
    for member in members:
        wedges[parts.get(member.id)].append(member)
    for wedge in wedges.values():
        yield from zip(wedge, sorted(islice(around, len(wedge)), key=abs), strict=True)


def _bonds(wholes: Sequence[Community]) -> Counter[tuple[int, int]]:
    """How much the people of two communities visit each other, with the later one first."""
    homes = {member.id: rank for rank, whole in enumerate(wholes) for member in whole.members}
    bonds: Counter[tuple[int, int]] = Counter()
    for rank, whole in enumerate(wholes):
        for home in (homes[visitor.id] for visitor in whole.visitors if visitor.id in homes):
            bonds[max(rank, home), min(rank, home)] += 1
    return bonds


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
