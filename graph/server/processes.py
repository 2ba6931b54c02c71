"""Starting and ending processes that outlive the command which started them."""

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
