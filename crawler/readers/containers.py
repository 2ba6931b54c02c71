"""Files that hold many documents."""

from collections.abc import Iterator
from importlib import import_module
from typing import BinaryIO

from msgspec.structs import replace

from corder.base.packing import fingerprint
from corder.crawler.documents import Fetched
from corder.crawler.readers import formats

# Each module has a `split_file`, and is imported only when its format is met.
_SPLITTERS = {
    formats.JSON_LINES: "json_lines",
    formats.CSV: "csv_documents",
    formats.MBOX: "mbox",
    formats.WARC: "warc",
    formats.FEED: "feeds",
}


def is_container(media_type: str) -> bool:
    return formats.essence(media_type) in _SPLITTERS


def split(key: str, media_type: str, stream: BinaryIO) -> Iterator[Fetched]:
    """The documents in a seekable file, one at a time, each under a key of its own.

    A broken file raises `UnreadableError` with the place and the fix, perhaps after some documents.
    """
    first_contents: dict[str, int] = {}
    for fetched in _records(key, media_type, stream):
        content = fingerprint(fetched.body)
        own = fetched.key
        if not own or first_contents.get(own, content) != content:
            own = f"{own or key}#{content:016x}"
        if own not in first_contents:
            first_contents[own] = content
            yield replace(fetched, key=own)


def _records(key: str, media_type: str, stream: BinaryIO) -> Iterator[Fetched]:
    kind = formats.essence(media_type)
    module = import_module(f"corder.crawler.readers.{_SPLITTERS[kind]}")
    # Only a feed's links can be relative to the file itself.
    address = (key,) if kind == formats.FEED else ()
    yield from module.split_file(stream, media_type, *address)
