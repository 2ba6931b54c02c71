"""The state of a project, and its history."""

from datetime import date
from pathlib import Path

from msgspec import Struct, json

from corder.analysis.records import Period
from corder.api.core import Core, check_choice
from corder.base import history
from corder.base.entities import ENTITY_TYPES, EntityType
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

    def download(self) -> Path:
        """The cache folder, filled with all that corder would download on first need.

        A copy of it serves a machine that is offline. `server = "own"` leaves Neo4j out.
        """
        from corder.base.downloads import cache_folder, cached_spacy_model, fetch

        if self.settings.neo4j.server == "embedded":
            from corder.graph.server.java import browser_jar, jars

            fetch("Neo4j", jars(), self.progress, self.project)
            browser_jar()  # It cannot be made later in a read-only copy.
        cached_spacy_model(self.progress, self.project)
        return cache_folder()

    def timeline(self, name: str, type: EntityType | None = None, each: int = 5) -> list[Period]:
        """Year by year, the `each` strongest ties of one type in documents with a date.

        The type is by default topics, and people for a topic.
        """
        from corder.analysis.timeline import timeline

        check_choice("type", type, (None, *ENTITY_TYPES))
        with self._corpus() as corpus:
            return timeline(corpus, self._find(corpus, name), type, each)

    def changes(self, since: date | None = None, limit: int = 0) -> list[history.Change]:
        """The entities and people's ties that came or went in the last run, or since a day."""
        if not self.project.home.exists():
            raise self._not_built()
        with open_workspace(self.project) as workspace:
            changes = history.changes_since(workspace, since)
        kinds = (*ENTITY_TYPES, "term", "tie")
        changes.sort(key=lambda c: (kinds.index(c.kind), c.change, -c.weight, c.id, c.other_id))
        return changes[: limit or None]
