"""Sources on disk: a folder, a zip file, or one other file."""

import os
import time
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from corder.base.errors import CorderError, UnreadableError
from corder.base.files import expanded
from corder.base.packing import fingerprint
from corder.base.progress import Advance
from corder.base.project import Project
from corder.base.settings import CrawlSettings
from corder.base.urls import is_url, wanted
from corder.base.workspace import transaction
from corder.crawler.documents import Fetched
from corder.crawler.readers import slack
from corder.crawler.readers.containers import documents_in, is_container
from corder.crawler.readers.formats import NO_READER, media_type_of
from corder.crawler.safeguards import keep_emptied
from corder.crawler.sources.archive import archived
from corder.crawler.sources.walk import OWNER_ONLY, File, Walk, printable
from corder.crawler.staging import Staging
from corder.crawler.store import Origin
from corder.crawler.truncation import ends_mid_line
from corder.crawler.web.launch import crawl_into
from corder.crawler.web.messages import Coverage, Plan

_FILES_PER_COMMIT = 500
# Some file systems count in steps of two seconds, so a younger file can change unnoticed.
_SETTLED_NS = 2_000_000_000
# Part of each stamp. Raise it when the rules for storing a file change, to have all read again.
_RULES = 4


class Folder:
    def __init__(self, project: Project, name: str) -> None:
        self._project, self._name = project, name

    @staticmethod
    def accepts(name: str) -> bool:
        return True

    def recorded(self, must_exist: bool) -> str:
        if must_exist and not (self._name and os.path.exists(expanded(self._name))):  # noqa: PTH110
            raise CorderError(
                f"There is no file or folder “{self._name}”. Check the path, or for a site give "
                "its whole address, such as https://lab.example/."
            )
        return self._project.recorded(self._name)

    def label(self) -> str:
        return Path(self._name).name or "the project’s folder"

    def start(self) -> str:
        return ""

    def stage(
        self, staging: Staging, plan: Plan, own_files: Collection[Path], advance: Advance
    ) -> Coverage | None:
        _stage_path(staging, self._project.resolve(self._name), plan.settings, own_files, advance)
        return crawl_into(staging, plan, advance)  # The homepages of listed people.


def _stage_path(
    staging: Staging,
    path: Path,
    settings: CrawlSettings,
    own_files: Collection[Path],
    advance: Advance,
) -> None:
    try:
        if path.is_dir():
            _stage_folder(staging, Walk(path.resolve(), settings, own_files), settings, advance)
        else:
            _stage_single_file(staging, path.resolve(), printable(path.name), settings)
            advance(1)
    except OSError as error:
        raise CorderError(
            f"Cannot read {path}: {error.strerror}. "
            "A source is a folder, a file, or an address that starts with https:// or http://."
        ) from error
    except UnreadableError as error:
        raise CorderError(f"Cannot read {path}: {error}") from error


def _stage_single_file(staging: Staging, path: Path, name: str, settings: CrawlSettings) -> None:
    with transaction(staging.workspace):
        if not name.lower().endswith(".zip"):
            _stage_file(staging, str(path), name)
        else:
            chosen = f" {fingerprint(repr((settings.include, settings.exclude)))}"
            stamp = _stamp(str(path))
            if not _is_unchanged(staging, origin := Origin(name, stamp and stamp + chosen)):
                staging.put(origin, archived(path, settings))
    for other in _stored_files(staging) - {name}:
        staging.drop(other)


def _stage_folder(staging: Staging, walk: Walk, settings: CrawlSettings, advance: Advance) -> None:
    files = _withhold_private(staging, walk)
    exports = slack.export_folders({file.name for file in files})
    for folder in exports:
        _stage_export(staging, folder, {f.name: f.path for f in files if f.name.startswith(folder)})
    files = [file for file in files if not file.name.startswith(exports)]
    waiting = iter(files)
    while batch := list(islice(waiting, _FILES_PER_COMMIT)):
        with transaction(staging.workspace):
            for file in batch:
                _stage_or_skip(staging, file)
        advance(len(batch))
    missing = _stored_files(staging) - {file.name for file in files}
    missing -= {folder + slack.INDEX for folder in exports}
    for name in missing:
        staging.drop(name)
    still_wanted = [name for name in missing if wanted(settings, f"/{name}")]
    for folder, reason in walk.unreadable.items():
        staging.skip(folder, reason)
        for name in _under([folder], still_wanted):
            staging.keep(name, reason)
    keep_emptied(staging, _under(walk.empty, still_wanted))


