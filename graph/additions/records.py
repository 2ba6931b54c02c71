"""The kinds of addition, as the workspace keeps them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from typing import Any

import msgspec
import neo4j.graph
from msgspec import Struct
from msgspec.structs import replace

from corder.graph.values import freeze, thaw

Frozen = dict[str, Any]
"""Properties in order of name, each through `values.freeze`."""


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


def lineage(id: str, successors: Mapping[str, str]) -> Iterator[str]:
    """An id, then each that took its place in turn."""
    seen = set()
    while id not in seen:
        yield id
        seen.add(id)
        id = successors.get(id, id)


def is_forgotten(
    addition: Addition, forgotten: Collection[str], successors: Mapping[str, str]
) -> bool:
    return any(later in forgotten for id in ids_in(addition) for later in lineage(id, successors))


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
