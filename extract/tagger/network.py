"""The trained network, run with NumPy. `training/network.py` is its twin in PyTorch."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from corder.extract.tagger.candidates import NEIGHBOURS, WINDOW, Indexes, SpanBatch
from corder.text.words import key_row, word_cache, word_pieces

Floats = NDArray[np.float32]

KINDS = ("none", "person", "organization", "location", "other")

_TABLES = ("piece_names", "pieces", "lexicon_keys", "lexicon")

TRAIT_ROWS = 8192
_MARKS = "\n.,-'\"()[]:;!?&/@#<>=*|"
MARK_ROWS = 2 * (len(_MARKS) + 2)

_LONGEST_WORD = 24
_PLAIN_MARKS = str.maketrans("’‘“”‐‑–—", "''\"\"----")
_REPEATS = re.compile(r"(.)\1\1+")


class SpanClassifier:
    """Reads each word, then each token among its neighbours, then each candidate as a whole."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        names, self._pieces, keys, self._lexicon = (arrays[name] for name in _TABLES)
        self._keys = keys.data
        self._piece_rows = {p: row for row, p in enumerate(names.tobytes().decode().split("\n"))}
        self._weights = {n: arrays[n].astype(np.float32) for n in arrays if n not in _TABLES}
        # Kept as bytes, since joining those is many times faster than stacking arrays.
        self._word = word_cache(self._read_word, 1 << 17)
        self._gap = word_cache(self._read_gap, 1 << 12)

    def chances(self, batch: SpanBatch) -> Floats:
        """For each candidate, the probability of each of `KINDS`."""
        candidates = self._read_candidates(batch, self._read_tokens(batch))
        scores = self._layer("kind", _relu(self._layer("candidate", candidates)))
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def _read_word(self, word: str) -> bytes:
        if (usual := stand_in(word)) != word:
            return self._word(usual)
        pieces = self._pieces.take(piece_rows(word, self._piece_rows), axis=0)
        parts = (
            pieces[0],
            pieces.sum(axis=0, dtype=np.float32) / len(pieces) if len(pieces) > 1 else pieces[0],
            self._lexicon.take(lexicon_rows(word, self._keys), axis=0).ravel(),
            self._weights["traits"].take(trait_rows(word), axis=0).sum(axis=0),
        )
        return _relu(self._layer("word", np.concatenate(parts, dtype=np.float32))).tobytes()

    def _read_gap(self, gap: str) -> bytes:
        vector: Floats = self._weights["marks"].take(mark_rows(gap), axis=0).sum(axis=0)
        return vector.tobytes()

    def _read_tokens(self, batch: SpanBatch) -> Floats:
        places = np.hstack((_stack(self._word, batch.words), _stack(self._gap, batch.gaps)))
        windows = places.take(batch.centres[:, None] + WINDOW, axis=0)
        return _relu(self._layer("token", windows.reshape(len(windows), -1)))

    def _read_candidates(self, batch: SpanBatch, tokens: Floats) -> Floats:
        firsts, stops = batch.firsts, batch.lasts + 1
        echoes = _group_means(self._layer("echo", tokens), batch.spellings)
        inside = np.hstack((self._layer("inside", tokens), echoes))
        before, after = (
            np.maximum(firsts - NEIGHBOURS, 0),
            np.minimum(stops + NEIGHBOURS, len(tokens)),
        )
        parts = (
            self._layer("first", tokens)[firsts],
            self._layer("last", tokens)[batch.lasts],
            _range_means(inside, firsts, stops),
            _range_sums(self._layer("joint", tokens), firsts + 1, stops),
            _range_means(self._layer("around", tokens), before, after),
        )
        return np.hstack(parts)

    def _layer(self, name: str, values: Floats) -> Floats:
        result = values @ self._weights[name + ".weight"]
        result += self._weights[name + ".bias"]
        return result


