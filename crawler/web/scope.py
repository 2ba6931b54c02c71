"""Which addresses belong to a source."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from urllib.parse import unquote

from corder.base.settings import CrawlSettings
from corder.base.urls import (
    folder_of,
    host_of,
    key_of,
    matches,
    root_of,
    site_of,
    wanted,
    without_port,
)

# Sphinx keeps a second copy of each page under _sources, and a logout link ends our session.
_NEVER = re.compile(r"/_sources/.*\.txt$|[/=](log|sign)[-_]?out(\.\w+)?/?($|[?&])", re.IGNORECASE)


def is_named(url: str, hosts: Iterable[str]) -> bool:
    """Whether the `hosts` setting allows an address. A name without a port allows any."""
    host = host_of(url)
    spellings = {host, without_port(host), f"{host}:{443 if url.startswith('https') else 80}"}
    names = (name.lower().replace("[", "[[]") for name in hosts)
    return any(fnmatchcase(spelling, name) for name in names for spelling in spellings)


class Scope:
    """The start's folder, the listed homepages and the further hosts, less what patterns bar."""

    def __init__(self, start: str, homepages: Iterable[str], settings: CrawlSettings) -> None:
        self._settings = settings
        self._root = root_of(start) if start else ""
        self._sites = {site_of(start)} if start else set()
        self._folder = _place(folder_of(start)) if start else ""
        self._homes = {_place(self.spell(key_of(url))) for url in homepages}

    def settle(self, start: str, landing: str) -> None:
        """Learn from a redirect of the start how the site spells its own address."""
        site = site_of(landing)
        self._homes = {self._moved(home, site) for home in self._homes}
        self._folder = self._moved(self._folder, site)
        self._root = root_of(landing)
        self._sites.add(site)
        if landing == f"{self.spell(start)}/":
            self._folder = _place(landing)

    def spell(self, url: str) -> str:
        """An address of this site with the site's own scheme and host; any other as it is."""
        if url.startswith(f"{self._root}/") or site_of(url) not in self._sites:
            return url
        return self._root + url[len(root_of(url)) :]

    def on_known_host(self, url: str) -> bool:
        return site_of(url) in self._sites or is_named(url, self._settings.hosts)

    def covers(self, url: str, found_on: str = "") -> bool:
        """Whether an address lies within the source, whatever the patterns say."""
        if self._in_folder(url) or self._in_home(url):
            return True
        if site_of(url) in self._sites or not is_named(url, self._settings.hosts):
            return False
        # A homepage on a shared host opens the way to its own pages, not to its neighbours'.
        return not found_on or self._in_folder(found_on) or not self._in_home(found_on)

    def wants(self, url: str) -> bool:
        if _NEVER.search(url):
            return False
        return wanted(self._settings, url, unquote(url))

    def excludes(self, url: str) -> bool:
        return matches(url, self._settings.exclude)

    def _in_folder(self, url: str) -> bool:
        place = _place(url.partition("?")[0])
        return f"{place}/".startswith(f"{self._folder}/")

    def _in_home(self, url: str) -> bool:
        if not self._homes:
            return False
        place = _place(url.partition("?")[0])
        above = (place.rsplit("/", levels)[0] for levels in range(place.count("/") + 1))
        return _place(url) in self._homes or not self._homes.isdisjoint(above)

    def _moved(self, place: str, site: str) -> str:
        host, slash, path = place.partition("/")
        return site + slash + path if host in self._sites else place


def _place(url: str) -> str:
    """An address without its scheme, `www.` or final slash."""
    return url.partition("://")[2].removeprefix("www.").removesuffix("/")
