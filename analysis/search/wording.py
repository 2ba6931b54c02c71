"""Everyday wording in a query: the words that only ask, and those that rule something out."""

import re
from collections.abc import Sequence

from corder.text.acronyms import is_acronym
from corder.text.wordlists import word_set, words_of_kind
from corder.text.words import fold, split_words

_QUOTED_OR_HYPHENED = re.compile(r'["“”„][^"“”„]*["“”]|(?<=\s)-(?P<word>[^\W\d][^\s"()]*)')


def is_content_word(word: str) -> bool:
    """Whether it is no stop word. In capitals, "IT" and "WHO" are none."""
    return is_acronym(word) or fold(word) not in word_set("stop-words")


def is_sentence(text: str) -> bool:
    return "?" in text or any(_is(word, "asker") for word in split_words(text))


def without_fillers(words: Sequence[str]) -> tuple[str, ...]:
    """The words less "knows" in "who knows about", "help" in "can anyone help me", and the like."""
    kept: list[str] = []
    is_asking, has_filler = _opens_a_question(words), False
    for word in words:
        if is_asking and _is(word, "filler"):
            has_filler = True
            continue
        kept.append(word)
        if _is(word, "asker"):
            is_asking = True
        elif is_content_word(word) or (has_filler and _is(word, "marker")):
            is_asking = has_filler = False
    return tuple(kept if any(map(is_content_word, kept)) else words)


def with_operators(text: str) -> str:
    """The text with NOT in the place of `-lossy`, and outside a sentence of `not lossy`."""
    ruled_out = [found["word"] for found in _QUOTED_OR_HYPHENED.finditer(text) if found["word"]]
    rest = _QUOTED_OR_HYPHENED.sub(lambda found: "" if found["word"] else found[0], text)
    chunks = re.sub(r"\bbut (?=not\b)", "", rest).split()
    for at in range(1, len(chunks) - 1) if not is_sentence(text) and '"' not in text else ():
        if _is(chunks[at], "negation") and is_content_word(chunks[at - 1]):
            chunks[at] = "NOT"
    if not ruled_out and chunks.count("NOT") == text.split().count("NOT"):
        return text
    return " ".join([*chunks, *(f"NOT ({word})" for word in ruled_out)])


def _opens_a_question(words: Sequence[str]) -> bool:
    small = next((at for at, word in enumerate(words) if not is_content_word(word)), 0)
    return small > 0 and _is(words[0], "opener") and all(_is(w, "filler") for w in words[:small])


def _is(word: str, kind: str) -> bool:
    return fold(word) in words_of_kind("question-words", kind) and not is_acronym(word)
