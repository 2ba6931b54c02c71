"""Questions about the people and things around an entity."""

from typing import Annotated, Literal

import typer
from msgspec.structs import asdict

from corder.analysis.network.records import Contribution, Peer, Related, Step, TeamMember
from corder.cli.app import Format, Group, Limit, Listed, Name, OfType, Since, app, network
from corder.cli.output import marked, note, show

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
    rows = network(context).related(names, type, method, limit, hops)
    columns = ["type", "name", "score", "cooccurrences", *["via"] * any(row.via for row in rows)]
    show(rows, format, columns, f"{', '.join(names)}: no such ties.", Related.__struct_fields__)


@app.command()
def why(
    context: typer.Context,
    first: First,
    second: Second,
    limit: Limit = 10,
    format: Format = "table",
) -> None:
    """Show the passages and the terms of the equation that make up a tie.

    Example: corder why "Ida Norvell" "ocean acidification"
    """
    tie = network(context).why(first, second, limit)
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
    rows = network(context).path(first, second, limit)
    apart = f"No chain of people leads from {first} to {second}."
    show(rows, format, ("name", "closeness", "cooccurrences"), apart, Step.__struct_fields__)


@app.command()
def similar(
    context: typer.Context, name: Name, limit: Limit = 10, format: Format = "table"
) -> None:
    """Find people with the same interests, and whether they already work together.

    Example: corder similar "Hana Sedláková"
    """
    rows = network(context).similar(name, limit)
    columns = ("name", "score", "works_with", "interests")
    show(rows, format, columns, f"Nobody shares a topic with {name}.", Peer.__struct_fields__)


@app.command()
def team(
    context: typer.Context,
    topics: Annotated[list[str], typer.Argument(metavar="TOPIC...", help="A query for each.")],
    group: Group = None,
    since: Since = None,
    listed: Listed = False,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Pick a few people who cover some topics, preferring those who know each other.

    Example: corder team microplastics "underwater gliders" forecasting
    """
    found = network(context).team(topics, group, since, listed)
    rows = found.members[: limit or None]
    columns = [
        "name",
        "topics",
        "score",
        "knows",
        *["outsider"] * any(row.outsider for row in rows),
    ]
    show(rows, format, columns, "", TeamMember.__struct_fields__)
    for topic in found.uncovered:
        note(f"Nobody was found for “{topic}”.")


def _with_text(row: Contribution) -> dict[str, object]:
    """Under the equation's own short names."""
    terms = {"w": row.relevance, "n(A)": row.first_mentions, "n(B)": row.second_mentions}
    return asdict(row) | terms | {"d": row.distance, "passage": marked(row.passage)}
