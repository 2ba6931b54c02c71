"""`corder serve`: the web explorer."""

import gc
import os
from contextlib import suppress
from typing import Annotated

import typer

from corder.api.network import DEFAULT_PORT
from corder.cli.app import app, network
from corder.cli.output import note, say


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
