"""Find the names on a page and say what each is likely to be."""

import numpy as np
from msgspec import Struct

from corder.extract.page import Words
from corder.extract.tagger.candidates import Indexes, Row, find_candidates, set_scene
from corder.extract.tagger.network import Floats, Network, shipped_network

LEAST_CHANCE = 0.15
"""Doubtful names are reported too: the rest of the site may speak for them."""

# A long page is scored this many candidates at a time, which bounds the memory it takes.
_BATCH = 2048


class Guess(Struct, frozen=True, array_like=True, gc=False):
    """Characters of a page's text that may be a name. What the four chances leave is "no name"."""

    start: int
    end: int
    person: float
    organization: float
    location: float
    other: float


def tag(words: Words, network: Network | None = None) -> list[Guess]:
    """Every plausible name on a page, in order. None overlaps another, a line feed or code."""
    row = Row.of(words)
    candidates = find_candidates(words, row)
    if not len(candidates):
        return []
    network = network or shipped_network()
    batches = (candidates[at : at + _BATCH] for at in range(0, len(candidates), _BATCH))
    chances = np.vstack([network.chances(set_scene(row, batch)) for batch in batches])
    return sorted(_likeliest(row, candidates, chances), key=lambda guess: guess.start)


def _likeliest(row: Row, candidates: Indexes, chances: Floats) -> list[Guess]:
    """Where candidates overlap, the one most likely to be a name wins."""
    doubts = chances[:, 0]
    order = doubts.argsort(kind="stable")[: np.count_nonzero(doubts < 1 - LEAST_CHANCE)]
    taken: set[int] = set()
    guesses = []
    for (first, last), kinds in zip(
        candidates[order].tolist(), chances[order, 1:].tolist(), strict=True
    ):
        if taken.isdisjoint(covered := range(first, last + 1)):
            taken.update(covered)
            guesses.append(Guess(row.starts[first], row.ends[last], *kinds))
    return guesses
