"""The network in other tools."""

from pathlib import Path
from typing import Annotated

import typer

from corder.analysis.export import TableName
from corder.base.entities import EntityType
from corder.cli.app import app, network
from corder.cli.output import note, say
from corder.cli.summary import invocation


@app.command()
def browser(
    context: typer.Context,
    open: Annotated[bool, typer.Option(help="Open the address in a web browser.")] = True,
) -> None:
    """Open Neo4j Browser on the network. The server stays up until `corder db stop`."""
    opened = network(context)
    say(opened.browser(open))
    corder = invocation(opened)
    note(f"Log in there as neo4j, with the password that this prints: {corder} db password")
    note(f"The server stays up until: {corder} db stop")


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
) -> None:
    """Write the network for Gephi, a spreadsheet, an RDF store or VOSviewer.

    Example: corder export people.gexf --type person
    """
    note(f"Wrote {network(context).export(file, type, min_strength, community, table)}")
