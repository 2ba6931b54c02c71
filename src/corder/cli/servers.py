"""The explorer, Neo4j Browser, the project's Neo4j server and the files that it needs."""

import gc
import os
from contextlib import suppress
from typing import Annotated

import typer

from corder.api.network import DEFAULT_PORT
from corder.cli.app import Format, app, network
from corder.cli.output import note, say, show_one
from corder.cli.summary import invocation

db = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(db, name="db", help="Start, stop or inspect the project's Neo4j server.")


@app.command()
def serve(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 for any free one.")] = DEFAULT_PORT,
    edit: Annotated[
        bool, typer.Option("--edit", help="Let visitors correct names and give feedback.")
    ] = False,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
) -> None:
    """Explore the network in a browser, and offer it as a JSON API.

    Open the printed address: it carries a random token. CORDER_TOKEN sets a lasting one.

    Example: corder serve --edit
    """
    with network(context).serve(port, edit, host) as explorer, suppress(KeyboardInterrupt):
        # A lasting secret must not reach the logs of a service.
        is_lasting = explorer.token == os.environ.get("CORDER_TOKEN", "").strip()
        say(explorer.base_url if is_lasting else explorer.url)
        note(f"The explorer is {'open to edits' if edit else 'read-only'}. Ctrl+C stops it.")
        gc.freeze()  # Or every full collection stalls a page to walk the imported modules.
        explorer.wait()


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
