"""A whole run, under the project's lock: fetch the sources, update the network, and sum up."""

import logging
import os
import shutil
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from logging.handlers import RotatingFileHandler
from pathlib import Path
from time import perf_counter

import msgspec
from filelock import FileLock, Timeout
from msgspec.structs import asdict, astuple

from corder.base import history
from corder.base.errors import CorderError, LockedError
from corder.base.progress import Progress, log
from corder.base.project import Project
from corder.base.settings import Settings, read_settings, record_inputs
from corder.base.workspace import damaged, open_workspace, project_id
from corder.crawler import store
from corder.crawler.collect import collect
from corder.crawler.documents import SourceReport
from corder.crawler.sources.git import remove_clone
from corder.demo import serving_demo
from corder.extract.curation.file import CurationFile, read_curation, read_redactor
from corder.graph.connection import Connection
from corder.graph.publish.publisher import Published, check_ownership
from corder.graph.reader import Reader
from corder.graph.server import Server
from corder.pipeline.context import Choices, Context
from corder.pipeline.documents import admit_due_dates
from corder.pipeline.erasing import delete_damaged_stores, erase, needs_erasing, note_erased
from corder.pipeline.job import Job
from corder.pipeline.network import update_network
from corder.pipeline.summary import RunSummary, SkippedDocuments, SourceSummary
from corder.pipeline.unfinished import finishing
from corder.pipeline.workers import open_workers
from corder.store.cache import open_for_writing
from corder.store.corpus import Corpus

_KEYS_LISTED = 200

_LOG_BYTES = 1_000_000


def run(
    project: Project, job: Job, progress: Progress, executor: Executor | str | None = None
) -> RunSummary:
    """What the run did, under the project's lock."""
    first = not project.home.exists()
    try:
        with (
            serving_demo(job.settings.sources if job.fetch else ()),
            exclusive(project, job.command),
            open_workers(executor) as workers,
            _server_for(project, job, progress) as server,
            ExitStack() as stack,
        ):
            connect = cache(lambda: stack.enter_context(closing(server.connect())))
            workspace = stack.enter_context(open_workspace(project))
            file = CurationFile.read(project)
            choices = Choices.read(project, job.settings, file.curation)
            derived = stack.enter_context(closing(open_for_writing(project)))
            context = Context(choices, workspace, derived, workers, project, progress)
            if job.edit:
                context = context.with_curation(job.edit(context.corpus(), file.curation))
            with finishing(project):
                summary = _recorded_run(job, context, file, server, connect)
            if job.settings.report.file:
                _write_report(context.with_curation(read_curation(project)), connect())
            return summary
    except CorderError as error:
        if first and error.exit_code == 1 and not read_settings(project.settings_file).sources:
            shutil.rmtree(project.home, ignore_errors=True)
        raise


@contextmanager
def _server_for(project: Project, job: Job, progress: Progress) -> Iterator[Server]:
    """The server. One that was not running is stopped, unless the job ends well and keeps it."""
    server = Server(project, job.settings.neo4j, progress)
    stays = job.settings.neo4j.server == "own" or server.status().running
    try:
        yield server
        stays |= job.keep_server
    finally:
        if not stays:
            server.stop()


def _recorded_run(
    job: Job,
    context: Context,
    file: CurationFile,
    server: Server,
    connect: Callable[[], Connection],
) -> RunSummary:
    started, number = perf_counter(), history.begin_run(context.workspace, job.command)
    published: list[Published] = []

    def update() -> None:
        nonlocal context, file
        published.append(update_network(context, number, connect, file))
        file = CurationFile.read(context.project)
        context = context.with_curation(file.curation)

    try:
        with context.workers.stopping_on_interrupt():
            server.launch()
            reports = _fetch(job, context, connect)
            update()
            # Only reading the documents shows which of them wait for a date.
            if job.fetch and admit_due_dates(context):
                update()
            if needs_erasing(context):
                erase(context, server, connect(), update if number > 1 else None)
                delete_damaged_stores(context, server, is_asked=job.command == "forget")
            note_erased(context)
    except CorderError as error:
        message = context.redact(error.message)
        history.end_run(context.workspace, number, perf_counter() - started, message)
        raise
    if job.command == "terms":
        record_inputs(context.project.settings_file, job.settings)
    summary = _summarise(context.corpus(), reports, published, perf_counter() - started)
    encoded = msgspec.json.encode(summary).decode()
    history.end_run(context.workspace, number, summary.seconds, summary.failure, encoded)
    return summary


