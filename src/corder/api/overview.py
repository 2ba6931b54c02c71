"""The state of a project, and its history."""

from datetime import date

from msgspec import Struct, json

from corder.api.core import Core
from corder.base import history
from corder.base.entities import ENTITY_TYPES
from corder.base.workspace import open_workspace
from corder.pipeline.summary import RunSummary, SkippedDocuments

_RUNS_SHOWN = 10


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


class Overview(Core):
    def status(self) -> Status:
        """What the network holds, what the last fetch skipped, and how the last runs ended."""
        sources = self.settings.sources
        runs: tuple[history.Run, ...] = ()
        summary = None
        if self.project.home.exists():
            with open_workspace(self.project) as workspace:
                runs = tuple(history.recent_runs(workspace, _RUNS_SHOWN))
                summary = history.last_summary(workspace)
        if not summary:
            types = dict.fromkeys(map(str, ENTITY_TYPES), 0)
            return Status(0, 0, 0, types, sources, (), next(iter(runs), None), runs)
        with self._corpus() as corpus:
            totals = corpus.totals()
        skipped = json.decode(summary, type=RunSummary).skipped
        counts = (totals.documents, sum(totals.types.values()), totals.relations)
        return Status(*counts, totals.types, sources, skipped, runs[0], runs)

    def changes(self, since: date | None = None, limit: int = 0) -> list[history.Change]:
        """The entities and people's ties that came or went in the last run, or since a day."""
        if not self.project.home.exists():
            raise self._not_built()
        with open_workspace(self.project) as workspace:
            changes = history.changes_since(workspace, since)
        kinds = (*ENTITY_TYPES, "term", "tie")
        changes.sort(key=lambda c: (kinds.index(c.kind), c.change, -c.weight, c.id, c.other_id))
        return changes[: limit or None]
