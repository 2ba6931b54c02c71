"""A table with a document in each row."""

from collections.abc import Iterator
from typing import BinaryIO

from corder.crawler.documents import Fetched
from corder.crawler.privacy import PRIVATE_VALUES
from corder.crawler.readers.records import fetch_records
from corder.crawler.readers.tables import Columns, read_csv
from corder.crawler.readers.text import text_lines

_COLUMNS = Columns(
    {
        "text": ("body", "content", "full text", "abstract"),
        "id": (),
        "url": ("link",),
        "title": (),
        "date": ("published", "publication date", "year"),
        "authors": ("author",),
        "category": ("categories",),
        **dict.fromkeys(PRIVATE_VALUES, ()),
    },
    required=("text",),
)


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    return fetch_records(read_csv(text_lines(stream, media_type), _COLUMNS))
