"""From surveyed pages to mentions and the sums of pairs, redoing only what a change reaches."""

from collections.abc import Mapping, Set
from functools import partial

from msgspec import Struct

from corder.base.entities import ENTITY_TYPES
from corder.base.packing import pack
from corder.extract import jobs
from corder.extract.cache import database, entities, pages, placements
from corder.extract.cache.entities import StoredEntity
from corder.extract.cache.site import site
from corder.extract.cache.ties import SumWriter
from corder.extract.names.lexicon import Lexicon, changed_phrases
from corder.extract.relevance import page_factors
from corder.extract.site_model import SiteModel, learn
from corder.pipeline.context import Context


class Touched(Struct, frozen=True):
    """The pages and the entities, by number, whose rows in the network may have changed."""

    pages: set[int]
    entities: set[int]


def learn_site(context: Context) -> SiteModel:
    choices = context.choices
    with context.progress.task("Learning the site's names and topics"):
        return learn(
            site(context.cache),
            choices.settings,
            choices.listed,
            choices.curation,
            context.progress,
        )


def match_pages(
    context: Context, model: SiteModel, changed: Set[int], before: Mapping[str, StoredEntity]
) -> Touched:
    """`changed` holds the pages that came, went or changed; `before`, the last run's entities."""
    cache, relations = context.cache, context.settings.relations
    numbers = entities.save_entities(cache, model.entities.values(), before)
    typed = {id: (n, ENTITY_TYPES.index(model.entities[id].type)) for id, n in numbers.items()}
    plan = pack(jobs.MatchPlan(model.lexicon, typed, relations.fragment))
    rows = cache.execute("SELECT id, iif(url LIKE 'http%', url, key), date FROM pages")
    factors = page_factors({id: (address, date) for id, address, date in rows}, relations)
    stale = sorted(changed | _reached(context, model.lexicon, factors))

    def to_match(id: int) -> jobs.ToMatch:
        stored = placements.stored_placement(cache, id)
        return jobs.ToMatch(id, factors.get(id, 1.0), pages.packed_page(cache, id), stored)

    touched = Touched(set(changed), set())
    sums = SumWriter(cache)
    with context.progress.task("Weighing ties", len(stale)) as advance:
        for done, (placed, difference) in context.workers.run(
            partial(jobs.match_all, plan), map(to_match, stale), size=lambda item: len(item.page)
        ):
            touched.pages.update(page.id for page in placed)
            touched.entities.update(placements.save_placements(cache, placed))
            sums.add(difference)
            advance(done)
        sums.flush()
    entities.recount(cache, touched.entities)
    entities.remove_entities(cache, (old for id, old in before.items() if id not in numbers))
    return Touched(touched.pages, touched.entities | sums.changed)


def _reached(context: Context, lexicon: Lexicon, factors: Mapping[int, float]) -> set[int]:
    """The pages that must be matched again although their own text stands."""
    cache = context.cache
    matched_at = dict(cache.execute("SELECT id, factor FROM placements"))
    last = database.recall(cache, "lexicon", Lexicon) if matched_at else None
    database.remember(cache, "lexicon", lexicon)
    recut = database.remember(cache, "fragment", context.settings.relations.fragment)
    phrases = None if last is None or recut else changed_phrases(last, lexicon)
    if phrases is None:
        return set(factors)
    reweighed = {id for id, factor in factors.items() if matched_at.get(id) != factor}
    return reweighed.union(*(pages.pages_holding(cache, phrase) for phrase in phrases))
