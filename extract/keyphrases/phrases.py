"""Cutting a page into phrases: runs of words that no punctuation or grammar word interrupts."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from corder.extract.page import Words
from corder.text.wordlists import word_set
from corder.text.words import Offsets, word_cache

_CONTENT, _BREAK, _NOT_A_WORD, _LATIN = range(4)
_NOUNS_IN_LY = ("anomaly", "assembly", "family", "fly", "opoly", "supply", "early", "friendly")
_AFTER_LATIN_IN = ("situ", "vivo", "vitro", "silico")
_LONGEST_WORD = 30

Flags = NDArray[np.bool_]


def find_phrases(words: Words) -> tuple[Offsets, Offsets]:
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
    if lower in _AFTER_LATIN_IN:
        return _LATIN
    if word.isalpha():
        return _NOT_A_WORD if len(word) > _LONGEST_WORD else _CONTENT if word[1:] else _BREAK
    return _CONTENT if word.isupper() and len(word) < 5 and "_" not in word else _NOT_A_WORD


@cache
def _breaks() -> frozenset[str]:
    verbs = word_set("stop-verbs")
    return word_set("phrase-breaks").union(*map(_inflections, verbs))


def _inflections(verb: str) -> set[str]:
    """Some of these are not words, which does no harm."""
    stems = {verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"}
    return {verb, f"{verb}s"} | {stem + ending for stem in stems for ending in ("es", "ed", "ing")}
