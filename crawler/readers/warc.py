"""A web archive. Each address gives one document: its last good capture, decoded."""

import os
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from gzip import BadGzipFile, GzipFile
from typing import Any, BinaryIO

import brotli
import zstandard
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Fetched
from corder.crawler.readers.containers import is_container
from corder.crawler.readers.formats import WARC, media_type_of
from corder.crawler.readers.privacy import mark_in_directives

_DAMAGE = (
    ArchiveLoadFailed,
    StatusAndHeadersParserException,
    EOFError,
    zlib.error,
    BadGzipFile,
    AttributeError,
)
_PARTIAL = ("WARC-Truncated", "WARC-Segment-Number")

CUT_SHORT = "cut short or damaged"

_CHUNK_HEADER = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,16})[ \t]*(?:;.{0,1000})?\r?\n")
# Compressed data starts like none of these.
_DOCUMENT_START = re.compile(
    rb"%PDF-|PK\x03\x04|\xff\xfe|\xfe\xff|\xef\xbb\xbf"  # A PDF, a ZIP file, a byte-order mark.
    rb"|[\s -~]{8}[^\x00-\x08\x0e-\x1a]*\Z"  # Text, without control characters.
)
_START_LENGTH = 1000
# Repetitive, so that it does not stand as it is in its own frame.
_END_MARK = b"end of body " * 10
_ZLIB_OR_GZIP_HEADER, _NO_HEADER = zlib.MAX_WBITS | 32, -zlib.MAX_WBITS


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    best: dict[str, tuple[bool, int]] = {}
    for number, url, kind, record in _captures(stream):
        rank = (_document(url, kind, record).media_type != WARC, number)
        best[url] = max(rank, best.get(url, rank))
    for number, url, kind, record in _captures(stream):
        if best[url][1] == number:
            yield _document(url, kind, record)


def _document(url: str, kind: str, record: Any) -> Fetched:
    try:
        mark = mark_in_directives(_header(record, "x-robots-tag"))
        return Fetched(url, kind, _body(record), url, privacy_mark=mark)
    except UnreadableError as error:
        return Fetched(url, WARC, str(error).encode(), url)


def _body(record: Any) -> bytes:
    try:
        payload: bytes = record.raw_stream.read(LARGEST_FILE + 1)
    except _DAMAGE as error:
        raise UnreadableError(CUT_SHORT) from error
    codings = _values(record, "content-encoding") + _values(record, "transfer-encoding")
    codings = [coding for coding in codings if coding != "identity"]
    body = decoded(payload, codings)
    # A coding marks its own end, and its stated length may be from before it was undone.
    lengths = [] if codings else _values(record, "content-length")
    is_short = any(length.isdecimal() and float(length) > len(body) for length in lengths)
    if is_short or any(map(record.rec_headers.get_header, _PARTIAL)):
        raise UnreadableError(CUT_SHORT)
    return body


def _values(record: Any, name: str) -> list[str]:
    """The items of an HTTP header that is a list, on one line or several."""
    return ",".join(_header(record, name)).lower().replace(",", " ").split()


def _header(record: Any, name: str) -> list[str]:
    headers = record.http_headers.headers if record.http_headers else []
    return [value for key, value in headers if key.lower() == name]


def _captures(stream: BinaryIO) -> Iterator[tuple[int, str, str, Any]]:
    """The number, address, media type and record of each capture that can be read."""
    source = _unpacked(stream)
    number = 1
    try:
        for record in ArchiveIterator(source):
            url = record.rec_headers.get_header("WARC-Target-URI", "")
            if kind := _media_type(url, record):
                yield number, url, kind, record
            _require_whole(record)
            number += 1
        _require_end(source)
    except _DAMAGE as error:
        raise UnreadableError(
            f"record {number}: the archive is cut short or damaged. Copy or create it again."
        ) from error


def _unpacked(stream: BinaryIO) -> BinaryIO | GzipFile:
    """The stream through gzip, which unlike warcio reads one packed whole and checks sums."""
    stream.seek(0)
    packed = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    return GzipFile(fileobj=stream, mode="rb") if packed else stream


