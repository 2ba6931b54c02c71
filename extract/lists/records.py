"""One entry of a user's list."""

from msgspec import Struct

from corder.base.entities import EntityType


class ListedName(Struct, frozen=True):
    type: EntityType
    name: str
    aliases: tuple[str, ...] = ()
    homepage: str = ""
    groups: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    """Names of the topics above this one in a taxonomy."""
