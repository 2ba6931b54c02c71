"""Following one address through its redirects, with the scope checked at every hop."""

from collections.abc import Callable

from scrapy.http import Response

from corder.crawler.web.addresses import same_site
from corder.crawler.web.answers import Answer, Redirect, as_before, conditions, interpret
from corder.crawler.web.fetcher import MOST_REDIRECTS, BarredError, Fetcher, FetchError, leads_away
from corder.crawler.web.messages import Gone, Job, Message, Missed
from corder.crawler.web.scope import Scope


class Visitor:
    def __init__(
        self,
        job: Job,
        fetcher: Fetcher,
        scope: Scope,
        seen: set[str],
        send: Callable[[Message], None],
    ) -> None:
        self._job = job
        self._fetcher = fetcher
        self._scope = scope
        self._seen = seen
        self._send = send
        self.detours: dict[str, str] = {}
        """Redirects within the source: only the target's answer tells if a page has gone."""

    async def visit(self, url: str, depth: int) -> tuple[str, Answer] | None:
        """The final address and its answer, or None if that is another visit's to fetch."""
        chain, address = [url], url
        for _ in range(MOST_REDIRECTS):
            answer = await self._ask(url, address, depth)
            if isinstance(answer, Answer):
                return url, answer
            address, target = answer.target, self._scope.spell(answer.target)
            inside = self._scope.covers(target, found_on=chain[0]) and self._scope.wants(target)
            if not inside:
                return url, Answer((Gone if answer.permanent else Missed)(url, leads_away(target)))
            self.detours[url] = target
            if target in self._seen and target not in chain:
                return None
            self._seen.add(url := target)
            chain.append(url)
        return chain[0], Answer(Missed(chain[0], "redirects without end"))

    async def visit_start(self, start: str) -> tuple[str, Answer]:
        """As `visit`, but patterns do not apply, and a redirect may settle the site's name."""
        url = start
        for _ in range(MOST_REDIRECTS):
            self._seen.add(url)
            answer = await self._ask(url, url, 0)
            if isinstance(answer, Answer):
                return url, answer
            if same_site(url, answer.target):
                self._scope.settle(start, answer.target)
            if not self._scope.covers(answer.target):
                return url, Answer(Missed(url, leads_away(answer.target)))
            if answer.target != url:
                self._send(Gone(url))
            url = answer.target
        return start, Answer(Missed(start, "redirects without end"))

    async def _ask(self, url: str, address: str, depth: int) -> Answer | Redirect:
        """Fetch `address`, which is `url` or the same on another of the site's names."""
        known = self._job.known.get(url)
        asked = conditions(known)
        try:
            if known and not asked and url in self._job.just_fetched:
                await self._fetcher.check_allowed(address)
                return as_before(known, depth)
            return interpret(url, depth, await self._fetch(address, asked), known)
        except BarredError as error:
            return Answer(Gone(url, str(error)))
        except FetchError as error:
            return Answer(Missed(url, str(error)))

    async def _fetch(self, address: str, asked: dict[str, str]) -> Response:
        response = await self._fetcher.page(address, asked)
        if response.status not in (403, 404) or not address.endswith("/"):
            return response
        # Object stores serve a folder's index.html only under its full name.
        try:
            index = await self._fetcher.page(f"{address}index.html", asked)
        except BarredError:
            return response
        return index if index.status in (200, 304) or index.status >= 500 else response
