"""Storing mentions, by page and by entity."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from corder.base.packing import pack, unpack
from corder.extract.fragments import MENTION, SUBJECT, Placement

PLACEMENT_TABLES = ("placements", "appearances", "ties")


class StoredPlacement(Struct, frozen=True):
    factor: float
    fragment_starts: bytes
    mentions: bytes
    written: bytes

    @classmethod
    def of(cls, placement: Placement, texts: Sequence[str]) -> "StoredPlacement":
        starts, mentions = placement.fragment_starts.tobytes(), placement.mentions.tobytes()
        return cls(placement.factor, starts, mentions, pack(texts))

    def placement(self) -> Placement:
        starts = np.frombuffer(self.fragment_starts, np.int32)
        return Placement(np.frombuffer(self.mentions, MENTION), starts, self.factor)

    def texts(self) -> list[str]:
        """Each mention as it was written."""
        return unpack(self.written, list[str])

    def counts(self) -> dict[int, int]:
        """Mentions by entity. A subject that the text never names has none, but appears."""
        mentions = self.placement().mentions
        named = Counter(mentions["entity"][mentions["role"] != SUBJECT].tolist())
        return {entity: named[entity] for entity in mentions["entity"].tolist()}


class PlacedPage(Struct, frozen=True):
    id: int
    before: StoredPlacement | None
    now: StoredPlacement | None


def stored_placement(cache: sqlite3.Connection, id: int) -> StoredPlacement | None:
    row = cache.execute("SELECT * FROM placements WHERE id = ?", (id,)).fetchone()
    return StoredPlacement(*row[1:]) if row else None


def save_placements(cache: sqlite3.Connection, pages: Iterable[PlacedPage]) -> set[int]:
    """Gives the entities whose counts changed."""
    gone, come = [], []
    for page in pages:
        before = page.before.counts() if page.before else {}
        now = page.now.counts() if page.now else {}
        gone += [(entity, page.id) for entity in before.keys() - now.keys()]
        come += [(entity, page.id, count) for entity, count in now.items() - before.items()]
        if stored := page.now:
            row = (page.id, stored.factor, stored.fragment_starts, stored.mentions, stored.written)
            cache.execute("REPLACE INTO placements VALUES (?, ?, ?, ?, ?)", row)
        else:
            cache.execute("DELETE FROM placements WHERE id = ?", (page.id,))
    cache.executemany("DELETE FROM appearances WHERE entity = ? AND page = ?", gone)
    cache.executemany("REPLACE INTO appearances VALUES (?, ?, ?)", sorted(come))
    return {row[0] for row in gone} | {row[0] for row in come}


def count_fragments(cache: sqlite3.Connection) -> int:
    (size,) = cache.execute("SELECT total(length(fragment_starts)) FROM placements").fetchone()
    return int(size) // np.dtype(np.int32).itemsize
