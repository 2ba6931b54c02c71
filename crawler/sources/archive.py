"""The documents in a zip file, which is read as a folder would be and never unpacked."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, cast
from zipfile import BadZipFile, ZipFile, ZipInfo

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.base.settings import CrawlSettings
from corder.base.urls import wanted
from corder.crawler.documents import Fetched
from corder.crawler.readers import slack
from corder.crawler.readers.containers import documents_in
from corder.crawler.readers.formats import NO_READER, PROBLEM, media_type_of
from corder.crawler.sources.walk import is_hidden

MOST_FILES = 500_000
LARGEST_UNPACKED = 5_000_000_000
"""Bytes, of the files that are read. No file yields more than the archive declares for it."""
MOST_SWELLING = 100
"""Text packs to about a fifth, and JSON to a twentieth."""

_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError)


def archived(path: Path, settings: CrawlSettings) -> Iterator[Fetched]:
    try:
        with ZipFile(path) as archive:
            files = {one.filename: one for one in archive.infolist() if _is_shown(one, settings)}
            _check_size(files, path.stat().st_size)
            exports = slack.export_folders(files)
            for folder in exports:
                names = (name for name in files if name.startswith(folder))
                yield from slack.split_export(folder, names, lambda name: _open(archive, name))
            for name in sorted(name for name in files if not name.startswith(exports)):
                yield from _documents(archive, name, path.as_uri())
    except _DAMAGE as error:
        raise UnreadableError("it is no whole zip file. Copy or make it again.") from error


def _is_shown(file: ZipInfo, settings: CrawlSettings) -> bool:
    is_extra = any(
        is_hidden(part) or part == "__MACOSX" for part in file.filename.split("/") if part != "."
    )
    return not (file.is_dir() or is_extra) and wanted(settings, f"/{file.filename}")


def _check_size(files: dict[str, ZipInfo], packed: int) -> None:
    size = sum(file.file_size for name, file in files.items() if media_type_of(name))
    if len(files) > MOST_FILES or size > min(
        LARGEST_UNPACKED, max(MOST_SWELLING * packed, LARGEST_FILE)
    ):
        raise UnreadableError(
            f"it unpacks to {len(files):,} files and {size / 1e6:,.0f} MB of documents. "
            "If you trust it, unpack it and give the folder."
        )


def _documents(archive: ZipFile, name: str, url: str) -> list[Fetched]:
    try:
        if not (media_type := media_type_of(name)):
            raise UnreadableError(NO_READER)
        with _open(archive, name) as stream:
            return list(documents_in(name, media_type, stream, url))
    except UnreadableError as error:
        return [Fetched(name, PROBLEM, str(error).encode())]
    except _DAMAGE:
        return [Fetched(name, PROBLEM, b"broken")]


def _open(archive: ZipFile, name: str) -> BinaryIO:
    file = archive.getinfo(name)
    if file.flag_bits & 1:
        raise UnreadableError("password-protected")
    # Readers go back in a file, which in an archive means unpacking it again.
    is_small = file.file_size <= LARGEST_FILE
    return BytesIO(archive.read(name)) if is_small else cast(BinaryIO, archive.open(name))
