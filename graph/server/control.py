"""Starting, stopping and reaching a project's server."""

import os
import subprocess
import threading
import time
from contextlib import closing, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from corder.base.errors import Advice, CorderError
from corder.base.processes import detach, end, is_alive
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Neo4jSettings
from corder.graph.connection import Connection
from corder.graph.errors import Address, UnreachableError
from corder.graph.server.home import STOPPED_EARLY, USER, Home, State

LONGEST_STOP = 600
"""Seconds. Before Neo4j stops, the additions are copied, and there may be millions."""


class ServerStatus(Struct, frozen=True):
    """Whether the server runs, and its addresses, which are empty before the first start."""

    running: bool
    bolt: str
    http: str
    user: str


class Server:
    """The embedded server, or with `server = "own"` the one that the NEO4J_* variables name."""

    def __init__(self, project: Project, settings: Neo4jSettings, progress: Progress) -> None:
        self._project = project
        self._settings = settings
        self._progress = progress
        self._home = Home(project.home.resolve() / "neo4j")
        self._own = settings.server == "own"
        self._supervisor: subprocess.Popen[bytes] | None = None
        self._download: threading.Thread | None = None
        self._wanted = False
        self._lock = threading.RLock()

    def launch(self) -> None:
        """Begin to start the server, and return at once. A failure shows when it is needed."""
        if self._own or self._download or self._is_ready(self._home.state()):
            return
        self._wanted = True
        if self._has_jars():
            self._start_supervisor()
        else:
            self._download = threading.Thread(target=self._download_and_start, daemon=True)
            self._download.start()

    def start(self, keep: bool = False) -> None:
        """Return once the server answers. With `keep`, it does not stop when idle."""
        self.connect().close()
        if keep and not self._own:
            self._home.keep(self._home.state())

    def stop(self) -> None:
        """Return once the embedded server has exited. The user's own is never stopped."""
        with self._lock:
            self._wanted = False
            supervisor, self._supervisor = self._supervisor, None
        self._retire_old_supervisor()
        self._stop_supervisor(supervisor)
        if java := self._home.process(self._home.state().java):
            # Its supervisor was killed, so the additions have yet to be copied.
            from corder.graph.server.supervisor import copy_additions

            copy_additions(self._home)
            end(java)

    def discard_store(self) -> None:
        """Return once the embedded server runs on an empty store. Copy the additions first."""
        self._home.discard_mark.touch()
        with self._progress.task("Replacing Neo4j's store"):
            self._request_check()
            if self._home.discard_mark.exists():  # An earlier release's supervisor ignores it.
                self.stop()
            self._reach()

    def damaged_stores(self) -> list[Path]:
        return sorted(self._home.folder.glob("set-aside-*"))

    def status(self) -> ServerStatus:
        if self._own:
            address = _own_address()
            return ServerStatus(_answers(address), address.uri, "", address.user)
        state = self._home.state()
        if not state.bolt:
            return ServerStatus(False, "", "", USER)
        running = self._home.process(state.java) is not None
        bolt, http = f"bolt://127.0.0.1:{state.bolt}", f"http://127.0.0.1:{state.http}"
        return ServerStatus(running, bolt, http, USER)

    def password(self) -> str:
        if self._own:
            raise CorderError("This project uses your own Neo4j. Its password is NEO4J_PASSWORD.")
        self._make_home()
        return self._home.password()

    def download(self) -> None:
        """Put all that the embedded server needs in the cache folder."""
        if not self._own:
            from corder.graph.server.java import browser_jar

            self._fetch_jars()
            browser_jar()  # It cannot be made later in a read-only copy.

    def browser(self, open: bool) -> str:
        """The address of Neo4j Browser, on a server that now stays up."""
        from corder.graph.browser import browser_address

        self.start(keep=True)
        status = self.status()
        if not status.http:
            raise CorderError(
                f"This project uses your own Neo4j at {status.bolt}. Open that server's Browser, "
                "usually on port 7474.",
                Advice("{} prints queries to paste there.", "query"),
            )
        address = browser_address(status.http, status.bolt, status.user)
        if open:
            # In a process of its own, since opening may wait until the web browser is closed.
            detach("webbrowser", "-t", address)
        return address

    def connect(self) -> Connection:
        """A connection that starts the embedded server if need be: now, and if it stops later."""
        if self._own:
            return Connection(_own_address()).verified()
        return Connection(self._reach(), self._reach_again).verified()

    def _reach_again(self, has_halted: bool) -> Address:
        if has_halted:
            self._request_check()
        return self._reach()

    def _request_check(self) -> None:
        """Return once the supervisor has looked at the database, and restarted it if need be."""
        if supervisor := self._home.process(self._home.state().supervisor):
            request = self._home.request("check")
            while request.exists() and is_alive(supervisor):
                time.sleep(0.03)

    def _stop_supervisor(self, launched: subprocess.Popen[bytes] | None) -> None:
        """Stop the supervisor, even one just launched that has not recorded itself yet."""
        recorded = self._home.process(self._home.state().supervisor)
        deadline = time.monotonic() + LONGEST_STOP
        while is_alive(recorded) or (launched and launched.poll() is None):
            self._home.request("stop")
            if time.monotonic() > deadline:
                end(recorded, patience=0)
                if launched:
                    launched.kill()
            time.sleep(0.03)

    def _retire_old_supervisor(self) -> None:
        """End a supervisor of version 0.1.0, which copies no additions. Java runs on."""
        if not (state := self._home.state()).takes_requests:
            end(self._home.process(state.supervisor), patience=0)

    def _reach(self) -> Address:
        state = self._home.state()
        if not self._is_ready(state):
            self._wanted = True
            if self._download:
                self._download.join()
            self._fetch_jars()
            with self._progress.task("Starting Neo4j"):
                state = self._wait_until_ready()
        if self._supervisor:
            self._supervisor = None
            if state.notice:
                self._progress.note(state.notice)
        return self._home.address(state)

    def _wait_until_ready(self) -> State:
        while not self._is_ready(state := self._home.state()):
            if not self._wanted:
                raise CorderError(STOPPED_EARLY)
            if (supervisor := self._supervisor) and supervisor.poll():
                self._supervisor = None
                logs = self._home.logs
                raise CorderError(
                    self._home.state().failure
                    or f"Neo4j did not start. Check the disk's free space, and the logs in {logs}."
                )
            self._start_supervisor()
            time.sleep(0.03)
        return state

    def _is_ready(self, state: State) -> bool:
        running = map(self._home.process, (state.java, state.supervisor))
        return state.ready and state.takes_requests and all(running)

    def _start_supervisor(self) -> None:
        """Start a supervisor unless one is at work. Of two, one finds the lock taken and ends."""
        with self._lock:
            self._retire_old_supervisor()
            ours = self._supervisor and self._supervisor.poll() != 0
            if not self._wanted or ours or self._home.process(self._home.state().supervisor):
                return
            self._make_home()
            with (self._home.logs / "supervisor.log").open("ab") as log:
                settings = msgspec.json.encode(self._settings)
                module = "corder.graph.server.supervisor"
                self._supervisor = detach(module, self._home.mark, message=settings, log=log)

    def _download_and_start(self) -> None:
        # Whoever needs the server tries again, and reports what goes wrong.
        with suppress(CorderError):
            self._fetch_jars()
            self._start_supervisor()

    def _has_jars(self) -> bool:
        from corder.graph.server.java import jars

        return all(jar.path.exists() for jar in jars())

    def _fetch_jars(self) -> None:
        from corder.base.downloads import fetch
        from corder.graph.server.java import jars

        fetch("Neo4j", jars(), self._progress, self._project)

    def _make_home(self) -> None:
        try:
            self._project.make_home()
            self._home.folder.mkdir(mode=0o700, exist_ok=True)
            self._home.folder.chmod(0o700)
            self._home.logs.mkdir(exist_ok=True)
        except OSError as error:
            raise CorderError(
                f"Cannot create {self._home.folder}: {error.strerror}. "
                "Check the folder and its free space."
            ) from error


def _own_address() -> Address:
    uri = os.environ.get("NEO4J_URI", "").strip()
    if not uri:
        raise CorderError(
            'corder.toml has server = "own" under [neo4j], but NEO4J_URI is not set. Set it to an '
            "address such as bolt://localhost:7687, with NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if "@" in uri:
        raise CorderError("NEO4J_URI holds a login. Put that in NEO4J_USERNAME and NEO4J_PASSWORD.")
    if uri.lower().startswith("http"):
        raise CorderError(
            "NEO4J_URI is a web address. Use the one that starts bolt:// or neo4j://."
        )
    return Address(
        uri,
        os.environ.get("NEO4J_USERNAME") or USER,
        os.environ.get("NEO4J_PASSWORD", ""),
        os.environ.get("NEO4J_DATABASE") or None,
        advice="Check that it is running, and that NEO4J_URI and NEO4J_DATABASE name it.",
        password_advice="Check NEO4J_USERNAME and NEO4J_PASSWORD.",
    )


def _answers(address: Address) -> bool:
    with suppress(UnreachableError), closing(Connection(address).verified()):
        return True
    return False
