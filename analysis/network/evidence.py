"""The fragments behind a tie, with their terms in the equation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from math import fsum

import numpy as np

from corder.analysis.lookup import exact_entity, find_entity
from corder.analysis.network.records import Contribution, Why
from corder.analysis.network.statements import authorship, stated_ties
from corder.analysis.search.records import ROLES, Passage
from corder.analysis.search.snippets import snippet
from corder.base.errors import UsageError
from corder.extract.fragments import TEXT, Fragment, fragments, reach
from corder.extract.page import WHOLE_PAGE
from corder.extract.strength import fragment_terms, owners
from corder.store.corpus import Corpus, document_id
from corder.store.index import PageText
from corder.store.mentions import StoredEntity


@dataclass(frozen=True)
class _Share:
    page: int
    fragment: Fragment
    relevance: float
    counts: tuple[int, int]
    distance: float
    strength: float


def explain(corpus: Corpus, one: str, other: str, limit: int) -> Why:
    """The tie between two entities, or between a person and a document that they wrote."""
    first = find_entity(corpus, one)
    if not exact_entity(corpus, other) and (page := corpus.find_page(other.strip())) is not None:
        names = first.entity.id, first.entity.name, document_id(page), other
        return Why(*names, 0, 0, 0, (), authorship(corpus, first, page))
    second = find_entity(corpus, other)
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
    stated = stated_ties(corpus, (first, second), limit)
    return Why(a.id, a.name, b.id, b.name, weight, score, len(shares), contributions, stated)


def _shares(corpus: Corpus, page: int, pair: tuple[int, int]) -> Iterator[_Share]:
    on_page = corpus.page_mentions(page)
    # A pair's terms do not depend on who else is there, and a long page has thousands of others.
    on_page = replace(on_page, mentions=on_page.mentions[np.isin(on_page.mentions["entity"], pair)])
    for fragment in fragments(on_page):
        if set(fragment.mentions["entity"].tolist()) == set(pair):
            terms = fragment_terms(fragment, on_page, owners(on_page))
            a, b = terms.entities.searchsorted(pair)
            counts = (int(terms.counts[a, b]), int(terms.counts[b, a]))
            distance, strength = float(terms.distance[a, b]), float(terms.strength[a, b])
            if all(counts):
                yield _Share(page, fragment, float(terms.relevance[a]), counts, distance, strength)


def _passage(
    text: PageText, fragment: Fragment, first: StoredEntity, second: StoredEntity
) -> Passage:
    """The snippet in which the two stand closest."""
    is_first = fragment.mentions["entity"] == first.number
    these, those = fragment.mentions[is_first, None], fragment.mentions[~is_first]
    apart = np.where(reach(these, those), np.abs(these["word"] - those["word"]), WHOLE_PAGE)
    one, other = np.unravel_index(apart.argmin(), apart.shape)
    both = np.append(these[one], those[other])
    written = both["word"][both["role"] == TEXT].tolist() or both["word"][:1].tolist()
    marked = [(stored.number, stored.entity.id) for stored in (first, second)]
    return snippet(text, written, entities=marked, role=ROLES[both["role"].max()])
