"""Questions about the people and things around an entity."""

from collections.abc import Sequence
from typing import Annotated, Literal

import typer
from msgspec.structs import asdict

from corder.analysis.network.records import (
    Contribution,
    Peer,
    Related,
    Stated,
    Step,
    TeamMember,
    Why,
)
from corder.cli.app import (
    Format,
    Group,
    Limit,
    Listed,
    Name,
    OfType,
    Outsiders,
    Since,
    app,
    network,
    tell_meaning,
)
from corder.cli.output import marked, note, say, show

First = Annotated[str, typer.Argument(metavar="A", help="A name, an alias or an id.")]
Second = Annotated[str, typer.Argument(metavar="B", help="Another.")]


@app.command()
def related(
    context: typer.Context,
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Names, aliases or ids.")],
    type: OfType = None,
    method: Annotated[
        Literal["corder", "cooccurrence"], typer.Option(help="Rank by strength, or by counting.")
    ] = "corder",
    hops: Annotated[int, typer.Option(min=1, max=3, help="Beyond 1, rank by PageRank.")] = 1,
    limit: Limit = 20,
    format: Format = "table",
) -> None:
    """Rank what is tied to one or more people, organizations, projects or topics.

    Example: corder related "Ida Norvell" --type topic
    """
    tell_meaning(context, *names)
    rows = network(context).related(names, type, method, limit, hops)
    columns = ["type", "name", "score", "cooccurrences", *_filled(rows, "via", "outsider")]
    show(rows, format, columns, f"{', '.join(names)}: no such ties.", Related.__struct_fields__)


@app.command()
def why(
    context: typer.Context,
    first: First,
    second: Second,
    stated: Annotated[
        bool, typer.Option("--stated", help="Only what states works, a place or authorship.")
    ] = False,
    limit: Limit = 10,
    format: Format = "table",
) -> None:
    """Show the records that state a tie, and the passages that make up its strength.

    Example: corder why "Ida Norvell" "ocean acidification"
    """
    tell_meaning(context, first, second)
    tie = network(context).why(first, second, limit)
    if stated or (tie.stated and not tie.contributions):
        _show_stated(tie, format)
        return
    if tie.stated and format == "table":
        _show_stated(tie, format)
        say()
    rows = [_with_text(row) if format == "table" else row for row in tie.contributions]
    columns = ("weight", "w", "n(A)", "n(B)", "d", "address", "passage")
    apart = f"{tie.first} and {tie.second} share no fragment. Try `corder path`."
    show(rows, format, columns, apart, Contribution.__struct_fields__)
    if rows:
        note(
            f"{tie.first} to {tie.second}: weight {tie.weight:.4g}, R {tie.score:.4g}. "
            f"Shared fragments: {tie.cooccurrences}, of which {len(rows)} shown."
        )


@app.command()
def path(
    context: typer.Context, first: First, second: Second, limit: Limit = 0, format: Format = "table"
) -> None:
    """Find the strongest chain of introductions.

    Example: corder path "Henrik Solvang" "Samuel Osei"
    """
    tell_meaning(context, first, second)
    rows = network(context).path(first, second, limit)
    apart = f"No chain of people leads from {first} to {second}."
    show(
        rows, format, ("name", "closeness", "works", "cooccurrences"), apart, Step.__struct_fields__
    )


@app.command()
def similar(
    context: typer.Context, name: Name, limit: Limit = 10, format: Format = "table"
) -> None:
    """Find people with the same interests, and whether they already work together.

    Example: corder similar "Hana Sedláková"
    """
    tell_meaning(context, name, type="person")
    rows = network(context).similar(name, limit)
    columns = ("name", "score", "works_with", *_filled(rows, "outsider"), "interests")
    show(rows, format, columns, f"Nobody shares a topic with {name}.", Peer.__struct_fields__)


@app.command()
def team(
    context: typer.Context,
    topics: Annotated[list[str], typer.Argument(metavar="TOPIC...", help="A query for each.")],
    group: Group = None,
    since: Since = None,
    listed: Listed = False,
    outsiders: Outsiders = False,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Pick a few people who cover some topics, preferring those who know each other.

    Example: corder team microplastics "underwater gliders" forecasting
    """
    found = network(context).team(topics, group, since, listed, outsiders)
    rows = found.members[: limit or None]
    columns = ("name", "topics", "score", "knows", *_filled(rows, "outsider"))
    show(rows, format, columns, "", TeamMember.__struct_fields__)
    for topic in found.uncovered:
        note(f"Nobody was found for “{topic}”.")


def _filled(rows: Sequence[object], *columns: str) -> list[str]:
    """Those of the columns in which some row has a value."""
    return [column for column in columns if any(getattr(row, column) for row in rows)]


def _show_stated(tie: Why, format: str) -> None:
    def row(one: Stated) -> dict[str, object]:
        passage = marked(one.passage) if format == "table" else one.passage
        source = {"date": one.passage.date, "address": one.passage.address}
        return {"type": one.type, "people": one.people, **source, "passage": passage}

    empty = f"No record ties {tie.first} to {tie.second}."
    show(
        list(map(row, tie.stated)), format, ("type", "people", "date", "address", "passage"), empty
    )


def _with_text(row: Contribution) -> dict[str, object]:
    """Under the equation's own short names."""
    terms = {"w": row.relevance, "n(A)": row.first_mentions, "n(B)": row.second_mentions}
    return asdict(row) | terms | {"d": row.distance, "passage": marked(row.passage)}
