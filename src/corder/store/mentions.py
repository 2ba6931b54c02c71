"""Writing entities, their mentions, and each entity's unpruned sums."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise

import numpy as np
from msgspec import Struct, msgpack

from corder.base.entities import Entity
from corder.base.packing import pack, unpack
from corder.extract import strength
from corder.extract.fragments import MatchedPage, PackedMentions
from corder.extract.strength import NO_SUMS, PairSums
from corder.text.words import name_key

decode_entity = msgpack.Decoder(Entity).decode


_PENDING_PAIRS = 8_000_000


class StoredEntity(Struct, frozen=True, gc=False):
    number: int
    entity: Entity
    mentions: int
    documents: int
    shown: bool
    outsider: bool = False
    """Whether it is a person, and not one of the organisation's own."""


def stored_entities(cache: sqlite3.Connection) -> dict[str, StoredEntity]:
    return {one.entity.id: one for one in select_entities(cache, "1")}


def select_entities(
    cache: sqlite3.Connection, condition: str, *parameters: object
) -> list[StoredEntity]:
    statement = "SELECT number, record, mentions, documents, shown, outsider FROM entities WHERE "
    return [
        StoredEntity(number, decode_entity(record), mentions, documents, bool(shown), bool(outside))
        for number, record, mentions, documents, shown, outside in cache.execute(
            statement + condition, parameters
        )
    ]


def take_former_entities(cache: sqlite3.Connection) -> dict[str, StoredEntity]:
    rows = cache.execute("DELETE FROM former_entities RETURNING record, mentions").fetchall()
    former = ((decode_entity(record), mentions) for record, mentions in rows)
    return {one.id: StoredEntity(0, one, mentions, 0, True) for one, mentions in former}


def save_entities(
    cache: sqlite3.Connection, entities: Iterable[Entity], before: Mapping[str, StoredEntity]
) -> dict[str, int]:
    """Store what is new or different, and give every entity's number."""
    numbers = {}
    for entity in entities:
        old = before.get(entity.id)
        if old and old.entity == entity:
            numbers[entity.id] = old.number
            continue
        if old:
            _unname(cache, old)
        (numbers[entity.id],) = cache.execute(
            """INSERT INTO entities (id, type, name, record) VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET type = ?2, name = ?3, record = ?4 RETURNING number""",
            (entity.id, entity.type, entity.name, msgpack.encode(entity)),
        ).fetchone()
        rows = [(key, numbers[entity.id]) for key in name_keys(entity)]
        cache.executemany("INSERT INTO names VALUES (?, ?)", rows)
    return numbers


def remove_entities(cache: sqlite3.Connection, entities: Iterable[StoredEntity]) -> None:
    for stored in entities:
        _unname(cache, stored)
        cache.execute("DELETE FROM entities WHERE number = ?", (stored.number,))


def recount(cache: sqlite3.Connection, numbers: Collection[int]) -> None:
    cache.executemany(
        """UPDATE entities SET (mentions, documents) = (
            SELECT coalesce(sum(count), 0), count(*) FROM appearances WHERE entity = ?1
        ) WHERE number = ?1""",
        [(number,) for number in sorted(numbers)],
    )


def set_shown(cache: sqlite3.Connection, shown: Mapping[str, bool]) -> None:
    cache.executemany("UPDATE entities SET shown = ?2 WHERE id = ?1", shown.items())


def set_outsiders(cache: sqlite3.Connection, outsiders: Mapping[int, bool]) -> None:
    cache.executemany("UPDATE entities SET outsider = ?2 WHERE number = ?1", outsiders.items())


def set_tie_count(cache: sqlite3.Connection, entity: int, ties: int) -> None:
    cache.execute("UPDATE entities SET ties = ? WHERE number = ?", (ties, entity))


def packed_mentions(cache: sqlite3.Connection, page: int) -> PackedMentions | None:
    row = cache.execute("SELECT * FROM mentions WHERE id = ?", (page,)).fetchone()
    return PackedMentions(*row[1:]) if row else None


def factors_used(cache: sqlite3.Connection) -> dict[int, float]:
    """The factor with which each page was last weighed."""
    return dict(cache.execute("SELECT id, factor FROM mentions"))


def name_keys(entity: Entity) -> list[str]:
    return sorted({name_key(name) for name in (entity.name, *entity.aliases)})


def _unname(cache: sqlite3.Connection, stored: StoredEntity) -> None:
    rows = [(key, stored.number) for key in name_keys(stored.entity)]
    cache.executemany("DELETE FROM names WHERE key = ? AND entity = ?", rows)


def save_mentions(cache: sqlite3.Connection, pages: Iterable[MatchedPage]) -> set[int]:
    """Store a page's mentions, and give the entities whose counts or facts changed."""
    gone, come, restated = [], [], set()
    for page in pages:
        before = page.before.counts() if page.before else {}
        now = page.now.counts() if page.now else {}
        gone += [(entity, page.id) for entity in before.keys() - now.keys()]
        come += [(entity, page.id, count) for entity, count in now.items() - before.items()]
        restated |= _save_facts(cache, page)
        if stored := page.now:
            row = (
                page.id,
                stored.factor,
                stored.fragment_starts,
                stored.mentions,
                stored.written,
                stored.facts,
            )
            cache.execute("REPLACE INTO mentions VALUES (?, ?, ?, ?, ?, ?)", row)
        else:
            cache.execute("DELETE FROM mentions WHERE id = ?", (page.id,))
    cache.executemany("DELETE FROM appearances WHERE entity = ? AND page = ?", gone)
    cache.executemany("REPLACE INTO appearances VALUES (?, ?, ?)", sorted(come))
    return {row[0] for row in gone} | {row[0] for row in come} | restated


def _save_facts(cache: sqlite3.Connection, page: MatchedPage) -> set[int]:
    """Gives the people whose facts may have changed."""
    before, now = (one.fact_rows() if one else [] for one in (page.before, page.now))
    if before == now:
        return set()
    cache.execute("DELETE FROM facts WHERE page = ?", (page.id,))
    cache.executemany(
        "INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", ((page.id, *row) for row in now)
    )
    return {row.person for row in (*before, *now)}


def count_fragments(cache: sqlite3.Connection) -> int:
    (size,) = cache.execute("SELECT total(length(fragment_starts)) FROM mentions").fetchone()
    return int(size) // np.dtype(np.int32).itemsize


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
