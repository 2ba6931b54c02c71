"""Putting saved additions back, once the network is published."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import asdict, replace

from corder.base.progress import Progress
from corder.base.workspace import transaction
from corder.cypher import statement
from corder.graph.additions import loans, tables
from corder.graph.additions.copying import definitions
from corder.graph.additions.loans import (
    Loan,
    Movable,
    divided,
    extent,
    is_empty,
    place,
    returned,
    with_ids,
)
from corder.graph.additions.succession import Succession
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
    outsider,
    outsiders_in,
    thawed,
)
from corder.graph.connection import Connection, Row, rows_of
from corder.graph.errors import StatementError, TooLargeError
from corder.graph.publish.staging import Staging

Kind = TypeVar("Kind", bound=Addition)
_BATCH = 5000
"""Additions in one transaction. Even the smallest heap has room for these."""


@dataclass(frozen=True)
class Restorer:
    connection: Connection
    workspace: sqlite3.Connection
    staging: Staging
    succession: Succession
    progress: Progress

    def restore(self) -> None:
        """Put back each saved addition whose nodes, or their successors, are in the network."""
        self._recall([loan for loan in loans.read(self.workspace) if self._is_due(loan)])
        own_nodes = self._restore_own_nodes(_of_kind(OwnNode, self._ready()))
        ready = self._ready()
        placed = [
            *self._apply("add_to_nodes", _of_kind(OnNode, ready)),
            *self._apply("add_to_links", _of_kind(OnLink, ready)),
            *self._apply("restore_links", _of_kind(Relationship, ready)),
        ]
        lent = (self._loan(*each) for each in placed if self._is_merged(each[0]))
        with transaction(self.workspace):
            loans.record(self.workspace, lent)
        defined = self._restore_definitions(_of_kind(Definition, ready))
        tables.end_restoring(self.workspace, [*own_nodes, *(each for each, _ in placed), *defined])

    def _ready(self) -> list[Addition]:
        saved = tables.read(self.workspace, tables.SAVED)
        ready = [each for each in saved if all(map(self._present_id, ids_in(each)))]
        # A survivor's own values go in first.
        return sorted(ready, key=lambda each: (self._is_merged(each), self._has_moved(each)))

    def _has_moved(self, addition: Addition) -> bool:
        return any(self._present_id(id) != id for id in ids_in(addition))

    def _is_merged(self, addition: Addition) -> bool:
        return any(map(self.succession.merged_as, ids_in(addition)))

    def _present_id(self, id: str) -> str:
        """The id that stands for this one in the network, or else an empty string."""
        ids = self.succession.lineage(id)
        return next((later for later in ids if later == "network" or later in self.staging), "")

    def _loan(self, addition: Movable, had: Row) -> Loan:
        """The loan that moving an addition made, given what the survivor had."""
        withheld, lent = divided(addition, had)
        owned = with_ids(withheld, lambda id: self.succession.merged_as(id) or id)
        return Loan(with_ids(lent, self._present_id), owned)

    def _is_due(self, loan: Loan) -> bool:
        """Whether the owner's node is no longer the one that it lent to."""
        return list(map(self._present_id, ids_in(loan.withheld))) != ids_in(loan.lent)

    def _recall(self, due: Sequence[Loan]) -> None:
        """Save the loans under their owners' ids, and take them from those that hold them."""
        if not due:
            return
        saved, live = (self._by_place(table) for table in (tables.SAVED, tables.COPIED))
        before, returns, taken_live = list(saved.values()), [], []
        for loan in due:
            at, taken = place(loan.lent), None
            if holding := saved if at in saved else live if at in live else None:
                taken, holding[at] = divided(holding[at], extent(loan.lent))
                taken_live += [taken] * (holding is live)
            returns.append(returned(loan, taken))
        kept = [each for each in (*saved.values(), *returns) if not is_empty(each)]
        tables.save(self.workspace, kept, drop=before)
        self._apply("take_from_nodes", _of_kind(OnNode, taken_live))
        self._apply("take_from_links", _of_kind(OnLink, taken_live))
        self._apply("take_links", _of_kind(Relationship, taken_live))
        with transaction(self.workspace):
            loans.end(self.workspace, due)

    def _by_place(self, table: tables.Table) -> dict[bytes, Movable]:
        held = tables.read(self.workspace, table)
        return {place(each): each for each in held if isinstance(each, Movable)}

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

    def _apply(self, name: str, additions: Sequence[Movable]) -> list[tuple[Movable, Row]]:
        """Each addition for which a statement returns a row, with that row."""
        links = _of_kind(Relationship, additions)
        ours = self._elements({self._present_id(id) for each in links for id in ids_in(each)})
        theirs = locate(self.connection, outsiders_in(links))

        def element(end: str | Outsider) -> str | None:
            return ours.get(self._present_id(end)) if isinstance(end, str) else theirs.get(key(end))

        def row(each: Movable) -> dict[str, object]:
            ids = [self._present_id(id) for id in ids_in(each)]
            fields = asdict(each) | {"ids": ids, "properties": thawed(each.properties)}
            if isinstance(each, Relationship):
                fields |= {"source": element(each.source), "target": element(each.target)}
            return fields

        found = self._write(name, list(map(row, additions)))
        return [(additions[answer["place"]], answer) for answer in found]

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
        placed = [{**row, "place": at} for at, row in enumerate(rows)]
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
