"""Making Neo4j hold the staged network, by writing only what differs."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from msgspec import Struct

from corder.base.errors import CorderError
from corder.base.progress import Advance, Progress
from corder.base.workspace import project_id
from corder.cypher import statement
from corder.graph.additions import tables
from corder.graph.additions.copying import update_copy
from corder.graph.additions.leaving import Saver
from corder.graph.additions.restoring import Restorer
from corder.graph.connection import Connection
from corder.graph.errors import StatementError, TooLargeError, UnreachableError
from corder.graph.held import held_nodes
from corder.graph.reading import NetworkState, own_network, settled_network
from corder.graph.schema import ensure_schema
from corder.graph.staging import Change, Staging
from corder.graph.transactions import publishing
from corder.graph.writing import Writer

CHANGES_PER_HEAP_MB = 150
"""How many changes one transaction may hold. A megabyte has room for about twice as many."""
_SMALLEST_LIMIT = 1000
"""If this many do not fit, something else is using the memory."""


class Published(Struct, frozen=True):
    stamp: str
    nodes_written: int = 0
    nodes_removed: int = 0
    relationships_written: int = 0
    relationships_removed: int = 0


def check_ownership(connection: Connection, workspace: sqlite3.Connection) -> None:
    """Fail now, rather than after a long crawl, if the database is another project's."""
    own_network(connection, project_id(workspace))


def publish(
    connection: Connection,
    staging: Staging,
    workspace: sqlite3.Connection,
    progress: Progress,
    *,
    fragments: int,
    successors: Mapping[str, str],
    forgotten: Collection[str],
) -> Published:
    """Write the staged changes. The caller commits the cache afterwards, and only then.

    What users added to a node moves with it along `successors`, from old id to new. When a node
    goes, that is saved in the workspace until it returns, unless its id is `forgotten`.
    """
    restorer = Restorer(connection, workspace, staging, successors, progress)
    attempt = partial(
        _attempt, connection, staging, workspace, progress, fragments, successors, forgotten
    )
    try:
        published = _with_retries(connection, attempt)
        connection.with_retries(restorer.restore)
        connection.with_retries(partial(update_copy, connection, workspace))
    except StatementError as error:
        advice = "If that names an index or a constraint of yours, drop it and run again."
        raise CorderError(f"{error}\n{advice}") from error
    return published


def _with_retries(connection: Connection, attempt: Callable[[int], Published]) -> Published:
    """Every attempt starts from what Neo4j holds by then, so it is safe to try again."""
    limit = int(connection.heap_mb * CHANGES_PER_HEAP_MB)

    def attempt_within_memory() -> Published:
        nonlocal limit
        while True:
            try:
                return attempt(limit)
            except (TooLargeError, UnreachableError) as error:
                # A server that went away may have run out of memory too.
                limit, previous = max(limit // 4, _SMALLEST_LIMIT), limit
                if isinstance(error, UnreachableError) or limit >= previous:
                    raise

    return connection.with_retries(attempt_within_memory)


def _attempt(
    connection: Connection,
    staging: Staging,
    workspace: sqlite3.Connection,
    progress: Progress,
    fragments: int,
    successors: Mapping[str, str],
    forgotten: Collection[str],
    limit: int,
) -> Published:
    project = project_id(workspace)
    found = settled_network(connection, project)
    network = found or NetworkState()
    update_copy(connection, workspace)
    tables.erase(workspace, forgotten, successors)
    is_known = _compare(connection, staging, network, progress)
    with (
        publishing(connection, project, network, limit) as transactions,
        progress.task("Publishing to Neo4j", staging.change_count()) as advance,
    ):
        if not found:
            transactions.mark_partial()
        writer = Writer(transactions, Saver(transactions, workspace, successors, forgotten))
        writer.put_nodes(staging.changes())
        writer.write_links(_reported(staging.changes(), advance))
        writer.remove_nodes(staging.changes(removals_only=True))
        if transactions.has_written or not is_known or fragments != network.fragments:
            transactions.finish(fragments)
            stamp = transactions.stamp
        else:
            transactions.mark_complete()
            stamp = network.stamp
    staging.mark_published(stamp)
    return Published(stamp, **writer.counts)


def _compare(
    connection: Connection, staging: Staging, network: NetworkState, progress: Progress
) -> bool:
    """Whether Neo4j holds the rows last published. If not, staging starts from what it holds."""
    (census,) = connection.read(statement("census"))
    if (
        network.stamp == (staging.stamp() or None)
        and network.state != "publishing"
        # Fewer than we left means that someone deleted some.
        and census["nodes"] >= network.nodes
        and census["relationships"] >= network.relationships
    ):
        return True
    ensure_schema(connection)
    if census["nodes"]:
        with progress.task("Comparing with Neo4j"):
            staging.start_from(held_nodes(connection, staging, {*network.owned}))
    else:
        staging.start_from(())
    return False


def _reported(changes: Iterator[Change], advance: Advance) -> Iterator[Change]:
    for change in changes:
        yield change
        advance(1)
