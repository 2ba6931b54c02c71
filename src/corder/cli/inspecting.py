"""The commands that show what a project holds, and how it changed."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated

import msgspec
import typer

from corder.api.network import Network
from corder.base.entities import type_of
from corder.base.errors import UsageError
from corder.cli.app import Format, Limit, Name, OfType, app, network, tell_meaning
from corder.cli.output import note, say, show, show_one
from corder.cli.summary import counted, describe_fields, describe_skipped, describe_types


@app.command()
def entities(
    context: typer.Context, type: OfType = None, limit: Limit = 50, format: Format = "table"
) -> None:
    """List people, organizations, projects and topics: the most mentioned first, outsiders last."""
    rows = network(context).entities(type, limit)
    columns = ("name", "type", *["member"] * (type == "person"), "mentions", "documents", "aliases")
    show(rows, format, columns)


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
    statement: Annotated[
        str | None, typer.Argument(help="A Cypher statement, or the name of a library query.")
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow changes.")] = False,
    text: Annotated[
        bool, typer.Option("--show", help="Print a library query, to paste into Neo4j Browser.")
    ] = False,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Run a Cypher statement or a library query. With neither, list the library.

    \b
    Examples: corder cypher "MATCH (p:Person) RETURN p.name LIMIT 5"
              corder cypher experts -p topic="ocean acidification"
    """
    from corder.cypher.library import is_name

    opened, given = network(context), dict(map(_parameter, param or ()))
    if statement is None:
        _list_library(opened, limit, format)
    elif text:
        say(opened.query(statement).text.rstrip())
    elif is_name(statement):
        table = opened.cypher(statement, given, write, limit)
        rows = table.rows
        if format == "table":
            rows = [{column: _in_words(value) for column, value in row.items()} for row in rows]
        show(rows, format, table.columns, empty="No rows.")
    else:
        values = {name: _decoded(value) for name, value in given.items()}
        table = opened.cypher(statement, values, write, limit)
        show(table.rows, format, table.columns, empty="No rows.")


def _list_library(opened: Network, limit: int, format: str) -> None:
    rows = [
        {"name": query.name, "parameters": list(query.parameters), "summary": query.summary}
        for query in opened.queries(limit)
    ]
    show(rows, format, ("name", "parameters", "summary"))


def _in_words(value: object) -> object:
    """A path, which Browser would draw, as the names along it."""
    if not isinstance(value, dict) or "nodes" not in value:
        return value
    nodes = (node["properties"] for node in value["nodes"])
    return " > ".join(node.get("name") or node["label"] for node in nodes)


def _parameter(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not equals:
        raise UsageError(f"--param takes NAME=VALUE, not “{given}”.")
    return name, value


def _decoded(value: str) -> object:
    """A value is JSON where it can be, such as a number, and otherwise text."""
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(value)
    return value


@app.command()
def status(context: typer.Context, format: Format = "table") -> None:
    """Show what the network holds, how fields were read, what was skipped, and the last runs."""
    state = network(context).status()
    if format != "table":
        show_one(state, format)
        return
    say(f"Sources    {', '.join(state.sources) or 'none'}")
    say(f"Documents  {state.documents:,}")
    say(f"Entities   {describe_types(state.types)}")
    say(f"Relations  {counted(state.relations, 'tie')}\n")
    if state.fields:
        say("\n".join((*describe_fields(state.fields), "")))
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
def profile(
    context: typer.Context, name: Name, limit: Limit = 10, format: Format = "table"
) -> None:
    """Show what someone knows and why, with their colleagues, projects and affiliations.

    Example: corder profile Norvell
    """
    found = network(context).profile(name, limit)
    if format == "json":
        show_one(found, format)
        return
    card, lists = found.card, (found.topics, found.people, found.projects, found.organizations)
    note(" · ".join(filter(None, (card.name, card.title, card.email))))
    rows = [
        {"type": type_of(tie.id), "name": tie.name, "reason": tie.reason, "source": source.address}
        for ties in lists
        for tie in ties
        for source in tie.evidence
    ]
    show(rows, format, ("type", "name", "reason", "source"), "No record or work shows a tie.")


@app.command()
def timeline(
    context: typer.Context,
    name: Name,
    type: OfType = None,
    limit: Limit = 0,
    format: Format = "table",
) -> None:
    """Show how someone's topics moved over the years."""
    tell_meaning(context, name)
    rows = network(context).timeline(name, type)[-limit:]
    show(rows, format, ("year", "documents", "names", "new"), f"No dated document names {name}.")
