"""What an evaluation answers with. Importing these costs nothing."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Kind = Literal["judgements", "ratings", "corrections"]

Rating = Literal[-2, -1, 0, 1, 2] | None


class Figure(Struct, frozen=True):
    measure: str
    method: str
    value: float
    lists: int
    """How many judged lists the measure applies to."""
    difference: float | None = None
    """From the first method, on the lists that both can be measured on."""
    low: float | None = None
    high: float | None = None
    """The ends of the difference's 95% confidence interval."""


class Evaluation(Struct, frozen=True):
    kind: Kind
    lists: int
    figures: tuple[Figure, ...]
    unknown: tuple[str, ...]
    """Judged names that are not in the network. Those that were accepted count as missed."""


class PersonToRate(Struct, frozen=True):
    """Someone to rate. Nothing here tells which method found them, or in what place."""

    id: str
    name: str
    is_rated: bool = False
    rating: Rating = None
    """What this rater last saved."""


class ListEntry(Struct, frozen=True):
    """One of an entity's ties, or a name that someone added to their list."""

    id: str
    """Empty for a name that the network lacks."""
    name: str
    is_wrong: bool
    is_unlinked: bool
    """Whether a decision has taken it out of the network's ties."""
