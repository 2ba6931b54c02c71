"""Carrying users' own properties, labels and relationships across a node's removal.

They are saved before Neo4j commits the removal, and dropped only after it commits their return.
Both steps are safe to repeat, so a killed run loses nothing and doubles nothing.
"""

import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import neo4j.graph
from msgspec.structs import replace

from corder.cypher import statement
from corder.graph import saved
from corder.graph.difference import INCOMING, Key, labels
from corder.graph.rows import Node
from corder.graph.saved import Addition, Frozen, OnLink, OnNode, Outsider, Relationship
from corder.graph.staging import Staging
from corder.graph.transactions import Transactions
from corder.graph.values import freeze, thaw


class Additions:
    def __init__(
        self,
        transactions: Transactions,
        staging: Staging,
        workspace: sqlite3.Connection,
        successors: Mapping[str, str],
        forgotten: Collection[str],
    ) -> None:
        self._transactions = transactions
        self._staging = staging
        self._workspace = workspace
        self._successors = successors
        self._forgotten = forgotten
        self._restored: list[Addition] = []
        self._outvoted: list[Addition] = []
        self._links_of = lru_cache(1024)(self._wanted_links)

    def save_from_nodes(self, leaving: Sequence[Node]) -> None:
        ours = {node.id: node for node in leaving}
        held = self._transactions.read(statement("nodes"), ids=list(ours))
        found = (_on_node(node, ours[node["id"]]) for (node,) in held)
        self._save(addition for addition in found if addition.labels or addition.properties)
        self._save(
            _relationships(self._transactions.read(statement("users_links"), ids=list(ours)))
        )

    def save_from_links(self, type: str, rows: Iterable[Sequence[Any]]) -> None:
        """Each row is an owner's id, the other end's, and pairs of name and value."""
        ends = slice(1, None, -1) if type in INCOMING else slice(0, 2)
        self._save(OnLink(type, row[ends][0], row[ends][1], _frozen(row[2])) for row in rows)

    def restore(self) -> None:
        """Put back each saved addition whose nodes, or their successors, are in the network."""
        for addition in saved.saved(self._workspace):
            if all(map(self._present_id, saved.ids_in(addition))) and self._restore(addition):
                self._restored.append(addition)

    def drop_restored(self) -> None:
        """Call once Neo4j has committed."""
        saved.save(self._workspace, self._outvoted, drop=self._restored)

    def _save(self, additions: Iterable[Addition]) -> None:
        forgotten, successors = self._forgotten, self._successors
        kept = (each for each in additions if not saved.is_forgotten(each, forgotten, successors))
        saved.save(self._workspace, kept)

    def _restore(self, addition: Addition) -> bool:
        match addition:
            case OnNode():
                return self._restore_on_node(addition)
            case OnLink():
                return self._restore_on_link(addition)
            case Relationship():
                return self._restore_relationship(addition)

    def _restore_on_node(self, addition: OnNode) -> bool:
        id = self._present_id(addition.id)
        for (node,) in self._transactions.read(statement("nodes"), ids=[id]):
            properties = self._missing_from(node, addition)
            if properties or addition.labels:
                text = statement("add_to_node")
                self._transactions.write(
                    text, 1, id=id, labels=addition.labels, properties=properties
                )
            return True
        return False

    def _restore_on_link(self, addition: OnLink) -> bool:
        source, target = self._present_id(addition.source), self._present_id(addition.target)
        owner, other = (target, source) if addition.type in INCOMING else (source, target)
        if (addition.type, other) not in self._links_of(owner):
            return False
        ends = {"source": source, "target": target}
        for (link,) in self._transactions.read(statement("link"), type=addition.type, **ends):
            if properties := self._missing_from(link, addition):
                text = statement("add_to_link")
                self._transactions.write(text, 1, element=link.element_id, properties=properties)
            return True
        return False

    def _missing_from(
        self, element: neo4j.graph.Entity, addition: OnNode | OnLink
    ) -> dict[str, Any]:
        """An element's own value wins. After a merge, the loser's waits under its old id."""
        outvoted = {
            key: value
            for key, value in addition.properties.items()
            if key in element and freeze(element[key]) != value
        }
        if outvoted and not all(id in self._staging for id in saved.ids_in(addition)):
            left = replace(addition, properties=outvoted)
            self._outvoted.append(replace(left, labels=()) if isinstance(left, OnNode) else left)
        return {key: value for key, value in _thawed(addition).items() if key not in element}

    def _restore_relationship(self, link: Relationship) -> bool:
        source, target = self._find(link.source), self._find(link.target)
        if source is None or target is None:
            return False
        self._transactions.write(
            statement("restore_link"),
            link.copies,
            source=source.element_id,
            target=target.element_id,
            type=link.type,
            properties=_thawed(link),
            copies=link.copies,
        )
        return True

    def _find(self, end: str | Outsider) -> Any:
        read = self._transactions.read
        if isinstance(end, str):
            found = read(statement("nodes"), ids=[self._present_id(end)])
        else:
            at_hint = read(statement("node_at"), element=end.element)
            found = [row for row in at_hint if _outsider(row[0]) == end]
            found = found or read(
                statement("nodes_like"), labels=end.labels, properties=_thawed(end)
            )
            found = found or [row for row in at_hint if _is_edited(end, _outsider(row[0]))]
        return found[0][0] if len(found) == 1 else None

    def _present_id(self, id: str) -> str:
        lineage = saved.lineage(id, self._successors)
        return next((later for later in lineage if later in self._staging), "")

    def _wanted_links(self, owner: str) -> set[Key]:
        node = self._staging.get(owner)
        return {(links.type, id) for links in node.links for id in links.others} if node else set()


def _on_node(held: neo4j.graph.Node, ours: Node) -> OnNode:
    added = (item for item in held.items() if item[0] != "id" and item[0] not in ours.properties)
    return OnNode(ours.id, tuple(sorted(held.labels - {*labels(ours.label)})), _frozen(added))


def _relationships(rows: Iterable[Sequence[Any]]) -> Iterable[Relationship]:
    alike: dict[bytes, Relationship] = {}
    for link, source, target in rows:
        found = Relationship(link.type, _end(source), _end(target), _frozen(link.items()))
        key = msgspec.msgpack.encode(found)
        alike[key] = replace(found, copies=alike[key].copies + 1) if key in alike else found
    return alike.values()


def _end(node: neo4j.graph.Node) -> str | Outsider:
    is_ours = "Corder" in node.labels and "Network" not in node.labels and "id" in node
    return str(node["id"]) if is_ours else _outsider(node)


def _outsider(node: neo4j.graph.Node) -> Outsider:
    return Outsider(node.element_id, tuple(sorted(node.labels)), _frozen(node.items()))


def _is_edited(before: Outsider, now: Outsider) -> bool:
    """Whether the node now in the same place is plausibly the same one, rather than a newcomer."""
    same = sum(now.properties.get(key) == value for key, value in before.properties.items())
    return {*before.labels} <= {*now.labels} and 2 * same >= len(before.properties)


def _frozen(items: Iterable[Sequence[Any]]) -> Frozen:
    return {key: freeze(value) for key, value in sorted(items, key=lambda item: item[0])}


def _thawed(holder: Addition | Outsider) -> dict[str, Any]:
    return {key: thaw(value) for key, value in holder.properties.items()}
