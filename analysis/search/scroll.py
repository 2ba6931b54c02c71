"""The retrieved pages laid end to end, so that one array operation covers them all."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from corder.analysis.search.clues import Clue
from corder.analysis.search.passages import PageText
from corder.extract.cache.corpus import Corpus, as_json
from corder.extract.fragments import MENTION
from corder.extract.indexing import BLOCK, BLOCK_KINDS, terms_of

Places = NDArray[np.int64]
"""Word offsets in a scroll, or indexes into one of its arrays."""
Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Stands after each page, so that no phrase runs on into the next and no page is empty.
_SEAM = bytes(4)
_HEADING, _ITEM, _ROW = map(BLOCK_KINDS.index, ("heading", "item", "row"))
_ROWS = """SELECT id, factor, codes, forms, blocks, fragment_starts, mentions
    FROM page_terms JOIN placements USING (id)
    WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"""


class Scroll:
    """Pages go by their position in `pages`, and words by their offset from the first page."""

    def __init__(self, corpus: Corpus, pages: Sequence[int]) -> None:
        self._corpus = corpus
        self._texts: dict[int, PageText] = {}
        rows = corpus.db.execute(_ROWS, (as_json(pages),)).fetchall()
        ids, factors, codes, forms, blocks, self._fragments, mentions = zip(*rows, strict=True)
        self.pages: tuple[int, ...] = ids
        self.factors: Scores = np.array(factors)
        self.codes = np.frombuffer(_SEAM.join([*codes, b""]), np.uint32)
        self.forms = np.frombuffer(_SEAM[:1].join([*forms, b""]), np.uint8)
        self.lengths: Places = _sizes(codes, np.dtype(np.uint32))
        self.starts: Places = np.cumsum(self.lengths + 1) - self.lengths - 1
        table, block_pages = joined(blocks, BLOCK)
        self.block_starts: Places = table["word"] + self.starts[block_pages]
        self.is_heading: Flags = table["kind"] == _HEADING
        self.is_listing: Flags = (table["kind"] == _ITEM) | (table["kind"] == _ROW)
        self.headings_passed: Places = self.is_heading.cumsum()
        self.mentions, self.mention_pages = joined(mentions, MENTION)
        self.mention_places: Places = self.mentions["word"] + self.starts[self.mention_pages]

    @cached_property
    def fragment_starts(self) -> Places:
        starts, pages = joined(self._fragments, np.dtype(np.int32))
        return np.add(starts, self.starts[pages], dtype=np.int64)

    def page_at(self, places: Places) -> Places:
        return self.starts.searchsorted(places, "right") - 1

    def block_at(self, places: Places) -> Places:
        return self.block_starts.searchsorted(places, "right") - 1

    def fragment_at(self, places: Places) -> Places:
        return self.fragment_starts.searchsorted(places, "right") - 1

    def text(self, page: int) -> PageText:
        if page not in self._texts:
            self._texts[page] = PageText(self._corpus, self.pages[page])
        return self._texts[page]

    def may_be_masked(self, clue: Clue) -> bool:
        """The index holds the text as it was, with the names of forgotten people."""
        forgotten = set(terms_of(" ".join(self._corpus.mask.forms)))
        return any(forgotten.intersection(phrase.terms) for phrase in clue.phrases)

    def unmasked(self, places: Places) -> Flags:
        pages = self.page_at(places)
        words = zip(pages.tolist(), (places - self.starts[pages]).tolist(), strict=True)
        return np.array([not self.text(page).is_masked(word) for page, word in words], bool)


def _sizes(blobs: Sequence[bytes], kind: np.dtype) -> Places:
    return np.fromiter(map(len, blobs), np.int64, len(blobs)) // kind.itemsize


def joined(blobs: Sequence[bytes], kind: np.dtype) -> tuple[NDArray[np.void], Places]:
    """Every page's rows, and the page of each."""
    pages = np.repeat(np.arange(len(blobs)), _sizes(blobs, kind))
    return np.frombuffer(b"".join(blobs), kind), pages
