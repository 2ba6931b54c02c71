"""Finding users' own nodes again, although Neo4j gives them no lasting id."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from corder.cypher import statement
from corder.graph.additions.records import Outsider, key, outsider, thawed
from corder.graph.connection import Connection


def locate(connection: Connection, wanted: Sequence[Outsider]) -> dict[bytes, str]:
    """The element id of each node that is in the store, by its `key`.

    It is the equal node in the same place, or else an equal one elsewhere, or else a similar one in
    the same place. Nodes that were different stay so, however alike they are.
    """
    found: dict[bytes, str] = {}
    claims: dict[str, str] = {}
    in_place = _in_place(connection, wanted)

    def claim(node: Outsider, element: str) -> None:
        if key(node) not in found and claims.setdefault(element, node.element) == node.element:
            found[key(node)] = element

    for node in wanted:
        if in_place.get(node.element) == node:
            claim(node, node.element)
    missing = [node for node in wanted if key(node) not in found]
    for node, element in _equal_elsewhere(connection, missing, set(claims)):
        claim(node, element)
    for node in missing:
        if node.element in in_place and _is_edited(node, in_place[node.element]):
            claim(node, node.element)
    return found


def _in_place(connection: Connection, wanted: Sequence[Outsider]) -> dict[str, Outsider]:
    elements = [node.element for node in wanted]
    rows = connection.read(statement("nodes_at"), elements=elements) if elements else []
    return {row["node"].element_id: outsider(row["node"]) for row in rows}


def _equal_elsewhere(
    connection: Connection, wanted: Sequence[Outsider], taken: set[str]
) -> Iterator[tuple[Outsider, str]]:
    """Pairs of a wanted node and the element id of an equal one, each used once."""
    by_labels = defaultdict(list)
    for node in wanted:
        by_labels[node.labels].append(node)
    for labels, nodes in by_labels.items():
        free = defaultdict(list)
        values = [thawed(node.properties) for node in nodes]
        for row in connection.read(statement("nodes_like"), labels=labels, wanted=values):
            if (held := outsider(row["node"])).element not in taken:
                free[_content(held)].append(held.element)
        yield from ((node, free[_content(node)].pop()) for node in nodes if free[_content(node)])


def _content(node: Outsider) -> bytes:
    return key(replace(node, element=""))


def _is_edited(before: Outsider, now: Outsider) -> bool:
    """Whether the node now in the same place is plausibly the same one, rather than a newcomer."""
    same = sum(now.properties.get(name) == value for name, value in before.properties.items())
    is_related = {*before.labels} <= {*now.labels} and 2 * same >= len(before.properties)
    return is_related and ("Corder" in now.labels) == ("Corder" in before.labels)
