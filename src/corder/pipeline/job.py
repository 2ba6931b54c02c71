"""What each command asks of a run."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from corder.base.errors import CorderError, UsageError
from corder.base.files import FilePath
from corder.base.project import Project
from corder.base.settings import Settings
from corder.crawler.sources import open_source
from corder.demo import demo_address, is_demo

if TYPE_CHECKING:
    from corder.extract.curation.decisions import Curation
    from corder.store.corpus import Corpus


@dataclass(frozen=True)
class Job:
    command: str
    settings: Settings
    fetch: bool = True
    confirm_deletions: bool = False
    keep_server: bool = True
    """Whether a server that this run starts stays up after it."""
    edit: Callable[["Corpus", "Curation"], "Curation"] | None = None
    """Gives the curation that the run is to apply and save. It is called under the lock."""


def building(
    project: Project,
    old: Settings,
    sources: Sequence[FilePath],
    lists: Mapping[str, FilePath | None],
    include: Sequence[str],
    exclude: Sequence[str],
    max_pages: int | None,
    max_depth: int | None,
    own_server: bool,
) -> Settings:
    """The settings with what `build` was given."""
    named = [_recorded(project, source, must_exist=True) for source in sources]
    if not (old.sources or named):
        raise UsageError("Name a source: a site's URL, a folder or a file.")
    return replace(
        old,
        sources=_union(old.sources, named),
        lists=replace(old.lists, **{k: project.recorded(v) for k, v in lists.items() if v}),
        crawl=replace(
            old.crawl,
            include=_union(old.crawl.include, include),
            exclude=_union(old.crawl.exclude, exclude),
            max_pages=max_pages or old.crawl.max_pages,
            max_depth=old.crawl.max_depth if max_depth is None else max_depth,
        ),
        neo4j=replace(old.neo4j, server="own") if own_server else old.neo4j,
    )


def removing(project: Project, settings: Settings, source: FilePath) -> Job:
    spellings = (os.fspath(source), _recorded(project, source, must_exist=False))
    meant = {spelling.rstrip("/") for spelling in spellings}
    kept = tuple(name for name in settings.sources if name.rstrip("/") not in meant)
    if kept == settings.sources:
        known = ", ".join(settings.sources) or "none"
        raise CorderError(f"{source} is not a source of this project. Its sources: {known}.")
    return Job("remove", replace(settings, sources=kept), fetch=False)


def tracking(settings: Settings, names: tuple[str, ...]) -> Job:
    return Job("terms", replace(settings, terms=replace(settings.terms, track=names)), fetch=False)


def demo(project: Project, settings: Settings) -> Job:
    if not all(map(is_demo, settings.sources)):
        raise CorderError(
            f"{project.folder} has sources of its own. Run the demo in another folder."
        )
    return Job("build", replace(settings, sources=(demo_address(settings.sources),)))


def _recorded(project: Project, source: FilePath, must_exist: bool) -> str:
    return open_source(project, os.fspath(source).strip()).recorded(must_exist)


def _union(known: Sequence[str], more: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*known, *more]))
