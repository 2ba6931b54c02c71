"""Making the network from the stored documents, and publishing it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.communities.records import (
    LEVELS,
    community_id,
)
from corder.base import history
from corder.base.budget import RARE_COLLECTIONS
from corder.base.packing import fingerprint, pack
from corder.base.workspace import transaction
from corder.crawler import store
from corder.extract.resolution.redaction import Redactor
from corder.graph.connection import Connection
from corder.graph.publish.publisher import Published, publish
from corder.graph.publish.rehearsal import Rehearsal
from corder.graph.publish.staging import Staging
from corder.pipeline.context import Context
from corder.pipeline.documents import analyse_pages, read_documents
from corder.pipeline.mentions import find_mentions
from corder.pipeline.rows import moved_documents, stage_rows
from corder.pipeline.terms import stage_terms
from corder.store.cache import (
    clear_pages,
    clear_readings,
    code_version,
    get_state,
    set_state,
)
from corder.store.mentions import count_fragments, stored_entities

_EXTRACTION = ("corder.text", "corder.crawler.readers", "corder.extract", "corder.store")
_DERIVATION = ("corder.pipeline", "corder.analysis.communities", "corder.analysis.terms")


class Outcome(Struct, frozen=True):
    changes: tuple[history.Change, ...] = ()
    successors: dict[str, str] = {}
    forgotten: frozenset[str] = frozenset()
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
def update_network(context: Context, run: int, connect: Callable[[], Connection]) -> Published:
    """Stage and publish, in one transaction so that readers see the last network until the end."""
    cache = context.cache
    with transaction(cache):
        staging = Staging(cache)
        rehearsal = Rehearsal(connect)
        is_new = context.settings.neo4j.server == "embedded" and not staging.rows.stamp()
        outcome = stage_network(context, staging, rehearsal.begin if is_new else None)
        rehearsal.wait()
        published = publish(
            connect(),
            staging,
            context.workspace,
            context.progress,
            fragments=get_state(cache, "fragments", int) or 0,
            successors=outcome.successors | outcome.moved_documents,
            forgotten=outcome.forgotten,
        )
        history.record_changes(context.workspace, run, outcome.changes, outcome.successors)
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
    inputs = (code, context.choices, sorted(stored.items()))
    if not set_state(context.cache, "inputs", fingerprint(pack(inputs))):
        return Outcome()
    if not history.has_contents(context.workspace):
        moved_documents(context.cache, context.workspace)  # Version 0.1.0 recorded none.
    _drop_outdated(context)
    read_documents(context, stored)
    changed = analyse_pages(context)
    if on_spare_cores:
        on_spare_cores()
    return _restage(context, staging, changed)


def _restage(context: Context, staging: Staging, changed: set[int]) -> Outcome:
    cache = context.cache
    before = stored_entities(cache)
    model, touched = find_mentions(context, changed, before)
    log = stage_rows(context, staging, touched, before, model.forgotten)
    set_state(cache, "fragments", count_fragments(cache))
    set_state(cache, "merge candidates", model.merge_candidates)
    _stage_communities(context, staging)
    terms = stage_terms(context, staging)
    redact = Redactor(model.forgotten)
    erased = {id for id, old in log.gone.items() if redact.covers(old.name)} - log.successors.keys()
    if model.forgotten:
        erased = history.erase(context.workspace, erased, redact, redact.covers)
    changes = tuple(change for change in (*log.changes(), *terms) if change.id not in erased)
    erased |= {community_id(level, id) for id in erased for level in LEVELS}
    moved = moved_documents(cache, context.workspace)
    return Outcome(changes, log.successors, frozenset(erased), moved)


def _drop_outdated(context: Context) -> None:
    """Empty the tables that other code, or another recogniser, filled."""
    cache, names = context.cache, context.settings.names
    new_code = set_state(cache, "code", code_version(*_EXTRACTION))
    new_recogniser = set_state(cache, "recogniser", (names.recogniser, names.patterns))
    if new_code:
        clear_readings(cache)
    if new_code or new_recogniser:
        clear_pages(cache)
        set_state(cache, "pruning", None)


def _stage_communities(context: Context, staging: Staging) -> None:
    """Stage the communities of the staged rows, so that both go out in one transaction."""
    # A run that changes nothing never gets here, and need not wait for SciPy.
    from corder.analysis.communities.discover import as_nodes, discover
    from corder.analysis.communities.matrices import find_members, read_ties

    with context.progress.task("Finding communities"):
        people = list(staging.nodes("Person"))
        ties = find_members(
            read_ties(lambda label: people if label == "Person" else staging.nodes(label))
        )
        members = {
            p.id for p, is_member in zip(ties.people, ties.is_member, strict=True) if is_member
        }
        for node in people:
            if node.properties.get("member") is not (node.id in members):
                staging.put(
                    replace(node, properties=node.properties | {"member": node.id in members})
                )
        communities = discover(ties, context.settings.communities)
        staging.keep_only("Community", (community.id for community in communities))
        for node in as_nodes(communities):
            staging.put(node)
