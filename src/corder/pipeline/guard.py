"""What surrounds every run: the project's lock and its log file."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler

from filelock import FileLock, Timeout

from corder.base.errors import CorderError, LockedError
from corder.base.progress import log
from corder.base.project import Project
from corder.base.workspace import damaged

_LOG_BYTES = 1_000_000


@contextmanager
def exclusive(project: Project, command: str) -> Iterator[None]:
    """Hold the lock and keep the log. A failing disk becomes a message."""
    try:
        with _locked(project, command), _logged(project, command):
            yield
    except (OSError, sqlite3.OperationalError) as error:
        raise CorderError(
            f"Cannot write to {project.home}: {error}. Check the folder's permissions and free "
            "space, then run again. Nothing that was stored is lost."
        ) from error
    except sqlite3.DatabaseError as error:
        raise damaged(project, error) from error


@contextmanager
def _locked(project: Project, command: str) -> Iterator[None]:
    holder = project.make_home() / "run.holder"
    holder.touch()
    lock = FileLock(project.home / "run.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        who = holder.read_text(encoding="utf-8") or "another run"
        raise LockedError(f"This project is busy with {who}. Wait for it to end.") from error
    try:
        holder.write_text(f"`corder {command}` (process {os.getpid()})", encoding="utf-8")
        yield
    finally:
        lock.release()


@contextmanager
def _logged(project: Project, command: str) -> Iterator[None]:
    handler = RotatingFileHandler(project.home / "corder.log", "a", _LOG_BYTES, 3, "utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        log.info("%s started", command)
        yield
        log.info("%s done", command)
    except BaseException as error:
        log.info("%s failed: %s", command, getattr(error, "message", error) or type(error).__name__)
        raise
    finally:
        log.removeHandler(handler)
        with suppress(OSError):
            handler.close()
