"""The record of runs, of what they changed, and of the ids that they retired."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, date, datetime
from functools import cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import astuple

from corder.base.workspace import transaction


class Run(Struct, frozen=True):
    number: int
    command: str
    started: str
    seconds: float
    outcome: Literal["done", "failed", "interrupted"]
    message: str


class Change(Struct, frozen=True):
    change: Literal["added", "removed"]
    kind: str
    """An entity's type, or `tie` or `term`."""
    id: str
    name: str
    other_id: str = ""
    other: str = ""
    weight: float = 0.0
    """Mentions for an entity, and the weight for a tie or a term."""


def begin_run(workspace: sqlite3.Connection, command: str) -> int:
    started = datetime.now(UTC).isoformat(timespec="seconds")
    statement = "INSERT INTO runs (command, started) VALUES (?, ?)"
    return workspace.execute(statement, (command, started)).lastrowid or 0


def end_run(
    workspace: sqlite3.Connection, run: int, seconds: float, failure: str = "", summary: str = ""
) -> None:
    workspace.execute(
        "UPDATE runs SET seconds = ?, outcome = ?, message = ?, summary = ? WHERE number = ?",
        (round(seconds, 2), "failed" if failure else "done", failure, summary or None, run),
    )


def recent_runs(workspace: sqlite3.Connection, limit: int) -> list[Run]:
    statement = """SELECT number, command, started, seconds, outcome, message
        FROM runs ORDER BY number DESC LIMIT ?"""
    return [Run(*row) for row in workspace.execute(statement, (limit,))]


def last_summary(workspace: sqlite3.Connection) -> str | None:
    """The JSON summary of the last run that fetched."""
    row = workspace.execute(
        """SELECT summary FROM runs WHERE summary NOT NULL AND command IN ('build', 'refresh')
        ORDER BY json_array_length(summary, '$.sources') > 0 DESC, number DESC"""
    ).fetchone()
    return row[0] if row else None


def last_success(workspace: sqlite3.Connection) -> str:
    """The day of the last run that ended well, or nothing."""
    (started,) = workspace.execute(
        "SELECT max(started) FROM runs WHERE outcome = 'done'"
    ).fetchone()
    return str(started or "")[:10]


def record_changes(workspace: sqlite3.Connection, run: int, changes: Iterable[Change]) -> None:
    with transaction(workspace):
        rows = ((run, *astuple(change)) for change in changes)
        workspace.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)


def changes_since(workspace: sqlite3.Connection, since: date | None) -> list[Change]:
    """What the last finished run changed, or all runs from a day on. Opposites cancel."""
    last = "SELECT max(number) FROM runs WHERE outcome = 'done' OR summary NOT NULL"
    runs = "SELECT number FROM runs WHERE started >= ?" if since else last
    rows = workspace.execute(
        f"SELECT * FROM changes WHERE run IN ({runs}) ORDER BY run", [str(since)] if since else []
    )
    net: dict[tuple[str, str, str], Change] = {}
    for row in rows:
        change = Change(*row[1:])
        key = (change.kind, change.id, change.other_id)
        earlier = net.pop(key, None)
        if not earlier or earlier.change == change.change:
            net[key] = change
    return list(net.values())


def successor(workspace: sqlite3.Connection, id: str) -> str | None:
    row = workspace.execute("SELECT new FROM old_ids WHERE old = ?", (id,)).fetchone()
    return row[0] if row else None


def successors(workspace: sqlite3.Connection) -> dict[str, str]:
    """For each retired id, one that stands for the same entity. That may be retired too."""
    return dict(workspace.execute("SELECT old, new FROM old_ids"))


def set_successors(workspace: sqlite3.Connection, wanted: Mapping[str, str]) -> None:
    known = successors(workspace)
    with transaction(workspace):
        gone = ((id,) for id in known.keys() - wanted.keys())
        workspace.executemany("DELETE FROM old_ids WHERE old = ?", gone)
        workspace.executemany("REPLACE INTO old_ids VALUES (?, ?)", wanted.items() - known.items())


def has_contents(workspace: sqlite3.Connection) -> bool:
    return workspace.execute("SELECT 1 FROM document_contents").fetchone() is not None


def record_contents(workspace: sqlite3.Connection, contents: Mapping[int, int]) -> dict[int, int]:
    """For each page that has gone, the present one with its content, given each page's content."""
    known = dict(workspace.execute("SELECT page, content FROM document_contents"))
    with transaction(workspace):
        rows = contents.items() - known.items()
        workspace.executemany("REPLACE INTO document_contents VALUES (?, ?)", rows)
    holders = {content: page for page, content in contents.items()}
    gone = known.keys() - contents.keys()
    return {page: holders[known[page]] for page in gone if known[page] in holders}


def erase(
    workspace: sqlite3.Connection,
    ids: Collection[str],
    names_them: Callable[[str, str], bool],
    redact: Callable[[str], str],
) -> set[str]:
    """Every id of forgotten people, once they are out of the history.

    `ids` are those that are known, and `names_them` tests any other id with its name.
    """
    retired = successors(workspace)
    named = workspace.execute(
        "SELECT id, name FROM changes UNION SELECT other_id, other FROM changes"
    )
    candidates = (*named, *((id, "") for pair in retired.items() for id in pair))
    erased = {*ids, *(id for id, name in candidates if id and names_them(id, name))}
    while more := {old for old, new in retired.items() if new in erased} - erased:
        erased |= more
    workspace.create_function("redact", 1, cache(lambda text: text and redact(text)))
    with transaction(workspace):
        rows = [(id,) for id in erased]
        workspace.executemany("DELETE FROM changes WHERE ?1 IN (id, other_id)", rows)
        workspace.executemany("DELETE FROM old_ids WHERE ?1 IN (old, new)", rows)
        workspace.execute("UPDATE changes SET name = redact(name), other = redact(other)")
        workspace.execute("UPDATE runs SET message = redact(message), summary = redact(summary)")
    return erased


def erased_entries(workspace: sqlite3.Connection) -> set[int]:
    """The fingerprints of the suppression list's entries whose names have left every store."""
    return {entry for (entry,) in workspace.execute("SELECT entry FROM erased")}


def set_erased_entries(workspace: sqlite3.Connection, entries: Collection[int]) -> None:
    if erased_entries(workspace) != set(entries):
        with transaction(workspace):
            workspace.execute("DELETE FROM erased")
            workspace.executemany("INSERT INTO erased VALUES (?)", ((one,) for one in entries))
