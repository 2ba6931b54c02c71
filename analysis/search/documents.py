"""The documents about something, or about what the network ties closely to it."""

import math
from collections.abc import Sequence

import numpy as np

from corder.analysis.search.matching import Search, passage
from corder.analysis.search.query import Or, Phrase, Plain, Query
from corder.analysis.search.question import understand
from corder.analysis.search.records import Hit, Since
from corder.analysis.search.retrieval import MOST_PAGES, entities_named, first_day, retrieve
from corder.analysis.search.searches import near_passages, searches
from corder.extract import strength
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity
from corder.text.words import split_words

EXPANSIONS = 3
EXPANSION_WEIGHT = 0.1
_LEAST_OVERLAP = 0.3
_TIES_WEIGHED = 50


def find_documents(corpus: Corpus, text: str, start: Since, limit: int) -> list[Hit]:
    since, question = first_day(start), understand(corpus, text)
    query, related = question.query, expansions(corpus, question.query)
    wider = Or((query, *related))
    most = limit and max(limit, MOST_PAGES)
    pages = retrieve(corpus, query, since, most)
    if related and (not most or len(pages) < most):
        pages = sorted({*pages, *retrieve(corpus, wider, since, most)})
    found = searches(corpus, question, wider, pages, near_passages(corpus, question, since))
    if not found:
        return []
    (weight, words), *by_meaning = found
    own = words.page_scores(query) + EXPANSION_WEIGHT * sum(map(words.page_scores, related))
    parts = np.array([weight * own, *(w * one.page_scores(one.query) for w, one in by_meaning)])
    scores = parts.sum(axis=0) * words.concatenated.factors
    is_kept = own > 0
    for _, one in by_meaning:
        [matches] = one.matches.values()
        is_kept[matches.pages[matches.is_firm]] = True
    ranked = [page for page in (-scores).argsort(kind="stable").tolist() if is_kept[page]]
    chosen = [search for _, search in found]
    return [
        _hit(chosen, int(parts[:2, page].argmax()), page, float(scores[page]))
        for page in ranked[: limit or None]
    ]


def expansions(corpus: Corpus, query: Query) -> list[Phrase]:
    """The closest topics and projects. Quotes and operators ask for exactly what they say."""
    named = entities_named(corpus, query.whole()) if isinstance(query, Plain) else []
    if not named or named[0].entity.type not in ("topic", "project"):
        return []
    close = _close_topics(corpus, named[0])[:EXPANSIONS]
    return [Phrase(words) for stored in close if (words := tuple(split_words(stored.entity.name)))]


def _close_topics(corpus: Corpus, target: StoredEntity) -> list[StoredEntity]:
    """The topics and projects that mostly occur with the target, the strongest tie first."""
    sums = corpus.sums(target.number)
    sums = sums[(-strength.weights(sums)).argsort(kind="stable")[:_TIES_WEIGHED]]
    numbers, shared = strength.others(sums).tolist(), sums[:, strength.SHARED].tolist()
    known = corpus.numbered(numbers)
    return [
        other
        for other, count in zip(map(known.__getitem__, numbers), shared, strict=True)
        if other.entity.type in ("topic", "project")
        and count > 1
        and count >= _LEAST_OVERLAP * math.sqrt(target.mentions * other.mentions)
    ]


def _hit(searches: Sequence[Search], best: int, page: int, score: float) -> Hit:
    found = passage(searches, page, [int(searches[best].best_places[page])])
    return Hit(found.document, found.title, found.address, found.date, score, found)
