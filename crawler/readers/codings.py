"""Undoing HTTP's transfer and content codings (RFC 9110, section 8.4.1), within a size limit."""

import re
import zlib
from collections.abc import Callable, Sequence

import brotli
import zstandard

from corder.crawler.documents import UnreadableError
from corder.crawler.readers.formats import LARGEST_FILE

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
    """Archivers that work in a browser store the body decoded, but keep the headers."""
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
    """Some servers send "deflate" without its zlib header."""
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
    """The reader notices no cut, so we add a frame that it reaches only after a whole body."""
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
