"""Noticing queries from any client, which is possible because Neo4j numbers its transactions."""

import time
from contextlib import closing

from corder.base.errors import CorderError
from corder.cypher import statement
from corder.graph.connection import Connection
from corder.graph.server.home import Home, State


class Idleness:
    def __init__(self, home: Home, state: State, limit: float) -> None:
        """`limit` is in seconds, and 0 means none."""
        self._home = home
        self._state = state
        self._limit = limit
        self._last_number = 0
        self._last_probe = self._last_activity = time.monotonic()

    def is_over_limit(self) -> bool:
        now = time.monotonic()
        if not self._limit or now - self._last_probe < min(60, self._limit / 3):
            return False
        self._last_probe = now
        if self._was_used() or self._home.is_kept(self._state):
            self._last_activity = now
        return now - self._last_activity >= self._limit

    def _was_used(self) -> bool:
        try:
            with closing(Connection(self._home.address(self._state), pauses=())) as connection:
                running = connection.read(statement("transactions"))
        except CorderError:
            return False
        previous = self._last_number
        self._last_number = max(int(row["id"].rpartition("-")[2]) for row in running)
        # The probe itself is one transaction.
        return len(running) > 1 or self._last_number > previous + 1
