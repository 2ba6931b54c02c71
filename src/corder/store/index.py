"""The full-text index, and the text of the pages that it finds."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.base.packing import unpack
from corder.extract.fragments import MENTION, PERSON, TEXT
from corder.extract.indexing import (
    BLOCK,
    BLOCK_KINDS,
    TermCodes,
    any_of,
    find_phrase,
    terms_of,
)
from corder.store.cache import AMONG, as_json
from corder.store.pages import packed_page, page_infos
from corder.text.words import Offsets, locate_words

Places = NDArray[np.int64]
"""Word offsets in `ConcatenatedPages`, or indexes into one of its arrays."""
Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]
Terms = Sequence[str]

# Stands after each page, so that no phrase runs on into the next and no page is empty.
_SEAM = bytes(4)
_DATED = "AND (SELECT latest FROM pages WHERE id = page_index.rowid) >= :since"
# The plus keeps SQLite from asking the index about each of these pages in turn.
_NAMING = """AND +rowid IN (
    SELECT page FROM appearances WHERE entity IN (SELECT value FROM json_each(:entities)))"""
_SMALL = "(SELECT id FROM pages WHERE is_small)"
_HEADING, _ITEM, _ROW = map(BLOCK_KINDS.index, ("heading", "item", "row"))


class FullTextIndex:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def matching(
        self, expression: str, since: str, most: int, naming: Collection[int] | None
    ) -> list[int]:
        """The pages of this date or later that match an FTS5 expression. A `most` of 0 gives all.

        When there are too many: the best by BM25, of those that name one of these entities.
        Small records have a quota of their own, and take no page's place.
        """
        query = f"SELECT rowid FROM page_index WHERE page_index MATCH :query {_DATED * bool(since)}"
        given = {"query": expression, "since": since, "most": most or -2}
        pages = self._db.execute(f"{query} LIMIT :most + 1", given).fetchall()
        if 0 < most < len(pages):
            query = f"{query} {_NAMING * (naming is not None)}"
            given["entities"] = as_json(naming or ())
            best = "ORDER BY bm25(page_index), rowid LIMIT :most"
            pages = [
                row
                for among in ("IN", "NOT IN")
                for row in self._db.execute(f"{query} AND +rowid {among} {_SMALL} {best}", given)
            ]
        return sorted(id for (id,) in pages)

    def narrowed(
        self, pages: Collection[int], since: str, naming: Collection[int] | None
    ) -> list[int]:
        """Those of the pages that have this date or a later one, and name one of these entities."""
        statement = f"""SELECT id FROM pages WHERE id IN (SELECT value FROM json_each(:pages))
            AND latest >= :since {_NAMING * (naming is not None)}"""
        given = {"pages": as_json(pages), "since": since, "entities": as_json(naming or ())}
        return [id for (id,) in self._db.execute(statement, given)]

    def left_out(self, expression: str, pages: Collection[int], since: str) -> tuple[int, int]:
        """Of the pages that match and these too, how many are older, and how many have no date."""
        statement = """SELECT total(latest != ''), total(latest = '') FROM pages WHERE latest < ?
            AND id IN (SELECT rowid FROM page_index(?) UNION SELECT value FROM json_each(?))"""
        older, undated = self._db.execute(statement, (since, expression, as_json(pages))).fetchone()
        return int(older), int(undated)

    def has_together(self, terms: Terms, reach: int) -> bool:
        """Whether some page has all of the terms within so many words."""
        quoted = " ".join(f'"{term}"' for term in terms) or '""'
        statement = "SELECT 1 FROM page_index(?) LIMIT 1"
        return bool(self._db.execute(statement, (f"NEAR({quoted}, {reach})",)).fetchone())

    def count(self, phrases: Iterable[Terms]) -> int:
        """How many pages hold any of the phrases."""
        statement = "SELECT count(*) FROM page_index WHERE page_index MATCH ?"
        return int(self._db.execute(statement, (any_of(phrases),)).fetchone()[0])

    def headed(self, phrases: Iterable[Terms]) -> list[int]:
        """The pages with any of the phrases in their title or byline."""
        rows = self._db.execute(
            "SELECT rowid FROM page_index WHERE head MATCH ?", [any_of(phrases)]
        )
        return [id for (id,) in rows]

    def holding(self, phrase: str, limit: int = -1) -> list[int]:
        """The pages with this phrase in some case and inflection, by ascending id."""
        statement = "SELECT rowid FROM page_index WHERE page_index MATCH ? ORDER BY rowid LIMIT ?"
        return [id for (id,) in self._db.execute(statement, (any_of([terms_of(phrase)]), limit))]

    def codes(self, page: int) -> TermCodes:
        (packed,) = self._db.execute(
            "SELECT codes FROM page_terms WHERE id = ?", (page,)
        ).fetchone()
        return np.frombuffer(packed, np.uint32)

    def text(self, page: int) -> "PageText":
        return PageText(self._db, page)

    def concatenated(self, pages: Sequence[int]) -> "ConcatenatedPages":
        statement = f"""
            SELECT id, factor, date, is_small, medium, codes, forms, blocks, fragment_starts, rows
            FROM page_terms JOIN mentions USING (id) JOIN pages USING (id)
            WHERE id {AMONG} ORDER BY id"""
        return ConcatenatedPages(self, self._db.execute(statement, (as_json(pages),)).fetchall())


@dataclass(frozen=True)
class TextBlock:
    """A block of a page. Its offsets count the characters and words of the whole page."""

    first_word: int
    start: int
    end: int
    text: str
    word_starts: Offsets
    word_ends: Offsets
    year: int
    """Its own, or else 0."""


class _Text(Struct):
    """A `Page`, without the cost of decoding its blocks and links."""

    text: str


class PageText:
    """A page's text. Only the blocks that are asked for get split into words."""

    def __init__(self, db: sqlite3.Connection, id: int) -> None:
        self.info = page_infos(db, [id])[id]
        self._text = unpack(packed_page(db, id), _Text).text
        (blocks,) = db.execute("SELECT blocks FROM page_terms WHERE id = ?", (id,)).fetchone()
        table = np.frombuffer(blocks, BLOCK)
        self.first_words, self._years = table["word"].copy(), table["year"]
        self._edges = np.append(table["start"], len(self._text) + 1)
        (rows,) = db.execute("SELECT rows FROM mentions WHERE id = ?", (id,)).fetchone()
        mentions = np.frombuffer(rows, MENTION)
        # Those in the text come first, and in order.
        self._mentions = mentions[: np.count_nonzero(mentions["role"] == TEXT)]
        self._mention_starts = self._mentions["start"].copy()
        self._blocks: dict[int, TextBlock] = {}

    def block(self, word: int) -> TextBlock:
        """The block that holds a word."""
        at = int(self.first_words.searchsorted(np.int32(word), "right")) - 1
        if at not in self._blocks:
            start, end = int(self._edges[at]), int(self._edges[at + 1]) - 1
            text = self._text[start:end]
            _, starts, ends = locate_words(text)
            first = int(self.first_words[at])
            self._blocks[at] = TextBlock(
                first, start, end, text, starts + start, ends + start, int(self._years[at])
            )
        return self._blocks[at]

    def characters(self, word: int, length: int) -> tuple[int, int]:
        """The start and end of `length` words."""
        first, last = self.block(word), self.block(word + length - 1)
        start = first.word_starts[word - first.first_word]
        return int(start), int(last.word_ends[word + length - 1 - last.first_word])

    def word(self, word: int) -> str:
        start, end = self.characters(word, 1)
        return self._text[start:end]

    def mentions(self, start: int, end: int) -> list[tuple[int, int, int]]:
        """The entity, start and end of each mention that starts between two characters."""
        first, last = self._mention_starts.searchsorted(np.array((start, end), np.int32))
        return [(entity, a, b) for entity, _, _, a, b, *_ in self._mentions[first:last].tolist()]


