"""The embedded server's folder: its ports, password, store, and who is running it."""

import secrets
import shutil
import socket
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec
import psutil
from msgspec import Struct, field

from corder.base.files import replacing, when_free
from corder.base.project import Project
from corder.graph.errors import Address

if TYPE_CHECKING:
    from filelock import BaseFileLock

USER = "neo4j"
STOPPED_EARLY = "Neo4j was stopped while it started. Run the command again."
# Below the ports that systems lend to outgoing connections, so ours tend to stay free.
PORTS = range(20000, 32000)
_HASH_ROUNDS = 1024

Request = Literal["stop", "check"]
"""What a command may ask of the supervisor. A check restarts a database that has halted,
or whose store is to be discarded."""


class State(Struct, frozen=True):
    """What the supervisor last recorded. Its processes may have been killed since."""

    bolt: int = 0
    http: int = 0
    heap_mb: int = 0
    supervisor: int = field(default=0, name="keeper")
    """Its name in the file, like that of its lock, is the one that version 0.1.0 knows."""
    takes_requests: bool = False
    """False for the supervisor of version 0.1.0."""
    java: int = 0
    ready: bool = False
    failure: str = ""
    notice: str = ""


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def project(self) -> Project:
        return Project(self.folder.parent.parent)

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def mark(self) -> str:
        """The argument that this server's processes, and no others, are started with."""
        return f"--home-dir={self.folder}"

    def state(self) -> State:
        try:
            recorded = when_free((self.folder / "state.json").read_bytes)
            return msgspec.json.decode(recorded, type=State)
        except (OSError, msgspec.DecodeError):
            return State()

    def record(self, state: State) -> None:
        with replacing(self.folder / "state.json") as draft:
            draft.write_bytes(msgspec.json.encode(state))

    def process(self, pid: int) -> psutil.Process | None:
        """The process, unless its number was reused or this folder is a copy of its own."""
        with suppress(psutil.Error):
            if pid and self.mark in (process := psutil.Process(pid)).cmdline():
                return process
        return None

    def request_file(self, request: Request, supervisor: int) -> Path:
        """Creating this file makes the request. Unlike a signal, that works on Windows too."""
        return self.folder / f"{request}-{supervisor}.request"

    def request(self, request: Request) -> Path:
        """The file of a new request to the recorded supervisor, which deletes it when done."""
        file = self.request_file(request, self.state().supervisor)
        with suppress(OSError):
            file.touch()
        return file

    def clear_requests(self) -> None:
        for request in self.folder.glob("*.request"):
            when_free(request.unlink)

    def keep(self, state: State) -> None:
        """Exempt the running server, and no later one, from the idle stop."""
        (self.folder / "keep").write_text(str(state.java), encoding="utf-8")

    def is_kept(self, state: State) -> bool:
        with suppress(OSError):
            return (self.folder / "keep").read_text(encoding="utf-8") == str(state.java)
        return False

    def address(self, state: State) -> Address:
        return Address(
            f"bolt://127.0.0.1:{state.bolt}",
            USER,
            self.password(),
            is_embedded=True,
            heap_mb=state.heap_mb,
            advice=f"Run `corder refresh`. If that fails too, see the logs in {self.logs}. "
            f"If the store is damaged, run `corder db stop`, move {self.data} away and refresh.",
            password_advice=f"If you changed it in Neo4j, put the new one in {self.password_file}. "
            "To get a new one, run `corder db stop` and delete that file.",
        )

    def password(self) -> str:
        """The password, generated on first use into a file that only its owner can read."""
        if not self._stored_password():
            with self.lock("password"):
                if not self._stored_password():
                    self._choose_password()
        return self._stored_password()

    def lock(self, name: str, timeout: float = -1) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.folder / f"{name}.lock", timeout=timeout)

    def condemn(self, database: str) -> None:
        """Have the next start begin without a database that cannot start."""
        (self.folder / ("system-damaged" if database == "system" else "damaged")).touch()

    @property
    def discard_mark(self) -> Path:
        """While this file exists, the next start begins with an empty store and empty logs."""
        return self.folder / "discard"

    def prepare_store(self) -> str:
        """With the server stopped: see that it will start. Returns what the user should know."""
        if self.discard_mark.exists():
            self._discard_store()
        self._seed_password()
        notice = ""
        if (damaged := self.folder / "damaged").exists():
            place = self._set_aside("neo4j", "system")
            notice = f"Neo4j's store was damaged. It has been moved to {place}."
            damaged.unlink()
        # The system database holds only the logins, and a new one finds the graph where it is.
        for marker in (self.folder / "password-lost", self.folder / "system-damaged"):
            if marker.exists():
                self._set_aside("system")
                marker.unlink()
        return notice

    def _discard_store(self) -> None:
        for part in ("databases", "transactions"):
            with suppress(FileNotFoundError):
                shutil.rmtree(self.data / part / "neo4j")
        for log in self.logs.iterdir():
            log.write_bytes(b"")  # The supervisor has its own open.
        self.discard_mark.unlink()

    def _seed_password(self) -> None:
        """Leave the password where a new system database takes it from.

        This is the file that `neo4j-admin dbms set-initial-password` writes. That command would add
        0.4 s to a first build.
        """
        salt = secrets.token_bytes(32)
        digest = salt + self.password().encode()
        for _ in range(_HASH_ROUNDS):
            digest = sha256(digest).digest()
        (self.data / "dbms").mkdir(parents=True, exist_ok=True)
        entry = f"{USER}:SHA-256,{digest.hex()},{salt.hex()},{_HASH_ROUNDS}:\n"
        (self.data / "dbms" / "auth.ini").write_text(entry, encoding="utf-8")

    def _set_aside(self, *databases: str) -> Path:
        """Move databases out of the way. They are never deleted: users' additions may be there."""
        places = (self.folder / f"set-aside-{number}" for number in count(1))
        place = next(place for place in places if not place.exists())
        for part in ("databases", "transactions"):
            (place / part).mkdir(parents=True)
            for database in databases:
                with suppress(FileNotFoundError):
                    (self.data / part / database).rename(place / part / database)
        return place

    def _stored_password(self) -> str:
        with suppress(FileNotFoundError):
            return self.password_file.read_text(encoding="utf-8").strip()
        return ""

    def _choose_password(self) -> None:
        if self.data.exists():
            (self.folder / "password-lost").touch()
        with replacing(self.password_file) as draft:
            draft.touch(mode=0o600)
            draft.write_text(secrets.token_hex(16), encoding="utf-8")


def free_port(preferred: int, *taken: int) -> int:
    """The port used last time if it is still free, so that bookmarks last."""
    port = preferred
    while not port or port in taken or not _is_free(port):
        port = secrets.choice(PORTS)
    return port


def _is_free(port: int) -> bool:
    with suppress(OSError), socket.create_server(("127.0.0.1", port)):
        return True
    return False
