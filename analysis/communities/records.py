"""Communities and their members, as records."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from corder.graph.rows import Node

LEVELS = (1, 2)
"""Level 1 is the top. Each of its communities is made of one or more at level 2."""

Role = Literal["core", "peripheral", "visitor", "outsider"]
ROLES: tuple[Role, ...] = get_args(Role)

PALETTE = (
    *("#2a6fb0", "#d9702a", "#2f9463", "#b8456b", "#7a5cb8", "#b08d12"),
    *("#1b9aaa", "#8c5a3c", "#6d8f1f", "#c2453a", "#4b5fa8", "#a5509f"),
)


class Person(Struct, frozen=True):
    id: str
    name: str
    outsider: bool
    """They are not one of the organisation's own."""
    documents: int


class Member(Person, frozen=True):
    role: Role
    """A visitor is at home in another community, and works with people of this one. An outsider
    is at home nowhere, and closest to this one.
    """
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
    """How many members it has."""
    parent: str
    """The id of the community at level 1 that this is part of, or empty at level 1."""
    members: tuple[Member, ...]
    """The organisation's own people whose home this is. The core comes first."""
    visitors: tuple[Member, ...]
    outsiders: tuple[Member, ...]
    topics: tuple[str, ...]
    """What sets it apart, the most telling first."""
    topic_ids: tuple[str, ...]
    organizations: tuple[str, ...]
    organization_ids: tuple[str, ...]
    projects: tuple[str, ...]
    project_ids: tuple[str, ...]
    documents: tuple[KeyDocument, ...]

    @property
    def everyone(self) -> tuple[Member, ...]:
        return (*self.members, *self.outsiders)

    def with_outsiders(self) -> "Community":
        """The community as a map of everyone draws it."""
        return replace(self, members=self.everyone, size=len(self.everyone))


def community_id(level: int, person_id: str) -> str:
    """A community's id, from its level and its most central member."""
    return f"community:{level}:{person_id.removeprefix('person:')}"


def parse_community_id(id: str) -> tuple[int, str] | None:
    """The level and the person's id."""
    for level in LEVELS:
        if id.startswith(prefix := community_id(level, "")):
            return level, f"person:{id.removeprefix(prefix)}"
    return None


def colour(whole: Community) -> str:
    """The colour of a top-level community."""
    return PALETTE[(whole.rank - 1) % len(PALETTE)]


def member_order(member: Member) -> tuple[object, ...]:
    return ROLES.index(member.role), -member.centrality, -member.share, member.id


def member(person: Person, role: Role, share: float, centrality: float) -> Member:
    known = (person.id, person.name, person.outsider, person.documents)
    return Member(*known, role, share, centrality)


def left_outside(people: Iterable[Person], communities: Iterable[Community]) -> list[Person]:
    """The people in no community, the organisation's own and the most often named first."""
    housed = {member.id for community in communities for member in community.everyone}
    outside = (person for person in people if person.id not in housed)
    return sorted(outside, key=lambda person: (person.outsider, -person.documents, person.id))


def as_people(nodes: Sequence[Node]) -> list[Person]:
    known: list[Mapping[str, Any]] = [node.properties for node in nodes]
    return [
        Person(node.id, each["name"], not each["member"], each["documents"])
        for node, each in zip(nodes, known, strict=True)
    ]
