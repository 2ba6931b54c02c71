"""Static word vectors: a text's meaning is the sum of its words' vectors.

English has a table of vectors. A word of another language has the mean of its translations', so
all languages share one space. docs/model-card.md describes both.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corder.text.wordlists import supported_languages, word_set
from corder.text.words import BLANK, fold, key_row, word_cache, word_pieces

Vectors = NDArray[np.float32]
"""One vector, or one in each row."""

TABLE_FILE = Path(__file__).with_name("en") / "vectors.npz"
DIMENSIONS = 192
LEVELS = 16
"""A table stores each number in half a byte, with a scale for each row."""
FULL_SHARE = 255
"""What the shares of a word's translations add up to."""

_HALVES = np.array([divmod(byte, LEVELS) for byte in range(256)], np.float32) - (LEVELS - 1) / 2
_NOTHING = bytes(4 * DIMENSIONS)
_LETTERS = re.compile(r"[a-z]{2,30}")
_HUMP = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z]{2})")


class Table:
    """The vectors of English words and word pieces."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        pieces = arrays["pieces"].tobytes().decode().split("\n")
        self.pieces = dict(zip(pieces, range(len(pieces)), strict=True))
        self._levels, self._scales = arrays["levels"], arrays["scales"]

    def sum(self, rows: Sequence[int] | NDArray[Any], weights: Vectors | float = 1) -> Vectors:
        levels = _HALVES.take(self._levels.take(rows, axis=0), axis=0).reshape(len(rows), -1)
        vector: Vectors = (weights * self._scales.take(rows)).dot(levels)
        return vector


class WordVectors:
    """The vectors of one language's words. One with no translation is read as English."""

    def __init__(self, language: str) -> None:
        self._table = english_table()
        self._keys: Sequence[int] = ()
        self._stop_words: frozenset[str] = frozenset()
        if language != "en" and language in supported_languages():
            self._stop_words = frozenset(map(fold, word_set("stop-words", language)))
            with np.load(translations_file(language)) as arrays:
                self._keys, self._rows = arrays["keys"].data, arrays["rows"]
                self._shares = arrays["shares"] / np.float32(FULL_SHARE)
        # Kept as bytes, since joining those is many times faster than stacking arrays.
        self._vector = word_cache(self._read, 1 << 16)

    def of(self, words: Iterable[str]) -> Vectors:
        """A row for each word, which is longer the more the word tells. A stop word's is zero."""
        return np.frombuffer(b"".join(map(self._vector, words)), np.float32).reshape(-1, DIMENSIONS)

    def knows(self, word: str) -> bool:
        """Whether a word or its plural has a vector as a whole."""
        pieces = self._table.pieces
        return self.is_own(word) or fold(word) in pieces or fold(word).removesuffix("s") in pieces

    def is_own(self, word: str) -> bool:
        """Whether it is a word of this language, rather than of English."""
        return key_row(fold(word), self._keys) is not None or fold(word) in self._stop_words

    def _read(self, word: str) -> bytes:
        # Without its accent, French "thé" would give a meaning to "the".
        if word.lower() in word_set("stop-words") or fold(word) in self._stop_words:
            return _NOTHING
        if self._keys and (at := key_row(fold(word), self._keys)) is not None:
            return self._table.sum(self._rows[at], self._shares[at]).tobytes()
        rows = rows_of(word, self._table.pieces)
        return self._table.sum(rows).tobytes() if rows else _NOTHING


@cache
def word_vectors(language: str) -> WordVectors:
    return WordVectors(language)


@cache
def english_table() -> Table:
    with np.load(TABLE_FILE) as arrays:
        return Table(arrays)


def translations_file(language: str) -> Path:
    return Path(__file__).with_name(language) / "translations.npz"


def rows_of(word: str, pieces: Mapping[str, int]) -> list[int]:
    """The table's rows for the parts of a word, as in "ThreadPool" or "thread_pool"."""
    parts = _LETTERS.findall(fold(word if fold(word) in pieces else _HUMP.sub(" ", word)))
    stop_words = word_set("stop-words")
    telling = (part for part in parts if part not in stop_words and part.strip(BLANK))
    return [row for part in telling for row in word_pieces(part, pieces)]


def unit(vectors: Vectors) -> Vectors:
    """The vectors at length 1. Zero stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None]
    scaled: Vectors = vectors / np.maximum(lengths, np.float32(1e-9))
    return scaled
