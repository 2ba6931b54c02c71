"""Renaming users' properties and relationships that have a name which corder now writes."""

import sqlite3
from collections.abc import Collection, Iterator
from itertools import count

from msgspec.structs import replace

from corder.base.entities import TYPES, EntityType
from corder.cypher import statement
from corder.graph.additions import tables
from corder.graph.additions.tables import Addition, OnNode, Relationship, ids_in
from corder.graph.connection import Connection

PROPERTIES: dict[EntityType, tuple[str, ...]] = {
    "person": ("member", "title", "email"),
    "organization": ("own",),
}
RELATIONSHIPS = ("WORKED_WITH", "AFFILIATED_WITH", "WORKS_ON", "AUTHORED", "KNOWS_ABOUT")

Name = tuple[EntityType | None, str]
"""A type of entity and a property, or None and a type of relationship."""


def rename_reserved(connection: Connection, workspace: sqlite3.Connection) -> list[str]:
    """A sentence for each name that was changed. The workspace's copy must be up to date."""
    saved, live = (tables.read(workspace, table) for table in (tables.SAVED, tables.COPIED))
    names = dict.fromkeys(name for each in (*saved, *live) for name in _names(each))
    renames = {name: _free(name, names) for name in names if _is_reserved(name)}
    for (kind, old), new in renames.items():
        text = statement("rename_property" if kind else "rename_links")
        label = TYPES[kind].label if kind else ""
        connection.run(text, {"label": label, "old": old, "new": new}, write=True)
    clashing = [each for each in saved if not renames.keys().isdisjoint(_names(each))]
    tables.save(workspace, [_renamed(each, renames) for each in clashing], drop=clashing)
    return [
        f"corder now writes {TYPES[kind].label}.{old}, so your own property is now called {new}."
        if kind
        else f"corder now writes {old}, so your own relationships of that type are now {new}."
        for (kind, old), new in renames.items()
    ]


def _names(addition: Addition) -> Iterator[Name]:
    if isinstance(addition, Relationship) and ids_in(addition):
        yield None, addition.type
    elif isinstance(addition, OnNode):
        kinds = (kind for kind in PROPERTIES if addition.id.startswith(f"{kind}:"))
        yield from ((kind, name) for kind in kinds for name in addition.properties)


def _is_reserved(name: Name) -> bool:
    kind, old = name
    return old in (PROPERTIES[kind] if kind else RELATIONSHIPS)


def _free(name: Name, taken: Collection[Name]) -> str:
    kind, old = name
    usual = f"user_{old}" if kind else f"USER_{old}"
    tries = (f"{usual}_{number}" if number > 1 else usual for number in count(1))
    return next(new for new in tries if (kind, new) not in taken)


def _renamed(addition: Addition, renames: dict[Name, str]) -> Addition:
    if isinstance(addition, Relationship):
        return replace(addition, type=renames[None, addition.type])
    assert isinstance(addition, OnNode)
    names = (renames.get(name, name[1]) for name in _names(addition))
    values = zip(names, addition.properties.values(), strict=True)
    return replace(addition, properties=dict(sorted(values)))
