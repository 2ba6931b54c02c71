"""Making Neo4j hold the staged network, by writing only what differs."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any, get_args

from msgspec import Struct

from corder.base.errors import CorderError
from corder.base.packing import pack
from corder.base.progress import Advance, Progress
from corder.base.workspace import project_id
from corder.cypher import statement
from corder.graph.additions import tables
from corder.graph.additions.copying import update_copy
from corder.graph.additions.reserved import rename_reserved
from corder.graph.additions.succession import Succession
from corder.graph.connection import Connection
from corder.graph.errors import StatementError, TooLargeError, UnreachableError
from corder.graph.publish.restoring import Restorer
from corder.graph.publish.staging import Change, Staging
from corder.graph.publish.transactions import publishing
from corder.graph.publish.writing import Saver, Writer
from corder.graph.rows import INCOMING, Label, Node, in_columns
from corder.graph.state import NetworkState, ensure_schema, own_network, settled_network

CHANGES_PER_HEAP_MB = 150
"""How many changes one transaction may hold. A megabyte has room for about twice as many."""
_SMALLEST_LIMIT = 1000
"""If this many do not fit, something else is using the memory."""

_LABELS: tuple[Label, ...] = get_args(Label)


class Published(Struct, frozen=True):
    stamp: str
    nodes_written: int = 0
    nodes_removed: int = 0
    relationships_written: int = 0
    relationships_removed: int = 0
    warnings: tuple[str, ...] = ()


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
    succession: Succession,
) -> Published:
    """Write the staged changes. The caller commits the cache afterwards, and only then.

    What users added to a node moves to its successor. When a node goes without one, that is saved
    in the workspace until it returns.
    """
    restorer = Restorer(connection, workspace, staging, succession, progress)
    renames: list[str] = []
    attempt = partial(_attempt, connection, staging, workspace, progress, fragments, renames)
    try:
        published = _with_retries(connection, attempt)
        connection.with_retries(restorer.restore)
        # With no additions to follow, the first scan of a new network can wait for the next stop.
        if not tables.are_empty(workspace):
            connection.with_retries(partial(update_copy, connection, workspace))
    except StatementError as error:
        advice = "If that names an index or a constraint of yours, drop it and run again."
        raise CorderError(f"{error}\n{advice}") from error
    return published


def _with_retries(connection: Connection, attempt: Callable[[int], Published]) -> Published:
    """The first attempt that succeeds. Each starts from what Neo4j holds by then."""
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
    renames: list[str],
    limit: int,
) -> Published:
    project = project_id(workspace)
    found = settled_network(connection, project)
    network = found or NetworkState()
    update_copy(connection, workspace)
    if renamed := rename_reserved(connection, workspace):
        renames += renamed
        update_copy(connection, workspace)
    is_known = _compare(connection, staging, network, progress)
    with (
        publishing(connection, project, network, limit) as transactions,
        progress.task("Publishing to Neo4j", staging.rows.change_count()) as advance,
    ):
        if not found:
            transactions.mark_partial()
        writer = Writer(transactions, Saver(transactions, workspace))
        writer.put_nodes(staging.changes())
        writer.write_links(_reported(staging.changes(), advance))
        writer.remove_nodes(staging.changes(removals_only=True))
        if transactions.has_written or not is_known or fragments != network.fragments:
            transactions.finish(fragments)
            stamp = transactions.stamp
        else:
            transactions.mark_complete()
            stamp = network.stamp
    staging.rows.mark_published(stamp)
    return Published(stamp, **writer.counts, warnings=tuple(renames))


def _compare(
    connection: Connection, staging: Staging, network: NetworkState, progress: Progress
) -> bool:
    """Whether Neo4j holds the rows last published. If not, staging starts from what it holds."""
    (census,) = connection.read(statement("census"))
    if (
        network.stamp == (staging.rows.stamp() or None)
        and network.state != "publishing"
        # Fewer than we left means that someone deleted some.
        and census["nodes"] >= network.nodes
        and census["relationships"] >= network.relationships
    ):
        return True
    ensure_schema(connection)
    if census["nodes"]:
        with progress.task("Comparing with Neo4j"):
            held = held_nodes(connection, staging, {*network.owned})
            staging.rows.start_from((node.id, pack(node)) for node in held)
    else:
        staging.rows.start_from(())
    return False


def _reported(changes: Iterator[Change], advance: Advance) -> Iterator[Change]:
    for change in changes:
        yield change
        advance(1)


def held_nodes(connection: Connection, staging: Staging, owned: Collection[str]) -> Iterator[Node]:
    """Our nodes and relationships, without anything that users added to them."""
    with connection.session(fetch_size=200) as session:
        for labels, properties, links in session.run(statement("held_nodes"), incoming=INCOMING):
            if label := _label(properties["id"], labels, staging):
                rows = (((type, str(other)), _ours(type, row, owned)) for type, other, row in links)
                ours = _ours(label, properties, owned)
                yield Node(properties["id"], label, ours, in_columns(rows))


def _label(id: str, labels: list[str], staging: Staging) -> Label | None:
    """Our label for a node, even if a user has added a second. None for the Network node."""
    found = [label for label in _LABELS if label in labels]
    if len(found) > 1 and (wanted := staging.get(id)) and wanted.label in found:
        return wanted.label
    return found[0] if found else None


def _ours(kind: str, properties: Mapping[str, Any], owned: Collection[str]) -> dict[str, Any]:
    return {
        key: tuple(map(_scalar, value)) if _is_node_list(kind, value) else _scalar(value)
        for key, value in properties.items()
        if f"{kind}.{key}" in owned
    }


def _is_node_list(kind: str, value: object) -> bool:
    return isinstance(value, list) and kind in _LABELS


def _scalar(value: object) -> object:
    """A value fit for comparing. A kind that we never write only has to differ from ours."""
    return value if isinstance(value, str | int | float) else repr(value)
