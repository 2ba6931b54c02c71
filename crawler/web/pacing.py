"""How fast one host is asked."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import monotonic

CONNECTIONS = 4
LONGEST_WAIT = 300
"""Seconds. A host that asks for more is left alone until the next run."""

_MOST_FAILURES_IN_A_ROW = 30
# A server that answers within twice this many seconds is not under strain.
_NEGLIGIBLE = 0.01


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
