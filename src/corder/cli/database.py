"""`corder db` and `corder download`: the project's Neo4j server, and the files that it needs."""

import typer

from corder.cli.app import Format, app, network
from corder.cli.output import note, say, show_one

db = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(db, name="db", help="Start, stop or inspect the project's Neo4j server.")


@app.command()
def download(context: typer.Context) -> None:
    """Download Neo4j and spaCy's model now, and print the folder that holds them.

    For a machine that is offline, copy that folder there and set CORDER_CACHE to the copy.
    """
    say(str(network(context).download()))


@db.command()
def start(context: typer.Context) -> None:
    """Start the server, and keep it up until `corder db stop`."""
    server = network(context).db
    server.start(keep=True)
    note(f"Neo4j answers at {server.status().bolt}.")


@db.command()
def stop(context: typer.Context) -> None:
    """Stop the server. The next command that needs it starts it again."""
    network(context).db.stop()


@db.command()
def status(context: typer.Context, format: Format = "table") -> None:
    """Show whether the server is running, and its addresses."""
    show_one(network(context).db.status(), format)


@db.command()
def password(context: typer.Context) -> None:
    """Print the server's password."""
    say(network(context).db.password())
