"""What a site asks of crawlers in robots.txt."""

import codecs

from protego import Protego

from corder.base.urls import resolve
from corder.crawler.readers.privacy import AGENT

_LARGEST_RULES = 1_000_000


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
