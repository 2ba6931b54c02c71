"""Storing documents as read, and pages with their full-text index."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct, msgpack

from corder.base.packing import pack, unpack
from corder.extract.cache.database import delete
from corder.extract.evidence import Tally
from corder.extract.indexing import IndexEntry, index_entry, phrase_query, terms_of
from corder.extract.page import Page, Words

PAGE_TABLES = ("pages", "page_texts", "page_terms")
READING_TABLES = ("readings", "documents")


class Reading(Struct, frozen=True):
    """A stored document after reading, or the problem that stopped it."""

    id: int
    source: str
    digest: int
    key: str
    problem: str = ""
    url: str = ""
    date: str = ""
    categories: tuple[str, ...] = ()
    content: int = 0
    block_keys: bytes = b""
    document: bytes = b""


class PageInfo(Struct, frozen=True):
    id: int
    key: str
    url: str
    title: str
    date: str
    words: int


class SurveyedPage(Struct, frozen=True):
    info: PageInfo
    edition: int
    """Changes with anything that the page was made from."""
    categories: tuple[str, ...]
    page: bytes
    entry: IndexEntry
    tally: bytes

    @classmethod
    def of(
        cls, id: int, edition: int, words: Words, entry: IndexEntry, tally: Tally
    ) -> "SurveyedPage":
        page = words.page
        info = PageInfo(id, page.key, page.url, page.title, page.date, len(words.words))
        return cls(info, edition, page.categories, pack(page), entry, pack(tally))


def save_readings(cache: sqlite3.Connection, readings: Iterable[Reading]) -> None:
    for r in readings:
        cache.execute("REPLACE INTO documents VALUES (?, ?)", (r.id, r.document))
        facts = (r.problem, r.url, r.date, msgpack.encode(r.categories), r.content, r.block_keys)
        cache.execute(
            "REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (r.id, r.source, r.digest, r.key, *facts),
        )


def set_problems(cache: sqlite3.Connection, problems: Mapping[int, str]) -> None:
    cache.executemany("UPDATE readings SET problem = ?2 WHERE id = ?1", problems.items())


def readings(cache: sqlite3.Connection) -> Iterator[Reading]:
    """Every reading, without its document."""
    categories = msgpack.Decoder(tuple[str, ...])
    for row in cache.execute("SELECT * FROM readings"):
        yield Reading(*row[:7], categories.decode(row[7]), *row[8:])  # type: ignore[call-arg]


def packed_document(cache: sqlite3.Connection, id: int) -> bytes:
    return bytes(cache.execute("SELECT document FROM documents WHERE id = ?", (id,)).fetchone()[0])


def packed_page(cache: sqlite3.Connection, id: int) -> bytes:
    """Empty for a page that has gone."""
    row = cache.execute("SELECT page FROM page_texts WHERE id = ?", (id,)).fetchone()
    return row[0] if row else b""


def add_pages(cache: sqlite3.Connection, pages: Iterable[SurveyedPage]) -> None:
    """The index is much quicker when the ids ascend."""
    for page in pages:
        info = page.info
        facts = (info.key, info.url, info.title, info.date, info.words, json.dumps(page.categories))
        cache.execute(
            "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (info.id, page.edition, *facts)
        )
        cache.execute("INSERT INTO page_texts VALUES (?, ?, ?)", (info.id, page.page, page.tally))
        layout = (page.entry.blocks, page.entry.forms, page.entry.codes)
        cache.execute("INSERT INTO page_terms VALUES (?, ?, ?, ?)", (info.id, *layout))
        cache.execute(
            "INSERT INTO page_index (rowid, text, head) VALUES (?, ?, ?)",
            (info.id, page.entry.text, page.entry.head),
        )


def remove_page(cache: sqlite3.Connection, id: int) -> dict[str, dict[str, int]]:
    """Gives the page's tally, for the caller to take out of the sums."""
    page, tally = cache.execute("SELECT page, tally FROM page_texts WHERE id = ?", (id,)).fetchone()
    # The index keeps no text, so it must be told what it is to forget.
    entry = index_entry(Words.of(unpack(page, Page)))
    cache.execute(
        "INSERT INTO page_index (page_index, rowid, text, head) VALUES ('delete', ?, ?, ?)",
        (id, entry.text, entry.head),
    )
    delete(cache, PAGE_TABLES, [id])
    return unpack(tally, dict[str, dict[str, int]])


def pages_holding(cache: sqlite3.Connection, phrase: str, limit: int = -1) -> Sequence[int]:
    """The pages with this phrase in some case and inflection, by ascending id."""
    query = phrase_query(terms_of(phrase))
    statement = "SELECT rowid FROM page_index WHERE page_index MATCH ? ORDER BY rowid LIMIT ?"
    return [id for (id,) in cache.execute(statement, (query, limit))]
