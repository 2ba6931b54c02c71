"""The rows that were last published, and what has changed since.

Nothing here commits. The pipeline holds one transaction on the cache through staging and
publishing, so other readers of the cache see the last published rows, and a killed run leaves them.
"""

import sqlite3
from collections.abc import Iterable, Iterator

from msgspec import Struct

from corder.base.packing import pack, unpack
from corder.graph import limits
from corder.graph.rows import Label, Node

_TABLES = (
    "staged_nodes (id TEXT PRIMARY KEY, label TEXT NOT NULL, node BLOB NOT NULL)",
    # For each id that was put or removed, what Neo4j holds under it: NULL for nothing.
    "staged_changes (id TEXT PRIMARY KEY, published BLOB)",
    "staged_stamp (stamp TEXT NOT NULL)",
)


class Change(Struct, frozen=True):
    """One node as it is published and as it is wanted. Either may be missing."""

    id: str
    old: Node | None
    new: Node | None


class Staging:
    def __init__(self, cache: sqlite3.Connection) -> None:
        self._cache = cache
        # Looking first keeps a reader from waiting on the pipeline's write lock.
        if not cache.execute("SELECT 1 FROM sqlite_master WHERE name = 'staged_labels'").fetchone():
            for table in _TABLES:
                cache.execute(f"CREATE TABLE IF NOT EXISTS {table}")
            cache.execute("CREATE INDEX IF NOT EXISTS staged_labels ON staged_nodes (label, id)")

    def put(self, node: Node) -> None:
        """Want this node. A link to an id that is not wanted at publishing time is left out."""
        if not limits.fits(node.id):
            return
        packed, before = pack(limits.capped(node)), self._packed(node.id)
        if packed != before:
            self._note_change(node.id, before)
            row = (node.id, node.label, packed)
            self._cache.execute("REPLACE INTO staged_nodes VALUES (?, ?, ?)", row)

    def remove(self, id: str) -> None:
        if before := self._packed(id):
            self._note_change(id, before)
            self._cache.execute("DELETE FROM staged_nodes WHERE id = ?", (id,))

    def __contains__(self, id: str) -> bool:
        found = self._cache.execute("SELECT 1 FROM staged_nodes WHERE id = ?", (id,))
        return found.fetchone() is not None

    def get(self, id: str) -> Node | None:
        return _unpacked(self._packed(id))

    def ids(self, label: Label) -> list[str]:
        query = "SELECT id FROM staged_nodes WHERE label = ? ORDER BY id"
        return [id for (id,) in self._cache.execute(query, (label,))]

    def nodes(self, label: Label) -> Iterator[Node]:
        query = "SELECT node FROM staged_nodes WHERE label = ? ORDER BY id"
        for (packed,) in self._cache.execute(query, (label,)):
            yield unpack(packed, Node)

    def stamp(self) -> str:
        """The stamp that Neo4j was given with the published rows. Empty if there was none."""
        row = self._cache.execute("SELECT stamp FROM staged_stamp").fetchone()
        return str(row[0]) if row else ""

    def change_count(self) -> int:
        return int(self._cache.execute("SELECT count(*) FROM staged_changes").fetchone()[0])

    def changes(self, removals_only: bool = False) -> Iterator[Change]:
        query = """
            SELECT id, published, node FROM staged_changes LEFT JOIN staged_nodes USING (id)
            WHERE published IS NOT node AND (node IS NULL OR NOT ?) ORDER BY id
        """
        for id, old, new in self._cache.execute(query, (removals_only,)):
            yield Change(id, _unpacked(old), _unpacked(new))

    def start_from(self, held: Iterable[Node]) -> None:
        """Take what Neo4j really holds as the published rows."""
        self._cache.execute("DELETE FROM staged_stamp")
        self._cache.execute("DELETE FROM staged_changes")
        self._cache.execute("INSERT INTO staged_changes SELECT id, NULL FROM staged_nodes")
        rows = ((node.id, pack(node)) for node in held)
        self._cache.executemany("REPLACE INTO staged_changes VALUES (?, ?)", rows)

    def mark_published(self, stamp: str) -> None:
        self._cache.execute("DELETE FROM staged_changes")
        self._cache.execute("DELETE FROM staged_stamp")
        self._cache.execute("INSERT INTO staged_stamp VALUES (?)", (stamp,))

    def _packed(self, id: str) -> bytes | None:
        row = self._cache.execute("SELECT node FROM staged_nodes WHERE id = ?", (id,)).fetchone()
        return bytes(row[0]) if row else None

    def _note_change(self, id: str, published: bytes | None) -> None:
        self._cache.execute("INSERT OR IGNORE INTO staged_changes VALUES (?, ?)", (id, published))


def _unpacked(packed: bytes | None) -> Node | None:
    return unpack(packed, Node) if packed else None
