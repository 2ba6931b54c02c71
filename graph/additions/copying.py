"""Keeping the workspace's copy of the additions equal to the live store."""

import sqlite3

from msgspec.structs import replace

from corder.base.workspace import project_id
from corder.cypher import statement
from corder.graph.additions import tables
from corder.graph.additions.scanning import live_additions
from corder.graph.additions.tables import CopyState
from corder.graph.bookmarks import last_transaction
from corder.graph.connection import Connection
from corder.graph.reading import NetworkState, own_network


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
    """Taken before the scan, so that a commit during the scan leads to another."""
    (store,) = connection.read(statement("store_id"))
    last = last_transaction(connection)
    users_commits = None if last is None else last - network.commits
    return CopyState(store["id"], bool(network.owned), users_commits)
