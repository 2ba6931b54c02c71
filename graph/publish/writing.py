"""Sending changes to Neo4j in bounded statements, after saving the additions that they remove."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from corder.cypher import link_statement, statement
from corder.graph.additions import tables
from corder.graph.additions.tables import (
    Addition,
    OnLink,
    frozen,
    on_node,
    relationships,
)
from corder.graph.publish.staging import Change
from corder.graph.publish.transactions import Transactions
from corder.graph.rows import (
    INCOMING,
    Key,
    Links,
    Node,
    Scalar,
    changed,
    labels,
    link_difference,
    owned_names,
)

LARGEST_STATEMENT = 100_000
NODE_SIZE = 5
"""A node, with its labels, index entries and texts, takes the memory of this many relationships."""


@dataclass(frozen=True)
class Saver:
    """Saves the additions on what is removed. Call it before Neo4j commits the removal."""

    transactions: Transactions
    workspace: sqlite3.Connection

    def save_from_nodes(self, leaving: Sequence[Node]) -> None:
        ours = {node.id: (labels(node.label), {"id", *node.properties}) for node in leaving}
        held = self.transactions.read(statement("nodes"), ids=list(ours))
        found = (on_node(node, *ours[node["id"]]) for (node,) in held)
        self._save(addition for addition in found if addition.labels or addition.properties)
        links = self.transactions.read(statement("users_links"), ids=list(ours))
        self._save(relationships(links))

    def save_from_links(self, type: str, rows: Iterable[Sequence[Any]]) -> None:
        """Each row is an owner's id, the other end's, and pairs of name and value."""
        source, target = (1, 0) if type in INCOMING else (0, 1)
        self._save(OnLink(type, row[source], row[target], frozen(row[2])) for row in rows)

    def _save(self, additions: Iterable[Addition]) -> None:
        tables.save(self.workspace, list(additions))


class NewLinks:
    """Relationships of one type and the same property names, whose ends are places in `ids`."""

    def __init__(self, width: int) -> None:
        self.ids: dict[str, int] = {}
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.columns: list[list[Scalar]] = [[] for _ in range(width)]

    def add(self, owner: str, links: Links, part: slice) -> None:
        ids = self.ids
        others = [ids.setdefault(other, len(ids)) for other in links.others[part]]
        owners = [ids.setdefault(owner, len(ids))] * len(others)
        self.starts += others if links.type in INCOMING else owners
        self.ends += owners if links.type in INCOMING else others
        for column, values in zip(self.columns, links.properties.values(), strict=True):
            column += values[part]


class Writer:
    """Writes changes. Call its three public methods in order: relationships need their nodes."""

    def __init__(self, transactions: Transactions, saver: Saver) -> None:
        self.counts: Counter[str] = Counter()
        self._transactions = transactions
        self._saver = saver
        self._batch = min(transactions.limit // 2, LARGEST_STATEMENT)
        self._new: dict[tuple[str, ...], NewLinks] = {}
        # By type, then owner, then other end.
        self._updated: defaultdict[str, dict[str, dict[str, object]]] = defaultdict(dict)
        self._removed: defaultdict[str, dict[str, dict[str, object]]] = defaultdict(dict)
        self._waiting = 0

    def put_nodes(self, changes: Iterable[Change]) -> None:
        waiting: defaultdict[str, list[dict[str, object]]] = defaultdict(list)
        for change in changes:
            if change.new and (row := self._node_row(change.old, change.new)):
                rows = waiting[change.new.label]
                rows.append(row)
                if len(rows) * NODE_SIZE >= self._batch:
                    self._send_nodes(change.new.label, waiting.pop(change.new.label))
        for label, rows in waiting.items():
            self._send_nodes(label, rows)

    def write_links(self, changes: Iterable[Change]) -> None:
        for change in changes:
            difference = link_difference(change.old, change.new)
            for links in difference.created:
                self._create(change.id, links)
            for key, properties in difference.updated.items():
                self._own(key[0], properties)
                self._queue(self._updated, change.id, key, properties)
            for key in difference.removed:
                self._queue(self._removed, change.id, key, True)
        self._send_links()

    def remove_nodes(self, changes: Iterable[Change]) -> None:
        waiting: list[Node] = []
        for change in changes:
            if change.old and not change.new:
                waiting.append(Node(change.id, change.old.label, change.old.properties))
                if len(waiting) * NODE_SIZE >= self._batch:
                    self._send_removals(waiting)
                    waiting = []
        if waiting:
            self._send_removals(waiting)

    def _node_row(self, old: Node | None, new: Node) -> dict[str, object] | None:
        properties = changed(old.properties if old else {}, new.properties)
        if old and old.label != new.label:
            stale = sorted({*labels(old.label)} - {*labels(new.label)})
            self._transactions.write(statement("remove_labels"), 1, id=new.id, labels=stale)
        elif old and not properties:
            return None
        self._own(new.label, new.properties)
        return {"id": new.id, "properties": properties}

    def _send_nodes(self, label: str, rows: list[dict[str, object]]) -> None:
        size = len(rows) * NODE_SIZE
        self._transactions.write(statement("put_nodes"), size, rows=rows, labels=labels(label))
        self.counts["nodes_written"] += len(rows)

    def _send_removals(self, nodes: list[Node]) -> None:
        self._saver.save_from_nodes(nodes)
        ids = [node.id for node in nodes]
        self._transactions.write(statement("remove_nodes"), len(ids) * NODE_SIZE, ids=ids)
        self.counts["nodes_removed"] += len(ids)

    def _create(self, owner: str, links: Links) -> None:
        kind, done = (links.type, *links.properties), 0
        while done < len(links.others):
            size = min(len(links.others) - done, self._batch - self._waiting)
            if kind not in self._new:
                self._own(links.type, links.properties)
                self._new[kind] = NewLinks(len(links.properties))
            self._new[kind].add(owner, links, slice(done, done + size))
            done += size
            self._count_waiting(size)

    def _queue(
        self,
        queue: defaultdict[str, dict[str, dict[str, object]]],
        owner: str,
        key: Key,
        value: object,
    ) -> None:
        type, other = key
        queue[type].setdefault(owner, {})[other] = value
        self._count_waiting(1)

    def _count_waiting(self, size: int) -> None:
        self._waiting += size
        if self._waiting >= self._batch:
            self._send_links()

    def _send_links(self) -> None:
        for type, by_owner in self._removed.items():
            self._send_removed_links(type, by_owner)
        for type, by_owner in self._updated.items():
            rows, size = _by_owner(by_owner)
            text = link_statement("update_links", type, reverse=type in INCOMING)
            self._transactions.write(text, size, rows=rows)
            self.counts["relationships_written"] += size
        for (type, *names), new in self._new.items():
            self.counts["relationships_written"] += self._transactions.create(
                link_statement("create_links", type, names),
                len(new.starts),
                ids=list(new.ids),
                starts=new.starts,
                ends=new.ends,
                columns=new.columns,
            )
        for queue in (self._removed, self._updated, self._new):
            queue.clear()
        self._waiting = 0

    def _send_removed_links(self, type: str, by_owner: dict[str, dict[str, object]]) -> None:
        rows, size = _by_owner(by_owner)
        ours = ["corder", *owned_names(type, self._transactions.owned)]
        text = link_statement("remove_links", type, reverse=type in INCOMING)
        annotated = self._transactions.write(text, size, rows=rows, ours=ours)
        self._saver.save_from_links(type, annotated)
        self.counts["relationships_removed"] += size

    def _own(self, kind: str, keys: Iterable[str]) -> None:
        self._transactions.owned.update(f"{kind}.{key}" for key in keys)


def _by_owner(links: dict[str, dict[str, object]]) -> tuple[list[dict[str, object]], int]:
    rows: list[dict[str, object]] = [{"owner": id, "links": each} for id, each in links.items()]
    return rows, sum(map(len, links.values()))
