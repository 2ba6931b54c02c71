"""From stored documents to analysed pages, redoing only what changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import chain

import numpy as np
from msgspec import Struct, msgpack

from corder.base.budget import ANALYSING, OWN_RECOGNISER, READING
from corder.base.packing import fingerprint, unpack
from corder.base.settings import DocumentSettings, Settings
from corder.base.urls import document_matches
from corder.base.workspace import transaction
from corder.crawler import store
from corder.crawler.documents import Document
from corder.extract import jobs
from corder.extract.boilerplate import find_boilerplate
from corder.extract.page import Reading
from corder.extract.records.outlines import Outline
from corder.extract.records.understanding import Understanding, Understood, understand
from corder.pipeline.context import Context
from corder.store import pages
from corder.store.cache import code_version, get_state, set_state
from corder.store.site import CountWriter


class Selected(Struct, frozen=True):
    """A document that counts, and what its page is made from."""

    key: str
    digest: int
    boilerplate: tuple[int, ...]
    categories: tuple[str, ...]
    understood: Understood

    @property
    def edition(self) -> int:
        return fingerprint(repr((self.digest, self.boilerplate, self.categories, self.understood)))


class _Dated(Struct, frozen=True):
    """The one field of a `Document` that is worth decoding here."""

    due: str = ""


def read_documents(context: Context, stored: Mapping[int, tuple[str, int]]) -> None:
    """Read the new and changed documents, given each stored one's source and digest."""
    known, suppression = pages.digests(context.cache), context.suppression
    pages.remove_readings(context.cache, known.keys() - stored.keys())
    current = {
        id
        for id, (_, digest) in stored.items()
        if id in known and (known[id] == digest or known[id] == suppression.digest(digest))
    }
    if set_state(context.cache, "suppression", suppression.version) and context.redact:
        current -= set(_naming_the_forgotten(context))
    stale = sorted(stored.keys() - current)
    # Only to tell the sources apart: a folder's path may hold a name.
    sources = {source: f"{fingerprint(source):x}" for source in context.settings.sources}

    def to_read(id: int) -> jobs.ToRead:
        source, digest = stored[id]
        return jobs.ToRead(id, sources[source], digest, store.load(context.workspace, id))

    read_all = partial(jobs.read_all, suppression)
    with context.progress.task("Reading documents", len(stale)) as advance:
        for done in context.workers.run(read_all, map(to_read, stale), READING):
            skipped = (
                jobs.unreadable(to_read(id), why, suppression) for id, why in done.skipped.items()
            )
            pages.save_readings(context.cache, chain(*done.results, skipped))
            advance(done.count)


def _naming_the_forgotten(context: Context) -> Iterator[int]:
    """The documents that were read before someone whom they name was forgotten."""
    for reading in pages.readings(context.cache):
        packed = pages.packed_document(context.cache, reading.id)
        document = unpack(packed, Document) if packed else Document(())
        if context.redact.document(reading.key, document)[1] is not document:
            yield reading.id


def analyse_pages(context: Context) -> set[int]:
    """Bring the pages, their index and their summed evidence up to date. Gives the changed ids."""
    cache = context.cache
    selected, understanding = select(pages.readings(cache), context.settings)
    set_state(cache, "fields", understanding.fields)
    set_state(cache, "without people", sorted(understanding.without_people))
    set_state(cache, "site names", understanding.site_names)
    editions = {id: choice.edition for id, choice in selected.items()}
    known = pages.editions(cache)
    outdated = sorted(id for id, edition in known.items() if editions.get(id) != edition)
    fresh = sorted(id for id, edition in editions.items() if known.get(id) != edition)

    def to_analyse(id: int) -> jobs.ToAnalyse:
        choice, document = selected[id], pages.packed_document(cache, id)
        is_redacted = context.redact and choice.digest != store.digest(context.workspace, id)
        fetched = store.load(context.workspace, id) if is_redacted else b""
        return jobs.ToAnalyse(
            id,
            editions[id],
            choice.key,
            choice.boilerplate,
            choice.categories,
            choice.understood,
            document,
            fetched,
        )

    stats, names = CountWriter(cache), context.settings.names
    allowance = OWN_RECOGNISER if names.recogniser else ANALYSING
    job = partial(jobs.analyse_all, names, context.settings.documents.language, context.suppression)
    batches = context.workers.run(job, map(to_analyse, fresh), allowance)
    skipped: dict[int, str] = {}
    with context.progress.task("Finding names", len(fresh)) as advance:
        for id in outdated:
            stats.subtract(pages.remove_page(cache, id))
        for done in batches:
            for analysed, total in done.results:
                pages.add_pages(cache, analysed)
                stats.add(total)
            skipped |= done.skipped
            advance(done.count)
        stats.flush()
    return {*outdated, *fresh, *skip_pages(context, skipped)}


