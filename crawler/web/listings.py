"""Fetching the sitemaps and feeds that list a site's pages."""

from collections.abc import AsyncIterator, Callable, Container, Iterable

from corder.crawler.documents import UnreadableError
from corder.crawler.truncation import CUT_SHORT
from corder.crawler.web.fetcher import BarredError, Fetcher, FetchError, is_refusal, status_of
from corder.crawler.web.messages import Missed
from corder.crawler.web.scope import Scope
from corder.crawler.web.sitemaps import Sitemap, read_sitemap

_MOST_SITEMAPS = 1000


class Listings:
    def __init__(
        self,
        fetcher: Fetcher,
        scope: Scope,
        leading: Container[str],
        send: Callable[[Missed], None],
    ) -> None:
        """`leading` holds the sitemaps that have listed pages before."""
        self._fetcher = fetcher
        self._scope = scope
        self._leading = leading
        self._send = send
        self.asked: set[str] = set()
        self.cut_off = False
        """Whether there were more sitemaps than are read."""

    async def read(
        self, urls: Iterable[str], guessed: bool = False
    ) -> AsyncIterator[tuple[str, Sitemap]]:
        """Each sitemap that can be read, among these and those that they name."""
        waiting = [(url, guessed) for url in urls]
        while waiting and len(self.asked) < _MOST_SITEMAPS:
            url, guessed = waiting.pop()
            url = self._scope.spell(url)
            if url not in self.asked and self._scope.on_known_host(url):
                self.asked.add(url)
                if sitemap := await self._read_or_report(url, guessed):
                    waiting += [(named, False) for named in sitemap.sitemaps]
                    yield url, sitemap
        self.cut_off = bool(waiting)

    async def _read_or_report(self, url: str, guessed: bool) -> Sitemap | None:
        try:
            return await self._read(url, guessed)
        except BarredError:
            return None
        except FetchError as error:
            # Sites without a sitemap refuse the usual address in many ways.
            if not guessed or url in self._leading or not error.lasting:
                self._report(url, error)
            return None

    async def _read(self, url: str, guessed: bool) -> Sitemap | None:
        response = await self._fetcher.file(url)
        if guessed and response.status in (404, 410):
            return None
        if response.status != 200:
            raise FetchError(status_of(response), lasting=is_refusal(response))
        try:
            sitemap = read_sitemap(response.url, response.body)
        except UnreadableError as error:
            raise FetchError(str(error), lasting=True) from error
        if sitemap.is_cut:
            self._report(url, FetchError(CUT_SHORT, lasting=True))
        return sitemap

    def _report(self, url: str, error: FetchError) -> None:
        if not self._scope.excludes(url):
            self._send(Missed(url, f"a sitemap that cannot be read: {error}", error.lasting))
