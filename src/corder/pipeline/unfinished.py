"""The mark of a run that must not be left half done, as one that applies a decision must not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corder.base.project import Project


def mark_unfinished(project: Project) -> None:
    _mark(project).write_text(str(os.getpid()), encoding="utf-8")


@contextmanager
def finishing(project: Project) -> Iterator[None]:
    """A run, which takes away the mark if it ends well."""
    try:
        yield
    except BaseException:
        with suppress(OSError):
            os.truncate(_mark(project), 0)  # This process may live on.
        raise
    _mark(project).unlink(missing_ok=True)


def is_finishing(project: Project) -> bool:
    """Whether the run that set the mark is still at work."""
    import psutil

    with suppress(OSError, ValueError):
        return psutil.pid_exists(int(_mark(project).read_text(encoding="utf-8")))
    return False


def is_marked(project: Project) -> bool:
    return _mark(project).exists()


def was_abandoned(project: Project) -> bool:
    return is_marked(project) and not is_finishing(project)


def _mark(project: Project) -> Path:
    return project.home / "unfinished"
