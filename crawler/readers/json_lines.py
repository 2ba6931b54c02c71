"""JSON Lines: one document on each line."""

from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

import msgspec

from corder.crawler.documents import Fetched, UnreadableError
from corder.crawler.readers.records import fetch_records
from corder.crawler.readers.text import text_lines

_ADVICE = 'Each line must be one JSON object, such as {"text": "..."}.'
_CONTENT = ("text", "title", "authors", "author")


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    lines = zip(count(1), text_lines(stream, media_type))
    return fetch_records((at, _fields(at, line)) for at, line in lines if line.strip())


def _fields(number: int, line: str) -> dict[str, object]:
    try:
        fields = msgspec.json.decode(line, type=dict[str, object])
    except (msgspec.DecodeError, RecursionError) as error:
        raise UnreadableError(f"line {number}: {error}. {_ADVICE}") from error
    fields = {key.strip().lower(): value for key, value in fields.items()}
    if fields.keys().isdisjoint(_CONTENT):
        raise UnreadableError(f'line {number}: there is no "text" key. {_ADVICE}')
    return fields
