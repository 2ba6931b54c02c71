"""The workspace's lasting store: what was fetched, the run history, old ids and users' additions.

Its tables are in `schema/`. A file `N-subject.sql` runs once, on the way to format version N, so a
released file is never edited: a change is a new file with the next number.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from corder.base.errors import Advice, CorderError
from corder.base.project import Project

FORMAT = 3


def connect(path: Path) -> sqlite3.Connection:
    """A connection on which every statement commits, except inside `transaction`."""
    connection = sqlite3.connect(path, isolation_level=None, timeout=60, check_same_thread=False)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def compact(connection: sqlite3.Connection) -> None:
    """Rewrite a database's files, so that nothing is left of what was deleted."""
    connection.execute("VACUUM")
    if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program keeps reading a file there")


@contextmanager
def open_workspace(project: Project) -> Iterator[sqlite3.Connection]:
    """Open the store, creating it or bringing it up to this release's format."""
    try:
        connection = connect(project.make_home() / "workspace.sqlite")
    except sqlite3.OperationalError as error:
        raise CorderError(
            f"Cannot open {project.home}: {error}. Check its permissions and free space."
        ) from error
    except sqlite3.DatabaseError as error:
        raise damaged(project, error) from error
    with closing(connection):
        _migrate(connection, project)
        yield connection


def damaged(project: Project, error: sqlite3.Error) -> CorderError:
    advice = (
        "Delete cache.sqlite there and run {}. If that fails too, "
        "restore the folder from a backup, or build anew."
    )
    return CorderError(
        f"A file in {project.home} cannot be read ({error}).", Advice(advice, "refresh")
    )


@contextmanager
def explaining_damage(project: Project) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise damaged(project, error) from error


def project_id(workspace: sqlite3.Connection) -> str:
    """What tells this project's network from another's in a shared database."""
    return str(workspace.execute("SELECT id FROM project").fetchone()[0])


def _migrate(connection: sqlite3.Connection, project: Project) -> None:
    found = _format(connection)
    if found > FORMAT:
        raise CorderError(
            f"{project.home} has format {found}, and this corder reads up to {FORMAT}. "
            "Upgrade corder."
        )
    for version in range(found + 1, FORMAT + 1):
        try:
            connection.executescript(_migration(version))
        except sqlite3.OperationalError:
            connection.rollback()
            if _format(connection) < version:  # Otherwise another process was quicker.
                raise


def _migration(version: int) -> str:
    scripts = sorted(Path(__file__).with_name("schema").iterdir())
    steps = "\n".join(s.read_text("utf-8") for s in scripts if s.name.startswith(f"{version}-"))
    return f"BEGIN IMMEDIATE;\n{steps}\nPRAGMA user_version = {version};\nCOMMIT;"


def _format(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])
