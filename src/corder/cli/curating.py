"""`corder curate`: correcting who is who."""

import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from corder.api.network import Network
from corder.base.entities import EntityType
from corder.cli.app import Format, Limit, Name, app, network
from corder.cli.output import note, quoted, show

Names = Annotated[list[str], typer.Argument(metavar="NAME...", help="Names, aliases or ids.")]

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
def merge(context: typer.Context, names: Names, into: str) -> None:
    """Make entities one, under the last name."""
    recorded(network(context).curate.merge(names, into))


@curate.command()
def split(context: typer.Context, names: Names) -> None:
    """Take aliases out of their entity, or record that entities are different."""
    recorded(network(context).curate.split(names))


@curate.command()
def unlink(context: typer.Context, name: Name, others: list[str]) -> None:
    """Mark ties as wrong, such as a person's to a topic that they know nothing of."""
    recorded(network(context).curate.unlink(name, others))


@curate.command()
def rename(context: typer.Context, name: Name, to: str) -> None:
    """Change the name that is shown. The old one stays as an alias."""
    recorded(network(context).curate.rename(name, to))


@curate.command()
def retype(context: typer.Context, names: Names, to: EntityType) -> None:
    """Change the type of entities. They keep all their mentions."""
    recorded(network(context).curate.retype(names, to))


@curate.command()
def ignore(context: typer.Context, names: Names) -> None:
    """Drop what is no entity."""
    recorded(network(context).curate.ignore(names))


@curate.command()
def forget(
    context: typer.Context,
    names: Names,
    preview: Annotated[
        bool, typer.Option("--preview", help="Only show who would go, and who may be them too.")
    ] = False,
) -> None:
    """Remove people from every answer and every derived store.

    It first shows the near spellings that may be them too. On a terminal, it asks about each.
    """
    opened = network(context)
    also = _chosen_look_alikes(opened, names, ask=sys.stdin.isatty() and not preview)
    if not preview:
        recorded(opened.curate.forget([*names, *also]))


def _chosen_look_alikes(opened: Network, names: Sequence[str], ask: bool) -> list[str]:
    people = {person.id: person for person in map(opened.entity, names)}
    for person in people.values():
        note(f"To forget: {'; '.join((person.name, *person.aliases))}")
    others = {one.id: one for id in people for one in opened.curate.look_alikes(id)}
    chosen = []
    for other in (one for id, one in others.items() if id not in people):
        note(f"May be them too: {other.name} (mentions: {other.mentions})")
        if not ask:
            note(f"  If so: corder curate forget {quoted(other.id)}")
        elif typer.confirm("  Forget this one as well?", err=True):
            chosen.append(other.id)
    return chosen


@curate.command("list")
def list_decisions(context: typer.Context, limit: Limit = 0, format: Format = "table") -> None:
    """List the decisions made so far, with what each does."""
    curator = network(context).curate
    rows = [
        {"number": one.number, "decision": str(decision), "made": one.made, "effect": one.effect}
        for decision, one in zip(curator.decisions(), curator.effects(), strict=False)
    ]
    show(rows[-limit:], format, ("number", "decision", "effect"), empty="No decisions yet.")


@curate.command()
def undo(
    context: typer.Context, numbers: Annotated[list[int] | None, typer.Argument()] = None
) -> None:
    """Take back what the last command decided, or the decisions with these numbers."""
    note(f"Undone: {_listed(network(context).curate.undo(numbers))}.")


def recorded(decisions: Sequence[object]) -> None:
    note(f"Done: {_listed(decisions)}. `corder curate undo` takes it back.")


def _listed(decisions: Sequence[object]) -> str:
    return "; ".join(map(str, decisions))
