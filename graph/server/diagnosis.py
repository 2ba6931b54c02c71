"""Why the embedded server failed: a fault of the machine, or damage to its store."""

import re
from shutil import disk_usage

from corder.base.errors import CorderError
from corder.graph.server.home import Home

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
