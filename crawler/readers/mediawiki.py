"""MediaWiki's XML export: each article's latest text, with those who wrote it."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO
from urllib.parse import quote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from corder.base.errors import UnreadableError
from corder.crawler.documents import Fetched
from corder.crawler.readers.authors import is_robot
from corder.crawler.readers.records import Record

AUTHOR_SHARE = 0.1
"""Of the text that was added to a page. Those who added less only count as its reviewers."""

# Articles, users' pages, the project's pages and help. Those that a wiki adds start at 100.
_NAMESPACES = {0, 2, 4, 12}
# Wikis ask that a program's account be named so.
_BOT = re.compile(r"^\S*(?i:bot)\d*$|^Bot[A-Z]")
_CATEGORY = re.compile(r"\[\[Category:([^\]|]+)", re.IGNORECASE)


class _Page:
    """What a page's revisions come to. Only the last one's text is kept."""

    def __init__(self) -> None:
        self.added: Counter[str] = Counter()
        self.text = self.date = ""
        self._longest = 0

    def revise(self, revision: Element) -> None:
        self.text, self.date = (revision.findtext(f"{{*}}{n}") or "" for n in ("text", "timestamp"))
        editor = revision.findtext("{*}contributor/{*}username", "").replace("_", " ")
        is_small = revision.find("{*}minor") is not None and self._longest
        # Measured from its greatest length, since restoring a blanked page writes nothing.
        if editor and not (is_small or is_robot(editor) or _BOT.search(editor)):
            self.added[editor] += max(len(self.text) - self._longest, 1)
        self._longest = max(self._longest, len(self.text))


def split_file(stream: BinaryIO, _media_type: str, key: str) -> Iterator[Fetched]:
    site, page = "", _Page()
    try:
        for _, element in iterparse(stream):
            name = element.tag.rpartition("}")[2]
            if name == "base":
                site = re.sub(r"(?<=[/=])[^/=]*$", "", element.text or "")
            elif name == "revision":
                page.revise(element)
                element.clear()
            elif name == "page":
                if _is_article(element, page):
                    yield _record(element.findtext("{*}title", ""), page, site, key).as_fetched()
                page = _Page()
                element.clear()
    except (ParseError, DefusedXmlException) as error:
        raise UnreadableError(
            f"not a whole MediaWiki export ({error}). Export it again."
        ) from error


def _is_article(element: Element, page: _Page) -> bool:
    number = element.findtext("{*}ns", "0")
    is_content = number.isdecimal() and (int(number) in _NAMESPACES or int(number) >= 100)
    is_redirect = element.find("{*}redirect") is not None or page.text[:9].upper() == "#REDIRECT"
    is_code = element.findtext("{*}title", "").endswith((".js", ".css", ".json"))
    return is_content and int(number) % 2 == 0 and not (is_redirect or is_code) and bool(page.text)


def _record(title: str, page: _Page, site: str, key: str) -> Record:
    editors = page.added.most_common()
    authors = tuple(name for name, size in editors if size >= AUTHOR_SHARE * page.added.total())
    return Record(
        f"{key}#{title}",
        site and site + quote(title.replace(" ", "_"), safe="/:"),
        title.removeprefix("User:"),
        wikitext=page.text,
        date=page.date[:10],
        authors=authors,
        categories=tuple(_CATEGORY.findall(page.text)),
        medium="wiki",
        reviewers=tuple(name for name, _ in editors if name not in authors),
    )
