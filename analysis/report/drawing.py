"""Maps as shapes on a canvas, with the names that fit. `templates/map.svg.jinja` draws them."""

import cmath
import math
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.communities.records import Community, Member
from corder.analysis.report.layout import Disc, Layout, lay_out

# These follow the font sizes in the style sheet.
_LINE = 14
_NAME_LETTER, _TITLE_LETTER = 6.2, 6.7

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""

WIDTH = 900
MOST_DOTS = 300
"""In one disc. The most central members are drawn."""
# Up to this many people, all are named and their ties are drawn. Above it, communities are tied.
FEW_PEOPLE = 40

_MARGIN = 36
_STRAIGHTNESS = 2
_LARGEST_SCALE = 85
_EGO_WIDTH, _EGO_HEIGHT = 460, 440

Dot = tuple[str, str, str]
"""An id, a name and a colour."""

Bonds = Mapping[tuple[str, str], float]
"""How much two people, or two communities, work together. Each pair is there once, by its ids."""


class Circle(Struct, frozen=True):
    id: str
    title: str
    x: float
    y: float
    radius: float
    colour: str
    solid: bool = True


class Line(Struct, frozen=True):
    """An edge, slightly bent so that edges between nodes in a row do not hide each other."""

    x1: float
    y1: float
    x2: float
    y2: float
    radius: int
    width: float
    crossing: bool
    """Whether it joins two communities."""


class Label(Struct, frozen=True):
    """Lines of text, centred on `x`, with the first one's baseline at `y`."""

    lines: tuple[str, ...]
    x: float
    y: float
    colour: str = ""
    id: str = ""
    """That of the person, entity or community that it names."""


class Drawing(Struct, frozen=True):
    width: int
    height: int
    discs: tuple[Circle, ...] = ()
    lines: tuple[Line, ...] = ()
    dots: tuple[Circle, ...] = ()
    numbers: tuple[Circle, ...] = ()
    titles: tuple[Label, ...] = ()
    names: tuple[Label, ...] = ()


class EgoNetwork(Struct, frozen=True):
    """An entity amid its strongest ties."""

    drawing: Drawing
    ends: tuple[tuple[str, str], ...]
    """For each of the drawing's lines, the ids of the entities that it joins."""


class Labels:
    """Places labels so that none overlap. The first to ask gets the best place."""

    def __init__(self, width: int, height: int, dots: Iterable[Circle]) -> None:
        self._width, self._height = width, height
        self._taken: list[Box] = [
            (dot.x - dot.radius, dot.y - dot.radius, dot.x + dot.radius, dot.y + dot.radius)
            for dot in dots
        ]

    def title(self, disc: Circle, discs: Sequence[Circle]) -> Label | None:
        """A disc's label, under or over it. Where room is short, only its first half."""
        others = [other for other in discs if other is not disc]
        room = round(2 * disc.radius / _TITLE_LETTER)
        whole = [_wrapped(disc.title, room + more, 2) for more in (10, 4)]
        half = [_wrapped(disc.title.partition(" and ")[0], width, 2) for width in (26, 20, 14)]
        for lines in (*(lines for lines in (*whole, *half) if "…" not in lines[-1]), *half):
            for label in _around(disc, lines, above=False):
                box = _box(label, _TITLE_LETTER)
                if not any(_touches(box, other) for other in others) and self._claim(box):
                    return label
        return None

    def name(self, dot: Circle, above: bool = False) -> Label | None:
        for width in (16, 10):
            for label in _around(dot, _wrapped(dot.title, width, 3), above):
                if self._claim(_box(label, _NAME_LETTER)):
                    return label
        return None

    def _claim(self, box: Box) -> bool:
        left, top, right, bottom = box
        inside = left >= 0 and top >= 0 and right <= self._width and bottom <= self._height
        clear = all(
            right <= other[0] or other[2] <= left or bottom <= other[1] or other[3] <= top
            for other in self._taken
        )
        if inside and clear:
            self._taken.append(box)
        return inside and clear


