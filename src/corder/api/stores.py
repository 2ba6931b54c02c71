"""A project's cache and its connection to Neo4j, opened when a question needs them."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from corder.base.errors import Advice, CorderError, IncompleteRunError
from corder.base.history import successor
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings, read_settings
from corder.base.workspace import explaining_damage, open_workspace, project_id
from corder.pipeline.summary import RunSummary, last_runs
from corder.pipeline.unfinished import is_finishing, was_abandoned

if TYPE_CHECKING:
    from corder.analysis.terms.finder import TermFinder
    from corder.extract.curation.redaction import Redactor
    from corder.graph.connection import Connection
    from corder.graph.reader import Graph, Reader
    from corder.graph.server import Server
    from corder.pipeline.job import Job
    from corder.store.corpus import Corpus

Given = ParamSpec("Given")
Answer = TypeVar("Answer")


class Stores:
    """A project's cache and graph. Safe to share between threads."""

    def __init__(self, project: Project, progress: Progress) -> None:
        self.project, self.progress = project, progress
        self._connected: tuple[Connection, Reader] | None = None
        self._connecting = threading.Lock()
        self._memory: tuple[int | None, dict[str, Any]] = (None, {})

    def close(self) -> None:
        connected, self._connected = self._connected, None
        if connected:
            connected[0].close()

    def settings(self) -> Settings:
        return read_settings(self.project.settings_file)

    def built_settings(self) -> Settings:
        """The settings of a project that has sources."""
        if not (settings := self.settings()).sources:
            raise self._not_built()
        return settings

    def server(self) -> Server:
        from corder.graph.server import Server

        return Server(self.project, self.settings().neo4j, self.progress)

    def from_cache(
        self,
        ask: Callable[Concatenate[Corpus, Given], Answer],
        *arguments: Given.args,
        **named: Given.kwargs,
    ) -> Answer:
        """The answer to a question that needs no Neo4j."""
        with self._corpus() as corpus:
            return ask(corpus, *arguments, **named)

    def from_graph(
        self,
        ask: Callable[Concatenate[Corpus, Graph, Given], Answer],
        *arguments: Given.args,
        **named: Given.kwargs,
    ) -> Answer:
        """The answer to a question about the network. The embedded server starts if need be."""
        from corder.graph.reader import NoNetworkError

        while True:
            # A cache that must be rebuilt changes the graph, so that is done before reading begins.
            self.from_cache(lambda _: None)
            try:
                return self._connect()[1].read(
                    lambda graph: self.from_cache(ask, graph, *arguments, **named)
                )
            except NoNetworkError:
                # Forgetting someone replaces the store, which is then empty for a moment.
                if not is_finishing(self.project):
                    raise
                time.sleep(0.1)

    def from_terms(self, ask: Callable[[TermFinder], Answer]) -> Answer:
        from corder.analysis.terms.finder import TermFinder
        from corder.extract.curation.file import read_curation

        with self._corpus() as corpus:
            choices = self.settings().terms, read_curation(self.project)
            return ask(TermFinder(corpus, self.project, *choices, self.progress))

    def connection(self) -> Connection:
        """A connection for users' own writes, which works even if the network cannot be read."""
        self.require_workspace()
        return self._connect()[0]

    def require_workspace(self) -> None:
        if not self.project.home.exists():
            raise self._not_built()

    def run(self, job: Job, executor: Executor | str | None = None) -> RunSummary:
        from corder.pipeline.run import run

        if self._connected and self._connected[0].is_embedded != (
            job.settings.neo4j.server == "embedded"
        ):
            self.close()
        summary = run(self.project, job, self.progress, executor)
        if summary.failure:
            raise IncompleteRunError(summary.failure, summary)
        return summary

    @contextmanager
    def _corpus(self) -> Iterator[Corpus]:
        """The cache as of one finished run, even if another ends meanwhile."""
        from corder.store.cache import open_for_reading, version
        from corder.store.corpus import Corpus

        if was_abandoned(self.project):
            self._finish_decision()
        if not (db := open_for_reading(self.project)):
            self._rebuild_cache()
            db = open_for_reading(self.project)
            assert db, "a finished run leaves a cache"
        with closing(db), explaining_damage(self.project):
            current, memory = version(db), self._memory
            if memory[0] != current:
                memory = self._memory = (current, {"redactor": self._redactor()})
            yield Corpus(db, memory[1]["redactor"], memory[1], self._successor)

    def _connect(self) -> tuple[Connection, Reader]:
        from corder.graph.reader import Reader

        with self._connecting:
            if not self._connected:
                with open_workspace(self.project) as workspace:
                    project = project_id(workspace)
                connection = self.server().connect()
                self._connected = connection, Reader(connection, project)
            return self._connected

    def _successor(self, id: str) -> str | None:
        with open_workspace(self.project) as workspace:
            return successor(workspace, id)

    def _redactor(self) -> Redactor:
        from corder.extract.curation.file import read_redactor

        return read_redactor(self.project)

    def _finish_decision(self) -> None:
        """Make the stores agree with the curation file, after a run that was killed."""
        from corder.pipeline.job import Job

        # The cache is whole in any case, and a question that needs Neo4j reports what is wrong.
        with suppress(CorderError):
            self.run(Job("rebuild", self.settings(), fetch=False))

    def _rebuild_cache(self) -> None:
        """Make the cache again from the stored documents, after an upgrade or a deletion."""
        from corder.pipeline.job import Job

        if not last_runs(self.project)[1]:
            raise self._not_built()
        self.progress.note("Rebuilding the cache from the stored documents.")
        self.run(Job("rebuild", self.settings(), fetch=False))

    def _not_built(self) -> CorderError:
        command = "refresh" if self.settings().sources else "build"
        cause = f"{self.project.folder} holds no network yet."
        return CorderError(cause, Advice("Run {} first.", command))
