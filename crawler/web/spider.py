"""The crawl of one source: its start, its sitemaps and links, then the pages known from before."""

import asyncio
import traceback
from collections.abc import AsyncIterator, Callable, Container, Iterable, Iterator
from sys import intern
from typing import Any, NamedTuple

from scrapy import Spider

from corder.base.errors import UnreadableError
from corder.base.urls import folder_of, key_of, normalise, root_of
from corder.crawler.documents import Fetched
from corder.crawler.readers.privacy import NOINDEX
from corder.crawler.store import Origin
from corder.crawler.truncation import CUT_SHORT
from corder.crawler.web.answers import Answer
from corder.crawler.web.fetcher import (
    CONNECTIONS,
    BarredError,
    Fetcher,
    FetchError,
    is_refusal,
    status_of,
)
from corder.crawler.web.frontier import Frontier
from corder.crawler.web.markup import Sitemap, read_sitemap
from corder.crawler.web.messages import (
    Coverage,
    Finished,
    Gone,
    Job,
    Message,
    Missed,
    Read,
    Unchanged,
)
from corder.crawler.web.scope import Scope
from corder.crawler.web.visits import Visitor

_VISITS_AT_ONCE = 4 * CONNECTIONS

_MOST_SITEMAPS = 1000


class _Leads(NamedTuple):
    """What is kept of a page until its whole level has been visited."""

    text_fingerprint: int
    links: tuple[str, ...]


class SiteSpider(Spider):
    """The spider. It awaits its own requests, which fixes the order of the crawl."""

    name = "corder"
    job: Job
    send: Callable[[Message], None]

    async def start(self) -> AsyncIterator[Any]:
        try:
            self.send(await _Crawl(self.job, Fetcher(self.crawler, self.job.plan), self.send).run())
        except FetchError as error:
            self.send(Finished(failure=_failure(self.job.plan.start, str(error))))
        except Exception:
            traceback.print_exc()  # Scrapy's log is off, and the parent quotes the last line.
        return
        yield


