"""Child processes that work for this one, and end with it."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO

import psutil


def start_child(
    module: str, errors: IO[bytes] | None = None, **variables: str
) -> subprocess.Popen[bytes]:
    """A process with pipes both ways, which calls a module's `main` with this process's id."""
    return subprocess.Popen(
        # -P keeps a user's own modules in the current folder from shadowing ours.
        [sys.executable, "-P", "-c", f"from {module} import main; main({os.getpid()})"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=errors or subprocess.DEVNULL,
        env=os.environ | variables,
        # Ctrl-C reaches only this process, which then ends its children.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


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
