"""The one tokenizer. Mentions and the full-text index both count words its way."""

import re
import unicodedata
from threading import Lock

import numpy as np
import Stemmer
from numpy.typing import NDArray

from corder.extract.word_memory import by_word

Offsets = NDArray[np.int32]

# Runs of letters, digits and underscores. "C++", "C#", "I/O" and ".NET" stay whole.
# Spelling out the ASCII range, and the empty choice in place of "?", make it a third quicker.
WORD = re.compile(
    r"([a-zA-Z0-9_\w]+(?:\+\+(?!\w)|#(?!\w)|/(?<=\b[A-Z]/)[A-Z](?![\w+#])|)|\.(?<![\w.]\.)NET\b)"
)

_UNDECOMPOSED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = Lock()


def split_words(text: str) -> list[str]:
    return WORD.findall(text)


def locate_words(text: str) -> tuple[list[str], Offsets, Offsets]:
    """The words, with the characters at which each starts and ends."""
    pieces = WORD.split(text)
    edges = np.fromiter(map(len, pieces), np.int32, len(pieces)).cumsum(dtype=np.int32)
    return pieces[1::2], edges[:-1:2], edges[1::2]


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_UNDECOMPOSED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def name_key(name: str) -> str:
    """What all spellings of a name share that differ only in case, accents or punctuation."""
    return " ".join(map(fold, split_words(name)))


@by_word
def term(word: str) -> str:
    """The form under which a word is indexed, shared by its plural and other inflections."""
    with _stemmer_lock:
        return str(_stemmer.stemWord(fold(word))).replace(" ", "") or "_"
