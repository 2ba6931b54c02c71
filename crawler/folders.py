"""Sources on disk: a folder, or one file."""

import os
import time
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from corder.base.errors import CorderError
from corder.base.packing import fingerprint
from corder.base.progress import Advance
from corder.base.settings.crawl import CrawlSettings
from corder.base.workspace import transaction
from corder.crawler.documents import Fetched, UnreadableError
from corder.crawler.filters import NO_READER, TOO_LARGE, is_url, wanted
from corder.crawler.readers.containers import is_container, split
from corder.crawler.readers.formats import LARGEST_FILE, media_type_of
from corder.crawler.staging import Staging
from corder.crawler.store import Origin

_FILES_PER_COMMIT = 500
# Some file systems count in steps of two seconds, so a younger file can change unnoticed.
_SETTLED_NS = 2_000_000_000
_TOOL_FOLDERS = ("node_modules", "__pycache__", "site-packages")


def stage_path(
    staging: Staging,
    path: Path,
    settings: CrawlSettings,
    own_files: Collection[Path],
    advance: Advance,
) -> None:
    try:
        if path.is_dir():
            _Folder(staging, path.resolve(), settings, own_files).stage(advance)
        else:
            _stage_single_file(staging, path.resolve(), _printable(path.name))
            advance(1)
    except OSError as error:
        raise CorderError(
            f"Cannot read {path}: {error.strerror}. "
            "A source is a folder, a file, or an address that starts with https:// or http://."
        ) from error
    except UnreadableError as error:
        raise CorderError(f"Cannot read {path}: {error}") from error


def _stage_single_file(staging: Staging, path: Path, name: str) -> None:
    with transaction(staging.workspace):
        _stage_file(staging, str(path), name)
    _drop_others(staging, {name})


class _Folder:
    def __init__(
        self, staging: Staging, root: Path, settings: CrawlSettings, own_files: Collection[Path]
    ) -> None:
        self._staging = staging
        self._root = root
        self._settings = settings
        self._own_files = {str(path.resolve()) for path in own_files}
        self._present: set[str] = set()

    def stage(self, advance: Advance) -> None:
        files = self._files()
        while batch := list(islice(files, _FILES_PER_COMMIT)):
            with transaction(self._staging.workspace):
                for name, path in batch:
                    self._stage_or_skip(name, path)
            advance(len(batch))
        _drop_others(self._staging, self._present)

    def _stage_or_skip(self, name: str, path: str) -> None:
        self._present.add(name)
        try:
            _stage_file(self._staging, path, name)
        except OSError as error:
            self._staging.skip(name, error.strerror or str(error))
        except UnreadableError as error:
            self._staging.skip(name, str(error))

    def _files(self) -> Iterator[tuple[str, str]]:
        """The name within the source, and the path, of each file to read."""
        folders = [("", str(self._root))]
        while folders:
            prefix, folder = folders.pop()
            for item in self._items(prefix, folder):
                name = prefix + _printable(item.name)
                if item.is_dir(follow_symlinks=False):
                    folders.append((f"{name}/", item.path))
                elif wanted(self._settings, f"/{name}") and self._is_inside(name, item):
                    yield name, item.path

    def _items(self, prefix: str, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as items:
                return [item for item in items if not self._is_ignored(item)]
        except OSError as error:
            if not prefix:
                raise
            self._staging.skip(prefix, error.strerror or str(error))
            self._present |= {n for n in self._staging.stored.origins if n.startswith(prefix)}
            return []

    def _is_ignored(self, item: os.DirEntry[str]) -> bool:
        hidden = item.name.startswith((".", "~$"))
        return hidden or item.name in _TOOL_FOLDERS or item.path in self._own_files

    def _is_inside(self, name: str, item: os.DirEntry[str]) -> bool:
        if not item.is_symlink():
            return True
        target = os.path.realpath(item.path)
        if not Path(target).is_relative_to(self._root):
            self._staging.skip(name, "a link out of the folder; name its target as a source")
            return False
        return target not in self._own_files and not Path(target).is_dir()


def _stage_file(staging: Staging, location: str, name: str) -> None:
    stamp = _stamp(location)
    earlier = staging.stored.origins.get(name)
    if stamp and earlier and earlier.stamp == stamp:
        return
    path, media_type = Path(location), media_type_of(name)
    if media_type is None or not path.is_file():
        raise UnreadableError(NO_READER)
    staging.put(Origin(name, stamp), _documents(path, name, media_type))


def _stamp(location: str) -> str:
    """What changes whenever the file does. Unlike its mtime, its ctime cannot be set back."""
    status = os.stat(location)  # noqa: PTH116  A Path for each file would double a quiet run.
    if time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {fingerprint(location)}"


def _documents(path: Path, name: str, media_type: str) -> Iterator[Fetched]:
    url = path.as_uri()
    with path.open("rb") as stream:
        if is_container(media_type):
            for record in split(name, media_type, stream):
                yield replace(record, url=record.url or url)
        elif path.stat().st_size > LARGEST_FILE:
            raise UnreadableError(TOO_LARGE)
        else:
            yield Fetched(name, media_type, stream.read(), url)


def _drop_others(staging: Staging, present: Collection[str]) -> None:
    for name in staging.stored.origins:
        if name not in present and not is_url(name):
            staging.drop(name)


def _printable(name: str) -> str:
    """A file's name, with any bytes that are not UTF-8 written as escapes."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")
