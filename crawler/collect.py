"""Bringing the stored documents up to date with their sources."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.base.workspace import open_workspace, transaction
from corder.crawler import safeguards, store
from corder.crawler.documents import SourceReport
from corder.crawler.safeguards import keep_cut_files
from corder.crawler.sources import open_source
from corder.crawler.staging import Staging, distrust
from corder.crawler.store import Contents
from corder.crawler.web.launch import CrawlInterruptedError, is_homepage, plan_crawls
from corder.crawler.web.messages import Coverage, Plan
from corder.crawler.web.stale_pages import drop_unreached, keep_behind_error_pages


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
    sources = {name: open_source(project, name) for name in settings.sources}
    starts = {name: source.start() for name, source in sources.items()}
    plans = plan_crawls(project, settings.crawl, starts, homepages)
    results: dict[str, tuple[Staging, Contents]] = {}
    with _explaining_disk_errors(project), open_workspace(project) as workspace:
        # Files first: a mistake there should not have to wait for a crawl.
        for source in sorted(sources, key=lambda name: bool(starts[name])):
            staging = Staging(workspace, source, confirm_deletions)
            with _distrusting_on_failure(staging), progress.task(f"Reading {source}") as advance:
                coverage = sources[source].stage(staging, plans[source], own_files, advance)
                _weigh_evidence(staging, coverage)
                results[source] = staging, _checked(staging)
        with transaction(workspace):
            for source, (staging, new) in results.items():
                store.write_difference(workspace, source, staging.stored, new)
                if staging.routes:
                    store.write_routes(workspace, source, staging.routes)
            store.sweep(workspace)
    return tuple(_report(*results[source], plan) for source, plan in plans.items())


def _weigh_evidence(staging: Staging, coverage: Coverage | None) -> None:
    """Settle what only the whole source shows: which answers were failures, and what has gone."""
    keep_cut_files(staging)
    if coverage:
        keep_behind_error_pages(staging)
        drop_unreached(staging, coverage)


def _checked(staging: Staging) -> Contents:
    # That a document has become private is evidence enough, however many have.
    old, new = safeguards.without(staging.stored, staging.private), staging.result()
    if old.entries or not staging.stored.entries:
        safeguards.check_not_empty(staging.source, old, new, staging.skipped.values())
    if not staging.confirmed:
        safeguards.check_losses(staging.source, old, new)
    return new


def _report(staging: Staging, new: Contents, plan: Plan) -> SourceReport:
    report, kept = staging.report(new), staging.kept()
    if not kept:
        return report
    message = safeguards.describe_failures(staging, kept)
    if safeguards.much_failed(staging, [e for e in kept if not is_homepage(e.origin, plan)]):
        return replace(report, failure=message)
    return replace(report, warnings=(message, *report.warnings))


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
