"""What is known of a community. Importing these records costs nothing."""

from collections.abc import Container
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

LEVELS = (1, 2)
"""Level 1 is the top. Each of its communities is made of one or more at level 2."""

Role = Literal["core", "peripheral", "visitor"]
ROLES: tuple[Role, ...] = get_args(Role)


class Person(Struct, frozen=True):
    id: str
    name: str
    outsider: bool
    """There is a list of people, and this person is not on it."""
    documents: int


class Member(Person, frozen=True):
    role: Role
    """A visitor is at home in another community, and works with people of this one."""
    share: float
    """The part of the person's ties that lies in this community."""
    centrality: float
    """How firmly they are tied into it, up to 1 for its firmest member, or firmest visitor."""


class KeyDocument(Struct, frozen=True):
    id: str
    title: str
    url: str
    date: str


class Community(Struct, frozen=True):
    id: str
    label: str
    level: int
    rank: int
    """Its place at its level: 1 has the most of the organisation's own people."""
    size: int
    parent: str
    """The id of the community at level 1 that this is part of, or empty at level 1."""
    members: tuple[Member, ...]
    """Those whose home this is. The core comes first, and outsiders last."""
    visitors: tuple[Member, ...]
    topics: tuple[str, ...]
    """What sets it apart, the most telling first."""
    topic_ids: tuple[str, ...]
    organizations: tuple[str, ...]
    organization_ids: tuple[str, ...]
    projects: tuple[str, ...]
    project_ids: tuple[str, ...]
    documents: tuple[KeyDocument, ...]

    def among(self, people: Container[str]) -> "Community":
        """With only these people, by id, as its members and visitors."""
        members = tuple(member for member in self.members if member.id in people)
        visitors = tuple(visitor for visitor in self.visitors if visitor.id in people)
        return replace(self, members=members, visitors=visitors, size=len(members))


class Place(Struct, frozen=True):
    """Where a person stands on the map. Neighbours are about one unit apart."""

    x: float
    y: float
    colour: str
    community: str
    """Their home at level 1, or empty."""


class Disc(Struct, frozen=True):
    """The ground of a community at level 1. No two overlap."""

    community: str
    x: float
    y: float
    radius: float
    colour: str


class Layout(Struct, frozen=True):
    places: dict[str, Place]
    discs: tuple[Disc, ...]


def community_id(level: int, person_id: str) -> str:
    """A community goes by its level and its most central member."""
    return f"community:{level}:{person_id.removeprefix('person:')}"


def parse_community_id(id: str) -> tuple[int, str] | None:
    """The level and the person's id."""
    for level in LEVELS:
        if id.startswith(prefix := community_id(level, "")):
            return level, f"person:{id.removeprefix(prefix)}"
    return None
