"""The crawl of one source: its start, its sitemaps and links, then the pages known from before."""

import asyncio
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from sys import intern
from typing import Any, NamedTuple

from scrapy import Spider

from corder.crawler.documents import Fetched
from corder.crawler.store import Origin
from corder.crawler.web.addresses import folder_of, normalise, root_of
from corder.crawler.web.answers import NOINDEX, Answer
from corder.crawler.web.fetcher import Fetcher, FetchError
from corder.crawler.web.frontier import Frontier
from corder.crawler.web.messages import Finished, Gone, Job, Message, Missed, Read, Unchanged
from corder.crawler.web.pacing import CONNECTIONS
from corder.crawler.web.scope import Scope
from corder.crawler.web.sitemaps import Sitemap, read_sitemap
from corder.crawler.web.visits import Visitor

_MOST_SITEMAPS = 1000
_VISITS_AT_ONCE = 4 * CONNECTIONS


class _Leads(NamedTuple):
    """What is kept of a page until its whole level has been visited."""

    look: int
    links: tuple[str, ...]


class SiteSpider(Spider):
    """Awaits its own requests instead of scheduling them, which fixes the order of the crawl."""

    name = "corder"
    job: Job
    send: Callable[[Message], None]

    async def start(self) -> AsyncIterator[Any]:
        try:
            notes = await _Crawl(self.job, Fetcher(self.crawler, self.job.plan), self.send).run()
            self.send(Finished(notes))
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
        self._visitor = Visitor(job, fetcher, self._scope, self._frontier.seen, send)
        self._read: set[str] = set()
        self._gone: set[str] = set()

    async def run(self) -> tuple[str, ...]:
        entries = await self._begin(self._job.plan.start) if self._job.plan.start else ()
        self._frontier.add(self._job.plan.homepages, 1)
        await self._visit_all()
        self._revisit_known()
        await self._visit_all()
        self._settle_detours()
        self._store_entries(entries)
        return (*self._frontier.notes(), *self._fetcher.notes())

    async def _begin(self, start: str) -> tuple[Fetched, ...]:
        """Visit the start, whose failure is the source's, and return any entries of a feed."""
        url, answer = await self._visitor.visit_start(start)
        outcome = answer.outcome
        if isinstance(outcome, Gone | Missed) and outcome.reason not in ("", NOINDEX):
            raise FetchError(outcome.reason)
        holds_records = isinstance(outcome, Read | Unchanged) and not answer.look
        self._report(url, answer if holds_records or self._scope.wants(url) else Answer(Gone(url)))
        self._frontier.count_visit()
        self._frontier.follow(url, 0, answer.look, answer.links)
        if answer.look:
            named = (await self._fetcher.robots(url)).sitemaps(root_of(url))
            usual = {f"{root_of(url)}/sitemap.xml", f"{folder_of(url)}sitemap.xml"}
            await self._read_sitemaps(named or sorted(usual))
        elif answer.lists_pages and not answer.entries:
            await self._read_sitemaps([url])
        return answer.entries

    async def _read_sitemaps(self, waiting: list[str]) -> None:
        done: set[str] = set()
        while waiting and len(done) < _MOST_SITEMAPS:
            url = self._scope.spell(waiting.pop())
            if url not in done and self._scope.on_known_host(url):
                done.add(url)
                sitemap = await self._sitemap(url)
                waiting += sitemap.sitemaps
                self._frontier.add(sitemap.pages, 1)

    async def _sitemap(self, url: str) -> Sitemap:
        try:
            response = await self._fetcher.file(url)
        except FetchError:
            return Sitemap()
        return read_sitemap(response.url, response.body) if response.status == 200 else Sitemap()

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
                visited = first, Answer(Missed(first, f"unreadable ({type(error).__name__})"))
            if visited:
                url, answer = visited
                self._report(url, answer)
                unseen = tuple(intern(to) for to in answer.links if to not in self._frontier.seen)
                found[url] = _Leads(answer.look, unseen)

    def _report(self, url: str, answer: Answer) -> None:
        if isinstance(answer.outcome, Read | Unchanged):
            self._read.add(url)
        elif isinstance(answer.outcome, Gone):
            self._gone.add(url)
        self._send(answer.outcome)

    def _revisit_known(self) -> None:
        """Queue the pages that nothing links to any more, and drop those now out of scope."""
        scope, deepest = self._scope, self._job.plan.settings.max_depth
        for name, origin in self._job.known.items():
            url, is_entry, page = name.partition("#")
            if is_entry:
                if not scope.wants(page):
                    self._send(Gone(name))
            elif url not in self._frontier.seen:
                if not (scope.covers(url) and scope.wants(url) and scope.spell(url) == url):
                    self._send(Gone(url))
                self._frontier.add([url], min(max(origin.depth, 1), deepest))

    def _settle_detours(self) -> None:
        detours = self._visitor.detours
        answered = self._read | self._gone
        for url in (detours.keys() & self._job.known.keys()) - answered:
            target, passed = url, set()
            while target in detours and target not in passed and target not in answered:
                passed.add(target)
                target = detours[target]
            if target in answered:
                self._send(Gone(url))
            else:
                self._send(Missed(url, "redirects to a page that could not be read"))

    def _store_entries(self, entries: tuple[Fetched, ...]) -> None:
        """Store a feed's entries whose pages we lack, each to stay when the feed moves on."""
        pages = self._read | (self._job.known.keys() - self._gone)
        for entry in entries:
            page = self._scope.spell(url) if (url := normalise(entry.url)) else entry.key
            name = f"{self._job.plan.start}#{page}"
            if page in pages or not self._scope.wants(page):
                self._send(Gone(name))
            else:
                self._send(Read(Origin(name), (entry,)))


def _failure(start: str, reason: str) -> str:
    step = "Check the address, or try again later."
    if reason.startswith("redirects to"):
        step = "Use that address as the source, or see crawl.hosts and crawl.logins."
    return f"Cannot crawl {start}: {reason.rstrip('.')}. Nothing stored was changed. {step}"
