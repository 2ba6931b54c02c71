"""One polite request: allowed by robots.txt, at its host's pace, and retried if that may help."""

import asyncio
import re
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.client import responses
from itertools import count
from time import monotonic

from scrapy import Request, exceptions, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response

from corder.base.urls import host_of, resolve, root_of, same_site, without_port
from corder.crawler.readers.formats import TOO_LARGE, media_type_of
from corder.crawler.web.guards import Credentials, leads_inward
from corder.crawler.web.messages import Plan
from corder.crawler.web.robots import Robots
from corder.crawler.web.scope import is_named

CONNECTIONS = 4
LONGEST_WAIT = 300
"""Seconds. A host that asks for more is left alone until the next run."""

_MOST_FAILURES_IN_A_ROW = 30
# A server that answers within twice this many seconds is not under strain.
_NEGLIGIBLE = 0.01

MOST_REDIRECTS = 10

_REDIRECTS = {301, 302, 303, 307, 308}
_PASSING_ERRORS = {408, 429, 500, 502, 503, 504}
_BUSY = {429, 503}
_WAITS_BEFORE_RETRY = (0.25, 1.0)
_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")
_ACCEPT = "text/html,application/xhtml+xml,*/*;q=0.8"
_TOO_SLOW = "no answer in time"
_BAD_CERTIFICATE = "its TLS certificate is not trusted; for a private authority, set crawl.ca_file"
_REASONS: dict[type[Exception], str] = {
    exceptions.CannotResolveHostError: "no host has that name",
    exceptions.DownloadConnectionRefusedError: "the connection was refused",
    exceptions.DownloadTimeoutError: _TOO_SLOW,
    exceptions.ResponseDataLossError: "the answer was cut short",
    exceptions.DecompressionError: "the answer could not be decompressed",
    exceptions.DownloadCancelledError: TOO_LARGE,
    exceptions.IgnoreRequest: TOO_LARGE,
}


class Pace:
    """Spaces requests so that a slow server works on about two of ours at a time."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self.given_up = ""
        """Why the host is asked no more, if so."""
        self._connections = asyncio.Semaphore(CONNECTIONS)
        self._queue = asyncio.Lock()
        self._latencies: deque[float] = deque([0.0], maxlen=2 * CONNECTIONS)
        self._last_request = self._resume_at = float("-inf")
        self._failures = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._connections:
            async with self._queue:
                while not self.given_up and (wait := self._next_request() - monotonic()) > 0:
                    await asyncio.sleep(wait)
                self._last_request = monotonic()
            yield

    def answered(self, latency: float) -> None:
        self._latencies.append(latency)
        self._failures = 0

    def failed(self) -> None:
        self._failures += 1
        if self._failures >= _MOST_FAILURES_IN_A_ROW:
            self.given_up = "the server stopped answering"

    def pause(self, seconds: float) -> None:
        if seconds > LONGEST_WAIT:
            self.given_up = f"the server asked us to wait {seconds:,.0f} s"
        self._resume_at = max(self._resume_at, monotonic() + seconds)

    @property
    def gap(self) -> float:
        """Seconds from one request to the next."""
        # The lowest of the latest latencies: the others include our own work on other pages.
        return max(self.delay, min(self._latencies) / 2 - _NEGLIGIBLE)

    def _next_request(self) -> float:
        return max(self._resume_at, self._last_request + self.gap)


def seconds_until(retry_after: str) -> float | None:
    """What a Retry-After header asks for, whether it gives seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        then = parsedate_to_datetime(retry_after)
    except ValueError:
        return None
    return (then.replace(tzinfo=then.tzinfo or UTC) - datetime.now(UTC)).total_seconds()


class FetchError(Exception):
    """No usable answer. The message is a short reason."""

    def __init__(self, reason: str, lasting: bool = False) -> None:
        super().__init__(reason)
        self.lasting = lasting


class BarredError(FetchError):
    """The site's robots.txt bars the address."""


