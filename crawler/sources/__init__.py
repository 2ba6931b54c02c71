"""The kinds of source. A new kind is a class with the methods of `Source`, listed in `_KINDS`."""

from collections.abc import Collection
from pathlib import Path
from typing import Protocol

from corder.base.progress import Advance
from corder.base.project import Project
from corder.crawler.sources.folder import Folder
from corder.crawler.sources.git import History
from corder.crawler.sources.site import Site
from corder.crawler.staging import Staging
from corder.crawler.web.messages import Coverage, Plan


class Source(Protocol):
    def __init__(self, project: Project, name: str) -> None: ...

    @staticmethod
    def accepts(name: str) -> bool:
        """Whether what the user typed is a source of this kind."""

    def recorded(self, must_exist: bool) -> str:
        """Its name as `corder.toml` should have it."""

    def label(self) -> str:
        """A short name for reports, without passwords or account names."""

    def start(self) -> str:
        """The address at which its crawl starts. Empty if it is not on the web."""

    def stage(
        self, staging: Staging, plan: Plan, own_files: Collection[Path], advance: Advance
    ) -> Coverage | None:
        """How far its crawl got, if there was one. Its documents are now in `staging`."""


_KINDS: tuple[type[Source], ...] = (History, Site, Folder)


def open_source(project: Project, name: str) -> Source:
    return next(kind for kind in _KINDS if kind.accepts(name))(project, name)
