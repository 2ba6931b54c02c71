"""What every stage of a run is given."""

import sqlite3
from dataclasses import dataclass

from msgspec import Struct

from corder.base.entities import ENTITY_TYPES
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.extract.curation import Curation, read_curation
from corder.extract.lists.read import read_list
from corder.extract.lists.records import ListedName
from corder.pipeline.workers import Workers


class Choices(Struct, frozen=True):
    """All that the user has decided. With the stored documents, it determines the network."""

    settings: Settings
    listed: tuple[ListedName, ...]
    curation: Curation

    @classmethod
    def read(cls, project: Project, settings: Settings) -> "Choices":
        lists = settings.lists
        paths = (lists.people, lists.organizations, lists.projects, lists.topics)
        listed = [
            name
            for type, path in zip(ENTITY_TYPES, paths, strict=True)
            if path
            for name in read_list(project.resolve(path), type)
        ]
        return cls(settings, tuple(listed), read_curation(project.curation_file))


@dataclass(frozen=True)
class Context:
    choices: Choices
    workspace: sqlite3.Connection
    cache: sqlite3.Connection
    workers: Workers
    progress: Progress

    @property
    def settings(self) -> Settings:
        return self.choices.settings
