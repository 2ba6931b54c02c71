"""Putting saved additions back, once the network is published."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from corder.base.progress import Progress
from corder.cypher import statement
from corder.graph.additions import tables
from corder.graph.additions.copying import definitions
from corder.graph.additions.tables import (
    Addition,
    Definition,
    OnLink,
    OnNode,
    Outsider,
    OwnNode,
    Relationship,
    ids_in,
    key,
    lineage,
    outsider,
    outsiders_in,
    thawed,
)
from corder.graph.connection import Connection, Row, rows_of
from corder.graph.errors import StatementError, TooLargeError
from corder.graph.publish.staging import Staging
from corder.graph.values import freeze

Kind = TypeVar("Kind", bound=Addition)
_BATCH = 5000
"""Additions in one transaction. Even the smallest heap has room for these."""


@dataclass(frozen=True)
class Restorer:
    connection: Connection
    workspace: sqlite3.Connection
    staging: Staging
    successors: Mapping[str, str]
    progress: Progress

    def restore(self) -> None:
        """Put back each saved addition whose nodes, or their successors, are in the network."""
        own_nodes = self._restore_own_nodes(_of_kind(OwnNode, self._ready()))
        ready = self._ready()
        on_ours = [
            *self._add("add_to_nodes", _of_kind(OnNode, ready)),
            *self._add("add_to_links", _of_kind(OnLink, ready)),
        ]
        restored = [
            *own_nodes,
            *(addition for addition, _ in on_ours),
            *self._restore_relationships(_of_kind(Relationship, ready)),
            *self._restore_definitions(_of_kind(Definition, ready)),
        ]
        left = [part for addition, row in on_ours if (part := self._outvoted(addition, row))]
        tables.end_restoring(self.workspace, restored, left)

    def _ready(self) -> list[Addition]:
        saved = tables.read(self.workspace, tables.SAVED)
        ready = [each for each in saved if all(map(self._present_id, ids_in(each)))]
        return sorted(ready, key=self._has_moved)  # A survivor's own values go in first.

    def _has_moved(self, addition: Addition) -> bool:
        return any(self._present_id(id) != id for id in ids_in(addition))

    def _present_id(self, id: str) -> str:
        """The id that stands for this one in the network, or else an empty string."""
        ids = lineage(id, self.successors)
        return next((later for later in ids if later == "network" or later in self.staging), "")

    def _restore_own_nodes(self, saved: Sequence[OwnNode]) -> list[Addition]:
        """The nodes that are now in the store. Their ties are told where, before any is made."""
        if not saved:
            return []
        tables.begin_restoring(self.workspace)
        nodes = [each.node for each in saved]
        elements = locate(self.connection, nodes)
        missing = [node for node in nodes if key(node) not in elements]
        rows = [{"labels": node.labels, "properties": thawed(node.properties)} for node in missing]
        for row in self._write("restore_nodes", rows):
            elements[key(missing[row["place"]])] = row["element"]
        moves = {node.element: elements[key(node)] for node in nodes if key(node) in elements}
        before = tables.read(self.workspace, tables.SAVED)
        tables.save(self.workspace, [_relocated(each, moves) for each in before], drop=before)
        return [_relocated(each, moves) for each in saved if key(each.node) in elements]

    def _add(
        self, name: str, saved: Sequence[OnNode | OnLink]
    ) -> list[tuple[OnNode | OnLink, Row]]:
        """Each addition that found its element, with the properties that this has afterwards."""
        rows = [
            {
                "ids": [self._present_id(id) for id in ids_in(each)],
                "properties": thawed(each.properties),
                **({"labels": each.labels} if isinstance(each, OnNode) else {"type": each.type}),
            }
            for each in saved
        ]
        return [(saved[row["place"]], row["properties"]) for row in self._write(name, rows)]

    def _outvoted(self, addition: OnNode | OnLink, held: Row) -> Addition | None:
        """The values that lost to the survivor's in a merge. They wait under the old id."""
        lost = {k: value for k, value in addition.properties.items() if freeze(held[k]) != value}
        if not (lost and self._has_moved(addition)):
            return None
        left = replace(addition, properties=lost)
        return replace(left, labels=()) if isinstance(left, OnNode) else left

    def _restore_relationships(self, saved: Sequence[Relationship]) -> list[Relationship]:
        ours = self._elements({self._present_id(id) for each in saved for id in ids_in(each)})
        theirs = locate(self.connection, outsiders_in(saved))

        def element(end: str | Outsider) -> str | None:
            return ours.get(self._present_id(end)) if isinstance(end, str) else theirs.get(key(end))

        links = [link for link in saved if element(link.source) and element(link.target)]
        rows = [
            {"source": element(link.source), "target": element(link.target), "type": link.type}
            | {"properties": thawed(link.properties), "copies": link.copies}
            for link in links
        ]
        return [links[row["place"]] for row in self._write("restore_links", rows)]

    def _elements(self, ids: set[str]) -> dict[str, str]:
        rows = self.connection.read(statement("elements"), ids=list(ids)) if ids else []
        return {row["id"]: row["element"] for row in rows}

    def _restore_definitions(self, saved: Sequence[Definition]) -> list[Definition]:
        """Restore indexes and constraints, last so that none can refuse the data."""
        taken = {held.name for held in definitions(self.connection)} if saved else set()
        return [each for each in saved if each.name in taken or self._define(each)]

    def _define(self, definition: Definition) -> bool:
        try:
            self.connection.run(definition.statement, write=True)
        except StatementError as error:
            # The user may have made it again under another name.
            if error.code.endswith("AlreadyExists"):
                return True
            self._note_refusal(error)
            return False
        return True

    def _write(self, name: str, rows: Sequence[Mapping[str, object]]) -> Iterator[Row]:
        """What a statement returns for the rows, each of which it knows by its `place`."""
        placed = [{**row, "place": place} for place, row in enumerate(rows)]
        for start in range(0, len(placed), _BATCH):
            yield from self._write_batch(name, placed[start : start + _BATCH])

    def _write_batch(self, name: str, rows: list[dict[str, object]]) -> list[Row]:
        """Write a batch, halving a refused one so that one addition cannot hold up others."""
        try:
            with self.connection.session(write=True) as session:
                return list(rows_of(session.run(statement(name), rows=rows)))
        except (StatementError, TooLargeError) as error:
            if not (half := len(rows) // 2):
                self._note_refusal(error)
                return []
        return self._write_batch(name, rows[:half]) + self._write_batch(name, rows[half:])

    def _note_refusal(self, error: Exception) -> None:
        self.progress.note(
            f"One of your additions stays saved, and the next run tries it again. {error}"
        )


def _of_kind(kind: type[Kind], additions: Sequence[Addition]) -> list[Kind]:
    return [addition for addition in additions if isinstance(addition, kind)]


def _relocated(addition: Addition, moves: Mapping[str, str]) -> Addition:
    """The addition, with the new element id of each own node in it."""

    def moved(node: Outsider) -> Outsider:
        return replace(node, element=moves.get(node.element, node.element))

    if isinstance(addition, Relationship):
        source, target = (
            end if isinstance(end, str) else moved(end)
            for end in (addition.source, addition.target)
        )
        return replace(addition, source=source, target=target)
    return OwnNode(moved(addition.node)) if isinstance(addition, OwnNode) else addition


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
