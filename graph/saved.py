"""Users' own additions to the network, as the workspace keeps them while their node is away."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from hashlib import blake2b
from typing import Any, cast

import msgspec
from msgspec import Struct

from corder.base.packing import pack, unpack
from corder.base.workspace import transaction

Frozen = dict[str, Any]
"""Properties in order of name, each through `values.freeze`."""


class Outsider(Struct, frozen=True):
    """A node of the user's own. Neo4j may reuse `element` for another, so it is only a hint."""

    element: str
    labels: tuple[str, ...]
    properties: Frozen


class OnNode(Struct, frozen=True, tag_field="kind", tag="node"):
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


Addition = OnNode | OnLink | Relationship


def ids_in(addition: Addition) -> list[str]:
    """The nodes of ours that it hangs on."""
    if isinstance(addition, OnNode):
        return [addition.id]
    return [end for end in (addition.source, addition.target) if isinstance(end, str)]


def lineage(id: str, successors: Mapping[str, str]) -> Iterator[str]:
    """An id, then each that took its place in turn."""
    seen = set()
    while id not in seen:
        yield id
        seen.add(id)
        id = successors.get(id, id)


def saved(workspace: sqlite3.Connection) -> list[Addition]:
    rows = workspace.execute("SELECT addition FROM additions ORDER BY key")
    return [unpack(packed, cast(type[Addition], Addition)) for (packed,) in rows]


def save(
    workspace: sqlite3.Connection, additions: Iterable[Addition], drop: Iterable[Addition] = ()
) -> None:
    dropped = [(_key(addition),) for addition in drop]
    rows = [(_key(addition), pack(addition)) for addition in additions]
    if dropped or rows:
        with transaction(workspace):
            workspace.executemany("DELETE FROM additions WHERE key = ?", dropped)
            workspace.executemany("REPLACE INTO additions VALUES (?, ?)", rows)


def is_forgotten(
    addition: Addition, forgotten: Collection[str], successors: Mapping[str, str]
) -> bool:
    return any(later in forgotten for id in ids_in(addition) for later in lineage(id, successors))


def erase(
    workspace: sqlite3.Connection, forgotten: Collection[str], successors: Mapping[str, str]
) -> None:
    if forgotten:
        workspace.execute("PRAGMA secure_delete = ON")
        doomed = [each for each in saved(workspace) if is_forgotten(each, forgotten, successors)]
        save(workspace, (), drop=doomed)


def _key(addition: Addition) -> bytes:
    identity: object = addition
    if isinstance(addition, OnNode):
        identity = addition.id
    elif isinstance(addition, OnLink):
        identity = (addition.type, addition.source, addition.target)
    return blake2b(msgspec.msgpack.encode(identity), digest_size=16).digest()
