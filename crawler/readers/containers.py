"""What is parsed while it is fetched: files that hold many documents, and a page's links."""

from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import BinaryIO, TypeVar

from msgspec.structs import replace

from corder.base.budget import READING, OverBudgetError, WorkerDiedError, worker_process
from corder.base.errors import UnreadableError
from corder.base.packing import fingerprint
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers import formats

# Each is imported only when its format is met.
_SPLITTERS = {
    formats.JSON_LINES: "records:split_json_lines",
    formats.CSV: "data:split_csv",
    formats.YAML: "data:split_yaml",
    formats.JSON: "data:split_json",
    formats.XLSX: "data:split_workbook",
    formats.BIBTEX: "publications:split_bibtex",
    formats.RIS: "publications:split_ris",
    formats.MBOX: "mail:split_file",
    formats.WARC: "warc:split_file",
    formats.FEED: "feeds:split_file",
}

Result = TypeVar("Result")

# HTML's rules can make up to the square of this many elements, which still fits anywhere.
_HARMLESS_TAGS = 2000


def is_container(media_type: str) -> bool:
    return formats.essence(media_type) in _SPLITTERS


def documents_in(name: str, media_type: str, stream: BinaryIO, url: str) -> Iterator[Fetched]:
    """A file's one document, or its many. Those without an address of their own get the file's."""
    if is_container(media_type):
        return (replace(one, url=one.url or url) for one in split(name, media_type, stream))
    return iter([Fetched(name, media_type, formats.whole_bytes(stream), url)])


def read_document(fetched: Fetched) -> Document:
    """Never returns: a part that could not be read is stored as the reason, to be listed."""
    raise UnreadableError(fetched.body.decode())


def split(key: str, media_type: str, stream: BinaryIO) -> Iterator[Fetched]:
    """The documents in a seekable file, one at a time, each under a key of its own.

    A broken file raises `UnreadableError` with the place and the fix, perhaps after some documents.
    """
    first_contents: dict[str, int] = {}
    for fetched in _records(key, media_type, stream):
        content = fingerprint(fetched.body)
        own = key + fetched.key if fetched.key.startswith("#") else fetched.key
        if not own or first_contents.get(own, content) != content:
            own = f"{own or key}#{content:016x}"
        if own not in first_contents:
            first_contents[own] = content
            yield replace(fetched, key=own)


def _records(key: str, media_type: str, stream: BinaryIO) -> Iterator[Fetched]:
    kind = formats.essence(media_type)
    is_wiki = kind == formats.FEED and b"<mediawiki" in stream.read(1000)
    stream.seek(0)
    splitter = "mediawiki:split_file" if is_wiki else _SPLITTERS[kind]
    split_file = resolve_name(f"{__package__}.{splitter}")
    # A feed's links can be relative to the file, and a data file's ids hold only within it.
    address = () if kind in (formats.JSON_LINES, formats.MBOX, formats.WARC) else (key,)
    yield from split_file(stream, media_type, *address)


def parse_within_budget(parse: Callable[..., Result], body: bytes, *arguments: str) -> Result:
    """`parse(body, *arguments)`, or `UnreadableError` if that passes the budget for reading."""
    if body.count(b"<") + body.count(b"&") <= _HARMLESS_TAGS:
        return parse(body, *arguments)
    with worker_process() as worker:
        try:
            return worker.call(READING.budget(len(body)), parse, body, *arguments)
        except OverBudgetError as error:
            raise UnreadableError(str(error)) from error
        except WorkerDiedError as error:
            raise UnreadableError("crashes the process that works on it") from error
