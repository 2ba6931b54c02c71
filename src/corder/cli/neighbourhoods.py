"""Questions about the people and things around an entity."""

from typing import Annotated, Literal

import typer

from corder.cli.app import Format, Limit, Name, OfType, app, network
from corder.cli.output import show


@app.command()
def related(
    context: typer.Context,
    name: Name,
    type: OfType = None,
    method: Annotated[
        Literal["corder", "cooccurrence"], typer.Option(help="Rank by strength, or by counting.")
    ] = "corder",
    limit: Limit = 20,
    format: Format = "table",
) -> None:
    """Rank what is tied to a person, organization, project or topic.

    Example: corder related "Ida Norvell" --type topic
    """
    rows = network(context).related(name, type, method, limit)
    show(
        rows, format, ("type", "name", "score", "cooccurrences"), empty=f"{name} has no such ties."
    )
