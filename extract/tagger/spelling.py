"""Words and punctuation as rows of the network's tables. Training reads them the same way."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from zlib import crc32

TRAIT_ROWS = 8192
_MARKS = "\n.,-'\"()[]:;!?&/@#<>=*|"
MARK_ROWS = 2 * (len(_MARKS) + 2)

_LONGEST_WORD = 24
_PLAIN_MARKS = str.maketrans("’‘“”‐‑–—", "''\"\"----")
_REPEATS = re.compile(r"(.)\1\1+")


def stand_in(word: str) -> str:
    """Long numbers all read alike, and so do identifiers: a manual has thousands of each."""
    if "_" in word:
        return "x_x"
    return "10000" if len(word) > 4 and word.isdigit() else word


def word_key(word: str) -> int:
    """The lexicon holds these in place of its words, to stay small and load at once."""
    return crc32(word.encode())


def lexicon_rows(word: str, keys: Sequence[int]) -> tuple[int, int]:
    """The rows of the word as a name and as a plain word. Row 0 is for the unknown."""
    as_written = _lexicon_row(word, keys)
    as_name = as_written or _lexicon_row(_unaccented(word).capitalize(), keys)
    return as_name, as_written if word.islower() else _lexicon_row(word.lower(), keys)


def piece_rows(word: str, pieces: Mapping[str, int]) -> list[int]:
    """WordPiece: the longest known piece, again and again. Row 0 is for the unknown."""
    rest = word[:_LONGEST_WORD]
    if len(rest) > 4 and rest.isupper() and rest not in pieces:
        rest = rest.capitalize()
    rows: list[int] = []
    while rest:
        mark = "##" if rows else ""
        size = len(rest)
        while size > 1 and mark + rest[:size] not in pieces:
            size -= 1
        rows.append(pieces.get(mark + rest[:size], 0))
        rest = rest[size:]
    return rows or [0]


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
    key = word_key(word)
    row = bisect_left(keys, key)
    return row if row < len(keys) and keys[row] == key else 0


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def _shape(word: str) -> str:
    """As in "XxXxx" for "McCarthy"."""
    if len(word) > 2 and word.isalpha() and word[1:].islower():
        return "xx" if word.islower() else "Xxx"
    kinds = (
        "X" if c.isupper() else "x" if c.islower() else "9" if c.isdigit() else "_"
        for c in word[:_LONGEST_WORD]
    )
    return _REPEATS.sub(r"\1\1", "".join(kinds))[:6]