def _withhold_private(staging: Staging, walk: Walk) -> list[File]:
    """The files to read. Owner-only ones count only where there are no others."""
    readable = walk.readable_by_others()
    closed = {file.owner_only for file in walk.files if file.owner_only} if readable else set()
    for name, reason in (walk.private | dict.fromkeys(closed, OWNER_ONLY)).items():
        staging.skip(name, reason)
    stored = _stored_files(staging)
    # One readable file that strays into an owner-only source must not empty it unconfirmed.
    meant = closed if not stored.isdisjoint(readable) else set()
    staging.withdraw(_under([*walk.private, *meant], stored))
    return [file for file in walk.files if file.owner_only not in closed]


def _under(places: Collection[str], names: Collection[str]) -> set[str]:
    """The names that are among `places`, or within one that is a folder."""
    folders = tuple(place for place in places if place.endswith("/"))
    return set(places).intersection(names) | {name for name in names if name.startswith(folders)}


def _stored_files(staging: Staging) -> set[str]:
    return {name for name in staging.stored.origins if not is_url(name)}


def _stage_or_skip(staging: Staging, file: File) -> None:
    try:
        _stage_file(staging, file.path, file.name)
    except OSError as error:
        staging.fail(file.name, error.strerror or str(error))
    except UnreadableError as error:
        staging.fail(file.name, str(error))


def _stage_file(staging: Staging, location: str, name: str) -> None:
    if _is_unchanged(staging, origin := Origin(name, _stamp(location))):
        return
    path, media_type = Path(location), media_type_of(name)
    if media_type is None or not path.is_file():
        raise UnreadableError(NO_READER)
    may_be_cut = is_container(media_type) and ends_mid_line(_tail(path), media_type)
    staging.put(origin, _documents(path, name, media_type), may_be_cut)


def _stage_export(staging: Staging, folder: str, paths: Mapping[str, str]) -> None:
    """Stage Slack's export as one file, since its messages need its lists of people."""

    def opened(name: str) -> BinaryIO:
        return Path(paths[name]).open("rb")

    name = folder + slack.INDEX
    try:
        stamps = sorted(map(_stamp, paths.values()))
        origin = Origin(name, stamps[0] and f"{fingerprint(repr(stamps))}")
        if not _is_unchanged(staging, origin):
            with transaction(staging.workspace):
                staging.put(origin, slack.split_export(folder, paths, opened))
    except (OSError, UnreadableError) as error:
        staging.fail(name, str(error))


def _is_unchanged(staging: Staging, origin: Origin) -> bool:
    """Whether a file is as it was stored. If so, it is staged as that."""
    earlier = staging.stored.origins.get(origin.name)
    if not (origin.stamp and earlier and earlier.stamp == origin.stamp):
        return False
    staging.confirm(origin.name, earlier.depth)
    return True


def _stamp(location: str) -> str:
    """A text that changes whenever the file does. It has the ctime, which cannot be set back."""
    status = os.stat(location)  # noqa: PTH116  A Path for each file would double a quiet run.
    if time.time_ns() - status.st_ctime_ns < _SETTLED_NS:
        return ""
    times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
    return f"{_RULES} {status.st_size} {times} {fingerprint(location)}"


def _tail(path: Path) -> bytes:
    with path.open("rb") as stream:
        stream.seek(max(0, stream.seek(0, os.SEEK_END) - 2))
        return stream.read()


def _documents(path: Path, name: str, media_type: str) -> Iterator[Fetched]:
    with path.open("rb") as stream:
        yield from documents_in(name, media_type, stream, path.as_uri())
