"""Storing the site model's entities, under the numbers that mentions and sums use."""

import sqlite3
from collections.abc import Collection, Iterable, Mapping

from msgspec import Struct, msgpack

from corder.base.entities import Entity
from corder.extract.words import name_key

decode_entity = msgpack.Decoder(Entity).decode


class StoredEntity(Struct, frozen=True, gc=False):
    number: int
    entity: Entity
    mentions: int
    documents: int
    shown: bool


def stored_entities(cache: sqlite3.Connection) -> dict[str, StoredEntity]:
    rows = cache.execute("SELECT id, number, record, mentions, documents, shown FROM entities")
    return {
        id: StoredEntity(number, decode_entity(record), mentions, documents, bool(shown))
        for id, number, record, mentions, documents, shown in rows
    }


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


def name_keys(entity: Entity) -> list[str]:
    return sorted({name_key(name) for name in (entity.name, *entity.aliases)})


def _unname(cache: sqlite3.Connection, stored: StoredEntity) -> None:
    rows = [(key, stored.number) for key in name_keys(stored.entity)]
    cache.executemany("DELETE FROM names WHERE key = ? AND entity = ?", rows)
