"""What a run tells its caller, and what a project tells of its runs."""

from collections.abc import Callable
from datetime import date
from typing import TYPE_CHECKING

from msgspec import Struct, json

from corder.base import history
from corder.base.entities import ENTITY_TYPES
from corder.base.project import Project
from corder.base.settings import FieldUse
from corder.base.workspace import open_workspace

if TYPE_CHECKING:
    from corder.store.corpus import Totals

_RUNS_SHOWN = 10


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
    languages: dict[str, int] = {}
    """By ISO 639 code, the words in each language's documents."""


class Status(Struct, frozen=True):
    documents: int
    entities: int
    relations: int
    types: dict[str, int]
    sources: tuple[str, ...]
    skipped: tuple[SkippedDocuments, ...]
    last_run: history.Run | None
    runs: tuple[history.Run, ...]
    """The latest first."""
    fields: tuple[FieldUse, ...] = ()
    """How the fields of front matter and data files were understood."""


def last_runs(project: Project) -> tuple[tuple[history.Run, ...], RunSummary | None]:
    """The latest runs, and the summary of the last that fetched."""
    if not project.home.exists():
        return (), None
    with open_workspace(project) as workspace:
        runs, summary = history.recent_runs(workspace, _RUNS_SHOWN), history.last_summary(workspace)
    return tuple(runs), json.decode(summary, type=RunSummary) if summary else None


def status(
    project: Project,
    sources: tuple[str, ...],
    contents: Callable[[], tuple["Totals", tuple[FieldUse, ...]]],
) -> Status:
    runs, summary = last_runs(project)
    if not summary:
        types = dict.fromkeys(map(str, ENTITY_TYPES), 0)
        return Status(0, 0, 0, types, sources, (), next(iter(runs), None), runs)
    now, fields = contents()
    counts = (now.documents, sum(now.types.values()), now.relations)
    return Status(*counts, now.types, sources, summary.skipped, runs[0], runs, fields)


def changes(project: Project, since: date | None) -> list[history.Change]:
    """What the last run changed, or all since a day: by kind, the largest first."""
    with open_workspace(project) as workspace:
        found = history.changes_since(workspace, since)
    kinds = (*ENTITY_TYPES, "term", "tie")
    return sorted(found, key=lambda c: (kinds.index(c.kind), c.change, -c.weight, c.id, c.other_id))
