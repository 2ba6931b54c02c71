"""The nodes that Neo4j is to hold, with their values cut to what it can index.

Users may index any property of ours, and one value that is too long fails the whole transaction.
"""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate

from msgspec import Struct

from corder.base.packing import pack, unpack
from corder.graph.rows import Label, Links, Node, Scalar, Value
from corder.store.staging import StagedRows

LARGEST_VALUE = 4000
"""Bytes. An index key takes about 8,100, so this leaves room for an index on two properties."""
_SHORTEST_CUT = 100
"""Bytes. A list that would need shorter items than this loses its last items instead."""
_ITEM_OVERHEAD = 8
"""Bytes that cover a number, or the length that an index stores with each text."""


class Change(Struct, frozen=True):
    """One node as it is published and as it is wanted. Either may be missing."""

    id: str
    old: Node | None
    new: Node | None


class Staging:
    """`StagedRows` as nodes."""

    def __init__(self, cache: sqlite3.Connection) -> None:
        self.rows = StagedRows(cache)

    def put(self, node: Node) -> None:
        """Want this node. A link to an id that is not wanted at publishing time is left out."""
        if len(node.id.encode()) <= LARGEST_VALUE:
            self.rows.put(node.id, node.label, pack(capped(node)))

    def remove(self, id: str) -> None:
        self.rows.remove(id)

    def keep_only(self, label: Label, ids: Iterable[str]) -> None:
        for id in set(self.rows.ids(label)).difference(ids):
            self.rows.remove(id)

    def __contains__(self, id: str) -> bool:
        return self.rows.get(id) is not None

    def get(self, id: str) -> Node | None:
        return _unpacked(self.rows.get(id))

    def nodes(self, label: Label) -> Iterator[Node]:
        return (unpack(packed, Node) for packed in self.rows.labelled(label))

    def changes(self, removals_only: bool = False) -> Iterator[Change]:
        for id, old, new in self.rows.changes(removals_only):
            yield Change(id, _unpacked(old), _unpacked(new))


def _unpacked(packed: bytes | None) -> Node | None:
    return unpack(packed, Node) if packed else None


def capped(node: Node) -> Node:
    properties = {name: _capped(value) for name, value in node.properties.items()}
    links = (Links(each.type, each.others, _columns(each.properties)) for each in node.links)
    return Node(node.id, node.label, properties, tuple(links))


def _columns(columns: Mapping[str, tuple[Scalar, ...]]) -> dict[str, tuple[Scalar, ...]]:
    return {
        name: tuple(map(_cut, column)) if column and isinstance(column[0], str) else column
        for name, column in columns.items()
    }


def _capped(value: Value) -> Value:
    if not isinstance(value, tuple):
        return _cut(value)
    if sum(map(_size, value)) <= LARGEST_VALUE:
        return value
    # Items are cut before any is dropped, so that short lists stay in step with their lists of ids.
    size = max(LARGEST_VALUE // len(value) - _ITEM_OVERHEAD, _SHORTEST_CUT)
    items = [_cut(item, size) for item in value]
    return tuple(items[: bisect_right(list(accumulate(map(_size, items))), LARGEST_VALUE)])


def _size(item: Scalar) -> int:
    return _ITEM_OVERHEAD + (len(item.encode()) if isinstance(item, str) else 0)


def _cut(value: Scalar, size: int = LARGEST_VALUE) -> Scalar:
    return value.encode()[:size].decode(errors="ignore") if isinstance(value, str) else value
