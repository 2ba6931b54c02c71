"""Erasing newly forgotten people from what earlier runs left behind.

The network is made from redacted documents, so it is clean already. But the history and the
feedback still name them, and a database keeps what was deleted until its files are rewritten.
"""

import shutil
from collections.abc import Callable

from corder.analysis.communities.records import LEVELS, community_id
from corder.base import history
from corder.base.packing import fingerprint, pack
from corder.base.workspace import compact
from corder.graph.additions import loans, tables
from corder.graph.additions.copying import update_copy
from corder.graph.connection import Connection
from corder.graph.publish.staging import Staging
from corder.graph.server import Server
from corder.pipeline.context import Context
from corder.pipeline.unfinished import mark_unfinished
from corder.store.cache import drop_deleted_text


def needs_erasing(context: Context) -> bool:
    """Whether the suppression list has names that the stores may still hold."""
    return not _entries(context) <= history.erased_entries(context.workspace)


def note_erased(context: Context) -> None:
    history.set_erased_entries(context.workspace, _entries(context))


def erase(
    context: Context, server: Server, connection: Connection, republish: Callable[[], object] | None
) -> None:
    """Each step is safe to repeat, so the next command finishes what a killed run began.

    `republish` fills a new store. It is None in a first run, whose store has never held the names.
    """
    from corder.analysis.evaluation.feedback import erase_feedback

    mark_unfinished(context.project)
    with context.progress.task("Erasing forgotten names"):
        is_forgotten = _erase_history(context)
        erase_feedback(context.project, context.redact, is_forgotten)
        _erase_logs(context)
        connection.with_retries(lambda: update_copy(connection, context.workspace))
        tables.erase(context.workspace, is_forgotten)
        loans.erase(context.workspace, is_forgotten)
    if republish and connection.is_embedded:
        server.discard_store()
        republish()
    elif republish:
        context.progress.note(
            "Your own Neo4j keeps deleted values in its files, transaction logs and backups. To be "
            "rid of them, give the project a new database."
        )
    drop_deleted_text(context.cache)
    for store in (context.cache, context.workspace):
        compact(store)


def delete_damaged_stores(context: Context, server: Server, is_asked: bool) -> None:
    """Delete the stores that were set aside, if asked to forget. They may hold additions too."""
    for folder in server.damaged_stores():
        if is_asked:
            shutil.rmtree(folder)
        advice = "It has been deleted." if is_asked else "Delete it once you need it no longer."
        context.progress.note(f"The damaged store in {folder} may name forgotten people. {advice}")


def _entries(context: Context) -> set[int]:
    return {fingerprint(pack(entry)) for entry in context.redact.people}


def _erase_history(context: Context) -> Callable[[str], bool]:
    """Gives the test for the ids of the forgotten, and of what was named after them."""
    redact, present = context.redact, Staging(context.cache)

    def names_them(id: str, name: str = "") -> bool:
        return id not in present and (redact.covers(id) or redact.may_mean(name))

    known = {id for person in redact.people for id in person.ids if id not in present}
    ids = history.erase(context.workspace, known, names_them, redact)
    ids |= {community_id(level, id) for id in ids for level in LEVELS}
    return lambda id: id in ids or names_them(id)


def _erase_logs(context: Context) -> None:
    for log in context.project.home.glob("corder.log*"):
        # In place, since this run has the file open.
        log.write_bytes(context.redact(log.read_text("utf-8", "replace")).encode())
    context.project.drop_deleted_outputs()
