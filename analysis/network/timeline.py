"""How an entity's ties moved over the years."""

from collections import defaultdict
from functools import partial

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Period
from corder.base.entities import Entity, EntityType
from corder.extract import strength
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
    weights = dict(
        zip(strength.others(sums).tolist(), strength.weights(sums).tolist(), strict=True)
    )
    others = [other for other in corpus.numbered(weights).values() if other.entity.type == type]
    others.sort(key=lambda other: (-weights[other.number], other.entity.id))
    return [other.entity for other in others]