@cache
def shipped_classifier(is_english: bool = True) -> SpanClassifier:
    """The network for English, or the one for all other languages, which shares its lexicon."""
    english = shipped_arrays("weights")
    return SpanClassifier(english if is_english else english | shipped_arrays("multilingual"))


def shipped_arrays(name: str) -> dict[str, NDArray[Any]]:
    weights = files("corder.extract.tagger").joinpath(f"{name}.npz")
    with weights.open("rb") as file, np.load(file) as arrays:
        return dict(arrays)


def _relu(values: Floats) -> Floats:
    return np.maximum(values, 0, out=values)


def _stack(read: Callable[[str], bytes], texts: Sequence[str]) -> Floats:
    return np.frombuffer(b"".join(map(read, texts)), np.float32).reshape(len(texts), -1)


def _range_sums(rows: Floats, starts: Indexes, stops: Indexes) -> Floats:
    totals = np.zeros((len(rows) + 1, rows.shape[1]), np.float32)
    rows.cumsum(axis=0, out=totals[1:])
    return totals[stops] - totals[starts]


def _range_means(rows: Floats, starts: Indexes, stops: Indexes) -> Floats:
    return _range_sums(rows, starts, stops) / (stops - starts).astype(np.float32)[:, None]


def _group_means(rows: Floats, groups: Indexes) -> Floats:
    """For each row, the mean of the rows in its group."""
    sizes = np.bincount(groups)
    stops = sizes.cumsum()
    return _range_means(rows[groups.argsort(kind="stable")], stops - sizes, stops)[groups]


def stand_in(word: str) -> str:
    """The word as the network reads it: all long numbers alike, and all identifiers."""
    if "_" in word:
        return "x_x"
    return "10000" if len(word) > 4 and word.isdigit() else word


def lexicon_rows(word: str, keys: Sequence[int]) -> tuple[int, int]:
    """The rows of the word as a name and as a plain word. Row 0 is for the unknown."""
    as_written = _lexicon_row(word, keys)
    as_name = as_written or _lexicon_row(_unaccented(word).capitalize(), keys)
    return as_name, as_written if word.islower() else _lexicon_row(word.lower(), keys)


def piece_rows(word: str, pieces: Mapping[str, int]) -> list[int]:
    """The rows of a word's pieces. A shouted word is read as a capitalised one."""
    word = word[:_LONGEST_WORD]
    is_shouted = len(word) > 4 and word.isupper() and word not in pieces
    return word_pieces(word.capitalize() if is_shouted else word, pieces) or [0]


def trait_rows(word: str) -> list[int]:
    """The word's shape, length, beginning and endings, hashed."""
    lower = word.lower()
    traits = (_shape(word), str(min(len(word), 12)), lower[:3], lower[-2:], lower[-3:], lower[-4:])
    return [crc32(trait.encode(), kind) % TRAIT_ROWS for kind, trait in enumerate(traits)]


def mark_rows(gap: str) -> tuple[int, int]:
    """The first and the last mark between two words, each with whether a space sets it off."""
    marks = gap.strip(" ").translate(_PLAIN_MARKS)
    last = "\n" if "\n" in marks else marks[-1:]
    return _mark_row(marks[:1], gap[:1]), MARK_ROWS + _mark_row(last, gap[-1:])


def _mark_row(mark: str, outermost: str) -> int:
    kind = _MARKS.find(mark) + 2 if mark else 0
    return 2 * kind + (outermost == " ")


def _lexicon_row(word: str, keys: Sequence[int]) -> int:
    return key_row(word, keys) or 0


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _shape(word: str) -> str:
    """A word's shape, such as "XxXxx" for "McCarthy"."""
    if len(word) > 2 and word.isalpha() and word[1:].islower():
        return "xx" if word.islower() else "Xxx"
    kinds = (
        "X" if c.isupper() else "x" if c.islower() else "9" if c.isdigit() else "_"
        for c in word[:_LONGEST_WORD]
    )
    return _REPEATS.sub(r"\1\1", "".join(kinds))[:6]
