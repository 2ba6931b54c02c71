"""A mailbox: messages, each after a line that starts with "From "."""

import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from corder.crawler.documents import Fetched, UnreadableError
from corder.crawler.readers.formats import LARGEST_FILE, MAIL

# The time tells it from a sentence that starts with "From".
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:.{0,200} \d?\d:\d\d\b.{0,40}\d{4}.{0,9}|-?)\s*")
_ESCAPED_FROM = re.compile(rb">+From ")
_MESSAGE_ID = re.compile(rb"^Message-ID:\s*<([^<>\s]{1,500})>", re.IGNORECASE | re.MULTILINE)


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    for message in filter(None, _messages(stream)):
        header = re.split(rb"\n\r?\n", message, maxsplit=1)[0]
        found = _MESSAGE_ID.search(header)
        yield Fetched(found[1].decode(errors="replace") if found else "", MAIL, message)


def _messages(stream: BinaryIO) -> Iterator[bytes]:
    message: bytearray | None = None
    for number, line in enumerate(iter(partial(stream.readline, LARGEST_FILE), b""), 1):
        if _SEPARATOR.fullmatch(line):
            yield bytes(message or b"").rstrip()
            message = bytearray()
        elif message is None and line.strip():
            raise UnreadableError(
                f'line {number}: a mailbox starts with "From SENDER DATE". Export it again as mbox.'
            )
        elif message is not None and len(message) <= LARGEST_FILE + 2:
            message += line[1:] if _ESCAPED_FROM.match(line) else line
    yield bytes(message or b"").rstrip()
