"""Paths as users type them, and writing a file so that a failure leaves the old one whole."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from corder.base.errors import CorderError

T = TypeVar("T")
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)
"""Seconds. A reader holds a small file for a moment, and a virus scanner a little longer."""

LARGEST_FILE = 50_000_000
"""Bytes in one document. A file of many documents may be larger."""

FilePath = str | os.PathLike[str]


def expanded(path: str | os.PathLike[str]) -> Path:
    """The path with `~` expanded. One that names no user's home is part of a file's name."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        with suppress(OSError):  # The file is new, or its file system has no modes.
            shutil.copymode(path, draft)  # A file that was closed to others stays so.
        when_free(lambda: draft.replace(path))
    except OSError as error:
        raise CorderError(
            f"Cannot write {path}: {error.strerror}. Check the folder and its free space."
        ) from error
    finally:
        draft.unlink(missing_ok=True)


def when_free(action: Callable[[], T]) -> T:
    """The result of a file operation, which is tried again while permission is refused.

    Windows refuses to replace or delete an open file, and to open one that is being replaced.
    """
    for pause in _PAUSES:
        with suppress(PermissionError):
            return action()
        time.sleep(pause)
    return action()


def user_path(path: FilePath) -> Path:
    """The absolute path, with `~` expanded."""
    return expanded(path).resolve()
