"""Child processes that work for this one, and end with it."""

import os
import sys
import threading
import time
from contextlib import suppress

import psutil


def python_command(module: str) -> list[str]:
    """The command that calls a module's `main` with this process's id."""
    # -P keeps a user's own modules in the current folder from shadowing ours.
    return [sys.executable, "-P", "-c", f"from {module} import main; main({os.getpid()})"]


def exit_with(parent: int) -> None:
    """Have this process end as soon as its parent has, however that ends."""

    def watch() -> None:
        # On Windows a virtual environment's launcher stands in between, so not `os.getppid`.
        with suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
