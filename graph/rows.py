"""Nodes with their relationships as plain records, and the difference between two versions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import repeat
from typing import Literal, get_args

from msgspec import Struct

from corder.base.entities import EntityLabel

Label = Literal[EntityLabel, "Document", "Community", "Term"]
Scalar = str | int | float | bool
Value = Scalar | tuple[Scalar, ...]

INCOMING = ("MENTIONED_IN", "AUTHORED", "MEMBER_OF", "PART_OF")
"""The types that arrive at the node which owns them. All others leave it."""

Properties = dict[str, Scalar]
Key = tuple[str, str]
"""A relationship's type, and the id at its other end."""


class Links(Struct, frozen=True, array_like=True):
    """A node's relationships of one type, in columns. At most one leads to each other node."""

    type: str
    others: tuple[str, ...]
    properties: dict[str, tuple[Scalar, ...]]


class Node(Struct, frozen=True, array_like=True):
    """A node, with the relationships that it owns.

    An entity owns the relationships that leave it for other entities. A document owns the
    MENTIONED_IN and AUTHORED, and a community the MEMBER_OF and PART_OF, that arrive at it.
    """

    id: str
    """Unique across labels."""
    label: Label
    properties: dict[str, Value]
    links: tuple[Links, ...] = ()


class LinkDifference(Struct, frozen=True):
    created: tuple[Links, ...] = ()
    updated: dict[Key, dict[str, Value | None]] = {}
    removed: tuple[Key, ...] = ()


def labels(label: str) -> tuple[str, ...]:
    return ("Corder", "Entity", label) if label in get_args(EntityLabel) else ("Corder", label)


def owned_names(kind: str, owned: Iterable[str]) -> list[str]:
    """The names of our properties on one label or type, from entries such as `Person.name`."""
    return [name.partition(".")[2] for name in owned if name.startswith(f"{kind}.")]


def changed(old: Mapping[str, Value], new: Mapping[str, Value]) -> dict[str, Value | None]:
    """The properties to set, with None for each that is to go."""
    gone = dict.fromkeys(key for key in old if key not in new)
    return {**gone, **{key: value for key, value in new.items() if old.get(key) != value}}


def link_difference(old: Node | None, new: Node | None) -> LinkDifference:
    old_links, new_links = old.links if old else (), new.links if new else ()
    if not old_links:
        return LinkDifference(created=new_links)
    before = dict(each_link(links for links in old_links if links not in new_links))
    after = dict(each_link(links for links in new_links if links not in old_links))
    return LinkDifference(
        created=in_columns((key, row) for key, row in after.items() if key not in before),
        updated={
            key: changed(before[key], row)
            for key, row in after.items()
            if before.get(key, row) != row
        },
        removed=tuple(key for key in before if key not in after),
    )


def each_link(groups: Iterable[Links]) -> Iterator[tuple[Key, Properties]]:
    for links in groups:
        names = tuple(links.properties)
        rows = zip(*links.properties.values(), strict=True) if names else repeat(())
        for other, row in zip(links.others, rows, strict=bool(names)):
            yield (links.type, other), dict(zip(names, row, strict=True))


def in_columns(links: Iterable[tuple[Key, Properties]]) -> tuple[Links, ...]:
    """The inverse of `each_link`: one `Links` for each type and set of property names."""
    groups: defaultdict[tuple[str, ...], dict[str, Properties]] = defaultdict(dict)
    for (type, other), row in links:
        groups[(type, *row)][other] = row
    return tuple(
        Links(
            type, tuple(rows), {name: tuple(row[name] for row in rows.values()) for name in names}
        )
        for (type, *names), rows in groups.items()
    )
