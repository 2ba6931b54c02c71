"""The addresses still to visit, level by level, so that limits cut the same pages on every run."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable

from scrapy.linkextractors import IGNORED_EXTENSIONS

from corder.base.settings.crawl import CrawlSettings
from corder.crawler.filters import NO_READER
from corder.crawler.readers.formats import media_type_of
from corder.crawler.web.addresses import key_of
from corder.crawler.web.messages import Gone, Message
from corder.crawler.web.scope import Scope
from corder.crawler.web.traps import Traps

_NOT_PAGES = {f".{extension}" for extension in IGNORED_EXTENSIONS}


class Frontier:
    def __init__(
        self, scope: Scope, settings: CrawlSettings, send: Callable[[Message], None]
    ) -> None:
        self.seen: set[str] = set()
        """Keys. Each page is requested at the first address that led to it."""
        self._scope = scope
        self._settings = settings
        self._send = send
        self._traps = Traps(self.seen)
        self._levels: defaultdict[int, list[str]] = defaultdict(list)
        self._refused: set[str] = set()
        self._too_deep: set[str] = set()
        self._room = settings.max_pages
        self._left_out = 0

    def add(self, urls: Iterable[str], depth: int) -> None:
        """Queue addresses that the user, a sitemap or an earlier run vouches for."""
        for address in map(self._scope.spell, urls):
            url = key_of(address)
            if self._is_new(url) and self._scope.covers(url):
                self._queue(url, address, depth)

    def follow(self, page: str, depth: int, look: int, links: Iterable[str]) -> None:
        """Queue a visited page's links."""
        if look:
            self._traps.observe(page, look)
        for address in (self._scope.spell(link) for link in links if link not in self.seen):
            url = key_of(address)
            admitted = self._is_new(url) and self._scope.covers(url, found_on=page)
            if admitted and not self._traps.bars(page, url):
                self._queue(url, address, depth + 1)

    def count_visit(self) -> None:
        self._room -= 1

    def next_level(self) -> tuple[int, list[str]] | None:
        """The shallowest waiting addresses and their depth, as far as the page limit allows."""
        if not self._levels:
            return None
        depth = min(self._levels)
        urls = sorted(self._levels.pop(depth))
        self._left_out += len(urls[self._room :])
        urls = urls[: self._room]
        self._room -= len(urls)
        return depth, urls

    def met_limit(self) -> bool:
        return bool(self._left_out or self._too_deep - self.seen)

    def notes(self) -> list[str]:
        notes = [f"Cut off {kind}, at {url}" for kind, url in sorted(self._traps.cut.items())]
        if self._left_out:
            notes.append(
                f"Stopped at the page limit of {self._settings.max_pages:,}, with "
                f"{self._left_out:,} addresses left. Raise crawl.max_pages to read them."
            )
        if too_deep := self._too_deep - self.seen:
            notes.append(
                f"Left {len(too_deep):,} addresses beyond the depth limit of "
                f"{self._settings.max_depth}. Raise crawl.max_depth to read them."
            )
        return notes

    def _is_new(self, url: str) -> bool:
        if url in self.seen or url in self._refused:
            return False
        if self._scope.on_known_host(url) and self._scope.wants(url):
            return True
        self._refused.add(url)
        return False

    def _queue(self, url: str, address: str, depth: int) -> None:
        if posixpath.splitext(url.lower())[1] in _NOT_PAGES and not media_type_of(url):
            self._refused.add(url)
            self._send(Gone(url, NO_READER))
        elif depth > self._settings.max_depth:
            self._too_deep.add(url)
        else:
            self.seen.add(url)
            self._levels[depth].append(address)
