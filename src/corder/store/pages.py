"""Writing documents as they were read, and pages with their full-text index."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping

from msgspec import msgpack

from corder.base.packing import unpack
from corder.extract.indexing import (
    AnalysedPage,
    PageInfo,
    index_entry,
)
from corder.extract.page import Page, Reading, Words
from corder.store.cache import AMONG, as_json


def save_readings(cache: sqlite3.Connection, readings: Iterable[Reading]) -> None:
    for r in readings:
        cache.execute("REPLACE INTO documents VALUES (?, ?)", (r.id, r.document))
        facts = (
            r.problem,
            r.url,
            r.date,
            msgpack.encode(r.categories),
            r.content,
            r.block_keys,
            r.outline,
            r.detail,
        )
        cache.execute(
            "REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (r.id, r.source, r.digest, r.key, *facts),
        )


def set_problems(cache: sqlite3.Connection, problems: Mapping[int, str]) -> None:
    cache.executemany("UPDATE readings SET problem = ?2 WHERE id = ?1", problems.items())


def remove_readings(cache: sqlite3.Connection, ids: Iterable[int]) -> None:
    _delete(cache, ("readings", "documents"), ids)


def digests(cache: sqlite3.Connection) -> dict[int, int]:
    """The digest of each document that has been read."""
    return dict(cache.execute("SELECT id, digest FROM readings"))


def editions(cache: sqlite3.Connection) -> dict[int, int]:
    return dict(cache.execute("SELECT id, edition FROM pages"))


def contents(cache: sqlite3.Connection) -> dict[int, int]:
    """Each page's `content_key`."""
    return dict(cache.execute("SELECT id, content FROM pages JOIN readings USING (id)"))


def addresses_and_dates(cache: sqlite3.Connection) -> dict[int, tuple[str, str]]:
    rows = cache.execute("SELECT id, iif(url LIKE 'http%', url, key), date FROM pages")
    return {id: (address, date) for id, address, date in rows}


def small_records(cache: sqlite3.Connection) -> set[int]:
    return {id for (id,) in cache.execute("SELECT id FROM pages WHERE is_small")}


def readings(cache: sqlite3.Connection) -> Iterator[Reading]:
    """Every reading, without its document."""
    categories = msgpack.Decoder(tuple[str, ...])
    for row in cache.execute("SELECT * FROM readings"):
        yield Reading(*row[:7], categories.decode(row[7]), *row[8:])  # type: ignore[call-arg]


def packed_document(cache: sqlite3.Connection, id: int) -> bytes:
    return bytes(cache.execute("SELECT document FROM documents WHERE id = ?", (id,)).fetchone()[0])


def packed_page(cache: sqlite3.Connection, id: int) -> bytes:
    """A page's packed record. Empty for a page that has gone."""
    row = cache.execute("SELECT page FROM page_texts WHERE id = ?", (id,)).fetchone()
    return row[0] if row else b""


def page_infos(cache: sqlite3.Connection, pages: Collection[int] | None) -> dict[int, PageInfo]:
    """The details of these pages, or with None of all."""
    statement = "SELECT id, key, url, title, date, words FROM pages"
    rows = (
        cache.execute(statement)
        if pages is None
        else cache.execute(f"{statement} WHERE id {AMONG}", [as_json(pages)])
    )
    return {row[0]: PageInfo(*row) for row in rows}


def add_pages(cache: sqlite3.Connection, pages: Iterable[AnalysedPage]) -> None:
    """Store and index pages. The index is much quicker when the ids ascend."""
    for page in pages:
        info = page.info
        facts = (info.key, info.url, info.title, info.date, info.words, json.dumps(page.categories))
        cache.execute(
            "INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                info.id,
                page.edition,
                *facts,
                page.latest,
                page.has_years,
                page.is_small,
                page.medium,
            ),
        )
        cache.execute("INSERT INTO page_texts VALUES (?, ?, ?)", (info.id, page.page, page.stats))
        layout = (page.entry.blocks, page.entry.forms, page.entry.codes)
        cache.execute("INSERT INTO page_terms VALUES (?, ?, ?, ?)", (info.id, *layout))
        cache.execute(
            "INSERT INTO page_index (rowid, text, head) VALUES (?, ?, ?)",
            (info.id, page.entry.text, page.entry.head),
        )


def remove_page(cache: sqlite3.Connection, id: int) -> dict[str, dict[str, int]]:
    """The statistics of the page that was removed, for the caller to take out of the sums."""
    page, stats = cache.execute(
        "SELECT page, counts FROM page_texts WHERE id = ?", (id,)
    ).fetchone()
    # The index keeps no text, so it must be told what it is to forget.
    entry = index_entry(Words.of(unpack(page, Page)))
    cache.execute(
        "INSERT INTO page_index (page_index, rowid, text, head) VALUES ('delete', ?, ?, ?)",
        (id, entry.text, entry.head),
    )
    _delete(cache, ("pages", "page_texts", "page_terms"), [id])
    return unpack(stats, dict[str, dict[str, int]])


def _delete(connection: sqlite3.Connection, tables: Iterable[str], ids: Iterable[int]) -> None:
    rows = [(id,) for id in ids]
    for table in tables:
        connection.executemany(f"DELETE FROM {table} WHERE id = ?", rows)
