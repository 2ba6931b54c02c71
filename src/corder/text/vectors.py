"""Static word vectors: a text's meaning is the sum of its words' vectors.

Each language has a table in its folder, and all tables share one space. `training/vectors.py`
fits them, and docs/model-card.md describes them.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corder.text.wordlists import word_set
from corder.text.words import BLANK, fold, word_cache, word_pieces

Vectors = NDArray[np.float32]
"""One vector, or one in each row."""

DIMENSIONS = 192
LEVELS = 16
"""A table stores each number in half a byte, with a scale for each row."""

_HALVES = np.array([divmod(byte, LEVELS) for byte in range(256)], np.float32) - (LEVELS - 1) / 2
_NOTHING = bytes(4 * DIMENSIONS)
_LETTERS = re.compile(r"[a-z]{2,30}")
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")


class WordVectors:
    def __init__(self, arrays: Mapping[str, NDArray[Any]], language: str) -> None:
        pieces = arrays["pieces"].tobytes().decode().split("\n")
        self.pieces = dict(zip(pieces, range(len(pieces)), strict=True))
        self._levels, self._scales, self._language = arrays["levels"], arrays["scales"], language
        # Kept as bytes, since joining those is many times faster than stacking arrays.
        self._vector = word_cache(self._sum_of_pieces, 1 << 16)

    def of(self, words: Iterable[str]) -> Vectors:
        """A row for each word, which is longer the more the word tells. A stop word's is zero."""
        return np.frombuffer(b"".join(map(self._vector, words)), np.float32).reshape(-1, DIMENSIONS)

    def knows(self, word: str) -> bool:
        """Whether a word or its plural is in the table as a whole."""
        return fold(word) in self.pieces or fold(word).removesuffix("s") in self.pieces

    def _sum_of_pieces(self, word: str) -> bytes:
        rows = rows_of(word, self.pieces, self._language)
        if not rows:
            return _NOTHING
        levels = _HALVES.take(self._levels.take(rows, axis=0), axis=0).reshape(len(rows), -1)
        vector: Vectors = self._scales.take(rows).dot(levels)
        return vector.tobytes()


@cache
def word_vectors(language: str = "en") -> WordVectors:
    with np.load(table_file(language)) as arrays:
        return WordVectors(arrays, language)


def table_file(language: str) -> Path:
    return Path(__file__).with_name(language) / "vectors.npz"


def rows_of(word: str, pieces: Mapping[str, int], language: str) -> list[int]:
    """The table's rows for the parts of a word, as in "ThreadPool" or "thread_pool"."""
    parts = _LETTERS.findall(fold(word if fold(word) in pieces else _HUMP.sub(" ", word)))
    stop_words = word_set("stop-words", language)
    telling = (part for part in parts if part not in stop_words and part.strip(BLANK))
    return [row for part in telling for row in word_pieces(part, pieces)]


def unit(vectors: Vectors) -> Vectors:
    """The vectors at length 1. Zero stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: Vectors = vectors / np.maximum(lengths, np.float32(1e-9))
    return scaled
