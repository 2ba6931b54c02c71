"""Building and refreshing."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import TYPE_CHECKING

from msgspec.structs import replace

from corder.api.arguments import user_path
from corder.api.core import Core, FilePath
from corder.base.errors import CorderError, IncompleteRunError, UsageError
from corder.base.files import expanded
from corder.pipeline.summary import RunSummary

if TYPE_CHECKING:
    from corder.pipeline.run import Job


class Building(Core):
    def build(
        self,
        *sources: FilePath,
        people: FilePath | None = None,
        organizations: FilePath | None = None,
        projects: FilePath | None = None,
        topics: FilePath | None = None,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        max_pages: int | None = None,
        max_depth: int | None = None,
        own_server: bool = False,
        confirm_deletions: bool = False,
        executor: Executor | str | None = None,
    ) -> RunSummary:
        """Add URLs, folders or files to the sources in `corder.toml`, and build the network.

        The work on each document runs on `executor`: any `Executor`, or the address of a Dask
        scheduler. By default it runs on this machine's cores.
        """
        from corder.pipeline.run import Job

        old = self.settings
        lists = {
            "people": people,
            "organizations": organizations,
            "projects": projects,
            "topics": topics,
        }
        crawl = replace(
            old.crawl,
            include=_union(old.crawl.include, include),
            exclude=_union(old.crawl.exclude, exclude),
            max_pages=max_pages or old.crawl.max_pages,
            max_depth=old.crawl.max_depth if max_depth is None else max_depth,
        )
        settings = replace(
            old,
            sources=_union(old.sources, [self._source(source) for source in sources]),
            lists=replace(
                old.lists, **{k: self._recorded(path) for k, path in lists.items() if path}
            ),
            crawl=crawl,
            neo4j=replace(old.neo4j, server="own") if own_server else old.neo4j,
        )
        if not settings.sources:
            raise UsageError("Name a source: a site's URL, a folder or a file.")
        return self._run(Job("build", settings, True, confirm_deletions), executor)

    def refresh(
        self,
        *,
        fetch: bool = True,
        confirm_deletions: bool = False,
        executor: Executor | str | None = None,
    ) -> RunSummary:
        """Fetch what changed and update the network. The server is left as it was found.

        With `fetch=False`, only changes to the settings, the lists and the curation are applied.
        If much of a source cannot be read, the rest is published and `IncompleteRunError` raised.
        """
        from corder.pipeline.run import Job

        if not (settings := self.settings).sources:
            raise self._not_built()
        return self._run(
            Job("refresh", settings, fetch, confirm_deletions, keep_server=False), executor
        )

    def remove(self, source: FilePath) -> RunSummary:
        """Take a source out of `corder.toml`, and its documents out of the project."""
        from corder.pipeline.run import Job

        settings = self.settings
        meant = {os.fspath(source), self._source(source, must_exist=False)}
        kept = tuple(
            s for s in settings.sources if s.rstrip("/") not in {m.rstrip("/") for m in meant}
        )
        if kept == settings.sources:
            known = ", ".join(settings.sources) or "none"
            raise CorderError(f"{source} is not a source of this project. Its sources: {known}.")
        return self._run(Job("remove", replace(settings, sources=kept), fetch=False), None)

    def demo(self) -> RunSummary:
        """Build the network of a small invented institute, whose site is served on loopback."""
        from corder.demo.serving import demo_address, is_demo
        from corder.pipeline.run import Job

        settings = self.settings
        if not all(map(is_demo, settings.sources)):
            raise CorderError(
                f"{self.project.folder} has sources of its own. Run the demo in another folder: "
                "corder -C demo demo"
            )
        return self._run(
            Job("build", replace(settings, sources=(demo_address(settings.sources),))), None
        )

    def _run(self, job: Job, executor: Executor | str | None) -> RunSummary:
        from corder.demo.serving import serving_demo
        from corder.pipeline.run import run_exclusively

        self.close()
        first = not self.project.home.exists()
        try:
            with serving_demo(job.settings.sources if job.fetch else ()):
                summary = run_exclusively(self.project, job, self.progress, executor)
        except CorderError as error:
            if first and error.exit_code == 1 and not self.settings.sources:
                shutil.rmtree(self.project.home, ignore_errors=True)
            raise
        self._after_run()
        if summary.failure:
            raise IncompleteRunError(summary.failure, summary)
        return summary

    def _source(self, source: FilePath, must_exist: bool = True) -> str:
        """As `corder.toml` records it."""
        text = os.fspath(source).strip()
        if re.match(r"https?://", text, re.IGNORECASE):
            return text
        if must_exist and not (text and os.path.exists(expanded(text))):  # noqa: PTH110
            raise CorderError(
                f"There is no file or folder “{text}”. Check the path, or for a site give its "
                "whole address, such as https://lab.example/."
            )
        return self._recorded(text)

    def _recorded(self, path: FilePath) -> str:
        """Within the project, a path is relative, so that the folder can be moved or shared."""
        whole = user_path(path)
        inside = whole.is_relative_to(self.project.folder)
        return (whole.relative_to(self.project.folder) if inside else whole).as_posix()


def _union(known: Sequence[str], more: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*known, *more]))
