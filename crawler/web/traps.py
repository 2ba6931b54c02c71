"""Noticing where a site makes up pages without end."""

import re
from collections import Counter, defaultdict
from collections.abc import Container

from corder.crawler.web.addresses import folder_of

_MOST_REPEATS_OF_A_FOLDER = 3
_MOST_PAGES_WITH_NOTHING_NEW = 20
_MOST_FILTER_COMBINATIONS = 1000

_NUMBER = re.compile(r"\d+")
_VALUE = re.compile(r"=[^&]*")


class Traps:
    """Judges links from the pages seen so far. Sitemaps and listed pages are never doubted."""

    def __init__(self, seen: Container[str]) -> None:
        self._seen = seen
        self.cut: dict[str, str] = {}
        """The first address that was cut off, for each kind of trap."""
        self._folders_by_look: dict[int, str] = {}
        self._echoes: dict[str, str] = {}
        """For a page that looks like one in a folder above it, that folder."""
        self._looks: defaultdict[str, set[int]] = defaultdict(set)
        self._pages: Counter[str] = Counter()
        self._combinations: Counter[str] = Counter()

    def observe(self, url: str, look: int) -> None:
        folder, shape = folder_of(url), _shape(url)
        first = self._folders_by_look.setdefault(look, folder)
        if folder != first and folder.startswith(first):
            self._echoes[url] = first
        self._looks[shape].add(look)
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
        distinct = len(self._looks[shape])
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
