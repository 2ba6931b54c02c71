"""What a report says, before it is given a format."""

from msgspec import Struct

from corder.analysis.communities.records import Community, KeyDocument, Member, Person
from corder.analysis.report.drawing import Drawing
from corder.analysis.search.records import Passage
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


class Quote(Struct, frozen=True):
    passage: Passage
    person: str
    """The name of the person that it is evidence for."""


class Section(Struct, frozen=True):
    badge: Badge
    community: Community
    """With only the organisation's own people as members and visitors."""
    others: tuple[Member, ...]
    """Its members who are not the organisation's own."""
    parts: tuple[Community, ...]
    quote: Quote | None


class Reach(Struct, frozen=True):
    community: Badge
    through: tuple[str, ...]
    """The names of the closest colleagues there."""


class Broker(Struct, frozen=True):
    person: PersonRef
    share: float
    """The part of their work with colleagues that crosses into other communities."""
    reaches: tuple[Reach, ...]


class SoleExpert(Struct, frozen=True):
    """A topic that rests on one person."""

    topic: str
    person: PersonRef
    share: float
    """Their part of the weight of the topic's ties to the organisation's people."""
    passages: int
    documents: int
    next: str
    """The name of the colleague with the next strongest tie, if anyone has one."""
    latest: str
    """The date of the newest of those documents, if any has one."""


class Strangers(Struct, frozen=True):
    first: PersonRef
    second: PersonRef
    topics: tuple[str, ...]


class DistantGroups(Struct, frozen=True):
    first: Badge
    second: Badge
    topics: tuple[str, ...]


class Cell(Struct, frozen=True):
    passages: int
    shade: int
    """From 0 for none to 5 for the most that anyone shown has of the topic."""


class HeatRow(Struct, frozen=True):
    person: PersonRef
    cells: tuple[Cell, ...]


class HeatMap(Struct, frozen=True):
    topics: tuple[str, ...]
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


class ProfileTie(Struct, frozen=True):
    name: str
    passages: int
    strength: float
    """Where the strongest tie of its type has 1."""


class Profile(Struct, frozen=True):
    origin: Provenance
    person: PersonRef
    outsider: bool
    title: str
    groups: tuple[str, ...]
    documents: int
    role: str
    """In their home community."""
    visits: tuple[Badge, ...]
    circle: Drawing
    topics: tuple[ProfileTie, ...]
    colleagues: tuple[Person, ...]
    organizations: tuple[ProfileTie, ...]
    projects: tuple[ProfileTie, ...]
    sole_topics: tuple[SoleExpert, ...]
    strangers: tuple[Strangers, ...]
    quotes: tuple[Quote, ...]
    key_documents: tuple[KeyDocument, ...]
