"""The commands that tell a project's state and history."""

from datetime import datetime
from typing import Annotated

import typer

from corder.cli.app import Format, Limit, Name, OfType, app, network
from corder.cli.output import note, say, show, show_one
from corder.cli.summary import counted, describe_skipped, describe_types


@app.command()
def status(context: typer.Context, format: Format = "table") -> None:
    """Show what the network holds, what was skipped, and the last runs."""
    state = network(context).status()
    if format != "table":
        show_one(state, format)
        return
    say(f"Sources    {', '.join(state.sources) or 'none'}")
    say(f"Documents  {state.documents:,}")
    say(f"Entities   {describe_types(state.types)}")
    say(f"Relations  {counted(state.relations, 'tie')}\n")
    if state.skipped:
        say("\n".join((*describe_skipped(state.skipped), "")))
    columns = ("started", "command", "outcome", "seconds", "message")
    show(state.runs, format, columns, empty="Nothing is built yet. Run `corder build SOURCE`.")


@app.command()
def changes(
    context: typer.Context,
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="All runs from this day on.")
    ] = None,
    limit: Limit = 50,
    format: Format = "table",
) -> None:
    """List the people, topics and ties that the last run brought or took away."""
    rows = network(context).changes(since.date() if since else None)
    show(
        rows[: limit or None], format, ("change", "kind", "name", "other"), empty="Nothing changed."
    )
    if 0 < limit < len(rows):
        note(f"{len(rows) - limit:,} more. Use --limit 0 for all.")


@app.command()
def timeline(
    context: typer.Context,
    name: Name,
    type: OfType = None,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Show how someone's topics moved over the years."""
    rows = network(context).timeline(name, type)[-limit:]
    show(rows, format, ("year", "documents", "names", "new"), f"No dated document names {name}.")
