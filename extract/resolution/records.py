"""What goes into entity resolution, and what comes out."""

from dataclasses import dataclass, field

from msgspec import Struct

from corder.base.entities import Entity, EntityType


class ListedName(Struct, frozen=True):
    type: EntityType
    name: str
    aliases: tuple[str, ...] = ()
    homepage: str = ""
    groups: tuple[str, ...] = ()
    broader: tuple[str, ...] = ()
    """Names of the topics above this one in a taxonomy."""
    title: str = ""
    email: str = ""
    is_inferred: bool = False
    """Whether it is not the user's, but made from what the site says of itself."""


class TypedName(Struct, frozen=True, gc=False):
    """A string that was accepted as a name or a topic, and how often the site writes it."""

    text: str
    type: EntityType
    count: int = 1
    rosters: tuple[str, ...] = ()
    """The lists of different people that it stands on."""


class Forgotten(Struct, frozen=True):
    """Someone who must become no entity."""

    key: str
    spellings: frozenset[str]
    namesakes: frozenset[str]
    """The spellings that are other people's."""


class MergeCandidate(Struct, frozen=True, gc=False):
    """Two entities, by id, that may be one. They stay apart until a person decides."""

    first: str
    second: str
    reason: str
    similarity: float
    """StrSim of Zhu et al.: the longer name's length over the Levenshtein distance."""


class Resolution(Struct, frozen=True):
    entities: dict[str, Entity]
    forms: dict[str, tuple[str, ...]]
    """Each written form, with the ids it may stand for."""
    merge_candidates: tuple[MergeCandidate, ...] = ()
    variants: dict[str, list[str]] = {}
    """By key, the spellings of forgotten people that were not known to be theirs."""


Spellings = dict[str, list[str]]
"""A key, and the written forms that differ from each other in nothing that matters."""


@dataclass
class Grouping:
    """What the rules for one type make of its keys. Each key is in a group or is shared."""

    groups: list[list[str]] = field(default_factory=list)
    shared: dict[str, list[str]] = field(default_factory=dict)
    """A short form that fits several groups, with a key from each."""
    merge_candidates: list[tuple[str, str, str]] = field(default_factory=list)
    """Two keys and a reason."""
    inverted: set[str] = field(default_factory=set)
    """Keys of people written with the family name first and no comma."""
