"""The things a network is made of."""

from typing import Literal, get_args

from msgspec import Struct

EntityType = Literal["person", "organization", "project", "topic"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)
EntityLabel = Literal["Person", "Organization", "Project", "Topic"]
LABELS: dict[EntityType, EntityLabel] = dict(zip(ENTITY_TYPES, get_args(EntityLabel), strict=True))

# Neo4j cannot index long values, and no real name comes near this.
LONGEST_NAME = 200


class Entity(Struct, frozen=True):
    """A person, organization, project or topic. Its id is `type:folded-key`."""

    id: str
    name: str
    type: EntityType
    aliases: tuple[str, ...] = ()
    listed: bool = False
    groups: tuple[str, ...] = ()
    homepage: str = ""
    broader: tuple[str, ...] = ()
    """Ids of the topics above this one in the user's taxonomy."""
