"""Entities, and the one registry of their types."""

from typing import Literal, cast, get_args

from msgspec import Struct

EntityType = Literal["person", "organization", "project", "topic"]
EntityLabel = Literal["Person", "Organization", "Project", "Topic"]

ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)

# Neo4j cannot index long values, and no real name comes near this.
LONGEST_NAME = 200


class TypeInfo(Struct, frozen=True):
    label: EntityLabel
    """In Neo4j."""
    plural: str
    """Also its key under `[lists]`."""
    colour: str
    rdf_classes: str
    term_class: Literal["person", "organization", "product", "concept"]
    """As a related term."""
    headings: tuple[str, ...]
    """What a user's list may call its column of names."""


TYPES: dict[EntityType, TypeInfo] = {
    "person": TypeInfo(
        "Person",
        "people",
        "#3b82c4",
        "schema:Person, foaf:Person",
        "person",
        ("full name", "display name", "employee name", "person", "people", "employee"),
    ),
    "organization": TypeInfo(
        "Organization",
        "organizations",
        "#d9702a",
        "schema:Organization, foaf:Organization",
        "organization",
        ("organization", "organisation", "company name", "company", "institution"),
    ),
    "project": TypeInfo(
        "Project",
        "projects",
        "#9071cf",
        "schema:Project, foaf:Project",
        "product",
        ("project name", "project", "projects"),
    ),
    "topic": TypeInfo(
        "Topic",
        "topics",
        "#2f9463",
        "schema:DefinedTerm, skos:Concept",
        "concept",
        ("topic", "topics", "preferred label", "pref label", "label", "term", "skill"),
    ),
}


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
    origins: tuple[str, ...] = ()
    """The ids that its parts have without the user's decisions. Empty if that is its own."""
    title: str = ""
    email: str = ""
    """A person's job title and address on the user's list."""
    own: bool = False
    """Whether this is the organisation itself."""

    @property
    def origin(self) -> str:
        """The id that it would have without the user's decisions."""
        return self.origins[0] if self.origins else self.id


def type_of(id: str) -> EntityType:
    return cast(EntityType, id.partition(":")[0])


def parse_type(written: str) -> EntityType | None:
    """The type that a user wrote, in either number and either spelling."""
    word = written.strip().lower().replace("isation", "ization")
    return next((type for type, info in TYPES.items() if word in (type, info.plural)), None)