class ConcatenatedPages:
    """Pages laid end to end, so that one array operation covers them all.

    Pages go by their position in `pages`, and words by their offset from the first page.
    """

    def __init__(self, index: FullTextIndex, rows: Sequence[Sequence[Any]]) -> None:
        ids, factors, dates, small, media, codes, forms, blocks, self._fragments, mentions = zip(
            *rows, strict=True
        )
        self._index, self._dates = index, dates
        self._texts: dict[int, PageText] = {}
        self.codes = np.frombuffer(_SEAM.join([*codes, b""]), np.uint32)
        self.pages: tuple[int, ...] = ids
        self.media: tuple[str, ...] = media
        self.factors: Scores = np.array(factors)
        self.is_small: Flags = np.array(small, bool)
        self.forms = np.frombuffer(_SEAM[:1].join([*forms, b""]), np.uint8)
        self.lengths: Places = _sizes(codes, np.dtype(np.uint32))
        self.starts: Places = np.cumsum(self.lengths + 1) - self.lengths - 1
        table, block_pages = joined(blocks, BLOCK)
        self.block_starts: Places = table["word"] + self.starts[block_pages]
        self.is_heading: Flags = table["kind"] == _HEADING
        self.is_listing: Flags = (table["kind"] == _ITEM) | (table["kind"] == _ROW)
        self.blocks, self.block_pages = table, block_pages
        self.headings_passed: Places = self.is_heading.cumsum()
        self.mentions, self.mention_pages = joined(mentions, MENTION)
        self.mention_places: Places = self.mentions["word"] + self.starts[self.mention_pages]

    @cached_property
    def fragment_starts(self) -> Places:
        starts, pages = joined(self._fragments, np.dtype(np.int32))
        return np.add(starts, self.starts[pages], dtype=np.int64)

    @cached_property
    def months(self) -> Places:
        """For each page a number such as 202403, or 0."""
        return np.array([int(date[:7].replace("-", "") or 0) for date in self._dates], np.int64)

    def find(self, terms: Terms) -> Places:
        """The places at which these terms stand in a row."""
        return find_phrase(self.codes, terms)

    def page_at(self, places: Places) -> Places:
        return self.starts.searchsorted(places, "right") - 1

    def block_at(self, places: Places) -> Places:
        return self.block_starts.searchsorted(places, "right") - 1

    def is_before(self, places: Places, year: int) -> Flags:
        """Whether each place's block has an earlier year, or has none on a page without a date."""
        years = self.blocks["year"][self.block_at(places)]
        is_dated = np.array(list(map(bool, self._dates)))[self.page_at(places)]
        found: Flags = np.where(years > 0, years < year, ~is_dated)
        return found

    def years(self, places: Places) -> Places:
        """For each place the year of its reference or section, or else its page's, or else 0."""
        own = self.blocks["year"][self.block_at(places)]
        return np.where(own > 0, own, self.months[self.page_at(places)] // 100)

    def is_in_a_name(self, places: Places) -> Flags:
        """Whether each place is a word of a person's name."""
        rows = np.flatnonzero((self.mentions["type"] == PERSON) & (self.mentions["role"] == TEXT))
        starts = np.r_[-1, self.mention_places[rows]]
        ends = starts + np.r_[0, self.mentions["length"][rows]]
        found: Flags = places < ends[starts.searchsorted(places, "right") - 1]
        return found

    def is_in_venue(self, places: Places) -> Flags:
        at = self.block_at(places)
        venues = self.blocks["venue"][at] + self.starts[self.block_pages[at]]
        found: Flags = self.blocks["cited"][at] & (places >= venues)
        return found

    def fragment_at(self, places: Places) -> Places:
        return self.fragment_starts.searchsorted(places, "right") - 1

    def word_at(self, place: int) -> str:
        page = int(self.page_at(np.array([place]))[0])
        return self.text(page).word(place - int(self.starts[page]))

    def text(self, page: int) -> PageText:
        if page not in self._texts:
            self._texts[page] = self._index.text(self.pages[page])
        return self._texts[page]


def _sizes(blobs: Sequence[bytes], kind: np.dtype) -> Places:
    return np.fromiter(map(len, blobs), np.int64, len(blobs)) // kind.itemsize


def joined(blobs: Sequence[bytes], kind: np.dtype) -> tuple[NDArray[np.void], Places]:
    """Every page's rows, and the page of each."""
    pages = np.repeat(np.arange(len(blobs)), _sizes(blobs, kind))
    return np.frombuffer(b"".join(blobs), kind), pages
