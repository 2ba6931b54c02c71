"""How an entity's ties moved over the years."""

from collections import defaultdict

from corder.analysis.records import Period
from corder.base.entities import Entity, EntityType
from corder.extract import strength
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import StoredEntity

# A year's strongest ties show in a sample, and this keeps the answer quick for any entity.
_PAGES_A_YEAR = 200


def timeline(
    corpus: Corpus, target: StoredEntity, type: EntityType | None, each: int
) -> list[Period]:
    """CORDER's weights, over each year's documents alone."""
    type = type or ("person" if target.entity.type == "topic" else "topic")
    years = defaultdict(list)
    for page in corpus.infos([page for page, _ in corpus.appearances(target.number)]).values():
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
    sums = strength.weigh_for(target, (corpus.placement(page).placement() for page in pages))
    weights = dict(
        zip(strength.others(sums).tolist(), strength.weights(sums).tolist(), strict=True)
    )
    others = [other for other in corpus.numbered(weights).values() if other.entity.type == type]
    others.sort(key=lambda other: (-weights[other.number], other.entity.id))
    return [other.entity for other in others]