def _write_report(context: Context, connection: Connection) -> None:
    from corder.analysis.report.saving import write_report

    corpus, reader = context.corpus(), Reader(connection, project_id(context.workspace))
    reader.read(lambda graph: write_report(corpus, graph, context.project, context.settings))


def _fetch(job: Job, context: Context, connect: Callable[[], Connection]) -> Sequence[SourceReport]:
    """Each source's report.

    The settings are recorded only once the sources have proved readable.
    """
    project = context.project
    if job.settings.neo4j.server == "own":
        check_ownership(connect(), context.workspace)
    if job.command == "build":
        _warm_up(context)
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
            remove_clone(context.project, source)
    return reports


def _warm_up(context: Context) -> None:
    """Do the later stages' slow imports, while a crawl leaves this process idle."""

    def load() -> None:
        # The stage that needs the model tries again, and reports what goes wrong.
        with suppress(CorderError):
            context.english.load()

    context.workers.warm_up()
    if context.settings.topics.discover and not context.corpus().totals.documents:
        threading.Thread(target=load, daemon=True).start()


def _own_files(project: Project, settings: Settings) -> list[Path]:
    lists = [project.resolve(path) for path in astuple(settings.lists) if path]
    return [project.settings_file, project.curation_file, *lists, *project.outputs()]


def _summarise(
    corpus: Corpus,
    reports: Sequence[SourceReport],
    published: Sequence[Published],
    seconds: float,
) -> RunSummary:
    totals = corpus.totals
    skipped = defaultdict(list)
    unfetched = [
        (corpus.redact(s.key), corpus.redact(s.reason))
        for report in reports
        for s in report.skipped
    ]
    for key, reason in (*unfetched, *corpus.skipped()):
        skipped[reason].append(key)
    return RunSummary(
        documents=totals.documents,
        words=totals.words,
        entities=sum(totals.types.values()),
        types=totals.types,
        relations=totals.relations,
        sources=tuple(
            SourceSummary(
                corpus.redact(r.source), r.documents, r.added, r.changed, r.removed, r.kept
            )
            for r in reports
        ),
        skipped=tuple(
            SkippedDocuments(reason, len(keys), tuple(sorted(keys)[:_KEYS_LISTED]))
            for reason, keys in sorted(skipped.items(), key=lambda item: (-len(item[1]), item[0]))
        ),
        notes=tuple(corpus.redact(note) for report in reports for note in report.notes),
        written=_written(published),
        seconds=round(seconds, 2),
        warnings=(
            *(corpus.redact(warning) for report in reports for warning in report.warnings),
            *(warning for one in published for warning in one.warnings),
        ),
        failure=corpus.redact(" ".join(report.failure for report in reports if report.failure)),
        languages=corpus.languages(),
    )


def _written(published: Sequence[Published]) -> dict[str, int]:
    counts = [name for name, value in asdict(published[0]).items() if isinstance(value, int)]
    return {name: sum(getattr(each, name) for each in published) for name in counts}


@contextmanager
def exclusive(project: Project, command: str) -> Iterator[None]:
    """Hold the lock and keep the log. A failing disk becomes a message."""
    try:
        with _locked(project, command), _logged(project, command):
            yield
    except (OSError, sqlite3.OperationalError) as error:
        raise CorderError(
            f"Cannot write to {project.home}: {error}. Check the folder's permissions and free "
            "space, then run again. Nothing that was stored is lost."
        ) from error
    except sqlite3.DatabaseError as error:
        raise damaged(project, error) from error


@contextmanager
def _locked(project: Project, command: str) -> Iterator[None]:
    holder = project.make_home() / "run.holder"
    holder.touch()
    lock = FileLock(project.home / "run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        who = holder.read_text(encoding="utf-8") or "another run"
        raise LockedError(f"This project is busy with {who}. Wait for it to end.") from error
    try:
        holder.write_text(f"`corder {command}` (process {os.getpid()})", encoding="utf-8")
        yield
    finally:
        lock.release()


class _Redacting(logging.Formatter):
    def __init__(self, redact: Callable[[str], str]) -> None:
        super().__init__("%(asctime)s %(message)s")
        self._redact = redact

    def format(self, record: logging.LogRecord) -> str:
        return self._redact(super().format(record))


@contextmanager
def _logged(project: Project, command: str) -> Iterator[None]:
    redact = read_redactor(project)
    handler = RotatingFileHandler(project.home / "corder.log", "a", _LOG_BYTES, 3, "utf-8")
    handler.setFormatter(_Redacting(redact))
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        log.info("%s started", command)
        yield
        log.info("%s done", command)
    except BaseException as error:
        log.info("%s failed: %s", command, getattr(error, "message", error) or type(error).__name__)
        raise
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()
