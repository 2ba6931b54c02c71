"""A page as the full-text index holds it, and finding a phrase's places in it."""

import re
from collections.abc import Iterable, Sequence
from typing import get_args
from zlib import crc32

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.base.packing import pack
from corder.crawler.documents import SMALL_RECORDS, BlockKind
from corder.crawler.readers.formats import path_of
from corder.extract.labels import is_filed_under
from corder.extract.page import Words
from corder.extract.site_stats import Counts
from corder.text.inflection import singular
from corder.text.wordlists import word_set
from corder.text.words import fold, split_words, stem, word_cache

TermCodes = NDArray[np.uint32]
BLOCK = np.dtype(
    [
        ("word", "i4"),
        ("start", "i4"),
        ("kind", "u1"),
        ("first", "i4"),
        ("last", "i4"),
        ("cited", "?"),
        ("venue", "i4"),
        ("year", "i2"),
    ]
)
"""A block's first word, its first character, and its place in `BLOCK_KINDS`; the words of its
entry; whether it is a reference, and the word at which its venue then starts; and its year, or 0.
"""
BLOCK_KINDS: tuple[BlockKind, ...] = get_args(BlockKind)
IN_CODE, IN_CAPITALS = 128, 64
_NO_WORD = re.compile(r"(?<=&)|\w+&|\w\. ?(?!(?:The|We|It|This|In)\b)[A-Z]|\w+ [A-Z]{2,} [A-Z]{2}")


class IndexEntry(Struct, frozen=True):
    text: str
    """The terms of the text, between spaces."""
    head: str
    """The terms of the title, the authors and the declared names."""
    codes: bytes
    """A `term_code` for each word of the text."""
    forms: bytes
    """A `form_code` for each word, plus `IN_CODE` and `IN_CAPITALS` where those are true."""
    blocks: bytes
    """Rows of `BLOCK`."""


def index_entry(words: Words) -> IndexEntry:
    page = words.page
    terms = list(map(stem, words.words))
    head = (
        page.title,
        *page.authors,
        *page.metadata_authors,
        *page.participants,
        *page.reviewers,
        *(name for _, name in page.declared),
    )
    codes = np.fromiter(map(term_code, terms), np.uint32, len(terms))
    capitals = _capitals(words)
    text = " ".join([*terms, *(capitals_term(words.words[at]) for at in capitals)])
    head_text = " ".join([*terms_of(" ".join(head)), *map(capitals_term, split_words(page.title))])
    return IndexEntry(text, head_text, codes.tobytes(), _forms(words, capitals), _blocks(words))


def terms_of(phrase: str) -> list[str]:
    return [stem(word) for word in split_words(phrase)]


def any_of(phrases: Iterable[Sequence[str]]) -> str:
    """An FTS5 expression that any of these rows of terms matches. No term can hold a quote."""
    quoted = dict.fromkeys(f'"{" ".join(terms)}"' for terms in phrases) or ['""']
    return f"({' OR '.join(quoted)})"


@word_cache
def term_code(indexed: str) -> int:
    return crc32(indexed.encode())


@word_cache
def form_code(word: str) -> int:
    """A code that tells apart the words of one stem, other than by case or number."""
    return crc32(singular(fold(word)).encode()) % IN_CAPITALS


@word_cache
def capitals_term(word: str) -> str:
    """A further term for a word that only its capitals tell from a small one, as "IT" and "R"."""
    is_small = len(word) == 1 or fold(word) in word_set("stop-words")
    return (
        f"{fold(word)}#capitals" if word.isupper() and is_small and word not in ("A", "I") else ""
    )


def find_phrase(codes: TermCodes, terms: Sequence[str]) -> NDArray[np.intp]:
    """The word offsets at which these terms stand in a row."""
    room = max(len(codes) - len(terms) + 1, 0)
    places: NDArray[np.intp] = (codes[:room] == term_code(terms[0])).nonzero()[0]
    for step, following in enumerate(terms[1:], 1):
        places = places[codes[places + step] == term_code(following)]
    return places


def _capitals(words: Words) -> list[int]:
    """The words that have a `capitals_term`, and are no initial and no part of a shouted line."""
    text = words.page.text
    found = np.flatnonzero(list(map(bool, map(capitals_term, words.words)))).tolist()
    return [at for at in found if not _NO_WORD.match(text, int(words.starts[at]))]


def _forms(words: Words, capitals: list[int]) -> bytes:
    forms = np.frombuffer(bytearray(map(form_code, words.words)), np.uint8)
    forms[words.in_code] += IN_CODE
    forms[capitals] += IN_CAPITALS
    return forms.tobytes()


def _blocks(words: Words) -> bytes:
    blocks, extents = words.page.blocks, words.entry_extents
    venues = words.at([b.start + b.reference.venue if b.reference else 0 for b in blocks]).tolist()
    rows = [
        (
            word,
            b.start,
            BLOCK_KINDS.index(b.kind),
            *extents[b.entry],
            b.reference is not None,
            venue,
            b.year,
        )
        for word, venue, b in zip(words.block_starts.tolist(), venues, blocks, strict=True)
    ]
    return np.array(rows or [(0, 0, 0, *extents[()], False, 0, 0)], BLOCK).tobytes()


class PageInfo(Struct, frozen=True):
    id: int
    key: str
    url: str
    title: str
    date: str
    words: int


class AnalysedPage(Struct, frozen=True):
    info: PageInfo
    edition: int
    """Changes with anything that the page was made from."""
    categories: tuple[str, ...]
    page: bytes
    entry: IndexEntry
    stats: bytes
    latest: str
    """Its date, or the end of the last year that a part of it has."""
    has_years: bool
    is_small: bool
    """Whether it is a commit or a message."""
    medium: str
    """Its own, or "project" for a project's page."""

    @classmethod
    def of(
        cls, id: int, edition: int, words: Words, entry: IndexEntry, stats: Counts
    ) -> "AnalysedPage":
        page = words.page
        year = max((block.year for block in page.blocks), default=0)
        latest = page.date or (f"{year}-12-31" if year else "")
        info = PageInfo(id, page.key, page.url, page.title, page.date, len(words.words))
        is_project = page.is_project or is_filed_under("projects", path_of(page.key))
        facts = (
            latest,
            year > 0,
            page.medium in SMALL_RECORDS,
            page.medium or "project" * is_project,
        )
        return cls(info, edition, page.categories, pack(page), entry, pack(stats), *facts)
