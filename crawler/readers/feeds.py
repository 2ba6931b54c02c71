"""RSS and Atom feeds: a document for each entry."""

import re
from collections.abc import Iterator
from html import escape
from io import BytesIO
from typing import Any, BinaryIO

import feedparser

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Fetched
from corder.crawler.readers.containers import parse_within_budget
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.formats import essence
from corder.crawler.readers.html_blocks import blocks_of_markup
from corder.crawler.readers.records import Record
from corder.text.cleaning import decode

_END = re.compile(r"</(?:\w+:)?(?:rss|feed|RDF)\s*>")


def split_file(stream: BinaryIO, media_type: str, address: str = "") -> Iterator[Fetched]:
    """The entries, with links resolved against the feed's `address`, or else its own link."""
    return iter(parse_within_budget(_entries, stream.read(LARGEST_FILE + 1), media_type, address))


def _entries(body: bytes, media_type: str, address: str) -> list[Fetched]:
    feed = _parse(body, media_type)
    title = _plain(feed.feed.get("title_detail"))
    links = [entry.get("link", "") for entry in feed.entries]
    base = address if "://" in address else feed.feed.get("link", "")
    if base and not all("://" in link for link in links):
        # Given a base, the parser also rewrites ids, which must stay as they are.
        resolved = map(_page_link, _parse(body, media_type, base).entries)
        links = [new or old for old, new in zip(links, resolved, strict=True)]
    linked = zip(feed.entries, links, strict=True)
    return [_record(entry, title, link).as_fetched() for entry, link in linked]


def _parse(body: bytes, media_type: str, base: str = "") -> Any:
    if len(body) > LARGEST_FILE:
        raise UnreadableError(f"it is over {LARGEST_FILE // 10**6} MB. Split the feed.")
    text = decode(body, media_type).lstrip()
    # Given a string, the parser might take it for an address or a path.
    feed = feedparser.parse(
        BytesIO(text.encode()),
        response_headers={
            "content-type": f"{essence(media_type)}; charset=utf-8",
            "content-location": base,
        },
        sanitize_html=False,
    )
    if not feed.get("version"):
        raise UnreadableError("it is not an RSS or Atom feed. Exclude it.")
    if feed.bozo and not _END.search(text):
        line = text.count("\n") + 1
        raise UnreadableError(f"line {line}: the feed is cut short. Download it again.")
    return feed


def _record(entry: Any, feed_title: str, link: str) -> Record:
    content = (entry.get("content") or [entry.get("summary_detail")])[0]
    tags = (tag.get("label") or tag.get("term") or "" for tag in entry.get("tags", ()))
    return Record(
        id=entry.get("id", ""),
        url=link if "://" in link else "",
        title=_plain(entry.get("title_detail")),
        html=_markup(content),
        date=sure_date(entry.get("published") or entry.get("updated") or ""),
        authors=_authors(entry),
        categories=(feed_title, *tags),
    )


def _page_link(entry: Any) -> str:
    """The address of an entry's page. Unlike the parser's `link`, this is never its id."""
    pages = (link for link in entry.get("links", ()) if link.get("rel") == "alternate")
    return next((str(page.get("href", "")) for page in pages), "")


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
