"""The fragments behind ties: one tie's with their terms in the equation, and all by year."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from math import fsum

import numpy as np

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Contribution, Period, Why
from corder.analysis.search.records import ROLES, Passage
from corder.analysis.search.snippets import snippet
from corder.base.entities import Entity, EntityType
from corder.base.errors import UsageError
from corder.extract import strength
from corder.extract.fragments import TEXT, Fragment, fragments
from corder.extract.strength import fragment_terms, owners
from corder.store.corpus import Corpus
from corder.store.index import PageText
from corder.store.mentions import StoredEntity

# A year's strongest ties show in a sample, and this keeps the answer quick for any entity.
_PAGES_A_YEAR = 200
# The usual timeline of an entity in more documents than this is kept until the next run.
_MANY_DOCUMENTS = 50
PER_YEAR = 5


@dataclass(frozen=True)
class _Share:
    page: int
    fragment: Fragment
    relevance: float
    counts: tuple[int, int]
    distance: float
    strength: float


def explain(corpus: Corpus, one: str, other: str, limit: int) -> Why:
    first, second = find_entity(corpus, one), find_entity(corpus, other)
    if first == second:
        raise UsageError(f"Both names mean {first.entity.name}. Give two entities.")
    pair = (first.number, second.number)
    pages = corpus.appearances(pair[0]).keys() & corpus.appearances(pair[1]).keys()
    shares = [share for page in sorted(pages) for share in _shares(corpus, page, pair)]
    shares.sort(key=lambda share: -share.strength)
    weight = len(shares) * fsum(share.strength for share in shares)
    text = cache(corpus.index.text)
    contributions = tuple(
        Contribution(
            passage.address,
            share.relevance,
            *share.counts,
            share.distance,
            share.strength,
            len(shares) * share.strength,
            passage,
        )
        for share in shares[: limit or None]
        for passage in [_passage(text(share.page), share.fragment, first, second)]
    )
    a, b = first.entity, second.entity
    score = weight / (corpus.fragments or 1)
    return Why(a.id, a.name, b.id, b.name, weight, score, len(shares), contributions)


def _shares(corpus: Corpus, page: int, pair: tuple[int, int]) -> Iterator[_Share]:
    on_page = corpus.page_mentions(page)
    # A pair's terms do not depend on who else is there, and a long page has thousands of others.
    on_page = replace(on_page, mentions=on_page.mentions[np.isin(on_page.mentions["entity"], pair)])
    for fragment in fragments(on_page):
        if set(fragment.mentions["entity"].tolist()) == set(pair):
            terms = fragment_terms(fragment, on_page, owners(on_page))
            a, b = terms.entities.searchsorted(pair)
            counts = (int(terms.counts[a]), int(terms.counts[b]))
            distance, strength = float(terms.distance[a, b]), float(terms.strength[a, b])
            yield _Share(page, fragment, float(terms.relevance[a]), counts, distance, strength)


def _passage(
    text: PageText, fragment: Fragment, first: StoredEntity, second: StoredEntity
) -> Passage:
    """The snippet in which the two stand closest."""
    mentions = fragment.mentions[fragment.mentions["word"].argsort(kind="stable")]
    changes = np.flatnonzero(np.diff(mentions["entity"]))
    closest = changes[np.diff(mentions["word"])[changes].argmin()]
    both = mentions[closest : closest + 2]
    written = both["word"][both["role"] == TEXT].tolist() or both["word"][:1].tolist()
    marked = [(stored.number, stored.entity.id) for stored in (first, second)]
    return snippet(text, written, entities=marked, role=ROLES[both["role"].max()])


def timeline(corpus: Corpus, name: str, type: EntityType | None, each: int) -> list[Period]:
    """For each year, the strongest ties by CORDER's weights over that year's documents alone."""
    target = find_entity(corpus, name)
    make = partial(_periods, corpus, target, type, each)
    is_slow = target.documents > _MANY_DOCUMENTS and (type, each) == (None, PER_YEAR)
    return list(corpus.memo(f"timeline {target.number}", make)) if is_slow else make()


def _periods(
    corpus: Corpus, target: StoredEntity, type: EntityType | None, each: int
) -> list[Period]:
    type = type or ("person" if target.entity.type == "topic" else "topic")
    years = defaultdict(list)
    for page in corpus.infos(corpus.appearances(target.number)).values():
        if page.date:
            years[int(page.date[:4])].append(page.id)
    periods: list[Period] = []
    for year, pages in sorted(years.items()):
        best = _strongest(corpus, target.number, sorted(pages)[:_PAGES_A_YEAR], type)[:each]
        earlier = {id for period in periods for id in period.ids}
        new = tuple(entity.name for entity in best if entity.id not in earlier)
        names, ids = tuple(e.name for e in best), tuple(e.id for e in best)
        periods.append(Period(year, len(pages), names, ids, new))
    return periods


def _strongest(corpus: Corpus, target: int, pages: list[int], type: EntityType) -> list[Entity]:
    sums = strength.weigh_for(target, (corpus.page_mentions(page) for page in pages))
    sums = corpus.less_unlinked(target, sums)
    weights = dict(
        zip(strength.others(sums).tolist(), strength.weights(sums).tolist(), strict=True)
    )
    others = [other for other in corpus.numbered(weights).values() if other.entity.type == type]
    others.sort(key=lambda other: (-weights[other.number], other.entity.id))
    return [other.entity for other in others]