class _Crawl:
    def __init__(self, job: Job, fetcher: Fetcher, send: Callable[[Message], None]) -> None:
        self._job = job
        self._fetcher = fetcher
        self._send = send
        self._scope = Scope(job.plan.start, job.plan.homepages, job.plan.settings)
        self._frontier = Frontier(self._scope, job.plan.settings, send)
        self._visitor = Visitor(job, fetcher, self._scope, self._frontier.seen)
        self._listings = Listings(fetcher, self._scope, job.routes.leading, send)
        self._read: set[str] = set()
        self._fingerprints: dict[str, int] = {}
        """For each address that answered, with a document or with evidence that there is none."""
        self._missed: dict[str, Missed] = {}
        self._leading: set[str] = set()
        self._from_feeds: set[str] = set()

    async def run(self) -> Finished:
        start = await self._begin(self._job.plan.start) if self._job.plan.start else None
        self._frontier.add(self._job.plan.homepages, 1)
        await self._visit_all()
        self._revisit(self._job.routes.from_feeds & self._job.known.keys())
        await self._visit_all()
        reached = frozenset(self._frontier.seen | self._listings.asked)
        is_feed = start is not None and start.listing == "feed"
        partial = is_feed or self._frontier.met_limit() or self._listings.cut_off
        self._revisit(self._job.known)
        await self._visit_all()
        self._settle_detours()
        self._store_entries(start.entries if start else ())
        coverage = Coverage(reached, frozenset(self._leading), frozenset(self._from_feeds), partial)
        return Finished(coverage, (*self._frontier.notes(), *self._fetcher.notes()))

    async def _begin(self, start: str) -> Answer:
        """The answer of the start, whose failure is the source's."""
        url, answer = await self._visitor.visit_start(start)
        outcome = answer.outcome
        if isinstance(outcome, Gone | Missed) and outcome.reason not in ("", NOINDEX):
            raise FetchError(outcome.reason)
        holds_records = isinstance(outcome, Read | Unchanged) and not answer.text_fingerprint
        self._report(url, answer if holds_records or self._scope.wants(url) else Answer(Gone(url)))
        self._frontier.count_visit()
        self._frontier.follow(url, 0, answer.text_fingerprint, answer.links)
        if answer.text_fingerprint:
            named = (await self._fetcher.robots(url)).sitemaps(root_of(url))
            usual = {f"{root_of(url)}/sitemap.xml", f"{folder_of(url)}sitemap.xml"}
            await self._read_sitemaps(named or sorted(usual), guessed=not named)
        elif answer.listing == "sitemap":
            await self._read_sitemaps([url])
        return answer

    async def _read_sitemaps(self, urls: list[str], guessed: bool = False) -> None:
        async for url, sitemap in self._listings.read(urls, guessed):
            self._note_leads(url, (*sitemap.pages, *sitemap.sitemaps), sitemap.is_feed)
            self._frontier.add(sitemap.pages, 1)

    async def _visit_all(self) -> None:
        while level := self._frontier.next_level():
            depth, urls = level
            found: dict[str, _Leads] = {}
            waiting = iter(urls)
            workers = range(min(len(urls), _VISITS_AT_ONCE))
            await asyncio.gather(*(self._visit_each(waiting, depth, found) for _ in workers))
            for url in sorted(found):
                self._frontier.follow(url, depth, *found[url])

    async def _visit_each(
        self, waiting: Iterator[str], depth: int, found: dict[str, _Leads]
    ) -> None:
        for first in waiting:
            try:
                visited = await self._visitor.visit(first, depth)
            except Exception as error:  # Whatever one page does, the others are still read.
                url = key_of(first)
                visited = url, Answer(Missed(url, f"unreadable ({type(error).__name__})"))
            if visited:
                url, answer = visited
                self._report(url, answer)
                unseen = tuple(intern(to) for to in answer.links if to not in self._frontier.seen)
                found[url] = _Leads(answer.text_fingerprint, unseen)

    def _report(self, url: str, answer: Answer) -> None:
        outcome = answer.outcome
        if isinstance(outcome, Missed):
            self._missed[url] = outcome
        else:
            self._fingerprints[url] = answer.text_fingerprint
        if isinstance(outcome, Read | Unchanged):
            self._read.add(url)
        else:
            self._note_leads(url, answer.links, answer.listing == "feed")
        self._send(outcome)

    def _note_leads(self, url: str, links: tuple[str, ...], is_feed: bool) -> None:
        """Remember an address that leads to pages without being stored itself."""
        if links:
            self._leading.add(url)
        if is_feed:
            self._from_feeds.update(self._scope.spell(key_of(link)) for link in links)

    def _revisit(self, names: Iterable[str]) -> None:
        """Queue known pages that nothing links to any more, and drop those now out of scope."""
        scope, deepest = self._scope, self._job.plan.settings.max_depth
        for name in names:
            url, is_entry, page = name.partition("#")
            if is_entry:
                if not scope.wants(page):
                    self._send(Gone(name))
            elif url not in self._frontier.seen:
                if not (scope.covers(url) and scope.wants(url) and scope.spell(url) == url):
                    self._send(Gone(url))
                self._frontier.add([url], min(max(self._job.known[name].depth, 1), deepest))

    def _settle_detours(self) -> None:
        known, detours = self._job.known, self._visitor.detours
        for outcome in detours.outcomes(known, self._fingerprints, self._missed):
            url = outcome.url
            if isinstance(outcome, Gone):
                self._leading.add(url)
            if url not in self._missed and (url in known or url in self._job.routes.leading):
                self._send(outcome)

    def _store_entries(self, entries: tuple[Fetched, ...]) -> None:
        """Store a feed's entries whose pages we lack, each to stay when the feed moves on."""
        pages = self._read | (self._job.known.keys() - self._fingerprints.keys())
        for entry in entries:
            page = self._scope.spell(url) if (url := normalise(entry.url)) else entry.key
            name = f"{key_of(self._job.plan.start)}#{page}"
            if page in pages or not self._scope.wants(page):
                self._send(Gone(name))
            else:
                self._send(Read(Origin(name), (entry,)))


def _failure(start: str, reason: str) -> str:
    step = "Check the address, or try again later."
    if reason.startswith("redirects to"):
        step = "Use that address as the source, or see crawl.hosts and crawl.logins."
    return f"Cannot crawl {start}: {reason.rstrip('.')}. Nothing stored was changed. {step}"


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
