"""Quoting a few words of a page, with marks and without the names of forgotten people."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import numpy as np
from msgspec import Struct

from corder.analysis.search.records import Mark, Passage, Role
from corder.base.packing import unpack
from corder.extract.cache.corpus import Corpus, document_id
from corder.extract.cache.pages import PageInfo, packed_page
from corder.extract.fragments import TEXT
from corder.extract.indexing import BLOCK
from corder.extract.words import Offsets, locate_words

CONTEXT_WORDS = 16
# Between two words there can be any amount of punctuation, and a word can be a whole file.
_LONGEST_PIECE = 1000
_GAP = " … "


class _Text(Struct):
    """A `Page`, without the cost of decoding its blocks and links."""

    text: str


@dataclass(frozen=True)
class _Block:
    first_word: int
    start: int
    end: int
    shown: str
    word_starts: Offsets
    word_ends: Offsets


class PageText:
    """Only the blocks that are quoted get split into words, so a long page costs little more."""

    def __init__(self, corpus: Corpus, id: int) -> None:
        self.info = corpus.infos([id])[id]
        self._mask = corpus.mask
        self._text = unpack(packed_page(corpus.db, id), _Text).text
        row = corpus.db.execute("SELECT blocks FROM page_terms WHERE id = ?", (id,)).fetchone()
        table = np.frombuffer(row[0], BLOCK)
        self._first_words = table["word"].copy()
        self._edges = np.append(table["start"], len(self._text) + 1)
        mentions = corpus.placement(id).placement().mentions
        # Those in the text come first, and in order.
        self._mentions = mentions[: np.count_nonzero(mentions["role"] == TEXT)]
        self._mention_starts = self._mentions["start"].copy()
        self._blocks: dict[int, _Block] = {}

    def is_masked(self, word: int) -> bool:
        if word >= self.info.words:
            return False
        block, (start, end) = self._block(word), self._characters(word, 1)
        return block.shown[start - block.start : end - block.start] != self._text[start:end]

    def passage(
        self,
        around: Iterable[int],
        matches: Iterable[tuple[int, int]] = (),
        entities: Sequence[tuple[int, str]] = (),
        role: Role = "named",
    ) -> Passage:
        """The text around these words.

        It marks `matches`, each a first word and a length, and the mentions of `entities`, each a
        number and the id for its marks.
        """
        spans = [Mark(*self._characters(word, length)) for word, length in matches if length]
        pieces, ids = self._pieces(around), dict(entities)
        text = ""
        marks: list[Mark] = []
        for block, start, end in pieces:
            text += _GAP if text else "… " * (start > block.start)
            shift, inside = (
                len(text) - start,
                _apart([*self._names(start, end, ids), *spans], start, end),
            )
            marks += [Mark(mark.start + shift, mark.end + shift, mark.entity) for mark in inside]
            text += block.shown[start - block.start : end - block.start].replace("\n", " ")
        text += " …" * any(end < block.end for block, _, end in pieces[-1:])
        source = document_id(self.info.id), _address(self.info), self.info.title, self.info.date
        return Passage(*source, text, tuple(marks), role)

    def _pieces(self, around: Iterable[int]) -> list[tuple[_Block, int, int]]:
        """The characters around each word, within its block. Pieces that touch are one."""
        pieces: list[tuple[_Block, int, int]] = []
        for word in sorted(word for word in around if word < self.info.words):
            block = self._block(word)
            at = word - block.first_word
            first, last = at - CONTEXT_WORDS, at + CONTEXT_WORDS
            start = int(block.word_starts[first]) if first > 0 else block.start
            end = int(block.word_ends[last]) if last < len(block.word_ends) - 1 else block.end
            start = max(start, int(block.word_starts[at]) - _LONGEST_PIECE // 2)
            end = min(end, start + _LONGEST_PIECE)
            if pieces and pieces[-1][0] is block and start <= pieces[-1][2] + len(_GAP):
                start = pieces.pop()[1]
            pieces.append((block, start, end))
        return pieces

    def _names(self, start: int, end: int, ids: dict[int, str]) -> Iterator[Mark]:
        first, last = self._mention_starts.searchsorted(np.array((start, end), np.int32))
        for entity, _, begins, ends, *_ in self._mentions[first:last].tolist():
            if entity in ids:
                yield Mark(begins, ends, ids[entity])

    def _characters(self, word: int, length: int) -> tuple[int, int]:
        first, last = self._block(word), self._block(word + length - 1)
        start = first.word_starts[word - first.first_word]
        return int(start), int(last.word_ends[word + length - 1 - last.first_word])

    def _block(self, word: int) -> _Block:
        at = int(self._first_words.searchsorted(np.int32(word), "right")) - 1
        if at not in self._blocks:
            start, end = int(self._edges[at]), int(self._edges[at + 1]) - 1
            text = self._text[start:end]
            _, starts, ends = locate_words(text)
            first, shown = int(self._first_words[at]), self._mask(text)
            self._blocks[at] = _Block(first, start, end, shown, starts + start, ends + start)
        return self._blocks[at]


def _address(info: PageInfo) -> str:
    """The records of one file share its URL, so each adds its id."""
    is_record = info.url.startswith("file:") and not unquote(info.url).endswith(info.key)
    return f"{info.url}#{info.key}" if is_record else info.url or info.key


def _apart(marks: Collection[Mark], start: int, end: int) -> list[Mark]:
    """Those between two characters, in order. Of two that overlap, the earlier or longer stays."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if (kept[-1].end if kept else start) <= mark.start < end:
            kept.append(Mark(mark.start, min(mark.end, end), mark.entity))
    return kept
