"""The network as it is handed over for publishing."""

from typing import Literal

from msgspec import Struct

Label = Literal["Person", "Organization", "Project", "Topic", "Document", "Community", "Term"]
Scalar = str | int | float | bool
Value = Scalar | tuple[Scalar, ...]


class Links(Struct, frozen=True, array_like=True):
    """A node's relationships of one type, in columns. At most one leads to each other node."""

    type: str
    others: tuple[str, ...]
    properties: dict[str, tuple[Scalar, ...]]


class Node(Struct, frozen=True, array_like=True):
    """A node, with the relationships that it owns.

    An entity owns the RELATED_TO, BROADER and HAS_TERM that leave it. A document owns the
    MENTIONED_IN, and a community the MEMBER_OF and PART_OF, that arrive at it.
    """

    id: str
    """Unique across labels."""
    label: Label
    properties: dict[str, Value]
    links: tuple[Links, ...] = ()
