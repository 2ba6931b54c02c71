"""Where a clue stands in the retrieved pages, and how much each match counts."""

from dataclasses import dataclass

import numpy as np

from corder.analysis.search.clues import Clue
from corder.analysis.search.scroll import Places, Scores, Scroll
from corder.extract.fragments import SUBJECT
from corder.extract.indexing import IN_CODE, find_phrase, form_code

# "locale" and "local" share a stem, and the module `time` is not the time of day.
OTHER_FORM = 0.3
AS_CODE = 3.0


@dataclass(frozen=True)
class Matches:
    """Of one clue, in order."""

    places: Places
    lengths: Places
    """In words. Zero for an entity's mention, which knows its own characters."""
    pages: Places
    weights: Scores

    @classmethod
    def of(cls, scroll: Scroll, clue: Clue) -> "Matches":
        found = [(find_phrase(scroll.codes, p.terms), len(p.words)) for p in clue.phrases]
        found.append((_mentions(scroll, clue), 0))
        everywhere = np.concatenate([places for places, _ in found])
        lengths = np.concatenate([np.full(len(places), length) for places, length in found])
        weights = np.ones(len(everywhere))
        weights[: len(found[0][0])] = _likeness(scroll, found[0][0], clue.typed.words)
        weights *= np.where(scroll.forms[everywhere] & IN_CODE, AS_CODE, 1)
        kept = np.unique(everywhere, return_index=True)[1]
        if scroll.may_be_masked(clue):
            kept = kept[scroll.unmasked(everywhere[kept])]
        return cls(everywhere[kept], lengths[kept], scroll.page_at(everywhere[kept]), weights[kept])

    def distances(self, places: Places, pages: Places) -> Scores:
        """The words from each place to the nearest match on its page. Infinite for none."""
        own, own_pages = np.r_[-1, self.places, 2**62], np.r_[-1, self.pages, -1]
        after = own.searchsorted(places)
        back = np.where(own_pages[after - 1] == pages, places - own[after - 1], np.inf)
        ahead = np.where(own_pages[after] == pages, own[after] - places, np.inf)
        return np.minimum(back, ahead, dtype=np.float64)


def _mentions(scroll: Scroll, clue: Clue) -> Places:
    if not clue.entities:
        return np.zeros(0, np.int64)
    rows = np.flatnonzero(np.isin(scroll.mentions["entity"], clue.entities))
    return scroll.mention_places[rows].compress(scroll.mentions["role"][rows] != SUBJECT)


def _likeness(scroll: Scroll, places: Places, words: tuple[str, ...]) -> Scores:
    same = [scroll.forms[places + n] % IN_CODE == form_code(word) for n, word in enumerate(words)]
    return np.where(np.all(same, axis=0), 1, OTHER_FORM)
