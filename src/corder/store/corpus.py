"""Reading the cache: pages, entities and mentions as of the last finished run."""

import json
import re
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Struct, msgpack
from numpy.typing import NDArray

from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.packing import fingerprint, pack, unpack
from corder.base.settings import FieldUse
from corder.base.urls import page_key
from corder.crawler.readers.formats import NO_PEOPLE
from corder.extract.curation.redaction import Redactor
from corder.extract.fragments import PackedMentions, PageMentions
from corder.extract.indexing import BLOCK, PageInfo
from corder.extract.page import LEFT_OUT, Page
from corder.extract.resolution.records import MergeCandidate
from corder.extract.site_stats import WORDS_BY_LANGUAGE
from corder.extract.strength import PairSums, others
from corder.store.cache import AMONG, as_json, get_state, is_writable
from corder.store.facts import FactStore
from corder.store.index import FullTextIndex
from corder.store.mentions import StoredEntity, packed_mentions, select_entities, stored_sums
from corder.store.pages import packed_page, page_infos
from corder.store.site import cached_tags
from corder.store.vectors import EntityVectors, PassageVectors

if TYPE_CHECKING:
    from corder.extract.site_model import SiteModel

Value = TypeVar("Value")

_DOCUMENT_ID = re.compile("document:([0-7][0-9a-f]{15})")


class Totals(Struct, frozen=True):
    documents: int
    words: int
    relations: int
    types: dict[str, int]


class Name(NamedTuple):
    """The `name_key` of a name or an alias, with its entity's type, number and name."""

    key: str
    type: EntityType
    number: int
    name: str


def document_id(page: int) -> str:
    """The id of a page's node."""
    return f"document:{page:016x}"


