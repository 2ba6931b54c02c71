"""RSS and Atom feeds: a document for each entry."""

import re
from collections.abc import Iterator
from html import escape
from io import BytesIO
from typing import Any, BinaryIO

import feedparser

from corder.crawler.documents import Fetched, UnreadableError
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.formats import LARGEST_FILE, essence
from corder.crawler.readers.html_blocks import blocks_of_markup
from corder.crawler.readers.records import Record
from corder.crawler.readers.text import decode

_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


def split_file(stream: BinaryIO, media_type: str) -> Iterator[Fetched]:
    feed = _parse(stream.read(LARGEST_FILE + 1), media_type)
    title = _plain(feed.feed.get("title_detail"))
    for entry in feed.entries:
        yield _record(entry, title).as_fetched()


def _parse(body: bytes, media_type: str) -> Any:
    if len(body) > LARGEST_FILE:
        raise UnreadableError(f"it is over {LARGEST_FILE // 10**6} MB. Split the feed.")
    text = decode(body, media_type).lstrip()
    # Given a string, the parser might take it for an address or a path.
    feed = feedparser.parse(
        BytesIO(text.encode()),
        response_headers={"content-type": f"{essence(media_type)}; charset=utf-8"},
        sanitize_html=False,
    )
    if not feed.get("version"):
        raise UnreadableError("it is not an RSS or Atom feed. Exclude it.")
    if feed.bozo and not _END.search(text):
        line = text.count("\n") + 1
        raise UnreadableError(f"line {line}: the feed is cut short. Download it again.")
    return feed


def _record(entry: Any, feed_title: str) -> Record:
    content = (entry.get("content") or [entry.get("summary_detail")])[0]
    tags = (tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", ()))
    return Record(
        id=entry.get("id", ""),
        url=link if "://" in (link := entry.get("link", "")) else "",
        title=_plain(entry.get("title_detail")),
        html=_markup(content),
        date=sure_date(entry.get("published") or entry.get("updated") or ""),
        authors=_authors(entry),
        categories=(feed_title, *tags),
    )


def _authors(entry: Any) -> tuple[str, ...]:
    names = tuple(author.get("name", "") for author in entry.get("authors", ()))
    # The parser's own parting of name and address fails on long domain endings.
    return names if len(names) > 1 else (entry.get("author", ""),)


def _markup(content: Any) -> str:
    if not content:
        return ""
    value = str(content["value"])
    return value if "html" in content["type"] else escape(value).replace("\n\n", "<p>")


def _plain(content: Any) -> str:
    return " ".join(block.text for block in blocks_of_markup(_markup(content), ""))
