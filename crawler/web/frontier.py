"""The addresses still to visit, level by level, so that limits cut the same pages on every run."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable

from scrapy.linkextractors import IGNORED_EXTENSIONS

from corder.base.settings import CrawlSettings
from corder.base.urls import folder_of, key_of
from corder.crawler.readers.formats import NO_READER, media_type_of
from corder.crawler.web.messages import Gone, Message
from corder.crawler.web.scope import Scope

_NOT_PAGES = {f".{extension}" for extension in IGNORED_EXTENSIONS}

_MOST_REPEATS_OF_A_FOLDER = 3
_MOST_PAGES_WITH_NOTHING_NEW = 20
_MOST_FILTER_COMBINATIONS = 1000

_NUMBER = re.compile(r"\d+")
_VALUE = re.compile(r"=[^&]*")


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

    def follow(self, page: str, depth: int, text_fingerprint: int, links: Iterable[str]) -> None:
        """Queue a visited page's links."""
        if text_fingerprint:
            self._traps.observe(page, text_fingerprint)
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


class Traps:
    """Judges links from the pages seen so far. Sitemaps and listed pages are never doubted."""

    def __init__(self, seen: Container[str]) -> None:
        self._seen = seen
        self.cut: dict[str, str] = {}
        """The first address that was cut off, for each kind of trap."""
        self._folders_by_fingerprint: dict[int, str] = {}
        self._echoes: dict[str, str] = {}
        """For a page that looks like one in a folder above it, that folder."""
        self._fingerprints: defaultdict[str, set[int]] = defaultdict(set)
        self._pages: Counter[str] = Counter()
        self._combinations: Counter[str] = Counter()

    def observe(self, url: str, text_fingerprint: int) -> None:
        folder, shape = folder_of(url), _shape(url)
        first = self._folders_by_fingerprint.setdefault(text_fingerprint, folder)
        if folder != first and folder.startswith(first):
            self._echoes[url] = first
        self._fingerprints[shape].add(text_fingerprint)
        self._pages[shape] += 1

    def bars(self, page: str, link: str) -> bool:
        """Whether a new link on an observed page leads further into a trap."""
        if self._repeats_link_from_above(page, link) or _repeats_a_folder(link):
            kind = "ever deeper copies of a page"
        elif _shape(link) == _shape(page) and self._says_nothing_new(_shape(page)):
            kind = "a series of pages that differ only in their numbers"
        elif self._combines_filters(page, link):
            kind = "endless combinations of filters"
        else:
            return False
        self.cut.setdefault(kind, link)
        return True

    def _repeats_link_from_above(self, page: str, link: str) -> bool:
        if page not in self._echoes or not link.startswith(folder_of(page)):
            return False
        relative = link.removeprefix(folder_of(page))
        # An archive by dates rightly has a 05/ within its 05/.
        return not relative[:1].isdigit() and self._echoes[page] + relative in self._seen

    def _says_nothing_new(self, shape: str) -> bool:
        distinct = len(self._fingerprints[shape])
        return self._pages[shape] - distinct > max(_MOST_PAGES_WITH_NOTHING_NEW, distinct)

    def _combines_filters(self, page: str, link: str) -> bool:
        path, _, query = link.partition("?")
        if query.count("&") < 2 or not page.startswith(f"{path}?"):
            return False
        self._combinations[path] += 1
        return self._combinations[path] > _MOST_FILTER_COMBINATIONS


def _repeats_a_folder(url: str) -> bool:
    names = folder_of(url).split("/")[3:-1]
    return any(names.count(name) > _MOST_REPEATS_OF_A_FOLDER for name in names)


def _shape(url: str) -> str:
    """An address without its numbers and the values of its parameters."""
    return _NUMBER.sub("#", _VALUE.sub("", url))
