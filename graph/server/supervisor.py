"""The process that starts Neo4j, recovers it, and stops it when it is idle or its project is gone.

It outlives the command that started it. It holds a lock for as long as it runs, so a project never
has two. Commands make requests through files, and read how things stand in the home's `State`.

Recovery is decided here and nowhere else. A database that has halted is restarted, and a store is
set aside only when it cannot start.
"""

import os
import re
import signal
import sqlite3
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from shutil import disk_usage

import msgspec
from filelock import Timeout
from msgspec.structs import replace

from corder.base.errors import CorderError
from corder.base.files import when_free
from corder.base.processes import end, is_alive
from corder.base.settings import Neo4jSettings
from corder.base.workspace import open_workspace
from corder.cypher import statement
from corder.graph.connection import Connection
from corder.graph.errors import RetryableError, StatementError, UnreachableError
from corder.graph.server import archive, ctrl_c, java
from corder.graph.server.home import STOPPED_EARLY, Home, State, free_port
from corder.graph.state import ensure_schema

_FULL_DISK = "No space left"
_LEAST_FREE_BYTES = 20 << 20
_MACHINE_FAULTS = {
    f"{_FULL_DISK}|not enough space|quota exceeded|File too large": "The disk is full. Make room",
    "Permission denied|AccessDenied|Read-only file": "It may not write there. Allow that",
    "FileLockException": "Another Neo4j is using its store. Stop that one",
    "Address already in use": "Another program took its port. Wait a moment",
    "Too many open files": "It may open too few files. Raise `ulimit -n`",
    "OutOfMemoryError|Invalid memory configuration|Could not reserve|insufficient memory": (
        "Its memory does not fit. Change `heap_mb` or `page_cache_mb` under [neo4j] in corder.toml"
    ),
}

LONGEST_START = 900
"""Seconds. Recovering a large store after a crash takes minutes."""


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


class StoreError(CorderError):
    """A database cannot start, and the machine is not to blame."""

    def __init__(self, message: str, database: str) -> None:
        super().__init__(message)
        self.database = database


def _machine_fault(home: Home) -> CorderError | None:
    """A cause that says nothing against the store, which must then stay where it is."""
    # A full disk cannot log that it is full.
    is_full = disk_usage(home.folder).free < _LEAST_FREE_BYTES
    evidence = _FULL_DISK if is_full else _logs(home)
    for pattern, cause in _MACHINE_FAULTS.items():
        if re.search(pattern, evidence):
            return CorderError(f"Neo4j cannot run in {home.folder}. {cause}, then try again.")
    return None


def start_failure(home: Home) -> CorderError:
    message = f"Neo4j did not start. Its logs in {home.logs} say why."
    failed = re.search(r"Failed to start DatabaseId\{\w+\[(\w+)\]", _logs(home))
    return _machine_fault(home) or (
        StoreError(message, failed[1]) if failed else CorderError(message)
    )


def _logs(home: Home) -> str:
    logs = (home.logs / "console.log", home.logs / "debug.log")
    return "".join(log.read_text("utf-8", "replace") for log in logs if log.exists())


class Supervisor:
    def __init__(self, home: Home, settings: Neo4jSettings) -> None:
        self._home = home
        self._settings = settings
        self._state = home.state()
        # A server whose supervisor was killed is taken over as it runs.
        self._java = home.process(self._state.java)
        self._asked_to_stop = False

    def ask_to_stop(self, *_signal: object) -> None:
        self._asked_to_stop = True

    def run(self) -> None:
        self._home.clear_requests()
        self._record(
            supervisor=os.getpid(), takes_requests=True, ready=False, failure="", notice=""
        )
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
        for _database in ("system", "neo4j"):  # The first to fail hides the other.
            try:
                return self._start()
            except StoreError as error:
                self._end_java()
                self._home.condemn(error.database)
        return self._start()

    def _end_java(self) -> None:
        end(self._java, patience=2)  # A database that has failed may never finish a clean stop.
        self._java = None

    def _start(self) -> None:
        """Start Neo4j, and try its database too, without which Neo4j would still start."""
        if self._java is not None:
            self._wait_for(b"INFO  Bolt enabled")
        if self._java is None or not self._has_database():
            self._end_java()
            self._start_java()
            self._wait_for(b"INFO  Bolt enabled")
            if not self._has_database():
                raise start_failure(self._home)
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

    def _has_database(self) -> bool:
        try:
            with closing(Connection(self._home.address(self._state))) as connection:
                ensure_schema(connection)
        except UnreachableError:
            return False
        except (StatementError, RetryableError):
            pass  # Users must be able to reach the graph, to remove what is in the schema's way.
        return True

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
            if (request := self._home.request_file("check", os.getpid())).exists():
                self._restart_if_needed()
                when_free(request.unlink)
            time.sleep(0.1)

    def _restart_if_needed(self) -> None:
        """Restart a database that has halted after a failed write, or is to be discarded."""
        is_discarded = self._home.discard_mark.exists()
        if not is_discarded and self._has_database():
            return
        was_kept = self._home.is_kept(self._state)
        self._record(ready=False)
        if is_discarded:
            copy_additions(self._home)
        self._end_java()
        self._start_or_replace_store()
        if was_kept:
            self._home.keep(self._state)
        self._record(ready=True)

    def _stop(self) -> None:
        # Without a home, a clean stop would write files where by now another project may be.
        # Before Bolt is up, Neo4j ignores a request to stop until it has finished starting.
        is_clean = self._has_home() and b"INFO  Bolt enabled" in self._console()
        if self._has_home():
            with suppress(CorderError):
                self._record(ready=False)
        try:
            if is_clean and is_alive(self._java):
                copy_additions(self._home)
        finally:
            end(self._java, patience=60 if is_clean else 0)

    def _is_wanted(self) -> bool:
        is_asked = self._asked_to_stop or self._home.request_file("stop", os.getpid()).exists()
        return not is_asked and self._has_home()

    def _has_home(self) -> bool:
        return self._home.state().supervisor == os.getpid()

    def _record(self, **changes: object) -> None:
        self._state = replace(self._state, **changes)
        self._home.record(self._state)


def copy_additions(home: Home) -> None:
    """Copy them from a server that is about to stop. A failure leaves the last copy as it was."""
    from corder.base.settings import read_settings
    from corder.graph.additions.copying import update_copy

    with suppress(CorderError):
        if read_settings(home.project.settings_file).neo4j.server == "own":
            return  # The project has moved to another server, and the copy is of that one.
    try:
        with (
            open_workspace(home.project) as workspace,
            closing(Connection(home.address(home.state()), pauses=())) as connection,
        ):
            update_copy(connection, workspace)
    except (CorderError, sqlite3.Error) as error:
        print(time.ctime(), "Your additions were not copied.", error, file=sys.stderr)


def main(mark: str) -> None:
    os.umask(0o077)  # Java inherits it, so no other account can read the store or the logs.
    ctrl_c.allow()
    home = Home(Path(mark.partition("=")[2]))
    with suppress(Timeout), home.lock("keeper", timeout=0.5):
        supervisor = Supervisor(home, msgspec.json.decode(sys.stdin.read(), type=Neo4jSettings))
        signal.signal(signal.SIGTERM, supervisor.ask_to_stop)
        supervisor.run()


if __name__ == "__main__":
    main(sys.argv[1])
