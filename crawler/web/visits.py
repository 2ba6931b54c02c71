"""Following an address through its redirects, and telling from them whether a page has gone."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from scrapy.http import Response

from corder.base.urls import key_of, same_site
from corder.crawler.web.answers import Answer, Redirect, as_before, conditions, interpret
from corder.crawler.web.fetcher import MOST_REDIRECTS, BarredError, Fetcher, FetchError, leads_away
from corder.crawler.web.messages import Gone, Job, Missed
from corder.crawler.web.scope import Scope

_ENDLESS = "redirects without end"

_LOGIN_OR_ERROR = re.compile(
    r"/((log|sign)[-_]?(in|on)|sso|error|maintenance)(\.\w+)?/?($|\?)", re.IGNORECASE
)
_UNREAD_TARGET = "redirects to a page that could not be read"
_DIVERTED = "redirects for now to a login, an error or a page that others redirect to"


class Visitor:
    def __init__(self, job: Job, fetcher: Fetcher, scope: Scope, seen: set[str]) -> None:
        self._job = job
        self._fetcher = fetcher
        self._scope = scope
        self._seen = seen
        self.detours = Detours()

    async def visit(self, address: str, depth: int) -> tuple[str, Answer] | None:
        """The final page's key and its answer, or None if that is another visit's to fetch."""
        chain = [url := key_of(address)]
        for _ in range(MOST_REDIRECTS):
            answer = await self._ask(url, address, depth)
            if isinstance(answer, Answer):
                return url, answer
            address, target = answer.target, self._scope.spell(key_of(answer.target))
            if not (self._scope.covers(target, found_on=chain[0]) and self._scope.wants(target)):
                reason = leads_away(target)
                return url, Answer(
                    Gone(url, reason) if answer.permanent else Missed(url, reason, lasting=True)
                )
            self.detours.add(url, target, answer.permanent)
            if target in self._seen and target not in chain:
                return None
            self._seen.add(url := target)
            chain.append(url)
        return chain[0], Answer(Missed(chain[0], _ENDLESS, lasting=True))

    async def visit_start(self, address: str) -> tuple[str, Answer]:
        """As `visit`, but patterns do not apply, and a redirect may settle the site's name."""
        start = url = key_of(address)
        for _ in range(MOST_REDIRECTS):
            self._seen.add(url)
            answer = await self._ask(url, address, 0)
            if isinstance(answer, Answer):
                return url, answer
            address, target = answer.target, key_of(answer.target)
            if same_site(url, target):
                self._scope.settle(start, target)
            if not self._scope.covers(target):
                return url, Answer(Missed(url, leads_away(target)))
            self.detours.add(url, target, answer.permanent)
            url = target
        return start, Answer(Missed(start, _ENDLESS))

    async def _ask(self, url: str, address: str, depth: int) -> Answer | Redirect:
        """Fetch `address`, which is one spelling of the page whose key is `url`."""
        known = self._job.known.get(url)
        asked = conditions(known)
        try:
            if known and not asked and url in self._job.just_fetched:
                await self._fetcher.check_allowed(address)
                return as_before(known, depth)
            return interpret(url, depth, await self._fetch(address, asked, not depth), known)
        except BarredError as error:
            return Answer(Gone(url, str(error)))
        except FetchError as error:
            return Answer(Missed(url, str(error), error.lasting))

    async def _fetch(self, address: str, asked: dict[str, str], is_start: bool) -> Response:
        response = await self._fetcher.page(address, asked, is_start)
        # Object stores serve a folder's page only as index.html, and other servers only without.
        other = f"{address}index.html" if address.endswith("/") else key_of(address)
        if response.status not in (403, 404) or other == address:
            return response
        try:
            second = await self._fetcher.page(other, asked, is_start)
        except BarredError:
            return response
        return second if second.status in (200, 304) or second.status >= 500 else response


class Detours:
    def __init__(self) -> None:
        self.targets: dict[str, str] = {}
        self._temporary: set[str] = set()

    def add(self, url: str, target: str, permanent: bool) -> None:
        if url != target:
            self.targets[url] = target
            if not permanent:
                self._temporary.add(url)

    def outcomes(
        self, known: Container[str], fingerprints: Mapping[str, int], missed: Mapping[str, Missed]
    ) -> Iterator[Gone | Missed]:
        """What became of each address that redirects, given the looks of those that answered."""
        chains = {
            url: self._chain(url, fingerprints) for url in self.targets if url not in fingerprints
        }
        diverted = self._diverted({u: c for u, c in chains.items() if u in known}, fingerprints)
        for url, (*_, end) in chains.items():
            if end not in fingerprints:
                yield Missed(url, _UNREAD_TARGET, end not in missed or missed[end].lasting)
            elif url in diverted:
                yield Missed(url, _DIVERTED, lasting=True)
            else:
                yield Gone(url)

    def _chain(self, url: str, answered: Container[str]) -> list[str]:
        chain = [url]
        while chain[-1] not in answered and (target := self.targets.get(chain[-1])):
            if target in chain:
                break
            chain.append(target)
        return chain

    def _diverted(
        self, chains: Mapping[str, list[str]], fingerprints: Mapping[str, int]
    ) -> set[str]:
        """The pages that are sent for the time being to a place which is not their own."""
        ends = {u: chain[-1] for u, chain in chains.items() if self._temporary & {*chain[:-1]}}
        places = {url: fingerprints.get(end) or end.partition("?")[0] for url, end in ends.items()}
        sharing = Counter(places.values())
        return {
            u for u, end in ends.items() if sharing[places[u]] > 1 or _LOGIN_OR_ERROR.search(end)
        }
