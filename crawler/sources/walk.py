"""Which files of a folder are to be read, and why the others are not."""

import os
import stat
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from corder.base.settings import CrawlSettings
from corder.base.urls import matches, wanted
from corder.crawler.readers.formats import media_type_of
from corder.crawler.readers.privacy import DRAFT_FOLDER, DRAFTS

OWNER_ONLY = "only its owner may read it"

_TOOL_FOLDERS = ("node_modules", "__pycache__", "site-packages")
# Material for MkDocs publishes this file on every post, whatever its name suggests.
_PUBLISHED = ".authors.yml"
# Windows reports these bits for every file, so nothing is owner-only there.
_OTHERS_READ = stat.S_IRGRP | stat.S_IROTH
_OTHERS_ENTER = stat.S_IXGRP | stat.S_IXOTH


class File(NamedTuple):
    name: str
    """Its path within the source."""
    path: str
    owner_only: str
    """Its own name or a folder's, if that is closed to everyone but its owner."""


class Walk:
    """One pass over a folder. The name of a subfolder ends with a slash."""

    def __init__(self, root: Path, settings: CrawlSettings, own_files: Collection[Path]) -> None:
        self._root = root
        self._settings = settings
        self._own_files = {str(path.resolve()) for path in own_files}
        self.private: dict[str, str] = {}
        """Links and subfolders that must not be read, each with the reason."""
        self.unreadable: dict[str, str] = {}
        """Subfolders that could not be listed, each with the reason."""
        self.empty: list[str] = []
        self.files = list(self._files())

    def readable_by_others(self) -> list[str]:
        """The documents that are not owner-only."""
        return [f.name for f in self.files if not f.owner_only and media_type_of(f.name)]

    def _files(self) -> Iterator[File]:
        folders = [File("", str(self._root), "")]
        while folders:
            folder = folders.pop()
            for item in self._items(folder):
                is_folder = item.is_dir(follow_symlinks=False)
                name = folder.name + printable(item.name) + "/" * is_folder
                if is_folder and item.name == DRAFT_FOLDER:
                    self.private[name] = DRAFTS
                elif is_folder:
                    folders.append(self._found(name, item, folder))
                elif wanted(self._settings, f"/{name}") and self._is_inside(name, item):
                    yield self._found(name, item, folder)

    def _found(self, name: str, item: os.DirEntry[str], folder: File) -> File:
        steps = self._steps_to(Path(os.path.realpath(item))) if item.is_symlink() else [item]
        closed = any(map(_is_owner_only, steps))
        return File(name, item.path, folder.owner_only or (name if closed else ""))

    def _items(self, folder: File) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder.path) as found:
                items = [item for item in found if not is_hidden(item.name)]
        except OSError as error:
            if not folder.name:
                raise
            if folder.owner_only and isinstance(error, PermissionError):
                self.private[folder.name] = OWNER_ONLY
            else:
                self.unreadable[folder.name] = error.strerror or str(error)
            return []
        if folder.name and not items:
            self.empty.append(folder.name)
        return [item for item in items if item.path not in self._own_files]

    def _is_inside(self, name: str, item: os.DirEntry[str]) -> bool:
        if not item.is_symlink():
            return True
        target = Path(os.path.realpath(item.path))
        if objection := self._objection_to(target):
            self.private[name] = objection
            return False
        return str(target) not in self._own_files and not target.is_dir()

    def _objection_to(self, target: Path) -> str:
        """Why a link's target must not be read, or nothing."""
        if not target.is_relative_to(self._root):
            return "a link out of the folder; name its target as a source"
        within = target.relative_to(self._root)
        if any(is_hidden(part) or part == DRAFT_FOLDER for part in within.parts):
            return "a link to something hidden"
        excluded = matches(f"/{within.as_posix()}", self._settings.exclude)
        return "a link to an excluded file" if excluded else ""

    def _steps_to(self, target: Path) -> list[Path]:
        """A link's target, and the subfolders that hold it."""
        return [target, *(folder for folder in target.parents if self._root in folder.parents)]


def printable(name: str) -> str:
    """A file's name, with any bytes that are not UTF-8 written as escapes."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def is_hidden(name: str) -> bool:
    return (name.startswith((".", "~$")) and name != _PUBLISHED) or name in _TOOL_FOLDERS


def _is_owner_only(item: os.DirEntry[str] | Path) -> bool:
    with suppress(OSError):  # Reading it will fail too, and is reported.
        mode = item.stat().st_mode
        return not mode & (_OTHERS_ENTER if stat.S_ISDIR(mode) else _OTHERS_READ)
    return False
