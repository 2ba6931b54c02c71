"""Which language a text is in."""

import re
from functools import cache
from typing import Any

from corder.text.wordlists import ANY_LANGUAGE, supported_languages, word_set, zipf
from corder.text.words import word_cache

# Whole words of prose: no part of an address, a path or an identifier.
_WORD = re.compile(r"(?<![\w./@=-])[^\W\d_]+(?![\w/@=(-]|\.\w)")
_PIECES, _PIECE_LENGTH = 4, 300
_EVERYDAY_ENGLISH = 3.0
"""A Zipf frequency. Most of an English text's distinct words reach it, and few of another's."""
_FEWEST_WORDS = 4
_COMMONEST = 100
# A document in a language without a folder gives no topics, so that verdict needs good evidence.
_FEWEST_LETTERS_ELSEWHERE = 80


def detect_language(text: str) -> str:
    """The text's ISO 639 code. Names tell nothing, and a text that tells nothing is English."""
    words = [word for word in _WORD.findall(_sample(text)) if word == word.lower()]
    distinct = set(words) - word_set("particles")
    # The identifier takes long to load, and most sites never need it.
    if len(distinct) < _FEWEST_WORDS or _is_plainly_english(distinct):
        return "en"
    prose = " ".join(words)
    ranked = [str(language) for language, _ in _identifier().rank(prose)]
    known = next(language for language in ranked if language in supported_languages())
    english = len(distinct & word_set("stop-words"))
    if known != ranked[0] and len(prose) >= _FEWEST_LETTERS_ELSEWHERE:
        return ranked[0] if _has_own_words(distinct, ranked[0], english) else "en"
    return known if len(distinct & word_set("stop-words", known)) > english else "en"


def _is_plainly_english(words: set[str]) -> bool:
    """Whether two thirds are English, or a third where nothing points to another language."""
    english = 3 * sum(map(_is_english, words))
    return english >= 2 * len(words) or (english >= len(words) and not any(map(_is_foreign, words)))


def _has_own_words(words: set[str], language: str, english: int) -> bool:
    """Whether it reads as prose of that language, unlike a list of handles or of commands."""
    from wordfreq import available_languages, top_n_list

    commonest = top_n_list(language, _COMMONEST) if language in available_languages() else []
    return sum(word in commonest or not word.isascii() for word in words) > english + 1


def _sample(text: str) -> str:
    """A short text whole, and of a long one a few pieces that are evenly spread."""
    step = max(len(text) // _PIECES, _PIECE_LENGTH)
    return "".join(text[at : at + _PIECE_LENGTH] for at in range(0, len(text), step))


@word_cache
def _is_english(word: str) -> bool:
    return word in word_set("stop-words") or (
        zipf(word) >= _EVERYDAY_ENGLISH and not _is_foreign(word)
    )


def _is_foreign(word: str) -> bool:
    """Whether it has an accent, or like "con" is a small word of another language alone."""
    is_small = word in word_set("stop-words", ANY_LANGUAGE) and word not in word_set("stop-words")
    return is_small or not word.isascii()


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
