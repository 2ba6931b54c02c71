"""Communities of practice, and the report."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from corder.analysis.communities.records import Community
from corder.analysis.export import TableName
from corder.base.entities import EntityType
from corder.base.errors import UsageError
from corder.cli.app import Format, Limit, Listed, Outsiders, app, network, tell_meaning
from corder.cli.output import note, say, show

_NAMES_IN_A_TABLE = 6


@app.command()
def communities(
    context: typer.Context,
    level: Annotated[int, typer.Option(min=1, max=2, help="1 for the top, 2 for its parts.")] = 1,
    algorithm: Annotated[
        Literal["leiden", "louvain"] | None, typer.Option(help="Try another algorithm.")
    ] = None,
    resolution: Annotated[
        float | None, typer.Option(help="Try another resolution. Higher gives smaller groups.")
    ] = None,
    outside: Annotated[
        bool, typer.Option("--outside", help="List the people who are in no community.")
    ] = False,
    listed: Listed = False,
    limit: Limit = 50,
    format: Format = "table",
) -> None:
    """List the communities of practice, with their members and topics.

    Example: corder communities --level 2
    """
    opened = network(context)
    if outside and (algorithm or resolution):
        raise UsageError("--outside is about the stored communities. Leave out the other options.")
    if outside:
        people = opened.outside_communities(listed, limit)
        show(people, format, ("name", "documents", "outsider"), empty="Nobody is left outside.")
        return
    found = opened.communities(algorithm, level, resolution, listed, limit)
    rows = found if format == "json" else [_flat(c, whole=format == "csv") for c in found]
    empty = "No communities: too few people are named together or share a topic."
    show(rows, format, ("label", "size", "members", "topics"), empty)


@app.command()
def report(
    context: typer.Context,
    out: Annotated[
        Path | None, typer.Option(help="An .html or .md file.  [default: report.html]")
    ] = None,
    person: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write this person's one-page profile.")
    ] = None,
    listed: Listed = False,
    outsiders: Outsiders = False,
) -> None:
    """Write a report on the communities, as one file that works offline and prints well.

    Example: corder report --person "Ida Norvell" --out ida.html
    """
    tell_meaning(context, person, type="person")
    say(str(network(context).report(out, person, listed, outsiders)))


def _flat(community: Community, whole: bool) -> dict[str, object]:
    """Names in place of records. A table has room for only the first few."""
    names = [member.name for member in community.members]
    return {
        "id": community.id,
        "label": community.label,
        "level": community.level,
        "size": community.size,
        "parent": community.parent,
        "members": names if whole else _first(names),
        "topics": community.topics if whole else community.topics[:4],
        "organizations": community.organizations,
        "projects": community.projects,
        "documents": [document.url for document in community.documents],
    }


def _first(names: list[str]) -> list[str]:
    more = len(names) - _NAMES_IN_A_TABLE
    return [*names[:_NAMES_IN_A_TABLE], f"and {more} more"] if more > 0 else names


@app.command()
def export(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(help="Ends in .graphml, .gexf, .csv, .xlsx, .ttl or .json.")
    ],
    type: Annotated[
        list[EntityType] | None, typer.Option(help="Only entities of this type. Repeat for more.")
    ] = None,
    min_strength: Annotated[float, typer.Option(help="Only ties with at least this R.")] = 0,
    community: Annotated[
        str | None, typer.Option(help="Only this community: its id, its label or a member.")
    ] = None,
    table: Annotated[
        TableName | None, typer.Option(help="By default ties in .csv, and the matrix in .xlsx.")
    ] = None,
    outsiders: Outsiders = False,
) -> None:
    """Write the network for Gephi, a spreadsheet, an RDF store or VOSviewer.

    Example: corder export people.gexf --type person
    """
    note(f"Wrote {network(context).export(file, type, min_strength, community, table, outsiders)}")
