"""From analysed pages to mentions, ties and vectors, redoing only what a change reaches."""

from collections.abc import Iterable, Mapping, Set
from functools import partial

from msgspec import Struct

from corder.base.budget import ANALYSING, UNLIMITED, Allowance
from corder.base.entities import ENTITY_TYPES
from corder.base.packing import fingerprint, pack
from corder.extract import jobs
from corder.extract.curation.model import CuratedModel, curated_model
from corder.extract.curation.resolver import Resolver
from corder.extract.curation.suppression import redacted_rows
from corder.extract.ner.disambiguation import Homepages
from corder.extract.ner.gazetteer import Gazetteer, changed_phrases, decided_homepages
from corder.extract.resolution.records import Forgotten
from corder.extract.site_model import SiteModel, Variants, learn
from corder.extract.strength import page_factors
from corder.pipeline.context import Context
from corder.pipeline.documents import skip_pages
from corder.store import pages
from corder.store.cache import get_state, set_state
from corder.store.index import FullTextIndex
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
from corder.store.site import site_stats
from corder.store.vectors import VectorWriter, packed_passages


class Touched(Struct, frozen=True):
    """The pages and the entities, by number, whose rows in the network may have changed."""

    pages: set[int]
    entities: set[int]


def site_model(context: Context) -> tuple[SiteModel, Variants]:
    """The model before any decision, and new spellings of forgotten people.

    It is learnt again only if the pages, the settings, the lists or the forgotten have changed.
    """
    cache, choices, redact = context.cache, context.choices, context.redact
    pages_now = sorted(pages.editions(cache).items())
    settings = choices.settings.names, choices.settings.topics, site_stats(cache).names
    inputs = get_state(cache, "code", int), pages_now, settings, choices.listed, redact.people
    if not set_state(cache, "site model inputs", fingerprint(pack(inputs))):
        return context.corpus().site_model(), {}
    listed = list(redacted_rows(choices.listed, redact)) if redact else choices.listed
    forgotten = [
        Forgotten(one.key, frozenset(one.spellings), frozenset(one.namesakes))
        for one in redact.people
    ]
    with context.progress.task("Learning the site's names and topics"):
        model, variants = learn(
            site_stats(cache), choices.settings, listed, forgotten, context.english
        )
    set_state(cache, "site model", model)
    return model, variants


def find_mentions(
    context: Context, learnt: SiteModel, changed: Set[int], before: Mapping[str, StoredEntity]
) -> tuple[CuratedModel, Touched]:
    """The site's model with the user's decisions, and what matching it touched.

    `changed` holds the pages that came, went or changed; `before`, the last run's entities.
    """
    model = _curated(context, learnt)
    touched, skipped = _match_pages(context, model, changed, before, ANALYSING)
    if not skipped:
        return model, touched
    # A skipped page must leave no trace in the model. Taking it out cannot be skipped in turn.
    present = {id: why for id, why in skipped.items() if pages.packed_page(context.cache, id)}
    changed = skipped.keys() | skip_pages(context, present)
    model = _curated(context, site_model(context)[0])
    more, _ = _match_pages(context, model, changed, stored_entities(context.cache), UNLIMITED)
    return model, Touched(touched.pages | more.pages, touched.entities | more.entities)


def _curated(context: Context, learnt: SiteModel) -> CuratedModel:
    return curated_model(learnt, Resolver(learnt, context.choices.curation.decisions))


def _match_pages(
    context: Context,
    model: CuratedModel,
    changed: Set[int],
    before: Mapping[str, StoredEntity],
    allowance: Allowance,
) -> tuple[Touched, dict[int, str]]:
    """What was touched, and the reason for each page that was skipped."""
    cache, relations = context.cache, context.settings.relations
    numbers = save_entities(cache, model.entities.values(), before)
    typed = {id: (n, ENTITY_TYPES.index(model.entities[id].type)) for id, n in numbers.items()}
    plan = pack(jobs.MatchPlan(model.gazetteer, typed, relations.fragment))
    factors = page_factors(pages.addresses_and_dates(cache), relations, pages.small_records(cache))
    stale = sorted(changed | _reached(context, model.gazetteer, factors))

    def to_match(id: int) -> jobs.ToMatch:
        stored = packed_mentions(cache, id), packed_passages(cache, id)
        return jobs.ToMatch(id, factors.get(id, 1.0), pages.packed_page(cache, id), *stored)

    touched = Touched(set(changed), set())
    sums, vectors = SumWriter(cache), VectorWriter(cache)
    skipped: dict[int, str] = {}
    batches = context.workers.run(partial(jobs.match_all, plan), map(to_match, stale), allowance)
    with context.progress.task("Weighing ties", len(stale)) as advance:
        for done in batches:
            for placed, difference, changes in done.results:
                touched.pages.update(page.id for page in placed)
                touched.entities.update(save_mentions(cache, placed))
                sums.add(difference)
                vectors.add(changes)
            skipped |= done.skipped
            advance(done.count)
        sums.flush()
        vectors.flush()
    recount(cache, touched.entities)
    remove_entities(cache, (old for id, old in before.items() if id not in numbers))
    relinked = _save_unlinked(context, [(numbers[a], numbers[b]) for a, b in model.unlinked])
    return Touched(touched.pages, touched.entities | sums.changed | relinked), skipped


def _save_unlinked(context: Context, pairs: Iterable[tuple[int, int]]) -> set[int]:
    """Gives the entities for which other ties are wrong than before."""
    before = get_state(context.cache, "unlinked", dict[int, list[int]]) or {}
    now: dict[int, list[int]] = {}
    for first, second in pairs:
        now.setdefault(first, []).append(second)
        now.setdefault(second, []).append(first)
    set_state(context.cache, "unlinked", now)
    return {entity for entity in {*before, *now} if before.get(entity) != now.get(entity)}


def _reached(context: Context, gazetteer: Gazetteer, factors: Mapping[int, float]) -> set[int]:
    """The pages that must be matched again although their own text stands."""
    cache = context.cache
    matched_at = factors_used(cache)
    last = get_state(cache, "gazetteer", Gazetteer) if matched_at else None
    set_state(cache, "gazetteer", gazetteer)
    recut = set_state(cache, "fragment", context.settings.relations.fragment)
    if last is None or recut or (phrases := changed_phrases(last, gazetteer)) is None:
        return set(factors)
    reached = {id for id, factor in factors.items() if matched_at.get(id) != factor}
    if homepages := decided_homepages(last, gazetteer):
        owners_at, infos = Homepages(homepages).owners_at, pages.page_infos(cache, None).values()
        reached.update(
            page.id
            for page in infos
            if owners_at(page.url) or owners_at(page.key.replace("#", "/"))
        )
    return reached.union(*map(FullTextIndex(cache).holding, phrases))
