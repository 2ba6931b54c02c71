"""One query's matches and BM25 scores in the retrieved pages, for both kinds of search."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corder.analysis.search.query import And, Or, Phrase, Query, positive_parts
from corder.analysis.search.records import Passage, Role
from corder.analysis.search.retrieval import (
    ExpandedPhrase,
    phrases_of,
)
from corder.analysis.search.snippets import CONTEXT_WORDS, snippet
from corder.analysis.search.votes import strongest
from corder.extract.fragments import SUBJECT
from corder.extract.indexing import IN_CAPITALS, IN_CODE, form_code
from corder.store.corpus import Corpus
from corder.store.index import ConcatenatedPages, Flags, Places, Scores, Terms
from corder.text.words import fold, stem

# "locale" and "local" share a stem, and the module `time` is not the time of day.
OTHER_FORM = 0.15
AS_CODE = 3.0

TITLE_WORDS = 12
IDF_POWER = 2
BM25_K1, BM25_B = 8.0, 0.75

Wanted = Callable[[ConcatenatedPages, Places], Flags]


@dataclass(frozen=True)
class Matches:
    """The matches of one phrase, in order."""

    places: Places
    lengths: Places
    """In words. Zero for a whole passage, and for a mention, which knows its own characters."""
    pages: Places
    weights: Scores
    is_firm: Flags
    """Whether it is evidence on its own, as a word that was asked for is."""

    @classmethod
    def of(cls, pages: ConcatenatedPages, phrase: ExpandedPhrase) -> "Matches":
        found = [(pages.find(terms), len(terms)) for terms in _telling(phrase.terms)]
        found.append((_mentions(pages, phrase), 0))
        places = np.concatenate([places for places, _ in found])
        lengths = np.concatenate([np.full(len(places), length) for places, length in found])
        weights = np.ones(len(places))
        weights[: len(found[0][0])] = _likeness(pages, found[0][0], phrase)
        weights *= np.where(pages.forms[places] & IN_CODE, AS_CODE, 1)
        return cls.at(pages, places, lengths, weights, weights > 0)

    @classmethod
    def at(
        cls, pages: ConcatenatedPages, places: Places, lengths: Places, weights: Scores, firm: Flags
    ) -> "Matches":
        """Those with any weight, and of several at one place the first."""
        kept = np.flatnonzero(weights)
        kept = kept[np.unique(places[kept], return_index=True)[1]]
        found = places[kept]
        return cls(found, lengths[kept], pages.page_at(found), weights[kept], firm[kept])

    def where(self, is_kept: Flags) -> "Matches":
        return Matches(*(column[is_kept] for column in vars(self).values()))

    def distances(self, places: Places, pages: Places) -> Scores:
        """The words from each place to the nearest match on its page. Infinite for none."""
        own, own_pages = np.r_[-1, self.places, 2**62], np.r_[-1, self.pages, -1]
        after = own.searchsorted(places)
        back = np.where(own_pages[after - 1] == pages, places - own[after - 1], np.inf)
        ahead = np.where(own_pages[after] == pages, own[after] - places, np.inf)
        return np.minimum(back, ahead, dtype=np.float64)


def _telling(spellings: Sequence[Terms]) -> list[Terms]:
    """The typed terms and the longer aliases. Only its mentions tell "MD" from "README.md"."""
    return [spellings[0], *(terms for terms in spellings[1:] if len("".join(terms)) > 2)]


def _mentions(concatenated: ConcatenatedPages, expanded: ExpandedPhrase) -> Places:
    if not expanded.entities:
        return np.zeros(0, np.int64)
    rows = np.flatnonzero(np.isin(concatenated.mentions["entity"], expanded.entities))
    return concatenated.mention_places[rows].compress(concatenated.mentions["role"][rows] < SUBJECT)


def _likeness(concatenated: ConcatenatedPages, places: Places, phrase: ExpandedPhrase) -> Scores:
    """What each match of the typed words' stems counts."""
    if phrase.capitals:
        return np.where(concatenated.forms[places] & IN_CAPITALS, 1.0, 0.0)
    same = [
        concatenated.forms[places + n] % IN_CAPITALS == form_code(word)
        for n, word in enumerate(phrase.typed.words)
    ]
    # "Marin" is no form of "marine".
    other = 0 if phrase.typed.is_quoted else OTHER_FORM * ~concatenated.is_in_a_name(places)
    return np.where(np.all(same, axis=0), 1.0, other)