def _wrapped(text: str, width: int, most_lines: int) -> tuple[str, ...]:
    lines = textwrap.wrap(
        text, width, max_lines=most_lines, placeholder="…", break_long_words=False
    )
    return tuple(lines or [""])


def _around(circle: Circle, lines: tuple[str, ...], above: bool) -> Iterator[Label]:
    over = circle.y - circle.radius - 5 - _LINE * (len(lines) - 1)
    under = circle.y + circle.radius + _LINE - 2
    for y in (over, under) if above else (under, over):
        yield Label(lines, circle.x, round(y, 1), circle.colour, circle.id)


def _box(label: Label, letter: float) -> Box:
    half, top = max(map(len, label.lines)) * letter / 2, label.y - _LINE + 3
    return label.x - half, top, label.x + half, top + _LINE * len(label.lines)


def _touches(box: Box, circle: Circle) -> bool:
    x, y = min(max(circle.x, box[0]), box[2]), min(max(circle.y, box[1]), box[3])
    return math.hypot(x - circle.x, y - circle.y) < circle.radius - 3


def draw_map(communities: Sequence[Community], bonds: Bonds) -> Drawing:
    """The map, with a disc for each top-level community."""
    top_level = [community for community in communities if community.level == 1]
    parts = [community for community in communities if community.level == 2]
    if not top_level:
        return Drawing(WIDTH, 0)
    shown = [replace(whole, members=whole.members[:MOST_DOTS]) for whole in top_level]
    members = [member for whole in shown for member in whole.members]
    few = len(members) <= FEW_PEOPLE
    # The gap leaves room for a title, whatever the scale turns out to be.
    layout = lay_out([*shown, *parts], gap=max(0.14 * math.sqrt(len(members)), 0.6))
    canvas = _Canvas(layout, tallest=620 if len(members) <= 25 else 760)
    discs = [canvas.disc(disc, whole) for disc, whole in zip(layout.discs, top_level, strict=True)]
    dots = [canvas.dot(member) for member in members]
    numbers = [_number(whole.rank, disc) for whole, disc in zip(top_level, discs, strict=True)]
    labels = Labels(WIDTH, canvas.height, [*numbers, *dots] if few else numbers)
    titles = [labels.title(disc, discs) for disc in discs]
    names = [labels.name(dot) for dot in dots] if few else []
    return Drawing(
        WIDTH,
        canvas.height,
        tuple(discs),
        _lines(dots if few else discs, bonds, to_the_rim=not few),
        tuple(dots),
        tuple(numbers),
        tuple(filter(None, titles)),
        tuple(filter(None, names)),
    )


def draw_ego_network(
    centre: Dot,
    ring: Sequence[tuple[Dot, float]],
    among: Iterable[tuple[str, str]] = (),
) -> EgoNetwork:
    """One entity amid others, each with the strength of its tie from 0 to 1.

    `among` holds the ids of the pairs in the ring that are joined too.
    """
    (id, name, colour), height = centre, _EGO_HEIGHT
    ego = Circle(id, name, _EGO_WIDTH / 2, height / 2, 15, colour)
    dots = {
        dot[0]: _on_ring(dot, at, len(ring), share, height) for at, (dot, share) in enumerate(ring)
    }
    labels = Labels(_EGO_WIDTH, height, [ego, *dots.values()])
    names = tuple(filter(None, (labels.name(dot, above=dot.y < ego.y) for dot in dots.values())))
    joined = [(dots[a], dots[b], 1.0) for a, b in among]
    joined += [(ego, dots[dot[0]], 1 + 3 * share) for dot, share in ring]
    lines = tuple(_arc(a, b, width, is_spoke=a is ego) for a, b, width in joined)
    drawing = Drawing(_EGO_WIDTH, height, lines=lines, dots=(ego, *dots.values()), names=names)
    return EgoNetwork(drawing, tuple((a.id, b.id) for a, b, _ in joined))


