"""Bytes to text, and text to the form that blocks hold."""

import io
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from w3lib.encoding import html_to_unicode

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE

# Terminal colours, controls, soft hyphens, zero-width and direction marks, and half surrogates.
_UNSEEN = re.compile(
    "\x1b\\[[0-9;]*m|[\x01-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
_UNDECODED = re.compile("[\udc80-\udcff]")
_SAMPLE = 16_000_000

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def decode(body: bytes, media_type: str = "") -> str:
    """The text of some bytes, decoded as a browser would."""
    return html_to_unicode(media_type, body)[1]


def text_lines(stream: BinaryIO, media_type: str = "") -> Iterator[str]:
    """The lines of a file of any size, in the encoding that its start shows."""
    encoding, _ = html_to_unicode(media_type, stream.read(_SAMPLE) + stream.readline(_SAMPLE))
    stream.seek(0)
    text = _Borrowed(stream, encoding, errors="surrogateescape")
    for number, line in enumerate(iter(partial(text.readline, LARGEST_FILE), ""), 1):
        if len(line) == LARGEST_FILE:
            raise UnreadableError(f"line {number}: over {LARGEST_FILE:,} characters. Split it.")
        if not line.isascii() and _UNDECODED.search(line):
            raise UnreadableError(f"line {number}: not {encoding} text. Save the file as UTF-8.")
        yield line.removeprefix("\ufeff")


def is_binary(text: str) -> bool:
    """Whether bytes are no text. A stray NUL, as some exports leave, does not count."""
    return text.count("\0", 0, 1000) > 1


def tidy(text: str) -> str:
    """The text on one line, in NFC, with single spaces and nothing invisible."""
    return tidy_around_nuls(text.replace("\0", ""))


def tidy_around_nuls(text: str) -> str:
    line = " ".join(text.split())
    if not line.replace("\0", "").isprintable():
        line = " ".join(_UNSEEN.sub("", line).split())
    return unicodedata.normalize("NFC", line)


def tidy_lines(text: str) -> str:
    """Each line tidied, less the empty ones."""
    return "\n".join(filter(None, map(tidy, text.splitlines())))


class _Borrowed(io.TextIOWrapper):
    def close(self) -> None:
        """Leave the stream open for its owner."""


def fit_for_xml(text: str) -> str:
    return _NOT_IN_XML.sub(" ", text)
