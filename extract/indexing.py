"""A page as the full-text index holds it, and finding a phrase's places in it."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.extract.page import Words
from corder.extract.words import split_words, term

TermCodes = NDArray[np.uint32]
BLOCK = np.dtype([("word", "i4"), ("start", "i4"), ("level", "i4")])
"""A block's first word, its first character, and its level if it is a heading."""


class IndexEntry(Struct, frozen=True):
    text: str
    """The terms of the text, between spaces."""
    head: str
    """The terms of the title, the authors and the declared names."""
    codes: bytes
    """A `term_code` for each word of the text."""
    blocks: bytes
    """Rows of `BLOCK`."""


def index_entry(words: Words) -> IndexEntry:
    page = words.page
    terms = list(map(term, words.words))
    head = (page.title, *page.authors, *page.metadata_authors, *(name for _, name in page.declared))
    codes = np.fromiter(map(term_code, terms), np.uint32, len(terms))
    return IndexEntry(
        " ".join(terms), " ".join(terms_of(" ".join(head))), codes.tobytes(), _blocks(words)
    )


def terms_of(phrase: str) -> list[str]:
    return [term(word) for word in split_words(phrase)]


@lru_cache(maxsize=1 << 19)
def term_code(indexed: str) -> int:
    return crc32(indexed.encode())


def phrase_query(terms: Sequence[str]) -> str:
    """These terms in a row, in the index's query language. No term can hold a quote."""
    return f'"{" ".join(terms)}"'


def find_phrase(codes: TermCodes, terms: Sequence[str]) -> NDArray[np.intp]:
    """The word offsets at which these terms stand in a row."""
    room = max(len(codes) - len(terms) + 1, 0)
    places: NDArray[np.intp] = (codes[:room] == term_code(terms[0])).nonzero()[0]
    for step, following in enumerate(terms[1:], 1):
        places = places[codes[places + step] == term_code(following)]
    return places


def _blocks(words: Words) -> bytes:
    placed = zip(words.block_starts.tolist(), words.page.blocks, strict=True)
    return np.array([(word, block.start, block.level) for word, block in placed], BLOCK).tobytes()
