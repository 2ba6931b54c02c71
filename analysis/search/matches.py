"""Where a query's clues stand in the retrieved pages."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corder.analysis.search.clues import Clue
from corder.analysis.search.retrieval import page_count, pages_with
from corder.analysis.search.scroll import Places, Scores, Scroll
from corder.extract.cache.corpus import Corpus

_FAR = 2**40


@dataclass(frozen=True)
class Matches:
    """Of one clue."""

    clue: Clue
    places: Places
    lengths: Places
    pages: Places
    weight: float
    """The clue's own weight, times its rarity."""

    def nearest(self, places: Places, pages: Places) -> tuple[Places, Scores]:
        """For each place the nearest match on its page, and how far: infinite for none."""
        own, own_pages = np.r_[-_FAR, self.places, _FAR], np.r_[-1, self.pages, -1]
        after = own.searchsorted(places)
        back = np.where(own_pages[after - 1] == pages, places - own[after - 1], np.inf)
        ahead = np.where(own_pages[after] == pages, own[after] - places, np.inf)
        return own[after - (back <= ahead)], np.minimum(back, ahead)


def find_matches(corpus: Corpus, scroll: Scroll, clues: Sequence[Clue]) -> list[Matches]:
    documents = page_count(corpus)
    found = []
    for clue in clues:
        places, lengths = scroll.find(clue)
        if len(places):
            rarity = math.log(1 + documents / max(pages_with(corpus, clue), 1))
            found.append(
                Matches(clue, places, lengths, scroll.page_at(places), clue.weight * rarity)
            )
    return found


def page_scores(scroll: Scroll, matches: Sequence[Matches]) -> Scores:
    """BM25."""
    damping = 1.2 * (0.25 + 0.75 * scroll.lengths / max(scroll.lengths.mean(), 1))
    scores = np.zeros(len(scroll.pages))
    for match in matches:
        counts = np.bincount(match.pages, minlength=len(scores))
        scores += match.weight * counts / (counts + damping)
    return scores


def densest(scroll: Scroll, matches: Sequence[Matches]) -> Places:
    """For each page, the match that has most of the query around it. Its start, if it has none."""
    best = scroll.starts.copy()
    if matches:
        places = np.concatenate([match.places for match in matches])
        pages = scroll.page_at(places)
        around = sum(m.weight / (10 + m.nearest(places, pages)[1]) for m in matches)
        order = np.lexsort((places, -np.asarray(around), pages))
        found, firsts = np.unique(pages[order], return_index=True)
        best[found] = places[order[firsts]]
    return best