def skip_pages(context: Context, reasons: Mapping[int, str]) -> set[int]:
    """Treat these documents as unreadable. Gives the ids of the pages that this changes."""
    if not reasons:
        return set()
    pages.set_problems(context.cache, reasons)
    return analyse_pages(context)


def select(
    readings: Iterable[Reading], settings: Settings
) -> tuple[dict[int, Selected], Understanding]:
    """The readable, wanted documents, one for each set of copies, with what the others tell."""
    wanted = list(_originals(r for r in readings if _is_wanted(r, settings.documents)))
    decode = msgpack.Decoder(Outline).decode
    in_order = sorted((reading for reading, _ in wanted), key=lambda r: (r.key, r.id))
    understanding = understand({r.id: decode(r.outline) for r in in_order}, settings.fields)
    by_source = defaultdict(list)
    for reading, categories in wanted:
        if reading.id not in understanding.without_people:
            by_source[reading.source].append((reading, categories))
    selected, nothing = {}, Understood()
    for originals in by_source.values():
        boilerplates = find_boilerplate(
            [np.frombuffer(r.block_keys, np.int64) for r, _ in originals]
        )
        for (r, categories), boilerplate in zip(originals, boilerplates, strict=True):
            understood = understanding.documents.get(r.id, nothing)
            selected[r.id] = Selected(r.key, r.digest, boilerplate, categories, understood)
    return selected, understanding


def _is_wanted(reading: Reading, settings: DocumentSettings) -> bool:
    excluded = document_matches(reading.key, reading.url, settings.exclude)
    out_of_date = settings.since and reading.date and reading.date < settings.since.isoformat()
    return not (reading.problem or excluded or out_of_date)


def _originals(readings: Iterable[Reading]) -> Iterator[tuple[Reading, tuple[str, ...]]]:
    """One document for each set of copies: the fullest with the shortest address.

    It comes with the categories of them all.
    """
    copies = defaultdict(list)
    for reading in readings:
        copies[reading.content].append(reading)
    for same in copies.values():
        categories = tuple(sorted({category for copy in same for category in copy.categories}))
        yield (
            min(same, key=lambda copy: (-copy.detail, len(copy.key), copy.key, copy.source)),
            categories,
        )


def admit_due_dates(context: Context) -> bool:
    """Take each document whose date has come as first fetched today. Tells if there were any."""
    today = store.today()
    arrived = [digest for digest, due in _due_dates(context, today).items() if "" < due <= today]
    with transaction(context.workspace):
        for digest in arrived:
            store.set_first_fetched(context.workspace, digest, today)
    return bool(arrived)


def _due_dates(context: Context, today: str) -> dict[int, str]:
    """By digest, the date that each document fetched before today waits for, or nothing."""
    cache, readers = context.cache, code_version("corder.crawler.readers")
    remembered = get_state(cache, "due dates", tuple[int, dict[int, str]])
    known = remembered[1] if remembered and remembered[0] == readers else {}
    dates = {
        digest: known[digest] if digest in known else _due(pages.packed_document(cache, id))
        for id, digest in store.fetched_before(context.workspace, context.settings.sources, today)
    }
    set_state(cache, "due dates", (readers, dates))
    return dates


def _due(packed_document: bytes) -> str:
    return unpack(packed_document, _Dated).due if packed_document else ""
