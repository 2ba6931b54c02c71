"""A reader's view of the cache: pages, entities and mentions as of the last finished run.

Every title, address and text leaves here with forgotten people masked.
"""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct, json
from msgspec.structs import replace

from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.packing import unpack
from corder.extract.cache.database import recall
from corder.extract.cache.entities import StoredEntity, decode_entity
from corder.extract.cache.pages import PageInfo, packed_page
from corder.extract.cache.placements import StoredPlacement, stored_placement
from corder.extract.cache.ties import stored_sums
from corder.extract.forgotten import Mask
from corder.extract.indexing import TermCodes
from corder.extract.page import Page
from corder.extract.strength import PairSums

Value = TypeVar("Value")


class Totals(Struct, frozen=True):
    documents: int
    words: int
    relations: int
    types: dict[str, int]


def document_id(page: int) -> str:
    """The id of a page's node."""
    return f"document:{page:016x}"


def as_json(values: Collection[object]) -> str:
    """Any number of values as one SQL parameter, for `json_each`."""
    return json.encode(list(values)).decode()


class Corpus:
    """`db` is open for queries of your own. Pass what they give through `mask`."""

    def __init__(self, db: sqlite3.Connection, memory: dict[str, Any] | None = None) -> None:
        self.db = db
        self._memory = {} if memory is None else memory

    def memo(self, key: str, make: Callable[[], Value]) -> Value:
        """A value made once for each state of the network, and shared between questions."""
        if key not in self._memory:
            self._memory[key] = make()
        value: Value = self._memory[key]
        return value

    @cached_property
    def mask(self) -> Mask:
        return self.memo("mask", lambda: Mask(recall(self.db, "forgotten", tuple[str, ...]) or ()))

    @cached_property
    def fragments(self) -> int:
        """N in the equations."""
        return recall(self.db, "fragments", int) or 0

    def totals(self) -> Totals:
        documents, words = self.db.execute("SELECT count(*), total(words) FROM pages").fetchone()
        rows = self.db.execute(
            "SELECT type, count(*), sum(ties) FROM entities WHERE shown GROUP BY 1"
        )
        counts = {type: (entities, ties) for type, entities, ties in rows}
        types = {str(type): counts.get(type, (0, 0))[0] for type in ENTITY_TYPES}
        return Totals(documents, int(words), sum(ties for _, ties in counts.values()), types)

    def entities(self, type: EntityType | None = None, limit: int = 0) -> list[StoredEntity]:
        """The most mentioned first."""
        condition = "coalesce(type = ?, 1) ORDER BY mentions DESC, id LIMIT ?"
        return self._entities(condition, type, limit or -1)

    def entity(self, id: str) -> StoredEntity | None:
        return next(iter(self._entities("id = ?", id)), None)

    def numbered(self, numbers: Collection[int]) -> dict[int, StoredEntity]:
        found = self._entities("number IN (SELECT value FROM json_each(?))", as_json(numbers))
        return {stored.number: stored for stored in found}

    def named(self, key: str) -> list[StoredEntity]:
        """Those with a name or alias that has this `name_key`, the most mentioned first."""
        condition = "number IN (SELECT entity FROM names WHERE key = ?) ORDER BY mentions DESC, id"
        return self._entities(condition, key)

    def infos(self, pages: Collection[int] | None = None) -> dict[int, PageInfo]:
        statement = "SELECT id, key, url, title, date, words FROM pages"
        rows = (
            self.db.execute(statement)
            if pages is None
            else self.db.execute(
                f"{statement} WHERE id IN (SELECT value FROM json_each(?))", [as_json(pages)]
            )
        )
        mask = self.mask
        return {
            id: PageInfo(id, mask(key), mask(url), mask(title), date, words)
            for id, key, url, title, date, words in rows
        }

    def page(self, id: int) -> Page:
        page, mask = unpack(packed_page(self.db, id), Page), self.mask
        return replace(
            page,
            key=mask(page.key),
            url=mask(page.url),
            title=mask(page.title),
            text=mask(page.text),
            authors=tuple(map(mask, page.authors)),
        )

    def codes(self, page: int) -> TermCodes:
        (codes,) = self.db.execute("SELECT codes FROM page_terms WHERE id = ?", (page,)).fetchone()
        return np.frombuffer(codes, np.uint32)

    def placement(self, page: int) -> StoredPlacement:
        stored = stored_placement(self.db, page)
        assert stored, "every page has been matched"
        return stored

    def appearances(self, entity: int) -> Iterator[tuple[int, int]]:
        """Each page on which the entity appears, with its mentions there."""
        return self.db.execute("SELECT page, count FROM appearances WHERE entity = ?", (entity,))

    def sums(self, entity: int) -> PairSums:
        """The entity's unpruned sums, as the target."""
        return stored_sums(self.db, entity)

    def _entities(self, condition: str, *parameters: object) -> list[StoredEntity]:
        rows = self.db.execute(
            f"SELECT number, record, mentions, documents FROM entities WHERE shown AND {condition}",
            parameters,
        )
        return [
            StoredEntity(number, decode_entity(record), mentions, documents, True)
            for number, record, mentions, documents in rows
        ]
