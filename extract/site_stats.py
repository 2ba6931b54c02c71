"""The statistics of pages' strings, summed over a site."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

Counts = dict[str, Counter[str]]
"""Signal -> string -> count. Whole numbers, so sums ignore order and a page can be taken out."""

TagCache = Callable[[Sequence[str], Callable[[Sequence[str]], Sequence[str]]], Sequence[str]]
"""Given texts and a tagger: each text's tags. The tagger gets only the texts that are new."""

WORDS_BY_LANGUAGE = "language words"
"""A signal whose strings are the codes of languages."""


@dataclass(frozen=True)
class SiteStats:
    """All that the site model may know of the pages."""

    pages: int
    words: int
    counts: Callable[[str, int], Mapping[str, int]]
    """Given a signal and a least count: the strings whose sums reach it, in sorted order."""
    samples: Callable[[Sequence[str], int], Mapping[str, Sequence[str]]]
    """Given phrases and a number: up to that many short contexts of each, chosen by hash.

    A context holds the phrase's words in some case and inflection, with a few words either side.
    """
    cached_tags: TagCache
    names: Sequence[str] = ()
    """What the site calls itself in its settings and titles, the likeliest first."""
