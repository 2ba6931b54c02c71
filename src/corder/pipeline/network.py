"""Making the network from the stored documents, and publishing it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from corder.base import history
from corder.base.budget import RARE_COLLECTIONS
from corder.base.packing import fingerprint, pack
from corder.base.workspace import transaction
from corder.crawler import store
from corder.extract.curation.decisions import Curation
from corder.extract.curation.file import CurationFile
from corder.extract.curation.suppression import completed
from corder.extract.site_model import SiteModel
from corder.graph.additions.succession import Succession
from corder.graph.connection import Connection
from corder.graph.publish.publisher import Published, publish
from corder.graph.publish.rehearsal import Rehearsal
from corder.graph.publish.staging import Staging
from corder.pipeline.context import Context
from corder.pipeline.documents import analyse_pages, read_documents
from corder.pipeline.mentions import find_mentions, site_model
from corder.pipeline.rows import moved_documents, stage_rows
from corder.pipeline.terms import stage_terms
from corder.pipeline.unfinished import is_marked, mark_unfinished
from corder.store.cache import (
    clear_pages,
    clear_readings,
    code_version,
    get_state,
    set_state,
    version,
)
from corder.store.mentions import count_fragments, stored_entities, take_former_entities

_EXTRACTION = ("corder.text", "corder.crawler.readers", "corder.extract", "corder.store")
_DERIVATION = ("corder.pipeline", "corder.analysis.communities", "corder.analysis.terms")


class Outcome(Struct, frozen=True):
    curation: Curation
    """The run's own, with what it has added to the suppression list."""
    succession: Succession
    changes: tuple[history.Change, ...] = ()
    moved_documents: dict[str, str] = {}


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    usual = gc.get_threshold()
    gc.set_threshold(*RARE_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_collecting_rarely()
def update_network(
    context: Context, run: int, connect: Callable[[], Connection], file: CurationFile
) -> Published:
    """Stage and publish, in one transaction so that readers see the last network until the end.

    A new curation is saved only once Neo4j follows it. Should the run end in between, the project's
    mark has the next command make the stores agree with the file.
    """
    cache = context.cache
    with transaction(cache):
        staging = Staging(cache)
        rehearsal = Rehearsal(connect)
        is_new = context.settings.neo4j.server == "embedded" and not staging.rows.stamp()
        outcome = stage_network(context, staging, rehearsal.begin if is_new else None)
        rehearsal.wait()
        connection, is_saved = connect(), file.is_saved_as(outcome.curation)
        if not is_saved:
            mark_unfinished(context.project)
        successors = outcome.succession.successors
        history.set_successors(context.workspace, successors)
        published = publish(
            connection,
            staging,
            context.workspace,
            context.progress,
            fragments=get_state(cache, "fragments", int) or 0,
            succession=replace(outcome.succession, successors=successors | outcome.moved_documents),
        )
        if not is_saved:
            file.save(outcome.curation)
        history.record_changes(context.workspace, run, outcome.changes)
    return published


@_collecting_rarely()
def stage_network(
    context: Context, staging: Staging, on_spare_cores: Callable[[], None] | None = None
) -> Outcome:
    """Bring the cache and the staged rows up to date. With the same inputs there is no work.

    `on_spare_cores` is called when the work narrows to one core.
    """
    stored = store.listing(context.workspace, context.settings.sources)
    code = [code_version(*packages) for packages in (_EXTRACTION, _DERIVATION)]

    def inputs() -> int:
        return fingerprint(pack((code, context.choices, sorted(stored.items()))))

    if version(context.cache) == inputs() and not is_marked(context.project):
        merged = get_state(context.cache, "merged", set[str]) or set()
        return Outcome(
            context.choices.curation, Succession(history.successors(context.workspace), merged)
        )
    if not history.has_contents(context.workspace):
        moved_documents(context.cache, context.workspace)  # Version 0.1.0 recorded none.
    _drop_outdated(context)
    changed: set[int] = set()
    while True:
        read_documents(context, stored)
        changed |= analyse_pages(context)
        if on_spare_cores:
            on_spare_cores()
            on_spare_cores = None
        model, variants = site_model(context)
        # Only the site's model shows all of a forgotten person's spellings.
        curation = completed(context.choices.curation, model, variants)
        if curation == context.choices.curation:
            break
        context = context.with_curation(curation)
    set_state(context.cache, "inputs", inputs())
    return _restage(context, staging, model, changed)


def _restage(context: Context, staging: Staging, learnt: SiteModel, changed: set[int]) -> Outcome:
    cache = context.cache
    before = stored_entities(cache)
    model, touched = find_mentions(context, learnt, changed, before)
    log = stage_rows(context, staging, touched, before or take_former_entities(cache), model)
    set_state(cache, "fragments", count_fragments(cache))
    set_state(cache, "merge candidates", model.merge_candidates)
    _stage_communities(context, staging)
    changes = (*log.changes(), *stage_terms(context, staging))
    succession = log.succession(history.successors(context.workspace))
    set_state(cache, "merged", sorted(succession.merged))
    moved = moved_documents(cache, context.workspace)
    return Outcome(context.choices.curation, succession, changes, moved)


def _drop_outdated(context: Context) -> None:
    """Empty the tables that other code, or another recogniser or language, filled."""
    cache, names = context.cache, context.settings.names
    new_code = set_state(cache, "code", code_version(*_EXTRACTION))
    language = context.settings.documents.language
    new_recogniser = set_state(cache, "recogniser", (names.recogniser, names.patterns, language))
    if new_code:
        clear_readings(cache)
    if new_code or new_recogniser:
        clear_pages(cache)
        set_state(cache, "pruning", None)


def _stage_communities(context: Context, staging: Staging) -> None:
    """Stage the communities of the staged rows, so that both go out in one transaction."""
    # A run that changes nothing never gets here, and need not wait for SciPy.
    from corder.analysis.communities.discover import as_nodes, discover
    from corder.analysis.communities.matrices import read_ties

    with context.progress.task("Finding communities"):
        communities = discover(read_ties(staging.nodes), context.settings.communities)
        staging.keep_only("Community", (community.id for community in communities))
        for node in as_nodes(communities):
            staging.put(node)
