"""Finding experts and documents."""

from collections.abc import Iterable
from typing import Annotated

import typer

from corder.analysis.search.records import Method, Passage
from corder.cli import evaluating  # noqa: F401
from corder.cli.app import Format, Limit, app, network
from corder.cli.output import note, say, show

Query = Annotated[
    list[str], typer.Argument(metavar="QUERY", help='Words, "phrases", AND, OR, NOT and brackets.')
]
Group = Annotated[str | None, typer.Option(help="Only the members of this listed group.")]
Listed = Annotated[bool, typer.Option("--listed", help="Only people on the list of people.")]
Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only documents from this date or year on.")
]

_ROLES = {"named": "", "author": "author of ", "subject": "own page "}


@app.command()
def experts(
    context: typer.Context,
    query: Query,
    group: Group = None,
    organization: Annotated[
        str | None, typer.Option(help="Only people of this organization.")
    ] = None,
    since: Since = None,
    listed: Listed = False,
    method: Annotated[Method, typer.Option(help="Ours, the paper's, or its baseline.")] = "best",
    limit: Limit = 10,
    format: Format = "table",
) -> None:
    """Find who knows about something, with the evidence.

    Example: corder experts "ocean acidification" --since 2022
    """
    text = " ".join(query)
    rows = network(context).experts(text, group, method, organization, since, listed, limit)
    if format == "table":
        for rank, row in enumerate(rows, 1):
            say(f"{rank}. {row.name}{' (outsider)' * row.outsider}  {row.score:.4g}")
            quote(row.evidence[:1])
    else:
        show(
            rows, format, ("id", "name", "score", "documents", "groups", "outsider", "evidence"), ""
        )
    if not rows:
        _suggest(context, text, "Nobody was found")


@app.command()
def search(
    context: typer.Context,
    query: Query,
    since: Since = None,
    limit: Limit = 10,
    format: Format = "table",
) -> None:
    """Find documents, by the query's words and by what the network relates to them.

    Example: corder search 'gliders AND "sea ice"'
    """
    text = " ".join(query)
    rows = network(context).search(text, since, limit)
    if format == "table":
        for rank, row in enumerate(rows, 1):
            say(f"{rank}. {_one_line(row.title or row.address)}  {row.score:.4g}")
            quote([row.passage])
    else:
        show(rows, format, ("id", "title", "address", "date", "score", "passage"), "")
    if not rows:
        _suggest(context, text, "No document was found")


def quote(passages: Iterable[Passage]) -> None:
    for passage in passages:
        say(f"   {marked(passage)}")
        say(f"   {_ROLES[passage.role]}{_one_line(passage.address)}")


def marked(passage: Passage) -> str:
    """The text with its marks between asterisks."""
    text = passage.text
    for mark in reversed(passage.marks):
        text = f"{text[: mark.start]}*{text[mark.start : mark.end]}*{text[mark.end :]}"
    return text


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _suggest(context: typer.Context, query: str, outcome: str) -> None:
    near = ", ".join(f"“{name}”" for name in network(context).near_terms(query))
    advice = f"Try {near}." if near else "`corder entities --type topic` lists the known topics."
    note(f"{outcome}. {advice}")
