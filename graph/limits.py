"""Cutting values to what Neo4j can index, since users may index any property of ours.

One value that is too long for an index fails the whole transaction.
"""

from bisect import bisect_right
from collections.abc import Mapping
from itertools import accumulate

from corder.graph.rows import Links, Node, Scalar, Value

LARGEST_VALUE = 4000
"""Bytes. An index key takes about 8,100, so this leaves room for an index on two properties."""
_SHORTEST_CUT = 100
"""Bytes. A list that would need shorter items than this loses its last items instead."""
_ITEM_OVERHEAD = 8
"""Bytes that cover a number, or the length that an index stores with each text."""


def fits(text: str) -> bool:
    return len(text.encode()) <= LARGEST_VALUE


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
