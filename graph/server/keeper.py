"""The process that starts Neo4j, and stops it when it is idle or its project is gone.

It outlives the command that started it. It holds a lock for as long as it runs, so a project never
has two, and it tells commands how things stand through the home's `State`.
"""

import os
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
from corder.graph.connection import Connection, StoreError, UnreachableError
from corder.graph.schema import ensure_schema
from corder.graph.server import archive, java
from corder.graph.server.diagnosis import start_failure
from corder.graph.server.home import STOPPED_EARLY, Home, free_port
from corder.graph.server.idleness import Idleness
from corder.graph.server.processes import end, is_alive

LONGEST_START = 900
"""Seconds. Recovering a large store after a crash takes minutes."""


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
            self._home.condemn_store()
            self._start()

    def _start(self) -> None:
        if self._java is None:
            self._start_java()
            self._wait_for(b"INFO  Bolt enabled")
            self._try_database()
        self._wait_for(b"INFO  Started.")

    def _start_java(self) -> None:
        bolt = free_port(self._state.bolt, self._state.http)
        self._record(
            notice=self._home.prepare_store(),
            bolt=bolt,
            http=free_port(self._state.http, bolt),
            heap_mb=java.heap_mb(self._settings),
        )
        self._java = java.start(self._home, self._state, self._settings, archive.flags())
        self._record(java=self._java.pid)

    def _try_database(self) -> None:
        """Neo4j starts even when its database does not."""
        try:
            with closing(Connection(self._home.address(self._state))) as connection:
                ensure_schema(connection)
        except (StoreError, UnreachableError) as error:
            raise start_failure(self._home) from error

    def _wait_for(self, line: bytes) -> None:
        deadline = time.monotonic() + LONGEST_START
        while line not in self._console():
            if not self._is_wanted():
                raise CorderError(STOPPED_EARLY)
            if not is_alive(self._java) or time.monotonic() > deadline:
                raise start_failure(self._home)
            time.sleep(0.03)

    def _console(self) -> bytes:
        with suppress(FileNotFoundError):
            return (self._home.logs / "console.log").read_bytes()
        return b""

    def _watch(self) -> None:
        idleness = Idleness(self._home, self._state, self._settings.idle_minutes * 60)
        while self._is_wanted() and is_alive(self._java) and not idleness.is_over_limit():
            time.sleep(0.2)

    def _stop(self) -> None:
        # Without a home, a clean stop would write files where by now another project may be.
        # Before Bolt is up, Neo4j ignores a request to stop until it has finished starting.
        is_clean = self._has_home() and b"INFO  Bolt enabled" in self._console()
        if self._has_home():
            with suppress(CorderError):
                self._record(ready=False)
        end(self._java, patience=60 if is_clean else 0)

    def _is_wanted(self) -> bool:
        return not self._asked_to_stop and self._has_home()

    def _has_home(self) -> bool:
        return self._home.state().keeper == os.getpid()

    def _record(self, **changes: object) -> None:
        self._state = replace(self._state, **changes)
        self._home.record(self._state)


def main(mark: str) -> None:
    home = Home(Path(mark.partition("=")[2]))
    with suppress(Timeout), home.lock("keeper", timeout=0.5):
        keeper = Keeper(home, msgspec.json.decode(sys.stdin.read(), type=Neo4jSettings))
        signal.signal(signal.SIGTERM, keeper.ask_to_stop)
        keeper.run()


if __name__ == "__main__":
    main(sys.argv[1])
