"""From stored documents to surveyed pages, redoing only what changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain

import numpy as np
from msgspec import Struct

from corder.base.budget import ANALYSING, OWN_RECOGNISER, READING
from corder.base.packing import fingerprint
from corder.base.patterns import matches
from corder.base.settings.network import DocumentSettings
from corder.crawler import store
from corder.extract import jobs
from corder.extract.cache import pages
from corder.extract.cache.database import delete
from corder.extract.cache.pages import Reading
from corder.extract.cache.site import TallyWriter
from corder.extract.templates import find_templates
from corder.pipeline.context import Context


class Selected(Struct, frozen=True):
    """A document that counts, and what its page is made from."""

    key: str
    digest: int
    template: tuple[int, ...]
    categories: tuple[str, ...]

    @property
    def edition(self) -> int:
        return fingerprint(repr((self.digest, self.template, self.categories)))


def read_documents(context: Context, stored: Mapping[int, tuple[str, int]]) -> None:
    """Given the source and digest of each stored document."""
    known = dict(context.cache.execute("SELECT id, digest FROM readings"))
    delete(context.cache, pages.READING_TABLES, known.keys() - stored.keys())
    stale = sorted(id for id, (_, digest) in stored.items() if known.get(id) != digest)

    def to_read(id: int) -> jobs.ToRead:
        return jobs.ToRead(id, *stored[id], store.load(context.workspace, id))

    with context.progress.task("Reading documents", len(stale)) as advance:
        for done in context.workers.run(jobs.read_all, map(to_read, stale), READING):
            skipped = [jobs.unreadable(to_read(id), why) for id, why in done.skipped.items()]
            pages.save_readings(context.cache, chain(*done.results, skipped))
            advance(done.count)


def survey_pages(context: Context) -> set[int]:
    """Bring the pages, their index and their summed evidence up to date. Gives the changed ids."""
    cache = context.cache
    selected = select(pages.readings(cache), context.settings.documents)
    editions = {id: choice.edition for id, choice in selected.items()}
    known = dict(cache.execute("SELECT id, edition FROM pages"))
    outdated = sorted(id for id, edition in known.items() if editions.get(id) != edition)
    fresh = sorted(id for id, edition in editions.items() if known.get(id) != edition)

    def to_survey(id: int) -> jobs.ToSurvey:
        choice, document = selected[id], pages.packed_document(cache, id)
        return jobs.ToSurvey(
            id, editions[id], choice.key, choice.template, choice.categories, document
        )

    tally, names = TallyWriter(cache), context.settings.names
    allowance = OWN_RECOGNISER if names.recogniser else ANALYSING
    batches = context.workers.run(partial(jobs.survey_all, names), map(to_survey, fresh), allowance)
    skipped: dict[int, str] = {}
    with context.progress.task("Finding names", len(fresh)) as advance:
        for id in outdated:
            tally.subtract(pages.remove_page(cache, id))
        for done in batches:
            for surveyed, total in done.results:
                pages.add_pages(cache, surveyed)
                tally.add(total)
            skipped |= done.skipped
            advance(done.count)
        tally.flush()
    return {*outdated, *fresh, *skip_pages(context, skipped)}


def skip_pages(context: Context, reasons: Mapping[int, str]) -> set[int]:
    """Treat these documents as unreadable. Gives the ids of the pages that this changes."""
    if not reasons:
        return set()
    pages.set_problems(context.cache, reasons)
    return survey_pages(context)


def select(readings: Iterable[Reading], settings: DocumentSettings) -> dict[int, Selected]:
    """The readable, wanted documents, one for each set of copies, with their templates."""
    by_source = defaultdict(list)
    for reading, categories in _originals(r for r in readings if _is_wanted(r, settings)):
        by_source[reading.source].append((reading, categories))
    selected = {}
    for originals in by_source.values():
        templates = find_templates([np.frombuffer(r.block_keys, np.int64) for r, _ in originals])
        for (reading, categories), template in zip(originals, templates, strict=True):
            selected[reading.id] = Selected(reading.key, reading.digest, template, categories)
    return selected


def _is_wanted(reading: Reading, settings: DocumentSettings) -> bool:
    # A folder's own path is no part of its files' addresses.
    addresses = [reading.key] if reading.url.startswith("file:") else [reading.key, reading.url]
    excluded = any(matches(address, settings.exclude) for address in addresses)
    out_of_date = settings.since and reading.date and reading.date < settings.since.isoformat()
    return not (reading.problem or excluded or out_of_date)


def _originals(readings: Iterable[Reading]) -> Iterator[tuple[Reading, tuple[str, ...]]]:
    """Of copies, the one with the shortest address stands for all, and takes their categories."""
    copies = defaultdict(list)
    for reading in readings:
        copies[reading.content].append(reading)
    for same in copies.values():
        categories = tuple(sorted({category for copy in same for category in copy.categories}))
        yield min(same, key=lambda copy: (len(copy.key), copy.key, copy.source)), categories
