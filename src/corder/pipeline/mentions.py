"""From analysed pages to mentions and the sums of pairs, redoing only what a change reaches."""

from collections.abc import Mapping, Set
from functools import partial

from msgspec import Struct

from corder.base.budget import ANALYSING, UNLIMITED, Allowance
from corder.base.entities import ENTITY_TYPES
from corder.base.packing import pack
from corder.extract import jobs
from corder.extract.ner.gazetteer import Gazetteer, changed_phrases
from corder.extract.site_model import SiteModel, learn
from corder.extract.strength import page_factors
from corder.pipeline.context import Context
from corder.pipeline.documents import skip_pages
from corder.store import pages
from corder.store.cache import get_state, set_state
from corder.store.mentions import (
    StoredEntity,
    SumWriter,
    factors_used,
    packed_mentions,
    recount,
    remove_entities,
    save_entities,
    save_mentions,
    stored_entities,
)
from corder.store.site import site_stats, unredacted_index


class Touched(Struct, frozen=True):
    """The pages and the entities, by number, whose rows in the network may have changed."""

    pages: set[int]
    entities: set[int]


def find_mentions(
    context: Context, changed: Set[int], before: Mapping[str, StoredEntity]
) -> tuple[SiteModel, Touched]:
    """The site's model, and what matching it touched.

    `changed` holds the pages that came, went or changed; `before`, the last run's entities.
    """
    model = _learn_site(context)
    touched, skipped = _match_pages(context, model, changed, before, ANALYSING)
    if not skipped:
        return model, touched
    # A skipped page must leave no trace in the model. Taking it out cannot be skipped in turn.
    present = {id: why for id, why in skipped.items() if pages.packed_page(context.cache, id)}
    changed = skipped.keys() | skip_pages(context, present)
    model = _learn_site(context)
    more, _ = _match_pages(context, model, changed, stored_entities(context.cache), UNLIMITED)
    return model, Touched(touched.pages | more.pages, touched.entities | more.entities)


def _learn_site(context: Context) -> SiteModel:
    choices = context.choices
    with context.progress.task("Learning the site's names and topics"):
        return learn(
            site_stats(context.cache),
            choices.settings,
            choices.listed,
            choices.curation,
            context.english,
        )


def _match_pages(
    context: Context,
    model: SiteModel,
    changed: Set[int],
    before: Mapping[str, StoredEntity],
    allowance: Allowance,
) -> tuple[Touched, dict[int, str]]:
    """What was touched, and the reason for each page that was skipped."""
    cache, relations = context.cache, context.settings.relations
    numbers = save_entities(cache, model.entities.values(), before)
    typed = {id: (n, ENTITY_TYPES.index(model.entities[id].type)) for id, n in numbers.items()}
    plan = pack(jobs.MatchPlan(model.gazetteer, typed, relations.fragment))
    factors = page_factors(pages.addresses_and_dates(cache), relations)
    stale = sorted(changed | _reached(context, model.gazetteer, factors))

    def to_match(id: int) -> jobs.ToMatch:
        stored = packed_mentions(cache, id)
        return jobs.ToMatch(id, factors.get(id, 1.0), pages.packed_page(cache, id), stored)

    touched = Touched(set(changed), set())
    sums = SumWriter(cache)
    skipped: dict[int, str] = {}
    batches = context.workers.run(partial(jobs.match_all, plan), map(to_match, stale), allowance)
    with context.progress.task("Weighing ties", len(stale)) as advance:
        for done in batches:
            for placed, difference in done.results:
                touched.pages.update(page.id for page in placed)
                touched.entities.update(save_mentions(cache, placed))
                sums.add(difference)
            skipped |= done.skipped
            advance(done.count)
        sums.flush()
    recount(cache, touched.entities)
    remove_entities(cache, (old for id, old in before.items() if id not in numbers))
    return Touched(touched.pages, touched.entities | sums.changed), skipped


def _reached(context: Context, gazetteer: Gazetteer, factors: Mapping[int, float]) -> set[int]:
    """The pages that must be matched again although their own text stands."""
    cache = context.cache
    matched_at = factors_used(cache)
    last = get_state(cache, "gazetteer", Gazetteer) if matched_at else None
    set_state(cache, "gazetteer", gazetteer)
    recut = set_state(cache, "fragment", context.settings.relations.fragment)
    phrases = None if last is None or recut else changed_phrases(last, gazetteer)
    if phrases is None:
        return set(factors)
    reweighed = {id for id, factor in factors.items() if matched_at.get(id) != factor}
    return reweighed.union(*map(unredacted_index(cache).holding, phrases))
