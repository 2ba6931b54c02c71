"""A whole run: fetch the sources, update the network, and tell what happened."""

import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from time import perf_counter

import msgspec
from msgspec.structs import asdict, astuple

from corder.base import history
from corder.base.downloads import spacy_model
from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.base.settings.file import read_settings, record_inputs
from corder.base.workspace import open_workspace
from corder.crawler import store
from corder.crawler.collect import collect
from corder.crawler.reports import SourceReport
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.database import open_for_writing
from corder.extract.english import load_english
from corder.graph.connection import Connection
from corder.graph.publish import Published, check_ownership
from corder.graph.server import Server
from corder.pipeline.context import Choices, Context
from corder.pipeline.dates import admit_due_dates
from corder.pipeline.guard import exclusive
from corder.pipeline.network import update_network
from corder.pipeline.summary import RunSummary, SkippedDocuments, SourceSummary
from corder.pipeline.workers import Workers, open_workers

_KEYS_LISTED = 200


@dataclass(frozen=True)
class Job:
    command: str
    settings: Settings
    fetch: bool = True
    confirm_deletions: bool = False
    keep_server: bool = True
    """Whether a server that this run starts stays up after it."""


def run_exclusively(
    project: Project, job: Job, progress: Progress, executor: Executor | str | None = None
) -> RunSummary:
    with exclusive(project, job.command), open_workers(executor) as workers:
        return run(project, job, workers, progress)


def run(project: Project, job: Job, workers: Workers, progress: Progress) -> RunSummary:
    """The caller holds the project's lock."""
    started = perf_counter()
    choices = Choices.read(project, job.settings)
    server = Server(project, job.settings.neo4j, progress)
    was_running = job.settings.neo4j.server == "own" or server.status().running
    with ExitStack() as stack:
        workspace = stack.enter_context(open_workspace(project))
        number = history.begin_run(workspace, job.command)
        context = Context(
            choices,
            workspace,
            stack.enter_context(closing(open_for_writing(project))),
            workers,
            progress,
        )
        connect = cache(lambda: stack.enter_context(closing(server.connect())))
        try:
            with workers.stopping_on_interrupt():
                server.launch()
                reports = _fetch(project, job, context, connect)
                if job.settings.topics.discover or job.settings.terms.track:
                    spacy_model(progress, project)
                published = [update_network(context, number, connect)]
                # Only reading the documents shows which of them wait for a date.
                if job.fetch and admit_due_dates(context):
                    published.append(update_network(context, number, connect))
        except BaseException as error:
            if not was_running:
                server.stop()
            if isinstance(error, CorderError):
                history.end_run(workspace, number, perf_counter() - started, failure=str(error))
            raise
        if not (was_running or job.keep_server):
            server.stop()
        summary = _summarise(context.cache, reports, published, perf_counter() - started)
        encoded = msgspec.json.encode(summary).decode()
        history.end_run(workspace, number, summary.seconds, summary.failure, encoded)
        return summary


def _fetch(
    project: Project, job: Job, context: Context, connect: Callable[[], Connection]
) -> Sequence[SourceReport]:
    """The settings are recorded only once their sources have proved readable."""
    if job.settings.neo4j.server == "own":
        check_ownership(connect(), context.workspace)
    if job.command == "build":
        _warm_up(project, context)
    reports: Sequence[SourceReport] = ()
    if job.fetch:
        reports = collect(
            project,
            job.settings,
            context.progress,
            homepages=[name.homepage for name in context.choices.listed if name.homepage],
            own_files=_own_files(project, job.settings),
            confirm_deletions=job.confirm_deletions,
        )
    if job.command in ("build", "remove"):
        dropped = set(read_settings(project.settings_file).sources) - set(job.settings.sources)
        record_inputs(project.settings_file, job.settings)
        for source in dropped:
            store.remove_source(context.workspace, source)
    return reports


def _warm_up(project: Project, context: Context) -> None:
    """A crawl leaves this process idle, so the later stages' slow imports happen meanwhile."""

    def load() -> None:
        # The stage that needs the model tries again, and reports what goes wrong.
        with suppress(CorderError):
            spacy_model(context.progress, project)
            load_english(context.progress)

    context.workers.warm_up()
    if (
        context.settings.topics.discover
        and not context.cache.execute("SELECT 1 FROM pages").fetchone()
    ):
        threading.Thread(target=load, daemon=True).start()


def _own_files(project: Project, settings: Settings) -> list[Path]:
    lists = [project.resolve(path) for path in astuple(settings.lists) if path]
    return [project.settings_file, project.curation_file, *lists, *project.outputs()]


def _summarise(
    cache: sqlite3.Connection,
    reports: Sequence[SourceReport],
    published: Sequence[Published],
    seconds: float,
) -> RunSummary:
    corpus = Corpus(cache)
    totals = corpus.totals()
    skipped = defaultdict(list)
    for key, reason in _skipped(cache, reports):
        skipped[reason].append(key)
    return RunSummary(
        documents=totals.documents,
        words=totals.words,
        entities=sum(totals.types.values()),
        types=totals.types,
        relations=totals.relations,
        sources=tuple(
            SourceSummary(r.source, r.documents, r.added, r.changed, r.removed, r.kept)
            for r in reports
        ),
        skipped=tuple(
            SkippedDocuments(
                reason, len(keys), tuple(map(corpus.mask, sorted(keys)[:_KEYS_LISTED]))
            )
            for reason, keys in sorted(skipped.items(), key=lambda item: (-len(item[1]), item[0]))
        ),
        notes=tuple(corpus.mask(note) for report in reports for note in report.notes),
        written=_written(published),
        seconds=round(seconds, 2),
        warnings=tuple(corpus.mask(warning) for report in reports for warning in report.warnings),
        failure=corpus.mask(" ".join(report.failure for report in reports if report.failure)),
    )


def _written(published: Sequence[Published]) -> dict[str, int]:
    counts = [name for name, value in asdict(published[0]).items() if isinstance(value, int)]
    return {name: sum(getattr(each, name) for each in published) for name in counts}


def _skipped(
    cache: sqlite3.Connection, reports: Sequence[SourceReport]
) -> Iterator[tuple[str, str]]:
    yield from ((skipped.key, skipped.reason) for report in reports for skipped in report.skipped)
    yield from cache.execute(
        """SELECT key, CASE
            WHEN problem != '' THEN problem
            WHEN content IN (SELECT content FROM readings JOIN pages USING (id))
                THEN 'a copy of another document'
            ELSE 'left out by the [documents] settings' END
        FROM readings WHERE id NOT IN (SELECT id FROM pages)"""
    )
