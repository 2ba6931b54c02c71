"""Finding what users have added to the live store, and keeping the workspace's copy equal to it."""

import sqlite3
from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, get_args

import neo4j.graph
from msgspec.structs import replace

from corder.base.workspace import project_id
from corder.cypher import statement
from corder.graph.additions import tables
from corder.graph.additions.tables import (
    Addition,
    CopyState,
    Definition,
    OnLink,
    OnNode,
    OwnNode,
    frozen,
    is_ours,
    on_node,
    outsider,
    outsiders_in,
    relationships,
)
from corder.graph.connection import Connection
from corder.graph.rows import Label, labels, owned_names
from corder.graph.state import NetworkState, last_transaction, own_network

_LABELS = {kind: labels(kind) for kind in (*get_args(Label), "Network")}


def update_copy(connection: Connection, workspace: sqlite3.Connection) -> None:
    """Copy the additions, unless nobody but corder has committed since the last time.

    If the store is not the one that the old copy came from, that copy is saved first.
    """
    while not _try_update(connection, workspace):
        pass


def _try_update(connection: Connection, workspace: sqlite3.Connection) -> bool:
    """Whether the copy is now as good as it can be."""
    old = tables.copy_state(workspace)
    network = own_network(connection, project_id(workspace)) or NetworkState()
    new = _state_of(connection, network)
    if new.store != old.store or (old.has_network and not new.has_network):
        blank = replace(new, users_commits=None, is_restoring=old.is_restoring)
        tables.replace_copy(workspace, old, blank, (), save_old_copy=True)
        return False
    if old.is_restoring or (new == old and new.users_commits is not None):
        return True
    return tables.replace_copy(workspace, old, new, live_additions(connection, network.owned))


def _state_of(connection: Connection, network: NetworkState) -> CopyState:
    """The store's state. It is taken before a scan, so that a commit meanwhile leads to another."""
    (store,) = connection.read(statement("store_id"))
    last = last_transaction(connection)
    users_commits = None if last is None else last - network.commits
    return CopyState(store["id"], bool(network.owned), users_commits)


def live_additions(connection: Connection, owned: Collection[str]) -> list[Addition]:
    """Every addition, given the properties that are ours.

    A user's own server may hold much else, so there it is only what hangs on our nodes.
    """
    found = [*_on_nodes(connection, owned), *_links(connection, owned)] if owned else []
    if connection.is_embedded:
        found += relationships(_rows(connection, "users_nodes_links"))
        nodes = [outsider(node) for (node,) in _rows(connection, "users_nodes")]
        return [*found, *map(OwnNode, nodes), *definitions(connection)]
    found += relationships(_rows(connection, "arriving_links"))
    return [*found, *map(OwnNode, outsiders_in(found))]


def definitions(connection: Connection) -> list[Definition]:
    """The indexes and constraints that are not ours."""
    rows = chain(_rows(connection, "users_constraints"), _rows(connection, "users_indexes"))
    return [Definition(*row) for row in rows]


def _on_nodes(connection: Connection, owned: Collection[str]) -> Iterator[OnNode]:
    ours = {kind: ["id", *owned_names(kind, owned)] for kind in _LABELS}
    ours["Network"] += NetworkState.__struct_fields__
    for (node,) in _rows(connection, "annotated_nodes", labels=_LABELS, ours=ours):
        kind = _kind(node)
        added = on_node(node, _LABELS[kind], ours[kind])
        if added.labels or added.properties:
            yield added


def _kind(node: neo4j.graph.Node) -> str:
    """Our label for a node. If a user has added a second of ours, the id tells which is which."""
    kinds = [kind for kind in _LABELS if kind in node.labels]
    return next((kind for kind in kinds if node["id"].startswith(kind.lower())), kinds[0])


def _links(connection: Connection, owned: Collection[str]) -> Iterator[Addition]:
    kinds = {name.partition(".")[0] for name in owned}
    ours = {kind: ["corder", *owned_names(kind, owned)] for kind in kinds}
    users = []
    for link, source, target in _rows(connection, "annotated_links", ours=ours):
        if link.get("corder") is True and is_ours(source) and is_ours(target):
            added = (
                item for item in link.items() if item[0] not in ours.get(link.type, ["corder"])
            )
            yield OnLink(link.type, source["id"], target["id"], frozen(added))
        else:
            users.append((link, source, target))
    yield from relationships(users)


def _rows(connection: Connection, name: str, **parameters: object) -> Iterator[Any]:
    with connection.session() as session:
        yield from session.run(statement(name), parameters)
