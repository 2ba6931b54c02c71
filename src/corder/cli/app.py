"""The root command, and the options that commands share."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer.core import TyperGroup

from corder.api.network import Network
from corder.base.entities import EntityType
from corder.base.errors import CorderError
from corder.cli.output import TerminalProgress, note

_FIRST_IN_HELP = ("demo", "build", "refresh", "experts", "related", "report", "serve", "browser")

Group = Annotated[str | None, typer.Option(help="Only the members of this listed group.")]


Listed = Annotated[bool, typer.Option("--listed", help="Only people on the list of people.")]

Outsiders = Annotated[
    bool, typer.Option("--outsiders", help="Include people who are not the organisation's own.")
]


Since = Annotated[
    str | None, typer.Option(metavar="DATE", help="Only documents from this date or year on.")
]


class _InOrderOfUse(TyperGroup):
    def list_commands(self, ctx: object) -> list[str]:
        return [*_FIRST_IN_HELP, *sorted(self.commands.keys() - _FIRST_IN_HELP)]


app = typer.Typer(
    cls=_InOrderOfUse,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)

Format = Annotated[Literal["table", "json", "csv"], typer.Option("--format", help="How to print.")]
Limit = Annotated[int, typer.Option(min=0, max=2**31, help="The most rows to print; 0 for all.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="A name, a part of one, or an id.")]
OfType = Annotated[EntityType | None, typer.Option("--type", help="Only entities of this type.")]


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"corder {version('corder')}")
        raise typer.Exit


@app.callback()
def root(
    context: typer.Context,
    folder: Annotated[
        Path, typer.Option("-C", "--project", file_okay=False, help="The project's folder.")
    ] = Path(),
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Who knows what, and who knows whom. Start with `corder demo` or `corder build URL`."""
    context.obj = context.with_resource(Network(folder, TerminalProgress()))


def network(context: typer.Context) -> Network:
    opened: Network = context.obj
    return opened


def tell_meaning(
    context: typer.Context, *names: str | None, type: EntityType | None = None
) -> None:
    """Say on standard error which entity each part of a name or other spelling is taken for."""
    for name in filter(None, names):
        with suppress(CorderError):  # The question itself reports that.
            meant = network(context).entity(name, type)
            if name.casefold() not in map(str.casefold, (meant.id, meant.name, *meant.aliases)):
                note(f"Taking “{name}” for {meant.name}.")
