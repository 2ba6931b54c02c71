"""What Neo4j really holds, for when the record of what was published cannot be trusted."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, get_args

from corder.cypher import statement
from corder.graph.connection import Connection
from corder.graph.difference import INCOMING, in_columns
from corder.graph.rows import Label, Node
from corder.graph.staging import Staging

_LABELS: tuple[Label, ...] = get_args(Label)


def held_nodes(connection: Connection, staging: Staging, owned: Collection[str]) -> Iterator[Node]:
    """Our nodes and relationships, without anything that users added to them."""
    with connection.session(fetch_size=200) as session:
        for labels, properties, links in session.run(statement("held_nodes"), incoming=INCOMING):
            if label := _label(properties["id"], labels, staging):
                rows = (((type, str(other)), _ours(type, row, owned)) for type, other, row in links)
                ours = _ours(label, properties, owned)
                yield Node(properties["id"], label, ours, in_columns(rows))


def _label(id: str, labels: list[str], staging: Staging) -> Label | None:
    """Users may have added a second label of ours. The Network node has none."""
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
    """A kind of value that we never write only has to differ from the one we want."""
    return value if isinstance(value, str | int | float) else repr(value)
