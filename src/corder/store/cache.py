"""Opening the cache, and knowing whether it is still good."""

import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TypeVar

from msgspec import json

from corder.base.packing import fingerprint, pack, unpack
from corder.base.project import Project
from corder.base.workspace import connect

AMONG = "IN (SELECT value FROM json_each(?))"
"""A condition whose parameter comes from `as_json`."""
# Raise this when a record that the cache stores changes its shape. The schema counts by itself.
_RECORDS = 1
SCHEMA = Path(__file__).with_name("schema.sql").read_text("utf-8")
_LAYOUT = fingerprint(f"{_RECORDS}{SCHEMA}") % 2**31

Value = TypeVar("Value")


def open_for_reading(project: Project) -> sqlite3.Connection | None:
    """A snapshot of the cache, or None when this release has not filled one."""
    path = _path(project)
    if not path.exists():
        return None
    connection = sqlite3.connect(path, isolation_level=None, timeout=60, check_same_thread=False)
    try:
        connection.execute("PRAGMA query_only = ON")
        connection.execute("PRAGMA mmap_size = 4000000000")
        connection.execute("BEGIN")
        if _is_current(connection) and version(connection) is not None:
            return connection
    except sqlite3.DatabaseError:
        pass
    connection.close()
    return None


def open_for_writing(project: Project) -> sqlite3.Connection:
    """The cache, begun anew when it is damaged or has another layout.

    It then keeps the last entities, so that the next run can tell which have changed their ids.
    """
    path = _path(project)
    if current := open_for_reading(project):
        current.close()
    else:
        entities = _last_entities(path)
        for suffix in ("", "-wal", "-shm"):
            path.with_name(path.name + suffix).unlink(missing_ok=True)
    connection = connect(path)
    connection.execute("PRAGMA cache_size = -262144")
    if not current:
        connection.executescript(f"BEGIN;{SCHEMA}PRAGMA user_version = {_LAYOUT};")
        connection.executemany("INSERT INTO former_entities VALUES (?, ?)", entities)
        connection.commit()
    return connection


def _last_entities(path: Path) -> list[tuple[bytes, int]]:
    if path.exists():
        with closing(sqlite3.connect(path)) as old:
            for table in ("entities WHERE shown", "former_entities"):
                with suppress(sqlite3.DatabaseError):
                    if rows := old.execute(f"SELECT record, mentions FROM {table}").fetchall():
                        return rows
    return []


def version(connection: sqlite3.Connection) -> int | None:
    """The fingerprint of all that the last finished run was given."""
    return get_state(connection, "inputs", int)


def is_writable(connection: sqlite3.Connection) -> bool:
    return not connection.execute("PRAGMA query_only").fetchone()[0]


def get_state(connection: sqlite3.Connection, key: str, kind: type[Value]) -> Value | None:
    row = connection.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    return unpack(row[0], kind) if row else None


def set_state(connection: sqlite3.Connection, key: str, value: object) -> bool:
    """Whether the value, which is now stored, differs from the last one."""
    statement = """INSERT INTO state VALUES (?1, ?2)
        ON CONFLICT DO UPDATE SET value = ?2 WHERE value != ?2"""
    return connection.execute(statement, (key, pack(value))).rowcount > 0


def clear_readings(connection: sqlite3.Connection) -> None:
    for table in ("readings", "documents", "pos_tags"):
        connection.execute(f"DELETE FROM {table}")


def clear_pages(connection: sqlite3.Connection) -> None:
    """Delete the pages, and all that was derived from them."""
    for table in (
        "pages",
        "page_texts",
        "page_terms",
        "counts",
        "mentions",
        "appearances",
        "facts",
        "ties",
        "passages",
        "contexts",
    ):
        connection.execute(f"DELETE FROM {table}")
    connection.execute("INSERT INTO page_index (page_index) VALUES ('delete-all')")
    connection.execute("UPDATE entities SET mentions = 0, documents = 0")


def drop_deleted_text(connection: sqlite3.Connection) -> None:
    """Rid the index of the words of deleted pages, and delete what is only kept to save time."""
    connection.execute("INSERT INTO page_index (page_index) VALUES ('optimize')")
    connection.execute("DELETE FROM term_stats")


def as_json(values: Collection[object]) -> str:
    """Any number of values as one SQL parameter, for `json_each`."""
    return json.encode(list(values)).decode()


@cache
def code_version(*packages: str) -> int:
    """A fingerprint of the code, word lists and weights in these packages."""
    folders = [Path(str(files(name))) for name in packages]
    paths = [p for folder in folders for p in sorted(folder.rglob("*.*")) if p.suffix != ".pyc"]
    return fingerprint(b"".join(path.read_bytes() for path in paths if path.is_file()))


def _path(project: Project) -> Path:
    return project.home / "cache.sqlite"


def _is_current(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("PRAGMA user_version").fetchone()[0] == _LAYOUT)
