"""Ctrl-C, the one signal on Windows after which Neo4j shuts down cleanly.

It can be sent only within a console, so this module runs as a process that joins the server's.
"""

import ctypes
import signal
import sys


def allow() -> None:
    """Let the processes that this one starts hear Ctrl-C. They inherit being deaf to it."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)


def send(pid: int) -> None:
    """Press Ctrl-C in the console of a process, leaving the caller's own console for good."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        kernel.FreeConsole()
        if kernel.AttachConsole(pid):
            kernel.SetConsoleCtrlHandler(None, True)  # Or it would end this process too.
            kernel.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)


if __name__ == "__main__":
    send(int(sys.argv[1]))
