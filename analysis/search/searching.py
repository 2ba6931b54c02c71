"""One query's first stage, which the search for people and the search for documents share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corder.analysis.search.clues import clues
from corder.analysis.search.matches import Matches, find_matches
from corder.analysis.search.passages import CONTEXT_WORDS
from corder.analysis.search.query import Query, parse
from corder.analysis.search.records import Passage, Role
from corder.analysis.search.retrieval import MOST_PAGES, retrieve
from corder.analysis.search.scroll import Places, Scroll
from corder.extract.cache.corpus import Corpus


@dataclass(frozen=True)
class Search:
    query: Query
    scroll: Scroll
    matches: Sequence[Matches]

    @classmethod
    def of(
        cls, corpus: Corpus, text: str, since: str = "", most: int = MOST_PAGES
    ) -> "Search | None":
        """None when nothing matches, or the text names a forgotten person."""
        query = parse(corpus.mask(text))
        pages = [] if corpus.mask.covers(text) else retrieve(corpus, query, since, most)
        if not pages:
            return None
        scroll = Scroll(corpus, pages)
        matches = find_matches(corpus, scroll, clues(corpus, query))
        return cls(query, scroll, matches) if matches else None

    def passage(
        self,
        page: int,
        around: Sequence[int],
        people: Sequence[tuple[int, str]] = (),
        role: Role = "named",
    ) -> Passage:
        """The text around these places of a page, with the matches and these people marked."""
        start = int(self.scroll.starts[page])
        end = start + int(self.scroll.lengths[page])
        near = (
            (place - start, length)
            for at in around
            for place, length in self._between(
                max(at - CONTEXT_WORDS, start), min(at + CONTEXT_WORDS + 1, end)
            )
        )
        named = [(entity, "") for match in self.matches for entity in match.clue.entities]
        words = [place - start for place in around]
        return self.scroll.text(page).passage(words, near, [*named, *people], role)

    def _between(self, start: int, end: int) -> Iterable[tuple[int, int]]:
        places, lengths = self._every_match
        first, last = places.searchsorted((start, end))
        return zip(places[first:last].tolist(), lengths[first:last].tolist(), strict=True)

    @cached_property
    def _every_match(self) -> tuple[Places, Places]:
        places = np.concatenate([match.places for match in self.matches])
        order = places.argsort()
        return places[order], np.concatenate([match.lengths for match in self.matches])[order]
