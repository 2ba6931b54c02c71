"""The vectors of passages and of entities: writing them, and comparing a question's with them."""

import sqlite3
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from corder.extract.passages import CONTEXTS, PASSAGE, SITE, UNIT, Passages, VectorChanges, in_bytes
from corder.store.cache import AMONG, as_json
from corder.store.index import Places, Scores, joined
from corder.text.vectors import Vectors, unit

_ROWS_IN_CPU_CACHE = 512


class VectorWriter:
    def __init__(self, cache: sqlite3.Connection) -> None:
        self._cache = cache
        self._pending: dict[int, NDArray[np.int64]] = {}

    def add(self, changes: VectorChanges) -> None:
        for page, rows in changes.passages.items():
            self._put("passages", page, rows)
        for entity, row in changes.sums.items():
            self._pending[entity] = self._pending.get(entity, 0) + np.frombuffer(row, np.int64)

    def flush(self) -> None:
        for entity, row in sorted(self._pending.items()):
            if stored := _value(self._cache, "contexts", entity):
                row += np.frombuffer(stored, np.int64)
            self._put("contexts", entity, row.tobytes() if row.any() else b"")
        self._pending.clear()

    def _put(self, table: str, id: int, value: bytes) -> None:
        if value:
            self._cache.execute(f"REPLACE INTO {table} VALUES (?, ?)", (id, value))
        else:
            self._cache.execute(f"DELETE FROM {table} WHERE id = ?", (id,))


def packed_passages(cache: sqlite3.Connection, page: int) -> bytes:
    return _value(cache, "passages", page)


@dataclass(frozen=True, eq=False)
class PassageVectors:
    """All of the site's passages, by page and then in order."""

    rows: Passages
    pages: Places
    """Each one's page, by its id."""
    lengths: Places
    mean: Vectors

    @classmethod
    def read(cls, db: sqlite3.Connection) -> "PassageVectors":
        stored = db.execute("SELECT id, rows FROM passages ORDER BY id").fetchall()
        rows, pages = joined([packed for _, packed in stored], PASSAGE)
        ids = np.array([id for id, _ in stored], np.int64)
        return cls(rows, ids[pages], rows["length"].astype(np.int64), _site_mean(db))

    def cosines(self, vectors: Vectors, among: Places | None = None) -> Scores:
        """A row for each passage. They come from whole numbers, so no order of addition matters."""
        table = self.rows["vector"] if among is None else self.rows["vector"][among]
        asked = in_bytes(vectors).astype(np.float32).T
        products = np.empty((len(table), *asked.shape[1:]))
        for first in range(0, len(table), _ROWS_IN_CPU_CACHE):
            part = slice(first, first + _ROWS_IN_CPU_CACHE)
            products[part] = table[part].astype(np.float32) @ asked
        return products / UNIT**2

    def direction(self, among: Places) -> Vectors:
        """How these passages differ from the site's mean."""
        return unit(self.rows["vector"][among].mean(axis=0, dtype=np.float32) - self.mean)


@dataclass(frozen=True, eq=False)
class EntityVectors:
    """For each entity, how the passages that name it differ from the site's mean."""

    numbers: Places
    """In the order of the entities' ids."""
    names: list[str]
    vectors: Vectors
    counts: Places

    @classmethod
    def read(cls, db: sqlite3.Connection, types: Collection[str]) -> "EntityVectors":
        statement = f"""SELECT number, name, sums FROM entities
            JOIN contexts ON contexts.id = number
            WHERE shown AND type {AMONG} ORDER BY entities.id"""
        stored = db.execute(statement, (as_json(types),)).fetchall()
        rows = np.frombuffer(b"".join(sums for *_, sums in stored), CONTEXTS)
        numbers = np.array([number for number, *_ in stored], np.int64)
        names = [name for _, name, _ in stored]
        return cls(numbers, names, unit(_means(rows) - _site_mean(db)), rows["count"].copy())

    def of(self, entity: int) -> Vectors:
        """Zero for one that no passage names."""
        vector: Vectors = self.vectors[self.numbers == entity].sum(axis=0)
        return vector

    def cosines(self, vector: Vectors) -> Scores:
        return (self.vectors @ vector).astype(np.float64).round(5)


def _site_mean(db: sqlite3.Connection) -> Vectors:
    stored = _value(db, "contexts", SITE) or bytes(CONTEXTS.itemsize)
    return _means(np.frombuffer(stored, CONTEXTS)).ravel()


def _means(rows: NDArray[np.void]) -> Vectors:
    return np.asarray(rows["sum"] / rows["count"].clip(1)[:, None], np.float32)


def _value(db: sqlite3.Connection, table: str, id: int) -> bytes:
    row = db.execute(f"SELECT * FROM {table} WHERE id = ?", (id,)).fetchone()
    return row[1] if row else b""