class Fetcher:
    def __init__(self, crawler: Crawler, plan: Plan) -> None:
        self._crawler = crawler
        self._settings = plan.settings
        self._credentials = Credentials(plan)
        self._paces: defaultdict[str, Pace] = defaultdict(lambda: Pace(plan.settings.delay))
        self._robots: dict[str, asyncio.Task[Robots]] = {}
        crawler.signals.connect(self._stop_if_unreadable, signals.headers_received)

    async def page(self, url: str, conditions: dict[str, str], is_start: bool) -> Response:
        """The answer at exactly this address, without its body if we could not read that."""
        await self.check_allowed(url)
        # Only its body shows that the start is a sitemap.
        return await self._insist(url, conditions, only_readable=not is_start)

    async def file(self, url: str) -> Response:
        """A sitemap, through any redirects on its own site."""
        for _ in range(MOST_REDIRECTS):
            await self.check_allowed(url)
            response = await self._insist(url, {})
            target = redirect_target(response)
            if target is None:
                return response
            if not self._is_familiar(url, target):
                raise FetchError(leads_away(target), lasting=True)
            url = target
        return response

    async def check_allowed(self, url: str) -> None:
        if not (await self.robots(url)).allows(url):
            raise BarredError("barred by robots.txt")

    async def robots(self, url: str) -> Robots:
        root = root_of(url)
        if root not in self._robots:
            self._robots[root] = asyncio.create_task(self._fetch_robots(root))
        try:
            return await self._robots[root]
        except FetchError as error:
            raise FetchError(str(error)) from error.with_traceback(None)

    def notes(self) -> list[str]:
        return [
            f"Left {host} early because {pace.given_up}. Its stored pages stay."
            for host, pace in sorted(self._paces.items())
            if pace.given_up
        ]

    async def _fetch_robots(self, root: str) -> Robots:
        """A host's rules. A missing robots.txt allows everything, and a failing one nothing."""
        response = await self._robots_file(f"{root}/robots.txt")
        if response.status >= 500 or response.status in _PASSING_ERRORS:
            raise FetchError(f"its robots.txt answers {status_of(response)}, so nothing is allowed")
        robots = Robots(response.body if response.status < 300 else b"")
        if robots.delay > LONGEST_WAIT:
            raise FetchError(f"its robots.txt asks for {robots.delay:,.0f} s between requests")
        pace = self._paces[host_of(f"{root}/")]
        pace.delay = max(pace.delay, robots.delay)
        return robots

    async def _robots_file(self, url: str) -> Response:
        """The answer for robots.txt, through redirects to any host (RFC 9309), unsigned."""
        first, signed = url, True
        for _ in range(MOST_REDIRECTS):
            response = await self._insist(url, {}, signed=signed)
            target = redirect_target(response)
            if target is None:
                return response
            signed = signed and same_site(url, target)
            if not self._is_familiar(first, target) and await leads_inward(url, target):
                raise FetchError(
                    f"its robots.txt redirects to {host_of(target)}, in a more private network. "
                    "If that is meant, add the host to crawl.hosts"
                )
            url = target
        return response

    def _is_familiar(self, url: str, target: str) -> bool:
        return same_site(url, target) or is_named(target, self._settings.hosts)

    async def _insist(
        self, url: str, conditions: dict[str, str], only_readable: bool = False, signed: bool = True
    ) -> Response:
        pace = self._paces[host_of(url)]
        for attempt in count():
            answer = await self._ask(pace, self._request(url, conditions, only_readable), signed)
            if attempt >= _retries_for(answer):
                break
            await asyncio.sleep(_WAITS_BEFORE_RETRY[attempt])
        if isinstance(answer, str) or answer.status in _BUSY:
            pace.failed()
        if isinstance(answer, str):
            raise FetchError(answer, lasting=answer == TOO_LARGE)
        return answer

    async def _ask(self, pace: Pace, request: Request, signed: bool) -> Response | str:
        """The response, or the reason why none came."""
        async with pace.turn():
            if pace.given_up:
                raise FetchError(pace.given_up)
            if signed:
                self._credentials.sign(request)
            try:
                response = await self._crawler.engine.download_async(request)
            except Exception as error:
                return _reason(error)
            _adjust(pace, request, response)
        self._credentials.remember_cookies(request, response)
        return response

    def _request(self, url: str, conditions: dict[str, str], only_readable: bool) -> Request:
        request = Request(url, headers={"Accept": _ACCEPT} | conditions)
        request.meta.update(only_readable=only_readable, download_slot=host_of(url))
        if self._settings.proxy:
            request.meta["proxy"] = self._settings.proxy
        elif _LOOPBACK.fullmatch(without_port(host_of(url))):
            request.meta["proxy"] = None
        return request

    def _stop_if_unreadable(self, headers: Headers, request: Request, body_length: object) -> None:
        """Spare the download of a large file of no use. A small one keeps the connection open."""
        small = isinstance(body_length, int) and body_length < 100_000
        served_as = header(headers, "Content-Type")
        if small or not served_as or not request.meta["only_readable"]:
            return
        if not media_type_of(request.url, served_as):
            raise exceptions.StopDownload(fail=False)


def header(headers: Headers, name: str) -> str:
    return (headers.get(name) or b"").decode(errors="replace")


def status_of(response: Response) -> str:
    return f"HTTP {response.status} {responses.get(response.status, '')}".strip()


def is_refusal(response: Response) -> bool:
    """Whether an error's status may be what the site means, and not a passing fault."""
    return response.status < 500 and response.status not in _PASSING_ERRORS


def redirect_target(response: Response) -> str | None:
    if response.status not in _REDIRECTS or b"Location" not in response.headers:
        return None
    return resolve(response.url, header(response.headers, "Location"))


def leads_away(target: str) -> str:
    # A login service's parameters may hold a token.
    return f"redirects to {target.partition('?')[0]}, which is outside the source"


def _retries_for(answer: Response | str) -> int:
    if isinstance(answer, str):
        return {TOO_LARGE: 0, _BAD_CERTIFICATE: 0, _TOO_SLOW: 1}.get(
            answer, len(_WAITS_BEFORE_RETRY)
        )
    return len(_WAITS_BEFORE_RETRY) if answer.status in _PASSING_ERRORS else 0


def _adjust(pace: Pace, request: Request, response: Response) -> None:
    if response.status not in _BUSY:
        pace.answered(request.meta.get("download_latency", 0.0))
        return
    asked = seconds_until(header(response.headers, "Retry-After"))
    if asked is not None or response.status == 429:
        pace.pause(_WAITS_BEFORE_RETRY[-1] if asked is None else asked)


def _reason(error: Exception) -> str:
    if re.search("certificate|VerificationError", str(error)):
        return _BAD_CERTIFICATE
    return _REASONS.get(type(error), "the connection failed")
