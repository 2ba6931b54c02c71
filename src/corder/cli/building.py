"""The commands that build and refresh."""

import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from corder.api.network import Network
from corder.base.errors import CorderError, IncompleteRunError, UsageError
from corder.cli.app import app, network
from corder.cli.output import note, note_error, print_json, quoted, say, show
from corder.cli.summary import describe, describe_warnings, invocation
from corder.pipeline.summary import RunSummary

SummaryFormat = Annotated[
    Literal["table", "json"], typer.Option("--format", help="With json, print a summary object.")
]
Confirm = Annotated[
    bool,
    typer.Option(
        "--confirm-deletions",
        help="Let go whatever seems deleted, emptied or replaced, however much.",
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Do the work on a Dask cluster of your own.")
]
Names = Annotated[Path | None, typer.Option(metavar="FILE", help="A list of known names.")]
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


@app.command()
def build(
    context: typer.Context,
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="SOURCE...", help="URLs, folders or files.")
    ] = None,
    people: Names = None,
    organizations: Names = None,
    projects: Names = None,
    topics: Names = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Crawl only such addresses.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Never crawl such addresses.")
    ] = None,
    max_pages: Annotated[int | None, typer.Option(min=1, help="The most pages of a site.")] = None,
    max_depth: Annotated[int | None, typer.Option(min=0, help="The most links to follow.")] = None,
    own_server: Annotated[
        bool, typer.Option("--own-server", help="Publish to the Neo4j that NEO4J_URI names.")
    ] = False,
    confirm_deletions: Confirm = False,
    scheduler: Scheduler = None,
    format: SummaryFormat = "table",
) -> None:
    """Add sources to the project, and build its network.

    Example: corder build https://lab.example/ --people staff.csv
    """
    run = partial(
        network(context).build,
        *sources or (),
        people=people,
        organizations=organizations,
        projects=projects,
        topics=topics,
        include=include or (),
        exclude=exclude or (),
        max_pages=max_pages,
        max_depth=max_depth,
        own_server=own_server,
        confirm_deletions=confirm_deletions,
        executor=scheduler,
    )
    _run_and_report(run, format)
    _suggest(network(context))


@app.command()
def refresh(
    context: typer.Context,
    fetch: Annotated[
        bool, typer.Option(help="With --no-fetch, only apply changed settings and lists.")
    ] = True,
    every: Annotated[
        str | None, typer.Option(metavar="INTERVAL", help="Keep refreshing, such as every 24h.")
    ] = None,
    confirm_deletions: Confirm = False,
    scheduler: Scheduler = None,
    format: SummaryFormat = "table",
) -> None:
    """Fetch what changed, and update the network. Without a terminal, only trouble is printed."""

    def once() -> None:
        run = partial(
            network(context).refresh,
            fetch=fetch,
            confirm_deletions=confirm_deletions,
            executor=scheduler,
        )
        _run_and_report(run, format if format == "json" or sys.stderr.isatty() else "warnings")

    if every is None:
        once()
        return
    interval = _seconds(every)
    if confirm_deletions:
        raise UsageError("--confirm-deletions is for one run. Leave it out with --every.")
    while True:
        due = time.monotonic() + interval
        try:
            once()
        except CorderError as error:
            note_error(error)
        sys.stdout.flush()
        time.sleep(max(due - time.monotonic(), 0))


@app.command()
def remove(context: typer.Context, source: str, format: SummaryFormat = "table") -> None:
    """Take a source and its documents out of the project."""
    _report(network(context).remove(source), format)


@app.command()
def demo(context: typer.Context) -> None:
    """Build the network of a small invented institute, and show its first answers."""
    opened = network(context)
    _report(opened.demo(), "table")
    for question, name, type in (
        ("What does Ida Norvell know?", "Ida Norvell", "topic"),
        ("Who knows about ocean acidification?", "ocean acidification", "person"),
    ):
        say(f"\n{question}\n")
        show(opened.related(name, type=type, limit=5), "table", ("name", "score", "cooccurrences"))  # type: ignore[arg-type]
    _suggest(opened)


def _run_and_report(run: Callable[[], RunSummary], format: str) -> None:
    try:
        _report(run(), format)
    except IncompleteRunError as error:
        _report(error.summary, format)
        raise


def _report(summary: RunSummary, format: str) -> None:
    if format == "json":
        print_json(summary)
    for line in describe(summary) if format == "table" else describe_warnings(summary):
        note(line)


def _suggest(opened: Network) -> None:
    if not (best := opened.entities("person", 1) or opened.entities(limit=1)):
        return
    commands = [f"related {quoted(best[0].name)}"]
    commands += [f"experts {quoted(topic.name)}" for topic in opened.entities("topic", 1)]
    lines = (
        f"  {invocation(opened)} {command}" for command in (*commands, "report", "serve", "browser")
    )
    note("\n".join(("\nTry next:", *lines)))


def _seconds(interval: str) -> float:
    found = re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd])", interval.strip().lower())
    if not found or not float(found[1]):
        raise UsageError(f"“{interval}” is not an interval. Write one such as 30m, 24h or 7d.")
    return float(found[1]) * _SECONDS[found[2]]
