"""Making Neo4j hold the staged network, by writing only what differs."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from msgspec import Struct

from corder.base.progress import Advance, Progress
from corder.base.workspace import project_id
from corder.cypher import statement
from corder.graph import saved
from corder.graph.additions import Additions
from corder.graph.connection import Connection, Remedy, RetryableError, StoreError, UnreachableError
from corder.graph.held import held_nodes
from corder.graph.reading import NetworkState, own_network, settled_network
from corder.graph.schema import ensure_schema
from corder.graph.staging import Change, Staging
from corder.graph.transactions import publishing
from corder.graph.writing import Writer

CHANGES_PER_HEAP_MB = 150
"""How many changes one transaction may hold. A megabyte has room for about twice as many."""
ATTEMPTS = 4


class Published(Struct, frozen=True):
    stamp: str
    nodes_written: int = 0
    nodes_removed: int = 0
    relationships_written: int = 0
    relationships_removed: int = 0


def check_ownership(connection: Connection, workspace: sqlite3.Connection) -> None:
    """Fail now, rather than after a long crawl, if the database is another project's."""
    try:
        own_network(connection, project_id(workspace))
    except StoreError:
        if not connection.is_embedded:  # Publishing mends the embedded one.
            raise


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
    saved.erase(workspace, forgotten, successors)
    attempt = partial(
        _attempt, connection, staging, workspace, progress, fragments, successors, forgotten
    )
    return _persevering(connection, attempt)


def _persevering(connection: Connection, attempt: Callable[[int], Published]) -> Published:
    """Every attempt starts from what Neo4j holds by then, so it is safe to try again."""
    limit = int(connection.heap_mb * CHANGES_PER_HEAP_MB)
    remedies: list[Remedy] = ["restart", "replace"] if connection.is_embedded else []
    for _ in range(ATTEMPTS - 1):
        try:
            return attempt(limit)
        except RetryableError:
            limit = max(limit // 4, 2)
        except UnreachableError:
            # It may have run out of memory.
            limit = max(limit // 4, 2)
            connection.mend("start")
        except StoreError:
            if not remedies:
                raise
            connection.mend(remedies.pop(0))
    return attempt(limit)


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
    is_known = _compare(connection, staging, network, progress)
    with (
        publishing(connection, project, network, limit) as transactions,
        progress.task("Publishing to Neo4j", staging.change_count()) as advance,
    ):
        if not found:
            transactions.mark_partial()
        additions = Additions(transactions, staging, workspace, successors, forgotten)
        writer = Writer(transactions, additions)
        writer.put_nodes(staging.changes())
        writer.write_links(_reported(staging.changes(), advance))
        writer.remove_nodes(staging.changes(removals_only=True))
        additions.restore()
        if transactions.has_written or not is_known or fragments != network.fragments:
            transactions.finish(fragments)
            stamp = transactions.stamp
        else:
            transactions.mark_complete()
            stamp = network.stamp
    additions.drop_restored()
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
