"""One question as searches of the same pages: for its words, and for its meaning."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from corder.analysis.search.matching import Search, Wanted
from corder.analysis.search.near_matches import NearPassages, topic_matches, word_matches
from corder.analysis.search.query import Query
from corder.analysis.search.question import Question
from corder.analysis.search.retrieval import retrieve
from corder.store.corpus import Corpus
from corder.store.index import ConcatenatedPages, Flags, Places

VERBATIM = (1.0, 0.2, 0, 0)
SCATTERED = (1.0, 0.4, 0.2, 0.3)
REWORDED = (0.3, 1.0, 0.5, 0.7)
"""What the words, the near passages, their topics and their words count.

The worse the words match, the more meaning counts. Keywords that the site has, but not in a row,
are scattered. A sentence, or a word that the site lacks, makes a query reworded.
"""


class Weighted(NamedTuple):
    weight: float
    search: Search


def searches_for_people(
    corpus: Corpus, question: Question, since: str, naming: Collection[int] | None
) -> list[Weighted]:
    """Those in the pages that name these people, or anyone. Empty if no page matches."""
    pages = retrieve(corpus, question.query, since, naming=naming) if question.is_known else []
    near = near_passages(corpus, question, since, naming)
    return searches(corpus, question, question.query, pages, near, partial(_is_evidence, since))


def near_passages(
    corpus: Corpus, question: Question, since: str, naming: Collection[int] | None = None
) -> NearPassages | None:
    if not (question.is_known and question.meaning):
        return None
    near = NearPassages.of(corpus, question.meaning, question.is_verbatim, since, naming)
    return near if len(near.pages) else None


def searches(
    corpus: Corpus,
    question: Question,
    query: Query,
    matching: Sequence[int],
    near: NearPassages | None,
    wanted: Wanted | None = None,
) -> list[Weighted]:
    """The search for the query's words, and then those for the question's meaning."""
    if not (matching or near):
        return []
    pages = corpus.index.concatenated(sorted({*matching, *(near.pages.tolist() if near else ())}))
    words = Search.of_words(corpus, query, pages, wanted)
    if not (near and question.meaning):
        return [Weighted(1, words)]
    own, *others = _weights(question)
    kinds = (
        partial(near.matches, pages),
        partial(topic_matches, pages, question.meaning),
        partial(word_matches, pages, near, question.meaning),
    )
    by_meaning = (
        Weighted(weight, words.of_matches(find(), wanted))
        for weight, find in zip(others, kinds, strict=True)
        if weight
    )
    return [Weighted(own, words), *by_meaning]


def _weights(question: Question) -> tuple[float, ...]:
    if question.is_verbatim:
        return VERBATIM
    return REWORDED if question.is_reworded else SCATTERED


def _is_evidence(since: str, pages: ConcatenatedPages, places: Places) -> Flags:
    """Whether each match is recent enough, and not in the name of a journal or a conference."""
    counts = ~pages.is_in_venue(places)
    return counts & ~pages.is_before(places, int(since[:4])) if since else counts
