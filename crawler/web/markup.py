"""Where a page or a sitemap leads, and what a page asks of crawlers."""

import html
import re
import zlib
from collections.abc import Iterable, Iterator
from io import BytesIO

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.base.packing import fingerprint
from corder.base.urls import is_url, resolve
from corder.crawler.readers.containers import split
from corder.crawler.readers.formats import FEED
from corder.crawler.readers.html_blocks import parse
from corder.crawler.readers.privacy import AGENT, directives
from corder.text.cleaning import decode

ERROR_PAGE = "shows an error in place of its content"
# Whole phrases, since "error" and "maintenance" alone are also subjects of research.
ERROR_WORDS = re.compile(
    r"(database|sql|server|fatal|internal|application|unexpected) error|error (has )?occurred"
    r"|error (establishing|connecting)|(could not|cannot|unable to) connect|too many connections"
    r"|(service|temporarily) unavailable|(under|down for) maintenance|something went wrong"
    r"|try again later|uncaught exception|most recent call last",
    re.IGNORECASE,
)
MARGINS = ("aside", "nav", "header", "footer")

_ANCHORS = 'a[href]:not([href^="#"], [rel~=nofollow i], [rel~=ugc i], [rel~=sponsored i])'
_RARER_LINKS = "frame, iframe, area:not([rel~=nofollow]), link:is([rel=next], [rel=canonical])"
_REFRESH = re.compile(
    r"""\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE
)
_LONGEST_REDIRECT_WAIT = 10
# Numbers, ids and paths: all that differs between the pages of a calendar, or of an outage.
_VARIABLE = re.compile(r"(?<![!-~])(/|[!-/:-~]*+[0-9])[!-~]*")
_LONGEST_STOCK_PAGE = 10_000
_LONGEST_BARE_FORM = 100
_LONGEST_ERROR = 500
_LOGIN = re.compile(r"\b(log|sign)[ -]?(in|on)\b", re.IGNORECASE)

_ROOT = re.compile(r"<(?:\w+:)?(urlset|sitemapindex)\b")
_FEED_ROOT = re.compile(r"<(?:\w+:)?(rss|feed|RDF)[\s>]")
# Characters within which the root element begins.
_PROLOGUE = 2000
# Many sitemaps are not well-formed, and their addresses are all that we need of them.
_LOCATION = re.compile(
    r"<(?!image:|video:)(?:\w+:)?(?:loc|sitemap)>\s*(?:<!\[CDATA\[([^\]]*)\]|([^<]*))"
)
_ENTITY = re.compile(r"&#?\w+;")


class Markup(Struct, frozen=True):
    links: tuple[str, ...] = ()
    directives: frozenset[str] = frozenset()
    moved_to: str | None = None
    """The target of a prompt meta refresh."""
    text_fingerprint: int = 0
    is_login: bool = False
    is_error: bool = False
    """Whether it is marked noindex only because it reports an error."""


def read_markup(body: bytes, media_type: str, url: str) -> Markup:
    """What the page at this address says, or `UnreadableError` if it is nested too deep."""
    tree = parse(decode(body, media_type))
    base = _base(url, tree)
    metas = tree.tags("meta")
    wait, target = _refresh(base, metas)
    written = list(_links(tree))
    links = {resolve(base, link) for link in set(written)} | {target}
    asked = directives(_contents(metas, "name", "robots") + _contents(metas, "name", AGENT))
    text = _visible_text(tree)
    return Markup(
        links=tuple(sorted(filter(None, links - {url}))),
        directives=frozenset(asked),
        moved_to=target if wait <= _LONGEST_REDIRECT_WAIT and target != url else None,
        text_fingerprint=_text_fingerprint(text, len(written)),
        is_login=_is_login(tree, text),
        is_error="noindex" in asked and _is_error(tree),
    )


def without_variables(text: str) -> str:
    """A text on one line, less its numbers, ids and paths."""
    return " ".join(_VARIABLE.sub("", text).split())


def _base(url: str, tree: LexborHTMLParser) -> str:
    tag = tree.head and tree.head.css_first("base[href]")
    return (tag and resolve(url, tag.attrs.get("href") or "")) or url


def _links(tree: LexborHTMLParser) -> Iterator[str]:
    for node in tree.css(_ANCHORS):
        yield (node.attrs.get("href") or "").partition("#")[0]
    for node in tree.css(_RARER_LINKS):
        yield node.attrs.get("src" if node.tag in ("frame", "iframe") else "href") or ""


def _contents(metas: list[LexborNode], attribute: str, value: str) -> list[str]:
    named = (tag for tag in metas if (tag.attrs.get(attribute) or "").lower() == value)
    return [tag.attrs.get("content") or "" for tag in named]


def _refresh(base: str, metas: list[LexborNode]) -> tuple[int, str | None]:
    """After how many seconds the page moves on, and where to."""
    # Inside noscript it leads to a plea for JavaScript.
    heeded = [tag for tag in metas if not (tag.parent and tag.parent.tag == "noscript")]
    for content in _contents(heeded, "http-equiv", "refresh"):
        if found := _REFRESH.match(content):
            return int(found[1]), resolve(base, found[2])
    return 0, None


def _visible_text(tree: LexborHTMLParser) -> str:
    tree.strip_tags(["script", "style"])
    return tree.body.text(separator=" ") if tree.body else ""


def _text_fingerprint(text: str, links: int) -> int:
    if len(text) <= _LONGEST_STOCK_PAGE:
        text = without_variables(text)
    return fingerprint(f"{links} {text}")


def _is_error(tree: LexborHTMLParser) -> bool:
    tree.strip_tags([*MARGINS, "a"])
    text = " ".join(_visible_text(tree).split())
    return len(text) <= _LONGEST_ERROR and bool(ERROR_WORDS.search(text))


def _is_login(tree: LexborHTMLParser, text: str) -> bool:
    """Whether the page is little but a form for a password, not a page with one in its margin."""
    if len(text) > _LONGEST_STOCK_PAGE or not tree.css_first("input[type=password i]"):
        return False
    tree.strip_tags(list(MARGINS))
    headings = " ".join(node.text() for node in tree.css("title, h1"))
    bare = len(" ".join(_visible_text(tree).split())) < _LONGEST_BARE_FORM
    return bool(tree.css_first("input[type=password i]") and (bare or _LOGIN.search(headings)))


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
