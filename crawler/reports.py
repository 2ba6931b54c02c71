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
    kept: int = 0
    """How many could not be read, and stay as they were."""
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """What even an unattended run should say."""
    failure: str = ""
    """Set if so much could not be read that the run must fail."""