def _media_type(url: str, record: Any) -> str | None:
    if record.rec_type == "resource" and url.startswith("http"):
        served_as = record.content_type or ""
    elif record.rec_type == "response" and _is_success(record.http_headers):
        served_as = record.http_headers.get_header("Content-Type", "")
    else:
        return None
    kind = media_type_of(url, served_as)
    return kind if kind and not is_container(kind) and not url.endswith("/robots.txt") else None


def _is_success(response: Any) -> bool:
    return response is not None and response.get_statuscode() == "200"


def _require_end(source: BinaryIO | GzipFile) -> None:
    """Raise `EOFError` if the archive is cut, which warcio takes for its end."""
    if isinstance(source, GzipFile):
        source.read(1)
        return
    source.seek(max(0, source.seek(0, os.SEEK_END) - 2))
    if not source.read().endswith(b"\n"):
        raise EOFError


def _require_whole(record: Any) -> None:
    while record.raw_stream.read(1 << 20):
        pass
    if record.raw_stream.limit > 0:
        raise EOFError


def decoded(body: bytes, codings: Sequence[str]) -> bytes:
    """The body as it was before the codings were applied, in that order, or `UnreadableError`."""
    for coding in reversed(codings):
        _check_size(body)
        body = _dechunked(body) if coding == "chunked" else _decompressed(body, coding)
    _check_size(body)
    return body


def _check_size(body: bytes) -> None:
    if len(body) > LARGEST_FILE:
        raise UnreadableError("too large")


def _dechunked(body: bytes) -> bytes:
    """The body without its chunked coding, which browsers' archivers have already removed."""
    if not _CHUNK_HEADER.match(body):
        return body
    joined, position = bytearray(), 0
    while header := _CHUNK_HEADER.match(body, position):
        if not (size := int(header[1], 16)):
            return bytes(joined)
        position = min(header.end() + size, len(body))
        joined += body[header.end() : position]
    raise UnreadableError(CUT_SHORT)


def _decompressed(body: bytes, coding: str) -> bytes:
    try:
        return _DECOMPRESSORS[coding](body)
    except (KeyError, EOFError, zlib.error, brotli.error, zstandard.ZstdError) as error:
        if _DOCUMENT_START.match(body[:_START_LENGTH]):
            return body  # It was stored decoded, or the header holds a charset.
        reason = CUT_SHORT if coding in _DECOMPRESSORS else "unknown content encoding"
        raise UnreadableError(reason) from error


def _inflate(body: bytes, header: int = _ZLIB_OR_GZIP_HEADER) -> bytes:
    decompressor = zlib.decompressobj(header)
    plain = decompressor.decompress(body, LARGEST_FILE + 1)
    _check_size(plain)
    # With no header or checksum, plain text may pass for a short stream and a remainder.
    if not decompressor.eof or (header == _NO_HEADER and decompressor.unused_data):
        raise EOFError
    return plain


def _inflate_any(body: bytes) -> bytes:
    """The inflated body. Some servers send "deflate" without its zlib header."""
    try:
        return _inflate(body)
    except zlib.error:
        return _inflate(body, _NO_HEADER)


def _unbrotli(body: bytes) -> bytes:
    decompressor = brotli.Decompressor()
    plain: bytes = decompressor.process(body, output_buffer_limit=LARGEST_FILE + 1)
    _check_size(plain)
    if not decompressor.is_finished():
        raise EOFError
    return plain


def _unzstd(body: bytes) -> bytes:
    """The decompressed body. An added last frame shows up a cut, which the reader would miss."""
    stream = body + zstandard.compress(_END_MARK)
    reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
    plain = reader.read(LARGEST_FILE + 1)
    _check_size(plain)
    if not plain.endswith(_END_MARK):
        raise EOFError
    return plain.removesuffix(_END_MARK)


_DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "gzip": _inflate,
    "x-gzip": _inflate,
    "deflate": _inflate_any,
    "br": _unbrotli,
    "zstd": _unzstd,
}
