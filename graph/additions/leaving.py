"""Saving the additions to nodes and relationships that a run is about to remove."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from corder.cypher import statement
from corder.graph.additions import records, tables
from corder.graph.additions.records import Addition, OnLink
from corder.graph.difference import INCOMING, labels
from corder.graph.rows import Node
from corder.graph.transactions import Transactions


@dataclass(frozen=True)
class Saver:
    """Call it before Neo4j commits the removal."""

    transactions: Transactions
    workspace: sqlite3.Connection
    successors: Mapping[str, str]
    forgotten: Collection[str]

    def save_from_nodes(self, leaving: Sequence[Node]) -> None:
        ours = {node.id: (labels(node.label), {"id", *node.properties}) for node in leaving}
        held = self.transactions.read(statement("nodes"), ids=list(ours))
        found = (records.on_node(node, *ours[node["id"]]) for (node,) in held)
        self._save(addition for addition in found if addition.labels or addition.properties)
        links = self.transactions.read(statement("users_links"), ids=list(ours))
        self._save(records.relationships(links))

    def save_from_links(self, type: str, rows: Iterable[Sequence[Any]]) -> None:
        """Each row is an owner's id, the other end's, and pairs of name and value."""
        source, target = (1, 0) if type in INCOMING else (0, 1)
        self._save(OnLink(type, row[source], row[target], records.frozen(row[2])) for row in rows)

    def _save(self, additions: Iterable[Addition]) -> None:
        forgotten, successors = self.forgotten, self.successors
        kept = [each for each in additions if not records.is_forgotten(each, forgotten, successors)]
        tables.save(self.workspace, kept)
