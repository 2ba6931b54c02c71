"""Find the names on a page and say what each is likely to be."""

from msgspec import Struct


class Guess(Struct, frozen=True, array_like=True, gc=False):
    """Characters of a page's text that may be a name. What the four chances leave is "no name"."""

    start: int
    end: int
    person: float
    organization: float
    location: float
    other: float
