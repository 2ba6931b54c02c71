"""The documents about something, or about what the network ties closely to it."""

import math

from corder.analysis.search.matching import Search, read_query
from corder.analysis.search.query import Or, Phrase, Plain, Query
from corder.analysis.search.records import Hit, Since
from corder.analysis.search.retrieval import MOST_PAGES, entities_named, first_day, retrieve
from corder.extract import strength
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity
from corder.text.words import split_words

EXPANSIONS = 3
EXPANSION_WEIGHT = 0.1
_LEAST_OVERLAP = 0.3
_TIES_WEIGHED = 50


def find_documents(corpus: Corpus, text: str, start: Since, limit: int) -> list[Hit]:
    since, query = first_day(start), read_query(corpus, text)
    related = expansions(corpus, query)
    wider = Or((query, *related))
    most = limit and max(limit, MOST_PAGES)
    pages = retrieve(corpus, query, since, most)
    if related and (not most or len(pages) < most):
        pages = sorted({*pages, *retrieve(corpus, wider, since, most)})
    if not pages:
        return []
    search = Search(corpus, wider, pages)
    scores = search.page_scores(query)
    for phrase in related:
        scores = scores + EXPANSION_WEIGHT * search.page_scores(phrase)
    scores = scores * search.concatenated.factors
    ranked = [page for page in (-scores).argsort(kind="stable").tolist() if scores[page] > 0]
    return [_hit(search, page, float(scores[page])) for page in ranked[: limit or None]]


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


def _hit(search: Search, page: int, score: float) -> Hit:
    passage = search.passage(page, [int(search.best_places[page])])
    return Hit(passage.document, passage.title, passage.address, passage.date, score, passage)
