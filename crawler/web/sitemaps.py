"""Reading sitemaps, as XML, text or a feed, gzipped or not."""

import html
import re
import zlib
from collections.abc import Iterable
from io import BytesIO

from msgspec import Struct

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.base.urls import is_url, resolve
from corder.crawler.readers.containers import split
from corder.crawler.readers.formats import FEED

_ROOT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)\b")
_FEED_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|RDF)[\s>]")
# Characters within which the root element begins.
_PROLOGUE = 2000
# Many sitemaps are not well-formed, and their addresses are all that we need of them.
_LOCATION = re.compile(
    r"<(?!image:|video:)(?:\w+:)?(?:loc|sitemap)>\s*(?:<!\[CDATA\[([^\]]*)\]|([^<]*))"
)
_ENTITY = re.compile(r"&#?\w+;")


class Sitemap(Struct, frozen=True):
    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    is_feed: bool = False
    is_cut: bool = False
    """Whether it ends before its root element does, so that it may have listed more."""


def is_sitemap(body: bytes) -> bool:
    """Whether it is a sitemap in XML, or a text of nothing but addresses."""
    start = _unzipped(body, _PROLOGUE)[:_PROLOGUE].decode("utf-8-sig", errors="replace")
    # The last word may have been cut within its scheme.
    words = start.split()[: -1 if len(start) > _PROLOGUE / 2 else None]
    return bool(_ROOT.search(start) or (words and all(map(is_url, words))))


def read_sitemap(url: str, body: bytes) -> Sitemap:
    """What a sitemap lists, or `UnreadableError` for anything else."""
    body = _unzipped(body, LARGEST_FILE)
    text = body.decode("utf-8-sig", errors="replace")
    if root := _ROOT.search(text):
        found = _resolved(url, (raw or _unescaped(plain) for raw, plain in _LOCATION.findall(text)))
        is_cut = not re.search(rf"</(?:\w+:)?{root[1]}", text)
        pages, sitemaps = ((), found) if root[1] == "sitemapindex" else (found, ())
        return Sitemap(pages, sitemaps, is_cut=is_cut and not text.rstrip().endswith("/>"))
    if _FEED_ROOT.search(text, endpos=_PROLOGUE):
        return Sitemap(
            _resolved(url, (e.url for e in split(url, FEED, BytesIO(body)))), is_feed=True
        )
    if pages := _resolved(url, filter(is_url, map(str.strip, text.splitlines()))):
        return Sitemap(pages)
    raise UnreadableError("it lists no addresses")


def _resolved(url: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(address for name in names if name and (address := resolve(url, name)))


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unzipped(body: bytes, most: int) -> bytes:
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, most)
    except zlib.error:
        return body
