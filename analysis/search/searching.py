"""One query with its matches: what the search for people and the search for documents share."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from corder.analysis.search.clues import Clue, phrases_of
from corder.analysis.search.matches import Matches
from corder.analysis.search.passages import CONTEXT_WORDS
from corder.analysis.search.query import Both, Either, Phrase, Query, parse, wanted
from corder.analysis.search.records import Passage, Role
from corder.analysis.search.retrieval import page_count, pages_headed, pages_with, usual_length
from corder.analysis.search.scroll import Flags, Places, Scores, Scroll
from corder.analysis.search.votes import strongest
from corder.extract.cache.corpus import Corpus

IN_A_ROW = 3.0
"""How much more plain words count where they stand as typed."""
RARITY_POWER = 2
SATURATION, LENGTH_EFFECT = 4.0, 0.75
"""BM25's k1 and b."""


def read_query(corpus: Corpus, text: str) -> Query:
    """One that names a forgotten person asks for nothing."""
    query = parse(corpus.mask(text))
    return Phrase(()) if corpus.mask.covers(text) else query


class Search:
    def __init__(self, corpus: Corpus, query: Query, pages: Sequence[int]) -> None:
        self.corpus, self.query, self.scroll = corpus, query, Scroll(corpus, pages)
        phrases = dict.fromkeys(phrase for part in wanted(query) for phrase in phrases_of(part))
        self.clues = {phrase: Clue.of(corpus, phrase) for phrase in phrases}
        self.matches = {p: Matches.of(self.scroll, clue) for p, clue in self.clues.items()}

    def blend(self, query: Query, score: Callable[[Phrase], Scores], strictness: float) -> Scores:
        """Scores for a query, from the scores for its phrases.

        Alternatives add up. Parts that are all wanted give a power mean, in which the higher the
        strictness, the less one part can make up for a missing one.
        """
        if isinstance(query, Either | Both):
            parts = np.array([self.blend(part, score, strictness) for part in query.parts])
            equal = [1.0] * len(parts)
            return parts.sum(0) if isinstance(query, Either) else _mean(parts, equal, strictness)
        whole, *singles = phrases_of(query)
        if not singles:
            return score(whole)
        weights = [self.rarity[single] ** RARITY_POWER for single in singles]
        apart = _mean(np.array([score(single) for single in singles]), weights, strictness)
        return (IN_A_ROW * score(whole) + apart) / (IN_A_ROW + 1)

    def page_scores(self, query: Query) -> Scores:
        """BM25, from 0 to 1 for each alternative."""
        length = self.scroll.lengths / usual_length(self.corpus)
        damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * length)

        def score(phrase: Phrase) -> Scores:
            matches = self.matches[phrase]
            counts = np.bincount(matches.pages, matches.weights, len(damping))
            counts = np.maximum(counts, self.headed[phrase])
            return counts / (counts + damping)

        return self.blend(query, score, strictness=1)

    @cached_property
    def rarity(self) -> dict[Phrase, float]:
        """The inverse document frequency."""
        holding = {phrase: pages_with(self.corpus, clue) for phrase, clue in self.clues.items()}
        return {p: math.log(1 + page_count(self.corpus) / max(n, 1)) for p, n in holding.items()}

    @cached_property
    def headed(self) -> dict[Phrase, Flags]:
        """The pages with each phrase in their title or byline, which need not be in their text."""
        return {
            phrase: np.isin(
                self.scroll.pages,
                () if self.scroll.may_be_masked(clue) else pages_headed(self.corpus, clue),
            )
            for phrase, clue in self.clues.items()
        }

    @cached_property
    def best_places(self) -> Places:
        """For each page, the match with most of the query around it. Its start, if it has none."""
        places, _, weights = self._every_match
        pages = self.scroll.page_at(places)
        around = self.blend(
            self.query, lambda p: 1 / (1 + self.matches[p].distances(places, pages) / 10), 1
        )
        # A heading says less than a sentence.
        in_heading = self.scroll.is_heading[self.scroll.block_at(places)]
        chosen = strongest(pages, around * weights * np.where(in_heading, 0.5, 1))
        best = self.scroll.starts.copy()
        best[pages[chosen]] = places[chosen]
        return best

    def passage(
        self,
        page: int,
        around: Sequence[int],
        people: Sequence[tuple[int, str]] = (),
        role: Role = "named",
    ) -> Passage:
        """The text around these places of a page, with the matches and these people marked."""
        start = int(self.scroll.starts[page])
        near = (match for place in around for match in self._matches_near(place, page))
        named = [(entity, "") for clue in self.clues.values() for entity in clue.entities]
        words = [place - start for place in around]
        return self.scroll.text(page).passage(words, near, [*named, *people], role)

    def _matches_near(self, place: int, page: int) -> Iterator[tuple[int, int]]:
        """Each one's first word within the page, and its length."""
        places, lengths, _ = self._every_match
        start, size = int(self.scroll.starts[page]), int(self.scroll.lengths[page])
        ends = max(place - CONTEXT_WORDS, start), min(place + CONTEXT_WORDS + 1, start + size)
        first, last = places.searchsorted(ends)
        return zip((places[first:last] - start).tolist(), lengths[first:last].tolist(), strict=True)

    @cached_property
    def _every_match(self) -> tuple[Places, Places, Scores]:
        columns = zip(
            *((m.places, m.lengths, m.weights) for m in self.matches.values()), strict=True
        )
        places, lengths, weights = map(np.concatenate, columns)
        order = places.argsort(kind="stable")
        return places[order], lengths[order], weights[order]


def _mean(parts: Scores, weights: Sequence[float], strictness: float) -> Scores:
    return np.asarray(np.average(parts ** (1 / strictness), 0, weights) ** strictness)
