"""Finding experts and documents, and measuring the rankings against judgements."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from corder.analysis.evaluation.records import Figure
from corder.analysis.search.records import Interpretation, Method, Passage
from corder.cli.app import Format, Group, Limit, Listed, Name, Since, app, network, tell_meaning
from corder.cli.output import marked, note, say, show

Query = Annotated[
    list[str],
    typer.Argument(
        metavar="QUERY", help='A question, or words, "phrases", AND, OR, NOT and brackets.'
    ),
]

_ROLES = {
    "named": "",
    "author": "author of ",
    "subject": "own page ",
    "participant": "worked on ",
    "reviewer": "reviewed ",
    "leader": "leads ",
}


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

    Example: corder experts "who knows about toxic algae?" --since 2022
    """
    text = " ".join(query)
    tell_meaning(context, organization, type="organization")
    rows = network(context).experts(text, group, method, organization, since, listed, limit)
    _explain(network(context).interpret(text, since), has_topics=bool(rows) and method == "best")
    if format == "table":
        for rank, row in enumerate(rows, 1):
            say(f"{rank}. {row.name}{' (outsider)' * row.outsider} – {row.reason}")
            quote(row.evidence[:1])
    else:
        show(
            rows,
            format,
            ("id", "name", "score", "documents", "groups", "outsider", "evidence", "reason"),
            "",
        )
    if not rows:
        _suggest(context, text, "Nobody was found")


@app.command()
def evidence(
    context: typer.Context,
    name: Name,
    query: Query,
    since: Since = None,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Show all that makes one person an expert on something.

    Example: corder evidence "Ida Norvell" ocean acidification
    """
    tell_meaning(context, name, type="person")
    rows = network(context).evidence(name, " ".join(query), since, limit)
    if format == "table":
        quote(rows)
    else:
        show(rows, format, Passage.__struct_fields__, "")
    if not rows:
        note(f"Nothing ties {name} to that.")


@app.command()
def search(
    context: typer.Context,
    query: Query,
    since: Since = None,
    limit: Limit = 10,
    format: Format = "table",
) -> None:
    """Find documents, by the query's words and by its meaning.

    Example: corder search 'gliders AND "sea ice"'
    """
    text = " ".join(query)
    rows = network(context).search(text, since, limit)
    _explain(network(context).interpret(text, since), has_topics=bool(rows))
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


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _explain(read: Interpretation, has_topics: bool) -> None:
    """Say how the query was read, where that is not plain from its words."""
    for one in read.corrections:
        note(f"Read “{one.typed}” as “{one.meant}”.")
    if has_topics and any(one.name.lower() != " ".join(read.words).lower() for one in read.topics):
        note(f"Taken to mean: {', '.join(topic.name for topic in read.topics)}.")
    if read.excluded:
        note(f"Left out documents with “{'” or “'.join(read.excluded)}”.")
    if read.unmatched:
        note(f"No document has “{'” or “'.join(read.unmatched)}”.")
    if read.older or read.undated:
        note(f"Documents that the date left out: {read.older:,} older, {read.undated:,} undated.")


def _suggest(context: typer.Context, query: str, outcome: str) -> None:
    near = ", ".join(f"“{name}”" for name in network(context).near_terms(query))
    advice = (
        f"The nearest known subjects are {near}."
        if near
        else "`corder entities --type topic` lists the known topics."
    )
    note(f"{outcome}. {advice}")


@app.command()
def evaluate(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Judgements, ratings or corrections: CSV or qrels.")],
    run: Annotated[list[Path] | None, typer.Option(help="A TREC run to score as well.")] = None,
    queries: Annotated[Path | None, typer.Option(help="The text of each TREC query id.")] = None,
    depth: Annotated[
        int, typer.Option(min=1, help="A list's length, for precision and recall.")
    ] = 10,
    listed: Annotated[bool, typer.Option("--listed", help="Skip people not on the list.")] = False,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Score the ranking methods against your own judgements.

    Example: corder evaluate ratings.csv --run search-engine.run
    """
    result = network(context).evaluate(file, run or (), queries, depth, listed)
    methods = list(dict.fromkeys(figure.method for figure in result.figures))
    rows = _side_by_side(result.figures, methods) if format == "table" else result.figures
    show(rows[: limit or None], format, ("measure", *methods))
    if format == "table" and methods:
        note(
            f"Lists judged: {result.lists}. "
            f"In brackets: the 95% interval of the difference from {methods[0]}."
        )
    if result.unknown:
        more = f" and {len(result.unknown) - 10} more" * (len(result.unknown) > 10)
        note(f"Not in the network, so never found: {'; '.join(result.unknown[:10])}{more}.")


def _side_by_side(figures: Sequence[Figure], methods: Sequence[str]) -> list[dict[str, str]]:
    rows: dict[str, dict[str, str]] = {}
    for figure in figures:
        row = rows.setdefault(
            figure.measure, {"measure": figure.measure} | dict.fromkeys(methods, "")
        )
        interval = "" if figure.low is None else f" [{figure.low:+.3f}, {figure.high:+.3f}]"
        row[figure.method] = f"{figure.value:.3f}{interval}"
    return list(rows.values())
