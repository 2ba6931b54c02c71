"""What a picture is made of, in the units of its SVG."""

from msgspec import Struct


class Circle(Struct, frozen=True):
    id: str
    title: str
    x: float
    y: float
    radius: float
    colour: str
    solid: bool = True


class Line(Struct, frozen=True):
    """Slightly bent, so that lines between things in a row do not hide each other."""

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


class Drawing(Struct, frozen=True):
    width: int
    height: int
    discs: tuple[Circle, ...] = ()
    lines: tuple[Line, ...] = ()
    dots: tuple[Circle, ...] = ()
    numbers: tuple[Circle, ...] = ()
    titles: tuple[Label, ...] = ()
    names: tuple[Label, ...] = ()
