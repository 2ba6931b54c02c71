"""What a site asks of crawlers: robots.txt, and the directives of single pages."""

import codecs
import re
from collections.abc import Iterable

from protego import Protego

from corder.base.urls import resolve

AGENT = "corder"

_LARGEST_RULES = 1_000_000
_ADDRESSED = re.compile(r"\s*(?!max-|unavailable_after)([\w-]+)\s*:(.*)", re.DOTALL)


class Robots:
    def __init__(self, body: bytes = b"") -> None:
        # Stripped byte by byte, since some files hold only part of a byte-order mark.
        text = body[:_LARGEST_RULES].lstrip(codecs.BOM_UTF8).decode(errors="replace")
        self._rules = Protego.parse(text)
        self._silent = not text

    def allows(self, url: str, agent: str = AGENT) -> bool:
        return self._silent or self._rules.can_fetch(url, agent)

    @property
    def delay(self) -> float:
        return self._rules.crawl_delay(AGENT) or 0.0

    def sitemaps(self, root: str) -> list[str]:
        return [url for name in self._rules.sitemaps if (url := resolve(f"{root}/", name))]


def directives(values: Iterable[str]) -> set[str]:
    """The words meant for us in X-Robots-Tag headers or robots meta tags."""
    found: set[str] = set()
    for value in values:
        ours = True
        for part in value.lower().split(","):
            if addressed := _ADDRESSED.match(part):
                ours, part = addressed[1] == AGENT, addressed[2]
            if ours and ":" not in part:
                found.update(part.split())
    return found | {"noindex", "nofollow"} if "none" in found else found
