"""Everyday wording in a query: the words that only ask, and those that rule something out."""

import re
from collections.abc import Sequence
from functools import cache

from corder.text.acronyms import is_acronym
from corder.text.wordlists import word_set, words_of_kind
from corder.text.words import fold, split_words

_QUOTED_OR_HYPHENED = re.compile(r'["“”„][^"“”„]*["“”]|(?<=\s)-(?P<word>[^\W\d][^\s"()]*)')


def is_content_word(word: str, language: str = "en") -> bool:
    """Whether it is no stop word. In capitals, "IT" and "WHO" are none."""
    return is_acronym(word) or fold(word) not in _stop_words(language)


def is_sentence(text: str, language: str = "en") -> bool:
    return "?" in text or any(_is(word, "asker", language) for word in split_words(text))


def without_fillers(words: Sequence[str], language: str = "en") -> tuple[str, ...]:
    """The words less "knows" in "who knows about", "help" in "can anyone help me", and the like."""
    kept: list[str] = []
    is_asking, has_filler = _opens_a_question(words, language), False
    for word in words:
        if is_asking and _is(word, "filler", language):
            has_filler = True
            continue
        kept.append(word)
        if _is(word, "asker", language):
            is_asking = True
        elif is_content_word(word, language) or (has_filler and _is(word, "marker", language)):
            is_asking = has_filler = False
    return tuple(kept if any(is_content_word(word, language) for word in kept) else words)


def with_operators(text: str) -> str:
    """The text with NOT in the place of `-lossy`, and outside a sentence of `not lossy`."""
    ruled_out = [found["word"] for found in _QUOTED_OR_HYPHENED.finditer(text) if found["word"]]
    rest = _QUOTED_OR_HYPHENED.sub(lambda found: "" if found["word"] else found[0], text)
    chunks = re.sub(r"\bbut (?=not\b)", "", rest).split()
    for at in range(1, len(chunks) - 1) if not is_sentence(text) and '"' not in text else ():
        if _is(chunks[at], "negation", "en") and is_content_word(chunks[at - 1]):
            chunks[at] = "NOT"
    if not ruled_out and chunks.count("NOT") == text.split().count("NOT"):
        return text
    return " ".join([*chunks, *(f"NOT ({word})" for word in ruled_out)])


def _opens_a_question(words: Sequence[str], language: str) -> bool:
    small = next((at for at, word in enumerate(words) if not is_content_word(word, language)), 0)
    fillers = (_is(word, "filler", language) for word in words[:small])
    return small > 0 and _is(words[0], "opener", language) and all(fillers)


def _is(word: str, kind: str, language: str) -> bool:
    return fold(word) in words_of_kind("question-words", kind, language) and not is_acronym(word)


@cache
def _stop_words(language: str) -> frozenset[str]:
    """With the English ones, since a question in any language may hold an English term."""
    return word_set("stop-words").union(map(fold, word_set("stop-words", language)))
