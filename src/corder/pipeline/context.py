"""What every stage of a run is given."""

import sqlite3
from dataclasses import dataclass, replace
from functools import cached_property, partial

from msgspec import Struct

from corder.base.entities import TYPES
from corder.base.history import successor
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.extract.curation.decisions import Curation
from corder.extract.curation.redaction import Redactor
from corder.extract.jobs import Suppression
from corder.extract.keyphrases.tagging import English
from corder.extract.resolution.lists import read_list
from corder.extract.resolution.records import ListedName
from corder.pipeline.workers import Workers
from corder.store.corpus import Corpus


class Choices(Struct, frozen=True):
    """All that the user has decided. With the stored documents, it determines the network."""

    settings: Settings
    listed: tuple[ListedName, ...]
    curation: Curation

    @classmethod
    def read(cls, project: Project, settings: Settings, curation: Curation) -> "Choices":
        listed = [
            name
            for type, info in TYPES.items()
            if (path := getattr(settings.lists, info.plural))
            for name in read_list(project.resolve(path), type)
        ]
        return cls(settings, tuple(listed), curation)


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

    @cached_property
    def suppression(self) -> Suppression:
        return Suppression(self.choices.curation.forgotten, self.settings.documents.exclude)

    @property
    def redact(self) -> Redactor:
        return self.suppression.redact

    def corpus(self) -> Corpus:
        """The cache as it stands now."""
        return Corpus(self.cache, self.redact, successor=partial(successor, self.workspace))

    def with_curation(self, curation: Curation) -> "Context":
        return replace(self, choices=Choices(self.settings, self.choices.listed, curation))
