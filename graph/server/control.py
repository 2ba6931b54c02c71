"""Starting, stopping and reaching a project's server."""

import os
import subprocess
import threading
import time
from contextlib import closing, suppress

import msgspec
import psutil
from msgspec import Struct

from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings.neo4j import Neo4jSettings
from corder.graph.connection import Address, Connection, Remedy, UnreachableError
from corder.graph.server.diagnosis import machine_fault
from corder.graph.server.home import STOPPED_EARLY, USER, Home, State
from corder.graph.server.processes import detach, end


class ServerStatus(Struct, frozen=True):
    """An address is empty where it is unknown, as before the first start."""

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
        self._keeper: subprocess.Popen[bytes] | None = None
        self._download: threading.Thread | None = None
        self._wanted = False
        self._lock = threading.RLock()

    def launch(self) -> None:
        """Begin to start the server, and return at once. A failure shows when it is needed."""
        if self._own or self._download or self._is_ready(self._home.state()):
            return
        self._wanted = True
        if self._has_jars():
            self._start_keeper()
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
            keeper, self._keeper = self._keeper, None
        if keeper and keeper.poll() is None:
            with suppress(psutil.NoSuchProcess):
                end(psutil.Process(keeper.pid), patience=90)
        end(self._home.process(self._home.state().keeper), patience=90)
        end(self._home.process(self._home.state().java))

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

    def connect(self) -> Connection:
        """Starts the embedded server if need be: now, and again if it stops while connected."""
        if self._own:
            return Connection(_own_address()).verified()
        return Connection(self._reach(), self._revive).verified()

    def _revive(self, remedy: Remedy) -> Address:
        if remedy == "start":
            return self._reach()
        if remedy == "replace":
            if fault := machine_fault(self._home):
                raise fault
            self._home.condemn_store()
        was_kept = self._home.is_kept(self._home.state())
        self.stop()
        self.start(keep=was_kept)
        return self._reach()

    def _reach(self) -> Address:
        state = self._home.state()
        if not self._is_ready(state):
            self._wanted = True
            if self._download:
                self._download.join()
            self._fetch_jars()
            with self._progress.task("Starting Neo4j"):
                state = self._wait_until_ready()
        if self._keeper:
            self._keeper = None
            if state.notice:
                self._progress.note(state.notice)
        return self._home.address(state)

    def _wait_until_ready(self) -> State:
        while not self._is_ready(state := self._home.state()):
            if not self._wanted:
                raise CorderError(STOPPED_EARLY)
            if (keeper := self._keeper) and keeper.poll():
                self._keeper = None
                logs = self._home.logs
                raise CorderError(
                    self._home.state().failure
                    or f"Neo4j did not start. Check the disk's free space, and the logs in {logs}."
                )
            self._start_keeper()
            time.sleep(0.03)
        return state

    def _is_ready(self, state: State) -> bool:
        return state.ready and all(map(self._home.process, (state.java, state.keeper)))

    def _start_keeper(self) -> None:
        """Unless one is at work. Of two that start together, one finds the lock taken and ends."""
        with self._lock:
            ours = self._keeper and self._keeper.poll() != 0
            if not self._wanted or ours or self._home.process(self._home.state().keeper):
                return
            self._make_home()
            with (self._home.logs / "keeper.log").open("ab") as log:
                settings = msgspec.json.encode(self._settings)
                module = "corder.graph.server.keeper"
                self._keeper = detach(module, self._home.mark, message=settings, log=log)

    def _download_and_start(self) -> None:
        # Whoever needs the server tries again, and reports what goes wrong.
        with suppress(CorderError):
            self._fetch_jars()
            self._start_keeper()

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
            self._home.logs.mkdir(parents=True, exist_ok=True)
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
        os.environ.get("NEO4J_DATABASE") or "neo4j",
        advice="Check that it is running, and that NEO4J_URI and NEO4J_DATABASE name it.",
        password_advice="Check NEO4J_USERNAME and NEO4J_PASSWORD.",
    )


def _answers(address: Address) -> bool:
    with suppress(UnreachableError), closing(Connection(address).verified()):
        return True
    return False
