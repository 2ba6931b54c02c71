"""Bringing the stored documents up to date with their sources."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.base.workspace import open_workspace, transaction
from corder.crawler import safeguards, store
from corder.crawler.filters import is_url
from corder.crawler.folders import stage_path
from corder.crawler.reports import SourceReport
from corder.crawler.staging import Staging, distrust
from corder.crawler.store import Contents
from corder.crawler.web.launch import CrawlInterruptedError, stage_site
from corder.crawler.web.plans import plan_crawls


def collect(
    project: Project,
    settings: Settings,
    progress: Progress,
    *,
    homepages: Sequence[str] = (),
    own_files: Collection[Path] = (),
    confirm_deletions: bool = False,
) -> tuple[SourceReport, ...]:
    """Read every source, check what that would change, then store all of it or none.

    The caller holds the project's lock. `own_files` are left out of folders.
    """
    plans = plan_crawls(project, settings, homepages)
    results: dict[str, tuple[Staging, Contents]] = {}
    with _explaining_disk_errors(project), open_workspace(project) as workspace:
        # Files first: a mistake there should not have to wait for a crawl.
        for source in sorted(plans, key=is_url):
            staging = Staging(workspace, source)
            with _distrusting_on_failure(staging), progress.task(f"Reading {source}") as advance:
                if not is_url(source):
                    stage_path(staging, project.resolve(source), settings.crawl, own_files, advance)
                stage_site(staging, plans[source], advance)
                results[source] = staging, _checked(staging, confirm_deletions)
        with transaction(workspace):
            for source, (staging, new) in results.items():
                store.write_difference(workspace, source, staging.stored, new)
            store.sweep(workspace)
    return tuple(staging.report(new) for staging, new in (results[source] for source in plans))


def _checked(staging: Staging, confirm_deletions: bool) -> Contents:
    source, old, new = staging.source, staging.stored, staging.result()
    safeguards.check_not_empty(source, old, new, staging.skipped)
    if is_url(source):
        safeguards.check_not_one_page(source, old, new)
    if not confirm_deletions:
        safeguards.check_losses(source, old, new)
    return new


@contextmanager
def _distrusting_on_failure(staging: Staging) -> Iterator[None]:
    try:
        yield
    except CrawlInterruptedError:
        raise
    except CorderError:
        distrust(staging.workspace, staging.source)
        raise


@contextmanager
def _explaining_disk_errors(project: Project) -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise CorderError(
            f"Cannot store documents in {project.home}: {error}. "
            "Check its free space and run again; nothing stored earlier is lost."
        ) from error
