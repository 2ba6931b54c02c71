"""Writing a file so that a failure leaves the old one whole."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from corder.base.errors import CorderError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        with suppress(OSError):  # The file is new, or its file system has no modes.
            shutil.copymode(path, draft)  # A file that was closed to others stays so.
        draft.replace(path)
    except OSError as error:
        raise CorderError(
            f"Cannot write {path}: {error.strerror}. Check the folder and its free space."
        ) from error
    finally:
        draft.unlink(missing_ok=True)
