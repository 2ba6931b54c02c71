"""JSON Lines: one document on each line."""

import json
from collections.abc import Iterator
from itertools import count
from typing import BinaryIO

from corder.crawler.documents import Fetched, UnreadableError
from corder.crawler.readers.records import fetch_records
from corder.crawler.readers.text import text_lines

_ADVICE = 'Each line must be one JSON object, such as {"text": "..."}.'
# Data frames write NaN for a missing value.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_CONTENT = ("text", "title", "authors", "author")


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    lines = zip(count(1), text_lines(stream, media_type))
    return fetch_records((at, _fields(at, line)) for at, line in lines if line.strip())


def _fields(number: int, line: str) -> dict[str, object]:
    try:
        fields = _DECODER.decode(line)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"line {number}: not valid JSON. {_ADVICE}") from error
    if not isinstance(fields, dict):
        raise UnreadableError(f"line {number}: not an object. {_ADVICE}")
    fields = {key.strip().lower(): value for key, value in fields.items()}
    if fields.keys().isdisjoint(_CONTENT):
        raise UnreadableError(f'line {number}: there is no "text" key. {_ADVICE}')
    return fields
