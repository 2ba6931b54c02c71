"""What a run tells its caller."""

from msgspec import Struct


class SkippedDocuments(Struct, frozen=True):
    reason: str
    count: int
    keys: tuple[str, ...]
    """The first of them."""


class SourceSummary(Struct, frozen=True):
    source: str
    documents: int
    added: int
    changed: int
    removed: int
    kept: int = 0
    """How many could not be read, and stay as they were."""


class RunSummary(Struct, frozen=True):
    documents: int
    words: int
    entities: int
    types: dict[str, int]
    relations: int
    sources: tuple[SourceSummary, ...]
    skipped: tuple[SkippedDocuments, ...]
    notes: tuple[str, ...]
    written: dict[str, int]
    """The nodes and relationships that Neo4j had to write and remove."""
    seconds: float
    warnings: tuple[str, ...] = ()
    """What even an unattended run should say."""
    failure: str = ""
    """Set if so much could not be read that the run counts as failed."""
