"""The workspace's two tables of additions: the saved ones, and the copy of the live ones."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import astuple, replace

from corder.base.packing import pack, unpack
from corder.base.workspace import transaction
from corder.graph.additions.records import Addition, OnLink, OnNode, is_forgotten, key

Table = Literal["additions", "copied_additions"]
SAVED: Table = "additions"
COPIED: Table = "copied_additions"


class CopyState(Struct, frozen=True):
    """The store that the copy was taken from."""

    store: str
    has_network: bool
    users_commits: int | None
    """How many of its transactions were not corder's. None if that cannot vouch for the copy."""
    is_restoring: bool = False
    """Some of the saved own nodes may be in the store already, where a copy would double them."""


def read(workspace: sqlite3.Connection, table: Table) -> list[Addition]:
    rows = workspace.execute(f"SELECT addition FROM {table} ORDER BY key")
    return [_unpacked(packed) for (packed,) in rows]


def copy_state(workspace: sqlite3.Connection) -> CopyState:
    store, has_network, commits, is_restoring = workspace.execute(
        "SELECT * FROM copy_state"
    ).fetchone()
    return CopyState(store, bool(has_network), commits, bool(is_restoring))


def save(
    workspace: sqlite3.Connection, additions: Sequence[Addition], drop: Sequence[Addition] = ()
) -> None:
    if additions or drop:
        with _changing(workspace):
            _delete(workspace, SAVED, drop)
            _insert(workspace, SAVED, additions)


def begin_restoring(workspace: sqlite3.Connection) -> None:
    workspace.execute("UPDATE copy_state SET is_restoring = 1")


def end_restoring(
    workspace: sqlite3.Connection, restored: Sequence[Addition], left: Sequence[Addition]
) -> None:
    """Move what Neo4j has committed to the copy. The parts in `left` stay saved."""
    if restored or copy_state(workspace).is_restoring:
        with _changing(workspace):
            _delete(workspace, SAVED, restored)
            _insert(workspace, SAVED, left)
            _insert(workspace, COPIED, restored)
            workspace.execute("UPDATE copy_state SET is_restoring = 0")


def replace_copy(
    workspace: sqlite3.Connection,
    old: CopyState,
    new: CopyState,
    additions: Iterable[Addition],
    save_old_copy: bool = False,
) -> bool:
    """Whether the copy was replaced. It is not if another process has changed it since `old`."""
    with _changing(workspace):
        if copy_state(workspace) != old:
            return False
        if save_old_copy:
            _insert(workspace, SAVED, read(workspace, COPIED))
        workspace.execute(f"DELETE FROM {COPIED}")
        _insert(workspace, COPIED, additions)
        workspace.execute("DELETE FROM copy_state")
        workspace.execute("INSERT INTO copy_state VALUES (?, ?, ?, ?)", astuple(new))
    return True


def erase(
    workspace: sqlite3.Connection, forgotten: Collection[str], successors: Mapping[str, str]
) -> None:
    """Delete whatever hangs on a forgotten node."""
    for table in (SAVED, COPIED) if forgotten else ():
        with _changing(workspace):
            held = read(workspace, table)
            _delete(workspace, table, [a for a in held if is_forgotten(a, forgotten, successors)])


@contextmanager
def _changing(workspace: sqlite3.Connection) -> Iterator[None]:
    # A row that is replaced today may be about someone who is forgotten tomorrow.
    workspace.execute("PRAGMA secure_delete = ON")
    with transaction(workspace):
        yield


def _insert(workspace: sqlite3.Connection, table: Table, additions: Iterable[Addition]) -> None:
    query = f"SELECT addition FROM {table} WHERE key = ?"
    for addition in additions:
        held = workspace.execute(query, (identity := key(addition),)).fetchone()
        merged = _merged(_unpacked(held[0]), addition) if held else addition
        workspace.execute(f"REPLACE INTO {table} VALUES (?, ?)", (identity, pack(merged)))
    _outdate_copy(workspace)


def _delete(workspace: sqlite3.Connection, table: Table, additions: Iterable[Addition]) -> None:
    rows = ((key(addition),) for addition in additions)
    workspace.executemany(f"DELETE FROM {table} WHERE key = ?", rows)
    _outdate_copy(workspace)


def _outdate_copy(workspace: sqlite3.Connection) -> None:
    """A run that moves additions changes them in the store too, in commits of its own."""
    workspace.execute("UPDATE copy_state SET users_commits = NULL")


def _merged(old: Addition, new: Addition) -> Addition:
    """Two additions with one key as one. Of two values, the newer stays."""
    if isinstance(old, OnNode) and isinstance(new, OnNode):
        new = replace(new, labels=tuple(sorted({*old.labels, *new.labels})))
    if isinstance(old, OnNode | OnLink) and isinstance(new, OnNode | OnLink):
        return replace(new, properties=dict(sorted((old.properties | new.properties).items())))
    return new


def _unpacked(packed: bytes) -> Addition:
    return unpack(packed, cast(type[Addition], Addition))
