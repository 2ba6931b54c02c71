"""The rows for Neo4j, packed, and what has changed since they were last published.

Nothing here commits. The pipeline holds one transaction through staging and publishing, so a
killed run leaves the rows as they were last published.
"""

import sqlite3
from collections.abc import Iterable, Iterator

from corder.store.cache import get_state, set_state


class StagedRows:
    def __init__(self, cache: sqlite3.Connection) -> None:
        self._cache = cache

    def get(self, id: str) -> bytes | None:
        row = self._cache.execute("SELECT node FROM staged_nodes WHERE id = ?", (id,)).fetchone()
        return bytes(row[0]) if row else None

    def put(self, id: str, label: str, packed: bytes) -> None:
        if packed != (before := self.get(id)):
            self._note_change(id, before)
            self._cache.execute("REPLACE INTO staged_nodes VALUES (?, ?, ?)", (id, label, packed))

    def remove(self, id: str) -> None:
        if before := self.get(id):
            self._note_change(id, before)
            self._cache.execute("DELETE FROM staged_nodes WHERE id = ?", (id,))

    def ids(self, label: str) -> list[str]:
        query = "SELECT id FROM staged_nodes WHERE label = ? ORDER BY id"
        return [id for (id,) in self._cache.execute(query, (label,))]

    def labelled(self, label: str) -> Iterator[bytes]:
        query = "SELECT node FROM staged_nodes WHERE label = ? ORDER BY id"
        return (packed for (packed,) in self._cache.execute(query, (label,)))

    def stamp(self) -> str:
        """The stamp that Neo4j was given with the published rows. Empty if there was none."""
        return get_state(self._cache, "stamp", str) or ""

    def change_count(self) -> int:
        return int(self._cache.execute("SELECT count(*) FROM staged_changes").fetchone()[0])

    def changes(self, removals_only: bool) -> Iterator[tuple[str, bytes | None, bytes | None]]:
        """Each id with its published row and its wanted one, where those differ."""
        query = """SELECT id, published, node FROM staged_changes LEFT JOIN staged_nodes USING (id)
            WHERE published IS NOT node AND (node IS NULL OR NOT ?) ORDER BY id"""
        return self._cache.execute(query, (removals_only,))

    def start_from(self, held: Iterable[tuple[str, bytes]]) -> None:
        """Take these ids and rows as the published ones."""
        self.mark_published("")
        self._cache.execute("INSERT INTO staged_changes SELECT id, NULL FROM staged_nodes")
        self._cache.executemany("REPLACE INTO staged_changes VALUES (?, ?)", held)

    def mark_published(self, stamp: str) -> None:
        self._cache.execute("DELETE FROM staged_changes")
        set_state(self._cache, "stamp", stamp)

    def _note_change(self, id: str, published: bytes | None) -> None:
        self._cache.execute("INSERT OR IGNORE INTO staged_changes VALUES (?, ?)", (id, published))
