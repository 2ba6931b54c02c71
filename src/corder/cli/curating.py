"""`corder curate`: correcting who is who."""

from typing import Annotated

import typer

from corder.base.entities import EntityType
from corder.cli.app import Format, Limit, Name, app, network
from corder.cli.output import note, show

curate = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(curate, name="curate", help="Correct names. Decisions are kept in curation.toml.")


@curate.command()
def review(context: typer.Context, limit: Limit = 20, format: Format = "table") -> None:
    """List pairs that may be one entity. Settle each with `merge` or `split`."""
    rows = network(context).curate.review(limit)
    show(
        rows, format, ("first", "second", "reason", "links", "score"), empty="Nothing is in doubt."
    )


@curate.command()
def merge(context: typer.Context, name: Name, into: str) -> None:
    """Make two entities one, under the second's name."""
    _recorded(network(context).curate.merge(name, into))


@curate.command()
def split(
    context: typer.Context, name: Name, apart_from: Annotated[str | None, typer.Argument()] = None
) -> None:
    """Take an alias out of its entity, or record that two are different."""
    _recorded(network(context).curate.split(name, apart_from))


@curate.command()
def rename(context: typer.Context, name: Name, to: str) -> None:
    """Change the name that is shown. The old one stays as an alias."""
    _recorded(network(context).curate.rename(name, to))


@curate.command()
def retype(context: typer.Context, name: Name, to: EntityType) -> None:
    """Change an entity's type."""
    _recorded(network(context).curate.retype(name, to))


@curate.command()
def ignore(context: typer.Context, name: Name) -> None:
    """Drop something that is no entity."""
    _recorded(network(context).curate.ignore(name))


@curate.command()
def forget(context: typer.Context, name: Name) -> None:
    """Remove a person from every answer, graph, export and report."""
    _recorded(network(context).curate.forget(name))


@curate.command("list")
def list_decisions(context: typer.Context, limit: Limit = 0, format: Format = "table") -> None:
    """List the decisions made so far."""
    decisions = enumerate(network(context).curate.decisions(), 1)
    rows = [{"number": number, "decision": str(decision)} for number, decision in decisions]
    show(rows[-limit:], format, ("number", "decision"), empty="No decisions yet.")


@curate.command()
def undo(context: typer.Context, number: Annotated[int | None, typer.Argument()] = None) -> None:
    """Take back the last decision, or the one with this number."""
    note(f"Undone: {network(context).curate.undo(number)}.")


def _recorded(decision: object) -> None:
    note(f"Done: {decision}. `corder curate undo` takes it back.")
