"""Loans: additions that a merge moved to another entity, and that go back when it is undone.

A label or a property goes back with the value that it has by then. One that the user has deleted
meanwhile stays deleted.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from corder.base.packing import pack, unpack
from corder.graph.additions.tables import OnLink, OnNode, Outsider, Relationship, ids_in, key

Movable = OnNode | OnLink | Relationship
Moved = TypeVar("Moved", bound=Movable)


class Loan(Struct, frozen=True):
    lent: Movable
    """What the survivor gained, under its ids."""
    withheld: Movable
    """What the survivor had of its own already, under the owner's ids."""


def with_ids(addition: Moved, new_id: Callable[[str], str]) -> Moved:
    if isinstance(addition, OnNode):
        return replace(addition, id=new_id(addition.id))
    source, target = (
        new_id(end) if isinstance(end, str) else end for end in (addition.source, addition.target)
    )
    return replace(addition, source=source, target=target)


def divided(addition: Movable, part: Mapping[str, Any]) -> tuple[Movable, Movable]:
    """What of an addition is in a part, and the rest. See `extent` for the part's keys."""
    if isinstance(addition, Relationship):
        copies = min(addition.copies, part["existing"])
        return replace(addition, copies=copies), replace(addition, copies=addition.copies - copies)

    def side(is_in: bool) -> Movable:
        values = {k: v for k, v in addition.properties.items() if (k in part["names"]) == is_in}
        if isinstance(addition, OnLink):
            return replace(addition, properties=values)
        labels = tuple(label for label in addition.labels if (label in part["labels"]) == is_in)
        return replace(addition, labels=labels, properties=values)

    return side(True), side(False)


def extent(addition: Movable) -> dict[str, Any]:
    """Its labels, property names and copies, as the statements that restore it return them."""
    labels = addition.labels if isinstance(addition, OnNode) else ()
    copies = addition.copies if isinstance(addition, Relationship) else 0
    return {"labels": labels, "names": addition.properties, "existing": copies}


def is_empty(addition: Movable) -> bool:
    if isinstance(addition, Relationship):
        return not addition.copies
    return not any(extent(addition).values())


def place(addition: Movable) -> bytes:
    """What stays the same while the user edits an addition, or the nodes at its ends."""
    if not isinstance(addition, Relationship):
        return key(addition)
    source, target = (
        end.element if isinstance(end, Outsider) else end
        for end in (addition.source, addition.target)
    )
    return key(replace(addition, source=source, target=target, copies=1))


def returned(loan: Loan, taken: Movable | None) -> Movable:
    """All that the owner gets back, given what was taken from the survivor."""
    own = loan.withheld
    if isinstance(own, Relationship) and isinstance(taken, Relationship):
        # The user's own node at one end may have been edited.
        ends = zip((own.source, own.target), (taken.source, taken.target), strict=True)
        source, target = (ours if isinstance(ours, str) else theirs for ours, theirs in ends)
        return replace(own, source=source, target=target, copies=own.copies + taken.copies)
    if isinstance(own, OnNode) and isinstance(taken, OnNode):
        own = replace(own, labels=tuple(sorted({*own.labels, *taken.labels})))
    values = own.properties | (taken.properties if taken else {})
    return replace(own, properties=dict(sorted(values.items())))


def read(workspace: sqlite3.Connection) -> list[Loan]:
    return [unpack(packed, Loan) for (packed,) in workspace.execute("SELECT loan FROM loans")]


def record(workspace: sqlite3.Connection, loans: Iterable[Loan]) -> None:
    workspace.executemany("REPLACE INTO loans VALUES (?, ?)", ((_key(x), pack(x)) for x in loans))


def end(workspace: sqlite3.Connection, loans: Sequence[Loan]) -> None:
    workspace.executemany("DELETE FROM loans WHERE key = ?", ((_key(loan),) for loan in loans))


def erase(workspace: sqlite3.Connection, forgotten: Callable[[str], bool]) -> None:
    """Delete the loans that hang on a forgotten node."""
    loans = read(workspace)
    end(workspace, [x for x in loans if any(map(forgotten, ids_in(x.lent) + ids_in(x.withheld)))])


def _key(loan: Loan) -> bytes:
    return key(loan.lent) + key(loan.withheld)
