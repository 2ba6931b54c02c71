"""An entity's strongest ties, year by year."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Period
from corder.base.entities import Entity, EntityType
from corder.extract import strength
from corder.extract.fragments import TEXT, PageMentions
from corder.extract.indexing import PageInfo
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity

# A year's strongest ties show in a sample, and this keeps the answer quick for any entity.
_PAGES_A_YEAR = 200
# The usual timeline of an entity in more documents than this is kept until the next run.
_MANY_DOCUMENTS = 50
PER_YEAR = 5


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
    infos = corpus.infos(corpus.appearances(target.number))
    parts = _parts_by_year(corpus, target.number, infos)
    years = defaultdict(list)
    for id, info in sorted(infos.items()):
        for year in parts.get(id, [int(info.date[:4] or 0)]):
            years[year].append(id)
    years.pop(0, None)
    periods: list[Period] = []
    for year, pages in sorted(years.items()):
        sample = [
            parts[id][year] if id in parts else corpus.page_mentions(id)
            for id in pages[:_PAGES_A_YEAR]
        ]
        best = _strongest(corpus, target.number, sample, type)[:each]
        earlier = {id for period in periods for id in period.ids}
        new = tuple(entity.name for entity in best if entity.id not in earlier)
        names, ids = tuple(e.name for e in best), tuple(e.id for e in best)
        periods.append(Period(year, len(pages), names, ids, new))
    return periods


def _parts_by_year(
    corpus: Corpus, target: int, infos: Mapping[int, PageInfo]
) -> dict[int, dict[int, PageMentions]]:
    """For each page whose references or sections have years, the target's part in each year."""
    parts = {}
    for page, blocks in corpus.block_years(infos).items():
        whole = corpus.page_mentions(page)
        rows, usual = whole.mentions, int(infos[page].date[:4] or 0)
        is_implied = rows["role"] != TEXT
        years = blocks["year"][blocks["word"].searchsorted(rows["word"], "right") - 1]
        years = np.where((years == 0) | is_implied, usual, years)
        is_own = rows["entity"] == target
        is_own |= (is_own & is_implied).any() & ~rows["cited"]
        parts[page] = {
            year: replace(whole, mentions=rows[(years == year) | is_implied])
            for year in np.unique(years[is_own]).tolist()
        }
    return parts


def _strongest(
    corpus: Corpus, target: int, pages: Sequence[PageMentions], type: EntityType
) -> list[Entity]:
    sums = corpus.less_unlinked(target, strength.weigh_for(target, pages))
    weights = dict(
        zip(strength.others(sums).tolist(), strength.weights(sums).tolist(), strict=True)
    )
    others = [other for other in corpus.numbered(weights).values() if other.entity.type == type]
    others.sort(key=lambda other: (other.outsider, -weights[other.number], other.entity.id))
    return [other.entity for other in others]
