"""Finding all that users have added to a live store. Neo4j does the filtering."""

from collections.abc import Collection, Iterator
from itertools import chain
from typing import Any, get_args

import neo4j.graph

from corder.cypher import statement
from corder.graph.additions import records
from corder.graph.additions.records import Addition, Definition, OnLink, OnNode, OwnNode
from corder.graph.connection import Connection
from corder.graph.difference import labels, owned_names
from corder.graph.reading import NetworkState
from corder.graph.rows import Label

_LABELS = {kind: labels(kind) for kind in (*get_args(Label), "Network")}


def live_additions(connection: Connection, owned: Collection[str]) -> list[Addition]:
    """Every addition, given the properties that are ours.

    A user's own server may hold much else, so there it is only what hangs on our nodes.
    """
    found = [*_on_nodes(connection, owned), *_links(connection, owned)] if owned else []
    if connection.is_embedded:
        found += records.relationships(_rows(connection, "users_nodes_links"))
        nodes = [records.outsider(node) for (node,) in _rows(connection, "users_nodes")]
        return [*found, *map(OwnNode, nodes), *definitions(connection)]
    found += records.relationships(_rows(connection, "arriving_links"))
    return [*found, *map(OwnNode, records.outsiders_in(found))]


def definitions(connection: Connection) -> list[Definition]:
    """The indexes and constraints that are not ours."""
    rows = chain(_rows(connection, "users_constraints"), _rows(connection, "users_indexes"))
    return [Definition(*row) for row in rows]


def _on_nodes(connection: Connection, owned: Collection[str]) -> Iterator[OnNode]:
    ours = {kind: ["id", *owned_names(kind, owned)] for kind in _LABELS}
    ours["Network"] += NetworkState.__struct_fields__
    for (node,) in _rows(connection, "annotated_nodes", labels=_LABELS, ours=ours):
        kind = _kind(node)
        added = records.on_node(node, _LABELS[kind], ours[kind])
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
        if link.get("corder") is True and records.is_ours(source) and records.is_ours(target):
            added = (
                item for item in link.items() if item[0] not in ours.get(link.type, ["corder"])
            )
            yield OnLink(link.type, source["id"], target["id"], records.frozen(added))
        else:
            users.append((link, source, target))
    yield from records.relationships(users)


def _rows(connection: Connection, name: str, **parameters: object) -> Iterator[Any]:
    with connection.session() as session:
        yield from session.run(statement(name), parameters)
