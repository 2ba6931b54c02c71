"""What the explorer's own questions answer with. Importing these costs nothing."""

from msgspec import Struct

from corder.analysis.records import EntityRow
from corder.analysis.report.shapes import Drawing


class Membership(Struct, frozen=True):
    """A community that a person is in, or that a topic, project or organization stands out in."""

    id: str
    label: str
    number: int
    colour: str
    role: str
    """A person's: core, peripheral or visitor. Otherwise empty."""


class Card(EntityRow, frozen=True):
    """What heads an entity's page."""

    groups: tuple[str, ...]
    homepage: str
    outsider: bool
    """There is a list of people, and this person is not on it."""
    communities: tuple[Membership, ...]


class Source(Struct, frozen=True):
    """A document that names an entity."""

    id: str
    title: str
    address: str
    date: str
    mentions: int


class Surroundings(Struct, frozen=True):
    """An entity amid its strongest ties."""

    drawing: Drawing
    ends: tuple[tuple[str, str], ...]
    """For each of the drawing's lines, the ids of the entities that it joins."""
