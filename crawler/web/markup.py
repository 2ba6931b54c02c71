"""What a crawler needs from a page: where it leads, and what it asks of us."""

import re
from collections.abc import Iterator

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from corder.base.packing import fingerprint
from corder.crawler.web.addresses import resolve
from corder.crawler.web.robots import AGENT, directives

_FOLLOWED = (
    ':is(a, area)[href]:not([href^="#"], [rel~=nofollow i], [rel~=ugc i], [rel~=sponsored i]), '
    "link[href]:is([rel~=next i], [rel~=prev i], [rel~=canonical i])"
)
_REFRESH = re.compile(
    r"""\s*(\d{1,9})[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE
)
_LONGEST_REDIRECT_WAIT = 10
# Numbers, ids and paths: all that differs between the pages of a calendar, or of an outage.
_VARIABLE = re.compile(r"(?<![!-~])[!-.:-~]*+[/0-9][!-~]*")
_LONGEST_STOCK_PAGE = 10_000
_LONGEST_LOGIN_PAGE = 600


class Markup(Struct, frozen=True):
    links: tuple[str, ...] = ()
    directives: frozenset[str] = frozenset()
    moved_to: str | None = None
    """The target of a prompt meta refresh."""
    look: int = 0
    is_login: bool = False


def read_markup(url: str, html: str) -> Markup:
    tree = LexborHTMLParser(html)
    base = _base(url, tree)
    wait, target = _refresh(base, tree)
    links = {resolve(base, link) for link in set(_links(tree))} | {target}
    tags = tree.css(f"meta[name=robots i], meta[name={AGENT} i]")
    asked = directives(tag.attrs.get("content") or "" for tag in tags)
    text = _visible_text(tree)
    return Markup(
        links=tuple(sorted(filter(None, links - {url}))),
        directives=frozenset(asked),
        moved_to=target if wait <= _LONGEST_REDIRECT_WAIT and target != url else None,
        look=_look(text),
        is_login=_is_login(tree, text),
    )


def _base(url: str, tree: LexborHTMLParser) -> str:
    tag = tree.css_first("base[href]")
    return (tag and resolve(url, tag.attrs.get("href") or "")) or url


def _links(tree: LexborHTMLParser) -> Iterator[str]:
    for node in tree.css(_FOLLOWED):
        yield (node.attrs.get("href") or "").partition("#")[0]
    for node in tree.css("frame[src], iframe[src]"):
        yield node.attrs.get("src") or ""


def _refresh(base: str, tree: LexborHTMLParser) -> tuple[int, str | None]:
    tag = tree.css_first("meta[http-equiv=refresh i]:not(noscript *)")
    found = tag and _REFRESH.match(tag.attrs.get("content") or "")
    return (int(found[1]), resolve(base, found[2])) if found else (0, None)


def _visible_text(tree: LexborHTMLParser) -> str:
    tree.strip_tags(["script", "style"])
    return tree.body.text(separator=" ") if tree.body else ""


def _look(text: str) -> int:
    if len(text) > _LONGEST_STOCK_PAGE:
        return fingerprint(text)
    return fingerprint(" ".join(_VARIABLE.sub("", text).split()))


def _is_login(tree: LexborHTMLParser, text: str) -> bool:
    """Whether the page is little but a form for a password, not a page with one in its margin."""
    if not tree.css_first("input[type=password i]:not(:is(aside, nav, header, footer) *)"):
        return False
    return len(" ".join(text.split())) < _LONGEST_LOGIN_PAGE
