"""What every stage of a run is given."""

import sqlite3
from dataclasses import dataclass

from msgspec import Struct

from corder.base.entities import TYPES
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.extract.keyphrases.tagging import English
from corder.extract.resolution.curation import Curation, read_curation
from corder.extract.resolution.lists import read_list
from corder.extract.resolution.records import ListedName
from corder.pipeline.workers import Workers


class Choices(Struct, frozen=True):
    """All that the user has decided. With the stored documents, it determines the network."""

    settings: Settings
    listed: tuple[ListedName, ...]
    curation: Curation

    @classmethod
    def read(cls, project: Project, settings: Settings) -> "Choices":
        listed = [
            name
            for type, info in TYPES.items()
            if (path := getattr(settings.lists, info.plural))
            for name in read_list(project.resolve(path), type)
        ]
        return cls(settings, tuple(listed), read_curation(project.curation_file))


@dataclass(frozen=True)
class Context:
    choices: Choices
    workspace: sqlite3.Connection
    cache: sqlite3.Connection
    workers: Workers
    project: Project
    progress: Progress

    @property
    def settings(self) -> Settings:
        return self.choices.settings

    @property
    def english(self) -> English:
        return English(self.project, self.progress)
