"""Storing each entity's unpruned sums."""

import sqlite3
from itertools import pairwise

import numpy as np

from corder.base.packing import pack, unpack
from corder.extract import strength
from corder.extract.strength import NO_SUMS, PairSums

_PENDING_PAIRS = 8_000_000


def stored_sums(cache: sqlite3.Connection, entity: int) -> PairSums:
    row = cache.execute("SELECT sums FROM ties WHERE entity = ?", (entity,)).fetchone()
    return np.frombuffer(unpack(row[0], bytes), np.int64).reshape(-1, 4) if row else NO_SUMS


class SumWriter:
    """Adds to the stored sums, a bounded number of pairs at a time."""

    def __init__(self, cache: sqlite3.Connection) -> None:
        self._cache = cache
        self._pending: list[PairSums] = []
        self.changed: set[int] = set()

    def add(self, sums: PairSums) -> None:
        self._pending.append(sums)
        if sum(map(len, self._pending)) > _PENDING_PAIRS:
            self.flush()

    def flush(self) -> None:
        sums = strength.add(self._pending)
        self._pending.clear()
        entities, firsts = np.unique(strength.targets(sums), return_index=True)
        extents = pairwise([*firsts.tolist(), len(sums)])
        for entity, (first, last) in zip(entities.tolist(), extents, strict=True):
            self._add_to(entity, sums[first:last])
        self.changed.update(entities.tolist())

    def _add_to(self, entity: int, sums: PairSums) -> None:
        if len(stored := stored_sums(self._cache, entity)):
            sums = strength.add([stored, sums])
        if len(sums):
            self._cache.execute("REPLACE INTO ties VALUES (?, ?)", (entity, pack(sums.tobytes())))
        else:
            self._cache.execute("DELETE FROM ties WHERE entity = ?", (entity,))
