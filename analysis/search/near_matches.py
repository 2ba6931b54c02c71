"""Matches by meaning: the nearest passages, and the topics and words that those stand for.

Each kind is searched as if it were one phrase, so that people gain from it as they do from words.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np

from corder.analysis.search.matching import Matches
from corder.analysis.search.meaning import Meaning
from corder.analysis.search.retrieval import MOST_PAGES
from corder.analysis.search.votes import spread
from corder.extract.fragments import TEXT
from corder.extract.indexing import term_code
from corder.store.corpus import Corpus
from corder.store.index import ConcatenatedPages, Flags, Places, Scores
from corder.text.vectors import unit, word_vectors
from corder.text.wordlists import word_set
from corder.text.words import stem

MOST_PASSAGES = 3000
FLOOR = 0.15
"""A passage's weight rises from nothing at this nearness to 1 at the best."""
STEEPNESS = 4
LEAST_WEIGHT = 1e-4
"""Lighter passages, which are most, cost time and change no ranking."""
FIRM_SHARE = 0.6
"""Of the best passage's nearness, from which a close passage is evidence on its own."""
FIRM_CLOSENESS = 0.85
"""Of the best closeness, that suffices where only its words show that a subject is known."""
CLOSE_BESIDE_WORDS = 1.7
"""The closeness that a passage needs where other passages have the question's very words."""
TOPICS = 6
TELLING_PASSAGES, TELLING_WORDS = 50, 15
LEAST_USES = 3
RELATED = 0.15
"""The cosine with the question that such a word needs, unless it is the site's own jargon."""
COUNT_POWER = 0.5
_BUCKETS = 1 << 18


@dataclass(frozen=True)
class NearPassages:
    """The nearest first."""

    pages: Places
    """By id."""
    firsts: Places
    lengths: Places
    weights: Scores
    is_firm: Flags

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        meaning: Meaning,
        is_verbatim: bool,
        since: str,
        naming: Collection[int] | None,
    ) -> "NearPassages":
        """Those in pages of this date or later, of which there are at most `MOST_PAGES`."""
        nearness, site = meaning.nearness, corpus.passages
        pages = site.pages[meaning.passages]
        is_wanted = nearness > FLOOR
        if since or naming is not None:
            allowed = corpus.index.narrowed(np.unique(pages[is_wanted]).tolist(), since, naming)
            is_wanted &= np.isin(pages, allowed)
        at = np.flatnonzero(is_wanted)[:MOST_PASSAGES]
        openings = np.sort(np.unique(pages[at], return_index=True)[1])
        at = at[: openings[MOST_PAGES]] if len(openings) > MOST_PAGES else at
        is_cut = len(at) < is_wanted.sum()
        floor = nearness[at[-1]] - 1e-6 if is_cut else FLOOR
        weights = ((nearness[at] - floor) / (nearness[0] - floor)) ** STEEPNESS
        at, weights = at[weights >= LEAST_WEIGHT], weights[weights >= LEAST_WEIGHT]
        best = meaning.closeness.max()
        bar = 1 if best >= 1 else FIRM_CLOSENESS * best
        is_close = meaning.closeness[at] >= (CLOSE_BESIDE_WORDS if is_verbatim else bar)
        is_firm = is_close & (nearness[at] >= FIRM_SHARE * nearness[0])
        rows = meaning.passages[at]
        firsts, lengths = (site.rows[name][rows].astype(np.int64) for name in ("first", "length"))
        return cls(pages[at], firsts, lengths, weights, is_firm)

    def starts(self, pages: ConcatenatedPages) -> Places:
        return pages.starts[np.searchsorted(pages.pages, self.pages)] + self.firsts

    def matches(self, pages: ConcatenatedPages) -> Matches:
        """One in the middle of each passage."""
        places = self.starts(pages) + self.lengths // 2
        return Matches.at(pages, places, 0 * places, self.weights, self.is_firm)


def nearest_topics(meaning: Meaning) -> tuple[Places, Scores]:
    """A few topics by number, each with how much nearer it is than those left out."""
    floor = meaning.topic_nearness[TOPICS:].max(initial=FLOOR)
    worths = meaning.topic_nearness[:TOPICS] - floor
    return meaning.topics[:TOPICS][worths > 0], worths[worths > 0]


def topic_matches(pages: ConcatenatedPages, meaning: Meaning) -> Matches:
    """The mentions of the nearest topics."""
    numbers, worths = nearest_topics(meaning)
    mentions = pages.mentions
    rows = np.flatnonzero(np.isin(mentions["entity"], numbers) & (mentions["role"] == TEXT))
    topic = (mentions["entity"][rows, None] == numbers).argmax(axis=1) if len(rows) else rows
    weights = _shared(worths, topic)
    lengths = mentions["length"][rows].astype(np.int64)
    return Matches.at(pages, pages.mention_places[rows], lengths, weights, weights < 0)


def word_matches(pages: ConcatenatedPages, near: NearPassages, meaning: Meaning) -> Matches:
    """The places of the words that set the nearest passages apart, as in a relevance model."""
    buckets = np.bitwise_and(pages.codes, _BUCKETS - 1, dtype=np.intp)
    places, worths = _telling_words(pages, near, np.bincount(buckets, minlength=_BUCKETS))
    words = [pages.word_at(place) for place in places.tolist()]
    # On a small site, any word of the one nearest passage sets it apart.
    vectors = word_vectors(meaning.language)
    is_related = unit(vectors.of(words)) @ meaning.vector >= RELATED
    is_kept = is_related | ~np.fromiter(map(vectors.knows, words), bool)
    codes = pages.codes[places[is_kept]]
    places = np.flatnonzero((np.bincount(codes % _BUCKETS, minlength=_BUCKETS) > 0).take(buckets))
    at, which = np.nonzero(pages.codes[places, None] == codes)
    weights = _shared(worths[is_kept], which)
    return Matches.at(pages, places[at], np.ones_like(at), weights, weights < 0)


def _telling_words(
    pages: ConcatenatedPages, near: NearPassages, counts: Places
) -> tuple[Places, Scores]:
    """A place of each word that adds most to the passages' divergence from the pages', and that."""
    best = slice(TELLING_PASSAGES)
    starts, lengths, weights = near.starts(pages)[best], near.lengths[best], near.weights[best]
    passage, places = spread(starts, starts + lengths)
    codes, firsts, word = np.unique(pages.codes[places], return_index=True, return_inverse=True)
    once = np.unique(word * len(starts) + passage, return_index=True)[1]
    shares = np.bincount(word[once], weights[passage[once]]) / weights.sum()
    counts = counts[codes % _BUCKETS]
    divergence = shares * np.log(shares / (counts * lengths.mean() / len(pages.codes)))
    divergence *= (counts >= LEAST_USES) & ~np.isin(codes, _stop_codes())
    words = np.argsort(-divergence, kind="stable")[:TELLING_WORDS]
    words = words[divergence[words] > 0]
    return places[firsts[words]], divergence[words] - divergence[words[-1:]].sum() / 2


def _shared(worths: Scores, owners: Places) -> Scores:
    """Each match's part of what its word or topic is worth, so that no common one prevails."""
    weights = worths[owners] / np.bincount(owners)[owners] ** COUNT_POWER
    return np.asarray(weights / (weights.max(initial=0) or 1), np.float64)


@cache
def _stop_codes() -> list[int]:
    return [term_code(stem(word)) for word in word_set("stop-words")]
