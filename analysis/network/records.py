"""What the questions about neighbourhoods answer with. Importing these costs nothing."""

from typing import Literal

from msgspec import Struct

from corder.analysis.search.records import Passage
from corder.base.entities import EntityType

TieType = Literal["WORKED_WITH", "AFFILIATED_WITH", "WORKS_ON", "AUTHORED", "KNOWS_ABOUT"]


class Related(Struct, frozen=True):
    id: str
    name: str
    type: EntityType
    score: float
    """R, the CORDER relation strength: its geometric mean for several targets. With more hops
    than one, personalised PageRank."""
    cooccurrences: int
    via: tuple[str, ...] = ()
    """For several targets, those that it is tied to. Beyond one hop, what leads to it."""
    outsider: bool = False


class Contribution(Struct, frozen=True):
    """One fragment's terms in the equation."""

    address: str
    relevance: float
    first_mentions: int
    second_mentions: int
    distance: float
    strength: float
    """relevance * f(first_mentions) * f(second_mentions) / distance"""
    weight: float
    """The strength times the number of shared fragments. These add up to the tie's weight."""
    passage: Passage


class Stated(Struct, frozen=True):
    """A record or a sentence that states a typed tie."""

    type: TieType
    people: int
    """How many people the work has. 0 for any other statement than a joint work."""
    passage: Passage


class Why(Struct, frozen=True):
    first_id: str
    first: str
    second_id: str
    second: str
    weight: float
    score: float
    """R: the weight over the number of all fragments."""
    cooccurrences: int
    contributions: tuple[Contribution, ...]
    """The largest first, up to the limit."""
    stated: tuple[Stated, ...] = ()
    """The newest first, up to the limit."""


class Step(Struct, frozen=True):
    """One entity on a path, with its tie to the one before."""

    id: str
    name: str
    type: EntityType
    closeness: float | None = None
    """From 0 to 1."""
    cooccurrences: int | None = None
    works: int | None = None
    """The joint works, or the documents that give a place. 0 if they are only named together."""


class Peer(Struct, frozen=True):
    id: str
    name: str
    score: float
    """From 0 to 1: how alike their interests are, by name and in meaning."""
    works_with: bool
    interests: tuple[str, ...]
    """The topics and projects that they share, the weightiest first. If they share none,
    the peer's own that are nearest in meaning.
    """
    interest_ids: tuple[str, ...]
    outsider: bool = False
    has_met: bool = False
    """Whether they work together, or a document names them together outside a long list."""


class TeamMember(Struct, frozen=True):
    id: str
    name: str
    topics: tuple[str, ...]
    score: float
    """The mean over those topics of their score as a share of the best expert's."""
    knows: tuple[str, ...]
    """The other members whom they already work with."""
    outsider: bool
    evidence: tuple[Passage, ...]
    """A passage for each of their topics."""


class Team(Struct, frozen=True):
    members: tuple[TeamMember, ...]
    uncovered: tuple[str, ...]
    """The topics on which nobody was found."""


class Period(Struct, frozen=True):
    """One year of an entity's timeline."""

    year: int
    documents: int
    names: tuple[str, ...]
    """What it was most strongly tied to in that year's documents, strongest first."""
    ids: tuple[str, ...]
    new: tuple[str, ...]
    """Those of the names that no earlier year has."""
