"""The commands that ask plain questions."""

from contextlib import suppress
from typing import Annotated

import msgspec
import typer

from corder.base.errors import UsageError
from corder.cli.app import Format, Limit, OfType, app, network
from corder.cli.output import show


@app.command()
def entities(
    context: typer.Context, type: OfType = None, limit: Limit = 50, format: Format = "table"
) -> None:
    """List people, organizations, projects and topics, the most mentioned first."""
    rows = network(context).entities(type, limit)
    show(rows, format, ("name", "type", "mentions", "documents", "aliases"))


@app.command()
def mentions(
    context: typer.Context,
    document: Annotated[str | None, typer.Option(help="A URL, a path or a record's id.")] = None,
    limit: Limit = 50,
    format: Format = "table",
) -> None:
    """List the places where entities are named."""
    show(network(context).mentions(document, limit), format, ("document", "text", "type", "entity"))


@app.command()
def cypher(
    context: typer.Context,
    statement: Annotated[str, typer.Argument(help="A Cypher statement.")],
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow changes.")] = False,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Run a Cypher statement against the network.

    Example: corder cypher "MATCH (p:Person) RETURN p.name LIMIT 5"
    """
    table = network(context).cypher(statement, dict(map(_parameter, param or ())), write, limit)
    show(table.rows, format, table.columns, empty="No rows.")


def _parameter(given: str) -> tuple[str, object]:
    """A value is JSON where it can be, such as a number, and otherwise text."""
    name, equals, value = given.partition("=")
    if not equals:
        raise UsageError(f"--param takes NAME=VALUE, not “{given}”.")
    with suppress(msgspec.DecodeError):
        return name, msgspec.json.decode(value)
    return name, value
