"""What a report says, before it is given a format."""

from msgspec import Struct

from corder.analysis.communities.records import Community, Member, Person
from corder.analysis.profiles import Profile, StatedTie
from corder.analysis.report.drawing import Drawing
from corder.base.history import Change


class Badge(Struct, frozen=True):
    """A community, as the report refers to it."""

    id: str
    number: int
    label: str
    colour: str


class PersonRef(Struct, frozen=True):
    """A person, with their home community if they have one."""

    id: str
    name: str
    home: Badge | None


class Expertise(Struct, frozen=True):
    """One person's works on one topic."""

    person: PersonRef
    topic: StatedTie


class Section(Struct, frozen=True):
    badge: Badge
    community: Community
    others: tuple[Member, ...]
    """The outsiders who are closest to it, if the report names outsiders."""
    parts: tuple[Community, ...]
    evidence: tuple[Expertise, ...]
    """A member's work on each topic of its label."""
    joint_work: tuple[str, StatedTie] | None
    """Where it has no topic: a member's name, and the strongest tie within it, which is theirs."""


class Reach(Struct, frozen=True):
    community: Badge
    through: tuple[StatedTie, ...]
    """The closest colleagues there."""


class Broker(Struct, frozen=True):
    person: PersonRef
    share: float
    """The part of their joint work with colleagues that crosses into other communities."""
    reaches: tuple[Reach, ...]


class SoleExpert(Struct, frozen=True):
    """A topic that rests on one person."""

    holder: Expertise
    share: float
    """Their part of all members' works on it."""
    next: str
    """The name of the member with the next most works on it, if anyone has one."""
    next_works: int


class Strangers(Struct, frozen=True):
    """Two people, each with their work on the first of the topics that they share."""

    first: Expertise
    second: Expertise
    topics: tuple[str, ...]


class DistantGroups(Struct, frozen=True):
    """A member of each of two communities, with their work on a topic that both have."""

    first: Expertise
    second: Expertise


class Cell(Struct, frozen=True):
    works: int
    shade: int
    """From 0 for none to 5 for the most that anyone has of the topic."""


class HeatRow(Struct, frozen=True):
    person: PersonRef
    cells: tuple[Cell, ...]


class HeatMap(Struct, frozen=True):
    topics: tuple[Expertise, ...]
    """For each column, the person with the most works on it."""
    rows: tuple[HeatRow, ...]


class Provenance(Struct, frozen=True):
    """What a report was made from."""

    title: str
    sources: tuple[str, ...]
    date: str
    documents: int
    years: tuple[str, ...]
    """The first and the last of the dated documents, or neither."""
    algorithm: str


class Report(Struct, frozen=True):
    origin: Provenance
    has_list: bool
    people: int
    """The organisation's own."""
    others: int
    map: Drawing
    sections: tuple[Section, ...]
    described: int
    """How many of the sections are worth a full description. The others get a row in a table."""
    brokers: tuple[Broker, ...]
    sole_holders: tuple[SoleExpert, ...]
    sole_count: int
    strangers: tuple[Strangers, ...]
    distant_groups: tuple[DistantGroups, ...]
    heat_map: HeatMap
    outside: tuple[Person, ...]
    changes: tuple[Change, ...] | None
    """None after a first build."""


class PersonReport(Struct, frozen=True):
    """What fits on one page of a person's profile."""

    origin: Provenance
    profile: Profile
    home: Badge | None
    sole_topics: tuple[SoleExpert, ...]
    strangers: tuple[Strangers, ...]