class Search:
    def __init__(
        self,
        corpus: Corpus,
        query: Query,
        pages: ConcatenatedPages,
        matches: Mapping[Phrase, Matches],
        expanded: Mapping[Phrase, ExpandedPhrase],
    ) -> None:
        self.corpus, self.query, self.concatenated = corpus, query, pages
        self.matches, self.expanded = matches, expanded

    @classmethod
    def of_words(
        cls, corpus: Corpus, query: Query, pages: ConcatenatedPages, wanted: Wanted | None = None
    ) -> "Search":
        """`wanted` tells at which places a match counts. By default it does at all."""
        phrases = dict.fromkeys(p for part in positive_parts(query) for p in phrases_of(part))
        expanded = {phrase: ExpandedPhrase.of(corpus, phrase) for phrase in phrases}
        matches = {p: _only(Matches.of(pages, e), pages, wanted) for p, e in expanded.items()}
        return cls(corpus, query, pages, matches, expanded)

    def of_matches(self, matches: Matches, wanted: Wanted | None = None) -> "Search":
        """A search of the same pages, for a phrase of no words that has these matches."""
        pages, phrase = self.concatenated, Phrase(())
        found = {phrase: _only(matches, pages, wanted)}
        return Search(self.corpus, phrase, pages, found, {phrase: ExpandedPhrase(phrase)})

    def blend(
        self,
        query: Query,
        score: Callable[[Phrase], Scores],
        strictness: float,
        as_a_phrase: float = 0.5,
    ) -> Scores:
        """Scores for a query, from the scores for its phrases.

        Alternatives add up. Parts that are all wanted give a power mean, in which the higher the
        strictness, the less one part can make up for a missing one. Plain words count
        `as_a_phrase` in a row, and the rest wherever they stand.
        """
        if isinstance(query, Or | And):
            parts = np.array(
                [self.blend(part, score, strictness, as_a_phrase) for part in query.parts]
            )
            equal = [1.0] * len(parts)
            return parts.sum(0) if isinstance(query, Or) else _mean(parts, equal, strictness)
        whole, *singles = phrases_of(query)
        if not singles:
            return score(whole)
        weights = [self.idf[single] ** IDF_POWER for single in singles]
        apart = _mean(np.array([score(single) for single in singles]), weights, strictness)
        return as_a_phrase * score(whole) + (1 - as_a_phrase) * apart

    def page_scores(self, query: Query) -> Scores:
        """BM25, from 0 to 1 for each alternative."""
        of_pages, of_records = self.corpus.mean_lengths()
        usual = np.where(self.concatenated.is_small, of_records, of_pages)
        length = self.concatenated.lengths / usual
        damping = BM25_K1 * (1 - BM25_B + BM25_B * length)

        def score(phrase: Phrase) -> Scores:
            matches = self.matches[phrase]
            counts = np.bincount(matches.pages, matches.weights, len(damping))
            counts = np.maximum(counts, self.headed[phrase])
            return counts / (counts + damping)

        return self.blend(query, score, strictness=1)

    @cached_property
    def idf(self) -> dict[Phrase, float]:
        """Each phrase's inverse document frequency."""
        holding = {p: self.corpus.index.count(e.indexed) for p, e in self.expanded.items()}
        return {
            p: math.log(1 + self.corpus.totals.documents / max(n, 1)) for p, n in holding.items()
        }

    @cached_property
    def headed(self) -> dict[Phrase, Flags]:
        """The pages with each phrase in their title or byline, which need not be in their text."""
        return {phrase: self._headed(phrase) for phrase in self.expanded}

    def in_title(self, phrase: Phrase) -> Scores:
        """How well each page's title matches. For a meaning, its first words stand for that."""
        if phrase.words:
            return self.headed[phrase].astype(np.float64)
        found, starts = self.matches[phrase], self.concatenated.starts
        opens = found.places - starts[found.pages] < TITLE_WORDS
        return np.minimum(np.bincount(found.pages, found.weights * opens, len(starts)), 1.0)

    def _headed(self, phrase: Phrase) -> Flags:
        pages = self.concatenated
        spellings = _telling(self.expanded[phrase].indexed)
        found = np.isin(pages.pages, self.corpus.index.headed(spellings))
        if phrase.is_quoted:  # The index knows only stems, so the text must not show another form.
            stemmed = pages.page_at(pages.find(phrase.terms))
            found[np.setdiff1d(stemmed, self.matches[phrase].pages)] = False
        in_text = np.bincount(self.matches[phrase].pages, minlength=len(found)) > 0
        if (found & ~in_text).any() and _is_like_a_name(self.corpus, phrase):
            found &= in_text
        return found

    @cached_property
    def best_places(self) -> Places:
        """For each page, the match with most of the query around it. Its start, if it has none."""
        places, _, weights = self._every_match
        pages = self.concatenated.page_at(places)
        around = self.blend(
            self.query, lambda p: 1 / (1 + self.matches[p].distances(places, pages) / 10), 1
        )
        # A heading says less than a sentence.
        in_heading = self.concatenated.is_heading[self.concatenated.block_at(places)]
        chosen = strongest(pages, around * weights * np.where(in_heading, 0.5, 1))
        best = self.concatenated.starts.copy()
        best[pages[chosen]] = places[chosen]
        return best

    def matches_near(self, place: int, page: int) -> Iterator[tuple[int, int]]:
        """Each one's first word within the page, and its length."""
        places, lengths, _ = self._every_match
        start, size = int(self.concatenated.starts[page]), int(self.concatenated.lengths[page])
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


def passage(
    searches: Sequence[Search],
    page: int,
    around: Sequence[int],
    people: Sequence[tuple[int, str]] = (),
    role: Role = "named",
) -> Passage:
    """The text around these places of a page, with the matches and these people marked."""
    pages = searches[0].concatenated
    near = (m for search in searches for place in around for m in search.matches_near(place, page))
    named = [(entity, "") for one in searches[0].expanded.values() for entity in one.entities]
    words = [place - int(pages.starts[page]) for place in around]
    return snippet(pages.text(page), words, near, [*named, *people], role)


def _is_like_a_name(corpus: Corpus, phrase: Phrase) -> bool:
    """Whether it is a word that shares only its stem with a name, as "marine" and "Marin" do."""
    if len(phrase.words) != 1:
        return False
    names = corpus.memo("given and family names", lambda: _name_words(corpus))
    return phrase.terms[0] in names and fold(phrase.words[0]) not in names[phrase.terms[0]]


def _name_words(corpus: Corpus) -> dict[str, set[str]]:
    """By stem."""
    words = defaultdict(set)
    for word in {word for name in corpus.names("person") for word in name.key.split()}:
        words[stem(word)].add(word)
    return dict(words)


def _only(matches: Matches, pages: ConcatenatedPages, wanted: Wanted | None) -> Matches:
    return matches.where(wanted(pages, matches.places)) if wanted else matches


def _mean(parts: Scores, weights: Sequence[float], strictness: float) -> Scores:
    return np.asarray(np.average(parts ** (1 / strictness), 0, weights) ** strictness)
