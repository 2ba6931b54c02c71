"""Find the names on a page and say what each is likely to be."""

import numpy as np
from msgspec import Struct

from corder.extract.page import Words
from corder.extract.tagger.candidates import Indexes, PaddedWords, find_candidates, span_batch
from corder.extract.tagger.network import Floats, SpanClassifier, shipped_classifier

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


def tag(words: Words, network: SpanClassifier | None = None) -> list[Guess]:
    """Every plausible name on a page, in order. None overlaps another, a line feed or code."""
    row = PaddedWords.of(words)
    candidates = find_candidates(row)
    runs = candidates.runs
    if not len(runs):
        return []
    network = network or shipped_classifier(words.page.language == "en")
    batches = (span_batch(row, runs[at : at + _BATCH]) for at in range(0, len(runs), _BATCH))
    names = _likeliest(runs, np.vstack([network.chances(batch) for batch in batches]))
    names |= {at: names[twin] for at, twin in candidates.repeats if twin in names}
    return [
        Guess(words.starts.item(first), words.ends.item(first + more), *kinds)
        for first, (more, kinds) in sorted(names.items())
    ]


def _likeliest(runs: Indexes, chances: Floats) -> dict[int, tuple[int, list[float]]]:
    """By first word, how many more a name has, and its chances. The surest run wins an overlap."""
    doubts = chances[:, 0]
    order = doubts.argsort(kind="stable")[: np.count_nonzero(doubts < 1 - LEAST_CHANCE)]
    taken: set[int] = set()
    names = {}
    for (first, last), kinds in zip(runs[order].tolist(), chances[order, 1:].tolist(), strict=True):
        if taken.isdisjoint(covered := range(first, last + 1)):
            taken.update(covered)
            names[first] = (last - first, kinds)
    return names
