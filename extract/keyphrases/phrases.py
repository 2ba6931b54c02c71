"""Candidate keyphrases, as in RAKE: runs of words that no punctuation or stop word interrupts."""

from functools import cache
from math import log10

import numpy as np
from numpy.typing import NDArray

from corder.extract.page import Words
from corder.text.inflection import singular_phrase, verb_forms
from corder.text.wordlists import date_names, word_set
from corder.text.words import Offsets, word_cache

_CONTENT, _BREAK, _NOT_A_WORD, _LATIN = range(4)
_LONGEST_WORD = 30
_NOUNS_IN_LY = tuple(word_set("nouns-in-ly"))
# English at large counts as this many words of background, which matters where there are few.
_ENGLISH_WORDS = 50_000

Flags = NDArray[np.bool_]


def candidate_phrases(words: Words) -> tuple[Offsets, Offsets]:
    """The characters at which each phrase starts and ends."""
    if not words.words:
        return words.starts, words.ends
    kinds = np.fromiter(map(_kind, words.words), np.uint8, len(words.words))
    kinds[words.in_code] = _NOT_A_WORD
    spaced, hyphened, glued = _gaps(words)
    usable = (kinds == _CONTENT) | (kinds == _LATIN)
    usable[:-1] |= (kinds[:-1] == _BREAK) & (hyphened | (spaced & (kinds[1:] == _LATIN)))
    usable[1:] |= (kinds[1:] == _BREAK) & hyphened
    # Pieces of addresses, paths and dotted identifiers are not words.
    usable[:-1] &= ~glued
    usable[1:] &= ~glued
    joined = usable[:-1] & usable[1:] & (spaced | hyphened)
    opens, closes = usable.copy(), usable.copy()
    opens[1:] &= ~joined
    closes[:-1] &= ~joined
    return words.starts[opens], words.ends[closes]


def phrase_key(phrase: str) -> str:
    """What a phrase's spellings share: lower case, the singular, and no hyphens."""
    return singular_phrase(phrase.replace("-", " "))


def keyness(
    rate: float, english: float, uses_elsewhere: int = 0, words_elsewhere: int = 0
) -> float:
    """How many powers of ten more often a phrase is used here than elsewhere.

    `rate` is its uses for each word here, and `english` its Zipf frequency in English at large.
    """
    expected = uses_elsewhere + _ENGLISH_WORDS * 10 ** (english - 9)
    return log10(rate * (words_elsewhere + _ENGLISH_WORDS) / expected)


def _gaps(words: Words) -> tuple[Flags, Flags, Flags]:
    """For each two neighbours, whether just a space, a hyphen or a technical mark parts them."""
    characters = np.frombuffer(words.page.text.encode("utf-32-le", "replace"), np.uint32)
    single = words.starts[1:] - words.ends[:-1] == 1
    between = np.where(single, characters[words.ends[:-1]], 0)
    hyphened = (between == ord("-")) | (between == ord("‐")) | (between == ord("‑"))
    glued = np.zeros_like(single)
    for mark in "./@=(\\":
        glued |= between == ord(mark)
    return between == ord(" "), hyphened, glued


@word_cache
def _kind(word: str) -> int:
    lower = word.lower()
    if lower in _breaks() or (lower.endswith("ly") and not lower.endswith(_NOUNS_IN_LY)):
        return _BREAK
    if lower in word_set("latin-phrases"):
        return _LATIN
    if word.isalpha():
        return _NOT_A_WORD if len(word) > _LONGEST_WORD else _CONTENT if word[1:] else _BREAK
    return _CONTENT if word.isupper() and len(word) < 5 and "_" not in word else _NOT_A_WORD


@cache
def _breaks() -> frozenset[str]:
    lists = map(word_set, ("stop-words", "empty-adjectives", "phrase-breaks"))
    dates = {name for name in date_names() if len(name) > 3}  # "Sun" and "GMT" may be subjects.
    return frozenset(dates).union(*lists, *map(verb_forms, word_set("stop-verbs")))
