"""What collecting one source came to."""

from msgspec import Struct


class Skipped(Struct, frozen=True, order=True):
    key: str
    reason: str


class SourceReport(Struct, frozen=True):
    source: str
    documents: int
    """How many are stored now."""
    added: int = 0
    changed: int = 0
    removed: int = 0
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
