"""The one tokenizer, with case folding and stemming. Mentions and the index count words its way."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from threading import Lock
from typing import TypeVar
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray

from corder.text.wordlists import word_set

Value = TypeVar("Value")

Offsets = NDArray[np.int32]

# Runs of letters, digits and underscores. "C++", "C#", "I/O" and ".NET" stay whole.
# Spelling out the ASCII range, and the empty choice in place of "?", make it a third quicker.
_WORD = r"[a-zA-Z0-9_\w]+(?:\+\+(?!\w)|#(?!\w)|/(?<=\b[A-Z]/)[A-Z](?![\w+#])|)|\.(?<![\w.]\.)NET\b"
WORD = re.compile(f"({_WORD})")

_ABBREVIATION, _NUMBER = r"(?:[A-Za-z]\.){2,}", r"\d+(?:[.,:]\d+)+\w*"
_CLITIC = r"n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w+?(?=n['’]t\b)"
TOKEN = re.compile(
    rf"{_ABBREVIATION}|{_NUMBER}|{_CLITIC}|(?:[OD]['’])?(?:\w+[-&.](?=\w))*(?:{_WORD})|\S"
)
"""The same words as a part-of-speech tagger reads them: in compounds, and with punctuation."""

BLANK = "x"
"""Stands for each letter of a forgotten name, so that there is still a word where there was one."""

_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = Lock()


def word_cache(function: Callable[[str], Value], most: int = 1 << 19) -> Callable[[str], Value]:
    """Like `lru_cache`, at half the cost of a hit: when it is full, it starts again."""

    class Memory(dict[str, Value]):
        def __missing__(self, word: str) -> Value:
            if len(self) >= most:
                self.clear()
            value = self[word] = function(word)
            return value

    return Memory().__getitem__


def split_words(text: str) -> list[str]:
    return WORD.findall(text)


def locate_words(text: str) -> tuple[list[str], Offsets, Offsets]:
    """The words, with the characters at which each starts and ends."""
    pieces = WORD.split(text)
    edges = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum(dtype=np.int32)
    return pieces[1::2], edges[:-1:2], edges[1::2]


def word_pieces(word: str, pieces: Mapping[str, int]) -> list[int]:
    """WordPiece: the row of the longest known piece, again and again. Row 0 is for the unknown."""
    rows: list[int] = []
    while word:
        mark = "##" if rows else ""
        size = len(word)
        while size > 1 and mark + word[:size] not in pieces:
            size -= 1
        rows.append(pieces.get(mark + word[:size], 0))
        word = word[size:]
    return rows


def fold(text: str) -> str:
    """The text without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_UNDECOMPOSED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def name_key(name: str) -> str:
    """What all spellings of a name share that differ only in case, accents or punctuation."""
    return " ".join(map(fold, split_words(name)))


@word_cache
def stem(word: str) -> str:
    """The form under which a word is indexed, shared by its plural and other inflections."""
    folded = fold(word)
    if own := _own_stems().match(folded):
        return own[0]
    with _stemmer_lock:
        return str(_stemmer.stemWord(folded)).replace(" ", "") or "_"


@cache
def _own_stems() -> re.Pattern[str]:
    return re.compile("|".join(sorted(word_set("own-stems"), key=len, reverse=True)))


def uncapitalised(phrase: str) -> str:
    """A phrase in lower case, except for its acronyms."""
    return re.sub(r"\b[^\W\d_][a-z]+", lambda word: word[0].lower(), phrase)


def word_key(word: str) -> int:
    """A word's hash, which a model's vocabulary holds in its place to stay small."""
    return crc32(word.encode(errors="replace"))


def key_row(word: str, keys: Sequence[int]) -> int | None:
    """Where a word stands among sorted keys, if it does."""
    key = word_key(word)
    row = bisect_left(keys, key)
    return row if row < len(keys) and keys[row] == key else None
