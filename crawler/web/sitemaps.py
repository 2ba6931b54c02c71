"""Reading sitemaps, as XML or as text, gzipped or not."""

import html
import re
import zlib

from msgspec import Struct

from corder.crawler.filters import is_url
from corder.crawler.readers.formats import LARGEST_FILE
from corder.crawler.web.addresses import resolve

_ROOT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)\b")
# Many sitemaps are not well-formed, and their addresses are all that we need of them.
_LOCATION = re.compile(
    r"<(?!image:|video:)(?:\w+:)?(?:loc|sitemap)>\s*(?:<!\[CDATA\[([^\]]*)\]|([^<]*))"
)
_ENTITY = re.compile(r"&#?\w+;")


class Sitemap(Struct, frozen=True):
    pages: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()


def is_sitemap(body: bytes) -> bool:
    return bool(_ROOT.search(body[:2000].decode(errors="replace")))


def read_sitemap(url: str, body: bytes) -> Sitemap:
    text = _unzipped(body).decode("utf-8-sig", errors="replace")
    root = _ROOT.search(text)
    if root:
        written = [raw or _unescaped(escaped) for raw, escaped in _LOCATION.findall(text)]
    else:
        written = list(filter(is_url, map(str.strip, text.splitlines())))
    found = tuple(address for name in written if name and (address := resolve(url, name)))
    return Sitemap(sitemaps=found) if root and root[1] == "sitemapindex" else Sitemap(pages=found)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _unzipped(body: bytes) -> bytes:
    try:
        return zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, LARGEST_FILE)
    except zlib.error:
        return body
