"""The kinds of addition, and the workspace's two tables of them: the saved, and the live copy."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from hashlib import blake2b
from typing import Any, Literal, cast

import msgspec
import neo4j.graph
from msgspec import Struct
from msgspec.structs import astuple, replace

from corder.base.packing import pack, unpack
from corder.base.workspace import transaction
from corder.graph.values import freeze, thaw

Frozen = dict[str, Any]
"""Properties in order of name, each through `values.freeze`."""

Table = Literal["additions", "copied_additions"]
SAVED: Table = "additions"
COPIED: Table = "copied_additions"


class Outsider(Struct, frozen=True):
    """A node of the user's own. Neo4j may reuse `element` for another, so it is only a hint."""

    element: str
    labels: tuple[str, ...]
    properties: Frozen


class OnNode(Struct, frozen=True, tag_field="kind", tag="node"):
    """Labels and properties on one of our nodes."""

    id: str
    labels: tuple[str, ...]
    properties: Frozen


class OnLink(Struct, frozen=True, tag_field="kind", tag="link"):
    """Properties on one of our relationships."""

    type: str
    source: str
    target: str
    properties: Frozen


class Relationship(Struct, frozen=True, tag_field="kind", tag="relationship"):
    """A relationship of the user's own, and how many there were just like it."""

    type: str
    source: str | Outsider
    target: str | Outsider
    properties: Frozen
    copies: int = 1


class OwnNode(Struct, frozen=True, tag_field="kind", tag="own node"):
    node: Outsider


class Definition(Struct, frozen=True, tag_field="kind", tag="definition"):
    """An index or a constraint, with the statement that Neo4j gives for creating it."""

    name: str
    statement: str


Addition = OnNode | OnLink | Relationship | OwnNode | Definition


def key(record: Addition | Outsider) -> bytes:
    """A hash that is the same whenever the same thing is saved again."""
    identity: object = record
    if isinstance(record, OnNode):
        identity = record.id
    elif isinstance(record, OnLink):
        identity = (record.type, record.source, record.target)
    return blake2b(msgspec.msgpack.encode(identity), digest_size=16).digest()


def ids_in(addition: Addition) -> list[str]:
    """The ids of the nodes of ours that it hangs on."""
    if isinstance(addition, OnLink | Relationship):
        return [end for end in (addition.source, addition.target) if isinstance(end, str)]
    return [addition.id] if isinstance(addition, OnNode) else []


def outsiders_in(additions: Iterable[Addition]) -> list[Outsider]:
    """The users' own nodes at the ends of these relationships, each once."""
    links = (each for each in additions if isinstance(each, Relationship))
    ends = (end for link in links for end in (link.source, link.target))
    return list({key(end): end for end in ends if isinstance(end, Outsider)}.values())


def on_node(node: neo4j.graph.Node, labels: Collection[str], names: Collection[str]) -> OnNode:
    """What a node of ours has beyond our own labels and property names."""
    added = (item for item in node.items() if item[0] not in names)
    return OnNode(node["id"], tuple(sorted(node.labels.difference(labels))), frozen(added))


def relationships(rows: Iterable[Sequence[Any]]) -> list[Relationship]:
    """One record for each set of equal relationships, from rows of a link and its two ends."""
    alike: dict[bytes, Relationship] = {}
    copies: Counter[bytes] = Counter()
    for link, source, target in rows:
        found = Relationship(link.type, _end(source), _end(target), frozen(link.items()))
        alike[identity := key(found)] = found
        copies[identity] += 1
    return [replace(found, copies=copies[identity]) for identity, found in alike.items()]


def outsider(node: neo4j.graph.Node) -> Outsider:
    return Outsider(node.element_id, tuple(sorted(node.labels)), frozen(node.items()))


def is_ours(node: neo4j.graph.Node) -> bool:
    return "Corder" in node.labels and isinstance(node.get("id"), str)


def frozen(items: Iterable[Sequence[Any]]) -> Frozen:
    return {name: freeze(value) for name, value in sorted(items, key=lambda item: item[0])}


def thawed(properties: Frozen) -> dict[str, Any]:
    return {name: thaw(value) for name, value in properties.items()}


def _end(node: neo4j.graph.Node) -> str | Outsider:
    return str(node["id"]) if is_ours(node) else outsider(node)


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
        with transaction(workspace):
            _delete(workspace, SAVED, drop)
            _insert(workspace, SAVED, additions)


def begin_restoring(workspace: sqlite3.Connection) -> None:
    workspace.execute("UPDATE copy_state SET is_restoring = 1")


def end_restoring(workspace: sqlite3.Connection, restored: Sequence[Addition]) -> None:
    """Move what Neo4j has committed to the copy."""
    if restored or copy_state(workspace).is_restoring:
        with transaction(workspace):
            _delete(workspace, SAVED, restored)
            _insert(workspace, COPIED, restored)
            workspace.execute("UPDATE copy_state SET is_restoring = 0")


def are_empty(workspace: sqlite3.Connection) -> bool:
    """Whether no addition is saved, and none is copied."""
    either = f"SELECT 1 FROM {SAVED} UNION ALL SELECT 1 FROM {COPIED}"
    return not workspace.execute(either).fetchone()


def replace_copy(
    workspace: sqlite3.Connection,
    old: CopyState,
    new: CopyState,
    additions: Iterable[Addition],
    save_old_copy: bool = False,
) -> bool:
    """Whether the copy was replaced. It is not if another process has changed it since `old`."""
    with transaction(workspace):
        if copy_state(workspace) != old:
            return False
        if save_old_copy:
            _insert(workspace, SAVED, read(workspace, COPIED))
        workspace.execute(f"DELETE FROM {COPIED}")
        _insert(workspace, COPIED, additions)
        workspace.execute("DELETE FROM copy_state")
        workspace.execute("INSERT INTO copy_state VALUES (?, ?, ?, ?)", astuple(new))
    return True


def erase(workspace: sqlite3.Connection, is_forgotten: Callable[[str], bool]) -> None:
    """Delete whatever hangs on a forgotten node."""
    for table in (SAVED, COPIED):
        with transaction(workspace):
            held = read(workspace, table)
            _delete(workspace, table, [a for a in held if any(map(is_forgotten, ids_in(a)))])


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
    """Mark the copy as out of date, since a run moves additions in commits of its own."""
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
