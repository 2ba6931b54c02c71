"""Starting and ending processes: workers that end with this one, and servers that outlive it."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)
"""On Windows, gives a process a hidden console, so that a Ctrl-C there reaches it alone."""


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


def detach(
    module: str, *arguments: str, message: bytes = b"", log: IO[bytes] | None = None
) -> subprocess.Popen[bytes]:
    """Run one of our modules, holding none of the caller's pipes, locks, folder or terminal.

    `message` goes to its standard input, where other users cannot read it as they could arguments.
    """
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=log or subprocess.DEVNULL,
        cwd=Path(sys.executable).anchor,
        start_new_session=True,
        creationflags=OWN_CONSOLE,
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(message)
    threading.Thread(target=process.wait, daemon=True).start()
    return process


def is_alive(process: psutil.Process | None) -> bool:
    with suppress(psutil.Error):
        if process and process.is_running():
            # Java's first thread is a zombie for a moment before its last one lets go of the store.
            return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    return False


def end(process: psutil.Process | None, patience: float = 60) -> None:
    """Ask a process to stop, kill it after `patience` seconds, and return once it has exited."""
    if process is None:
        return
    deadline = time.monotonic() + patience
    with suppress(psutil.NoSuchProcess):
        if patience:
            _ask_to_stop(process)
        while is_alive(process):
            if time.monotonic() >= deadline:
                process.kill()
            time.sleep(0.01)
        if isinstance(process, psutil.Popen):
            process.wait()


def _ask_to_stop(process: psutil.Process) -> None:
    if sys.platform == "win32":
        # There `terminate` kills outright.
        detach("corder.graph.server.ctrl_c", str(process.pid))
    else:
        process.terminate()
