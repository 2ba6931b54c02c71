"""What every part of `Network` shares: the project, its cache and its connection to Neo4j."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Any, Self, TypeVar

from corder.api.arguments import FilePath as FilePath
from corder.api.arguments import user_path
from corder.base.entities import EntityType
from corder.base.errors import CorderError, UsageError
from corder.base.history import last_summary, successor
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.workspace import damaged, open_workspace, project_id

if TYPE_CHECKING:
    from corder.base.settings import Settings
    from corder.extract.cache.corpus import Corpus
    from corder.extract.cache.entities import StoredEntity
    from corder.graph.connection import Connection
    from corder.graph.reading import NetworkState
    from corder.graph.server import Server

Answer = TypeVar("Answer")


class Core:
    def __init__(self, folder: FilePath = ".", progress: Progress | None = None) -> None:
        self.project = Project(user_path(folder))
        self.progress = progress or Progress()
        self._connection: Connection | None = None
        self._connecting = threading.Lock()
        self._memory: tuple[int | None, dict[str, Any]] = (None, {})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The server stays up until it has been idle for a while."""
        if connection := self._connection:
            self._connection = None
            connection.close()

    @property
    def settings(self) -> Settings:
        """`corder.toml` as it is now."""
        from corder.base.settings.file import read_settings

        return read_settings(self.project.settings_file)

    @property
    def db(self) -> Server:
        """The Neo4j server: `start`, `stop`, `status` and `password`."""
        from corder.graph.server import Server

        return Server(self.project, self.settings.neo4j, self.progress)

    @contextmanager
    def _corpus(self) -> Iterator[Corpus]:
        """The cache as of one finished run, even if another ends meanwhile."""
        from corder.extract.cache import database
        from corder.extract.cache.corpus import Corpus

        if not (db := database.open_for_reading(self.project)):
            self._restore_cache()
            db = database.open_for_reading(self.project)
            assert db, "a finished run leaves a cache"
        with closing(db):
            db.execute("BEGIN")
            inputs, memory = database.recall(db, "inputs", int), self._memory
            if memory[0] != inputs:
                memory = self._memory = (inputs, {})
            try:
                yield Corpus(db, memory[1])
            except sqlite3.DatabaseError as error:
                raise damaged(self.project, error) from error

    def _graph(self) -> Connection:
        with self._connecting:
            self._connection = self._connection or self.db.connect()
            return self._connection

    def _ask(self, ask: Callable[[Connection, NetworkState], Answer]) -> Answer:
        """Ask Neo4j, and never take an answer from half a network."""
        from corder.graph.reading import consistently

        with open_workspace(self.project) as workspace:
            project = project_id(workspace)
        graph = self._graph()
        return consistently(graph, project, lambda state: ask(graph, state))

    def _find(self, corpus: Corpus, name: str, type: EntityType | None = None) -> StoredEntity:
        from corder.analysis.lookup import find_entity

        return find_entity(corpus, name, self._successor, type)

    def _successor(self, id: str) -> str | None:

        with open_workspace(self.project) as workspace:
            return successor(workspace, id)

    def _restore_cache(self) -> None:
        """After an upgrade or a deletion, the cache is made again from what was fetched."""
        from corder.pipeline.run import Job, run_exclusively

        built = False
        if self.project.home.exists():
            with open_workspace(self.project) as workspace:
                built = last_summary(workspace) is not None
        if not built:
            raise self._not_built()
        self.progress.note("Rebuilding the cache from the stored documents.")
        run_exclusively(self.project, Job("rebuild", self.settings, fetch=False), self.progress)

    def _after_run(self) -> None:
        """Called once a build, a refresh or a decision has changed the network."""

    def _not_built(self) -> CorderError:
        advice = (
            "`corder refresh`"
            if self.settings.sources
            else "`corder build SOURCE` or `corder demo`"
        )
        return CorderError(f"{self.project.folder} holds no network yet. Run {advice} first.")


def check_choice(option: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        known = ", ".join(str(choice) for choice in choices if choice is not None)
        raise UsageError(f"“{value}” is not a {option}. Choose from {known}.")
