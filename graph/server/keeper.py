"""The process that starts Neo4j, and stops it when it is idle or its project is gone.

It outlives the command that started it. It holds a lock for as long as it runs, so a project never
has two, and it tells commands how things stand through the home's `State`.
"""

import os
import re
import signal
import sys
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from filelock import Timeout
from msgspec.structs import replace

from corder.base.errors import CorderError
from corder.base.settings.neo4j import Neo4jSettings
from corder.cypher import statement
from corder.graph.connection import Connection, StoreError, UnreachableError
from corder.graph.schema import ensure_schema
from corder.graph.server import archive, java
from corder.graph.server.home import Home, State, free_port
from corder.graph.server.processes import end, is_alive

LONGEST_START = 900
"""Seconds. Recovering a large store after a crash takes minutes."""

# Failures of the machine, which say nothing against the store.
_CAUSES = {
    "No space left|not enough space|quota exceeded": "The disk is full. Make room",
    "Permission denied|AccessDenied|Read-only file": "It may not write to its folder. Allow that",
    "FileLockException": "Another Neo4j is using its store. Stop that one",
    "Address already in use": "Another program took its port. Wait a moment",
    "Too many open files": "It may open too few files. Raise `ulimit -n`",
    "OutOfMemoryError|Invalid memory configuration|Could not reserve|insufficient memory": (
        "Its memory does not fit. Change `heap_mb` or `page_cache_mb` under [neo4j] in corder.toml"
    ),
}
_DATABASE_FAILURE = "DatabaseManagementException|UnableToStartDatabaseException"


class Keeper:
    def __init__(self, home: Home, settings: Neo4jSettings) -> None:
        self._home = home
        self._settings = settings
        self._state = home.state()
        # A server whose keeper was killed is taken over as it runs.
        self._java = home.process(self._state.java)
        self._asked_to_stop = False

    def ask_to_stop(self, *_signal: object) -> None:
        self._asked_to_stop = True

    def run(self) -> None:
        self._record(keeper=os.getpid(), ready=False, failure="", notice="")
        try:
            self._start_or_replace_store()
            self._record(ready=True)
            self._watch()
        except CorderError as error:
            archive.drop_class_list()
            self._state = replace(self._state, failure=str(error))
            raise SystemExit(1) from error
        finally:
            self._stop()
            archive.build_in_background()

    def _start_or_replace_store(self) -> None:
        try:
            self._start()
        except StoreError:
            end(self._java)
            self._java = None
            place = self._home.set_aside("neo4j", "system")
            self._record(notice=f"Neo4j's store was damaged, and has been moved to {place}.")
            self._start()

    def _start(self) -> None:
        if self._java is None:
            self._start_java()
        with closing(Connection(self._home.address(self._state))) as connection:
            self._wait_for(b"INFO  Bolt enabled")
            try:
                ensure_schema(connection)
            except (StoreError, UnreachableError):
                raise self._failure() from None
        self._wait_for(b"INFO  Started.")

    def _start_java(self) -> None:
        self._home.prepare_store()
        bolt = free_port(self._state.bolt, self._state.http)
        self._record(bolt=bolt, http=free_port(self._state.http, bolt))
        self._record(heap_mb=java.heap_mb(self._settings))
        self._java = java.start(self._home, self._state, self._settings, archive.flags())
        self._record(java=self._java.pid)

    def _wait_for(self, line: bytes) -> None:
        deadline = time.monotonic() + LONGEST_START
        while line not in self._home.console_log.read_bytes():
            if self._asked_to_stop or not self._has_home():
                raise CorderError("Neo4j was stopped while it started. Run the command again.")
            if not is_alive(self._java) or time.monotonic() > deadline:
                raise self._failure()
            time.sleep(0.03)

    def _failure(self) -> CorderError:
        folder = self._home.console_log.parent
        logs = (self._home.console_log, folder / "debug.log")
        text = "".join(log.read_text("utf-8", "replace") for log in logs if log.exists())
        for pattern, cause in _CAUSES.items():
            if re.search(pattern, text):
                return CorderError(
                    f"Neo4j did not start in {self._home.folder}. {cause} and retry."
                )
        kind = StoreError if re.search(_DATABASE_FAILURE, text) else CorderError
        return kind(f"Neo4j did not start. Its logs in {folder} say why.")

    def _watch(self) -> None:
        idleness = Idleness(self._home, self._state, self._settings.idle_minutes * 60)
        while not self._asked_to_stop and is_alive(self._java) and self._has_home():
            if idleness.is_over_limit():
                return
            time.sleep(0.2)

    def _stop(self) -> None:
        if self._has_home():
            with suppress(CorderError):
                self._record(ready=False)
            end(self._java)
        else:
            # A clean stop would write files, where by now another project may be.
            end(self._java, patience=0)

    def _has_home(self) -> bool:
        return self._home.state().keeper == os.getpid()

    def _record(self, **changes: object) -> None:
        self._state = replace(self._state, **changes)
        self._home.record(self._state)


class Idleness:
    """Notices queries from any client, because Neo4j numbers its transactions."""

    def __init__(self, home: Home, state: State, limit: float) -> None:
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
        if self._home.is_kept(self._state) or self._was_used():
            self._last_activity = now
        return now - self._last_activity >= self._limit

    def _was_used(self) -> bool:
        try:
            with closing(Connection(self._home.address(self._state))) as connection:
                running = connection.read(statement("transactions"))
        except CorderError:
            return False
        previous = self._last_number
        self._last_number = max(int(row["id"].rpartition("-")[2]) for row in running)
        # The probe itself is one transaction.
        return len(running) > 1 or self._last_number > previous + 1


def main(mark: str) -> None:
    home = Home(Path(mark.partition("=")[2]))
    with suppress(Timeout), home.lock("keeper", timeout=0.5):
        keeper = Keeper(home, msgspec.json.decode(sys.stdin.read(), type=Neo4jSettings))
        signal.signal(signal.SIGTERM, keeper.ask_to_stop)
        keeper.run()


if __name__ == "__main__":
    main(sys.argv[1])