def _on_ring(dot: Dot, place: int, places: int, share: float, height: int) -> Circle:
    way = cmath.rect(1, math.tau * place / places - math.pi / 2)
    # Near the top and the bottom, neighbours stand side by side, and their names need the room.
    reach = 0.74 if place % 2 and abs(way.real) < 0.5 and places > 10 else 1
    x = _EGO_WIDTH / 2 + (_EGO_WIDTH / 2 - 58) * reach * way.real
    y = height / 2 + (height / 2 - 50) * reach * way.imag
    return Circle(dot[0], dot[1], round(x, 1), round(y, 1), round(6 + 4 * share, 1), dot[2])


def _arc(first: Circle, second: Circle, width: float, is_spoke: bool) -> Line:
    length = math.dist((first.x, first.y), (second.x, second.y))
    radius = round(length * (50 if is_spoke else 2))
    return Line(first.x, first.y, second.x, second.y, radius, round(width, 1), is_spoke)


class _Canvas:
    """Scales a layout to the page."""

    def __init__(self, layout: Layout, tallest: int) -> None:
        self._places, discs = layout.places, layout.discs
        left, right = min(d.x - d.radius for d in discs), max(d.x + d.radius for d in discs)
        top, bottom = min(d.y - d.radius for d in discs), max(d.y + d.radius for d in discs)
        room = (WIDTH - 2 * _MARGIN) / (right - left), (tallest - 2 * _MARGIN) / (bottom - top)
        self._scale = min(*room, _LARGEST_SCALE)
        self.height = round((bottom - top) * self._scale + 2 * _MARGIN)
        self._middle = (left + right) / 2, (top + bottom) / 2

    def disc(self, disc: Disc, whole: Community) -> Circle:
        radius = round(disc.radius * self._scale, 1)
        return Circle(whole.id, whole.label, *self._at(disc.x, disc.y), radius, disc.colour)

    def dot(self, member: Member) -> Circle:
        place = self._places[member.id]
        radius = round(min(0.42 * self._scale, 11) * (0.55 + 0.45 * member.centrality), 1)
        at = self._at(place.x, place.y)
        return Circle(member.id, member.name, *at, radius, place.colour, member.role == "core")

    def _at(self, x: float, y: float) -> tuple[float, float]:
        x, y = (x - self._middle[0]) * self._scale, (y - self._middle[1]) * self._scale
        return round(WIDTH / 2 + x, 1), round(self.height / 2 + y, 1)


def _number(number: int, disc: Circle) -> Circle:
    """A disc's numbered badge, on its rim at the upper left."""
    at = complex(disc.x, disc.y) + disc.radius * complex(-0.8, -0.6)
    return Circle(disc.id, str(number), *_rounded(at), 10, disc.colour)


def _lines(ends: Sequence[Circle], bonds: Bonds, to_the_rim: bool) -> tuple[Line, ...]:
    """The strongest edges: about two for each node, as more would hide the rest."""
    known = {end.id: end for end in ends}
    drawable = ((-amount, a, b) for (a, b), amount in bonds.items() if a in known and b in known)
    strongest = sorted(drawable)[: round((1.5 if to_the_rim else 2.5) * len(ends))]
    lines = []
    for amount, first, second in reversed(strongest):
        a, b = known[first], known[second]
        start, end = complex(a.x, a.y), complex(b.x, b.y)
        way = (end - start) / abs(end - start) * to_the_rim
        start, end = start + way * a.radius, end - way * b.radius
        width = (7 if to_the_rim else 4) * math.sqrt(amount / strongest[0][0])
        radius = round(_STRAIGHTNESS * abs(end - start))
        lines.append(
            Line(*_rounded(start), *_rounded(end), radius, round(width, 1), a.colour != b.colour)
        )
    return tuple(lines)


def _rounded(point: complex) -> tuple[float, float]:
    return round(point.real, 1), round(point.imag, 1)