class Corpus:
    """The cache as questions read it.

    `redact` is for text that comes from elsewhere, such as a query or a user's file.
    `memory` outlasts it, and `successor` gives the id that took the place of an old one.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        redact: Redactor,
        memory: dict[str, Any] | None = None,
        successor: Callable[[str], str | None] = lambda _: None,
    ) -> None:
        self._db, self.redact, self._successor = db, redact, successor
        self._memory = {} if memory is None else memory

    def memo(self, key: str, make: Callable[[], Value]) -> Value:
        """A value made once for each state of the cache, and shared between questions."""
        if key not in self._memory:
            self._memory[key] = make()
        value: Value = self._memory[key]
        return value

    @cached_property
    def index(self) -> FullTextIndex:
        return FullTextIndex(self._db)

    @cached_property
    def facts(self) -> FactStore:
        return FactStore(self._db, self.unlinked)

    @property
    def passages(self) -> PassageVectors:
        return self.memo("passages", lambda: PassageVectors.read(self._db))

    def contexts(self, *types: EntityType) -> EntityVectors:
        """The vectors of the entities of these types."""
        return self.memo(f"contexts {types}", lambda: EntityVectors.read(self._db, types))

    def fields(self) -> tuple[FieldUse, ...]:
        """How the records' fields were understood."""
        return get_state(self._db, "fields", tuple[FieldUse, ...]) or ()

    @cached_property
    def fragments(self) -> int:
        """N in the equations."""
        return get_state(self._db, "fragments", int) or 0

    @property
    def totals(self) -> Totals:
        return self.memo("totals", self._totals)

    def languages(self) -> dict[str, int]:
        """The number of words in each language's documents, the largest first."""
        statement = "SELECT text, count FROM counts WHERE signal = ? ORDER BY count DESC, text"
        return self.memo(
            "languages", lambda: dict(self._db.execute(statement, [WORDS_BY_LANGUAGE]))
        )

    @property
    def main_language(self) -> str:
        return next(iter(self.languages()), "en")

    def mean_lengths(self) -> tuple[float, float]:
        """The mean number of words in a page, and in a small record."""
        statement = """SELECT max(coalesce(avg(words) FILTER (WHERE NOT is_small), 1), 1),
            max(coalesce(avg(words) FILTER (WHERE is_small), 1), 1) FROM pages"""
        pages, records = self.memo("lengths", lambda: self._db.execute(statement).fetchone())
        return pages, records

    def in_small_records(self) -> dict[int, tuple[int, int]]:
        """For each person in any, their mentions in small records and the number of those."""
        statement = """SELECT entity, sum(count), count(*) FROM entities
            CROSS JOIN appearances ON entity = number WHERE type = 'person'
            AND +page IN (SELECT id FROM pages WHERE is_small) GROUP BY entity"""
        return {entity: (mentions, n) for entity, mentions, n in self._db.execute(statement)}

    def entities(
        self, type: EntityType | None = None, limit: int = 0, offset: int = 0
    ) -> list[StoredEntity]:
        """The entities, the most mentioned first and outsiders last."""
        condition = "coalesce(type = ?, 1) ORDER BY outsider, mentions DESC, id LIMIT ? OFFSET ?"
        return self._entities(condition, type, limit or -1, offset)

    def entity(self, id: str) -> StoredEntity | None:
        """The entity that has this id, or once had it."""
        seen = set()
        while ":" in id and id not in seen:
            if found := self._entities("id = ?", id):
                return found[0]
            seen.add(id)
            id = self._successor(id) or ""
        return None

    def numbered(self, numbers: Collection[int]) -> dict[int, StoredEntity]:
        return {s.number: s for s in self._entities(f"number {AMONG}", as_json(numbers))}

    def named(self, key: str) -> list[StoredEntity]:
        """Those with a name or alias that has this `name_key`, the most mentioned first."""
        condition = "number IN (SELECT entity FROM names WHERE key = ?) ORDER BY mentions DESC, id"
        return self._entities(condition, key)

    def with_prefix(
        self, key: str, type: EntityType | None, limit: int, offset: int
    ) -> list[StoredEntity]:
        """Those with a name or alias in which `key` starts a word. Whole names come first."""
        statement = """SELECT number FROM names CROSS JOIN entities ON entity = number
            WHERE instr(' ' || key, ' ' || ?1) AND shown AND coalesce(type = ?2, 1)
            GROUP BY number ORDER BY max(key = ?1) DESC, outsider, mentions DESC, id
            LIMIT ?3 OFFSET ?4"""
        numbers = [n for (n,) in self._db.execute(statement, (key, type, limit or -1, offset))]
        return list(map(self.numbered(numbers).__getitem__, numbers))

    def numbers(self) -> dict[str, int]:
        """Each entity's number, by its id."""
        statement = "SELECT id, number FROM entities WHERE shown"
        return self.memo("numbers", lambda: dict(self._db.execute(statement)))

    def outsiders(self) -> set[str]:
        """The ids of the people who are not the organisation's own."""
        statement = "SELECT id FROM entities WHERE shown AND outsider"
        return self.memo("outsiders", lambda: {id for (id,) in self._db.execute(statement)})

    def names(self, type: EntityType | None = None) -> list[Name]:
        """Every name and alias. The most mentioned entities' come first."""
        statement = """SELECT key, type, number, name FROM entities JOIN names ON entity = number
            WHERE shown AND coalesce(type = ?, 1) ORDER BY mentions DESC, id, key"""
        return self.memo(
            f"names {type}", lambda: list(map(Name._make, self._db.execute(statement, (type,))))
        )

    def site_model(self) -> "SiteModel":
        """The entities and their forms before any decision."""
        from corder.extract.site_model import SiteModel

        model = get_state(self._db, "site model", SiteModel)
        assert model, "a finished run leaves one"
        return model

    def merge_candidates(self) -> tuple[MergeCandidate, ...]:
        return get_state(self._db, "merge candidates", tuple[MergeCandidate, ...]) or ()

    def infos(self, pages: Collection[int] | None = None) -> dict[int, PageInfo]:
        return page_infos(self._db, pages)

    def media(self, pages: Collection[int]) -> dict[int, str]:
        """Each page's medium, or "project" for a project's page."""
        return dict(
            self._db.execute(f"SELECT id, medium FROM pages WHERE id {AMONG}", [as_json(pages)])
        )

    def page(self, id: int) -> Page:
        return unpack(packed_page(self._db, id), Page)

    def block_years(self, pages: Collection[int]) -> dict[int, NDArray[np.void]]:
        """The rows of `BLOCK` of each of these pages that has a block with a year of its own."""
        statement = f"SELECT id, blocks FROM pages JOIN page_terms USING (id) WHERE id {AMONG}"
        rows = self._db.execute(f"{statement} AND has_years", (as_json(pages),))
        return {id: np.frombuffer(blocks, BLOCK) for id, blocks in rows}

    def find_page(self, address: str) -> int | None:
        """The page with this URL, path or node's id."""
        if (number := _DOCUMENT_ID.fullmatch(address)) and self.infos([int(number[1], 16)]):
            return int(number[1], 16)
        found = (id for id, key, url in self.addresses() if address in (key, url))
        return next(found, None)

    def sample_pages(self, count: int, without: Collection[int]) -> list[int]:
        """A fair sample that rarely changes: ids are hashes, so it is the first pages by id."""
        statement = f"SELECT id FROM pages WHERE id NOT {AMONG} ORDER BY id LIMIT ?"
        return [id for (id,) in self._db.execute(statement, (as_json(without), count))]

    def categories(self) -> Iterator[tuple[str, int]]:
        """Each category that a page names, with that page."""
        rows = self._db.execute("SELECT id, categories FROM pages WHERE categories != '[]'")
        return ((name, page) for page, names in rows for name in json.loads(names))

    def addresses(self) -> list[tuple[int, str, str]]:
        """Each page with the key and URL of every copy of it."""
        return self.memo("addresses", self._addresses)

    def linked_pages(self, page: int) -> set[int]:
        """The other pages that one links to, outside its menus."""
        by_url = self.memo(
            "pages by URL", lambda: {page_key(url): id for id, _, url in self.addresses() if url}
        )
        targets = {span.target for span in unpack(packed_page(self._db, page), Page).spans}
        keys = (page_key(target) for target in targets if target)
        return {by_url[key] for key in keys if key in by_url} - {page}

    def skipped(self) -> list[tuple[str, str]]:
        """The key of each stored document that is no page, with the reason."""
        unnamed = get_state(self._db, "without people", list[int]) or ()
        statement = """SELECT key, CASE
            WHEN problem != '' THEN problem
            WHEN content IN (SELECT content FROM readings JOIN pages USING (id))
                THEN 'a copy of another document'
            WHEN id IN (SELECT value FROM json_each(?1)) THEN ?2
            ELSE ?3 END
        FROM readings WHERE id NOT IN (SELECT id FROM pages)"""
        return self._db.execute(statement, (as_json(unnamed), NO_PEOPLE, LEFT_OUT)).fetchall()

    def packed_mentions(self, page: int) -> PackedMentions:
        packed = packed_mentions(self._db, page)
        assert packed, "every page has been matched"
        return packed

    def page_mentions(self, page: int) -> PageMentions:
        return self.packed_mentions(page).unpacked()

    def mentions_around(self, entity: int) -> list[bytes]:
        """The rows of `MENTION` of each page on which the entity appears."""
        statement = "SELECT rows FROM mentions JOIN appearances ON page = id WHERE entity = ?"
        return [rows for (rows,) in self._db.execute(statement, (entity,))]

    def appearances(self, entity: int) -> dict[int, int]:
        """Each page on which the entity appears, with its mentions there."""
        statement = "SELECT page, count FROM appearances WHERE entity = ?"
        return dict(self._db.execute(statement, (entity,)))

    def top_appearances(self, entity: int, limit: int, offset: int = 0) -> dict[int, int]:
        """As `appearances`, with the most mentions first, and of equals the newest page."""
        statement = """SELECT page, count FROM appearances JOIN pages ON page = id WHERE entity = ?
            ORDER BY count DESC, date DESC, id LIMIT ? OFFSET ?"""
        return dict(self._db.execute(statement, (entity, limit or -1, offset)))

    def sums(self, entity: int) -> PairSums:
        """The entity's unpruned sums, as the target, less the ties that users marked wrong."""
        return self.less_unlinked(entity, self.measured_sums(entity))

    def measured_sums(self, entity: int) -> PairSums:
        return stored_sums(self._db, entity)

    def less_unlinked(self, entity: int, sums: PairSums) -> PairSums:
        wrong = self.unlinked(entity)
        return sums[~np.isin(others(sums), wrong)] if wrong else sums

    def unlinked(self, entity: int) -> list[int]:
        """The entities whose ties with this one users have marked wrong."""
        return self._unlinked.get(entity, [])

    @cached_property
    def _unlinked(self) -> dict[int, list[int]]:
        return get_state(self._db, "unlinked", dict[int, list[int]]) or {}

    def cached_tags(
        self, texts: Sequence[str], tag: Callable[[Sequence[str]], Sequence[str]]
    ) -> Sequence[str]:
        return cached_tags(self._db, texts, tag)

    def term_stats(
        self,
        subject: str,
        pages: Collection[int],
        inputs: object,
        kind: type[Value],
        make: Callable[[], Value],
    ) -> Value:
        """A subject's statistics, made anew if the pages or `inputs` changed. A run keeps them."""
        statement = (
            f"SELECT id, edition, key, rows FROM pages JOIN mentions USING (id) WHERE id {AMONG}"
        )
        made_from = sorted(self._db.execute(statement, [as_json(pages)]))
        code = get_state(self._db, "code", int)
        key = subject, fingerprint(msgpack.encode((code, inputs, made_from)))
        statement = "SELECT stats FROM term_stats WHERE subject = ? AND inputs = ?"
        if row := self._db.execute(statement, key).fetchone():
            return unpack(row[0], kind)
        stats = make()
        if is_writable(self._db):
            self._db.execute("REPLACE INTO term_stats VALUES (?, ?, ?)", (*key, pack(stats)))
        return stats

    def _totals(self) -> Totals:
        documents, words = self._db.execute("SELECT count(*), total(words) FROM pages").fetchone()
        statement = "SELECT type, count(*), sum(ties) FROM entities WHERE shown GROUP BY 1"
        counts = {type: (entities, ties) for type, entities, ties in self._db.execute(statement)}
        types = {str(type): counts.get(type, (0, 0))[0] for type in ENTITY_TYPES}
        return Totals(documents, int(words), sum(ties for _, ties in counts.values()), types)

    def _addresses(self) -> list[tuple[int, str, str]]:
        rows = self._db.execute(
            """SELECT content, id IN (SELECT id FROM pages), id, key, url
            FROM readings WHERE problem = '' ORDER BY id"""
        ).fetchall()
        pages = {content: id for content, counts, id, _, _ in rows if counts}
        return [(pages[content], key, url) for content, _, _, key, url in rows if content in pages]

    def _entities(self, condition: str, *parameters: object) -> list[StoredEntity]:
        return select_entities(self._db, f"shown AND {condition}", *parameters)
