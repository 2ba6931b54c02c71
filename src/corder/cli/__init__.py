"""The `corder` command. Each command opens a `Network`, calls one method and prints the result."""

import gc
import os
import sys

from corder.base.errors import CorderError
from corder.cli import (  # noqa: F401
    building,
    curating,
    inspecting,
    neighbourhoods,
    reporting,
    searching,
    servers,
    terms,
)
from corder.cli.app import app
from corder.cli.output import note_error, prepare_streams


def main() -> None:
    # Nothing here gains from a second thread in NumPy, and starting one slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    prepare_streams()
    try:
        app(prog_name="corder")
    except CorderError as error:
        note_error(error)
        sys.exit(error.exit_code)
    finally:
        gc.freeze()  # Spares the interpreter a last search for cycles.
