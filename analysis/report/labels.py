"""Putting text on a picture so that none of it overlaps."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from corder.analysis.report.shapes import Circle, Label

# These follow the font sizes in the style sheet.
_LINE = 14
_NAME_LETTER, _TITLE_LETTER = 6.2, 6.7

Box = tuple[float, float, float, float]
"""Left, top, right and bottom."""


class Labels:
    """The first to ask gets the best place."""

    def __init__(self, width: int, height: int, dots: Iterable[Circle]) -> None:
        self._width, self._height = width, height
        self._taken: list[Box] = [
            (dot.x - dot.radius, dot.y - dot.radius, dot.x + dot.radius, dot.y + dot.radius)
            for dot in dots
        ]

    def title(self, disc: Circle, discs: Sequence[Circle]) -> Label | None:
        """Under or over the disc. Where there is no room for all of it, its first half will do."""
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
        yield Label(lines, circle.x, round(y, 1), circle.colour)


def _box(label: Label, letter: float) -> Box:
    half, top = max(map(len, label.lines)) * letter / 2, label.y - _LINE + 3
    return label.x - half, top, label.x + half, top + _LINE * len(label.lines)


def _touches(box: Box, circle: Circle) -> bool:
    x, y = min(max(circle.x, box[0]), box[2]), min(max(circle.y, box[1]), box[3])
    return math.hypot(x - circle.x, y - circle.y) < circle.radius - 3
