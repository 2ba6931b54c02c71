"""Cutting text into sentences and tokens, without loading a model."""

import re
from collections.abc import Iterator

from corder.text.wordlists import word_set

LONGEST_SENTENCE = 1000
"""In characters. A longer run without a full stop is cut between words."""

TOKEN = re.compile(
    r"(?:[A-Za-z]\.){2,}|\d+(?:[.,:]\d+)+\w*|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|\w+?(?=n['’]t\b)"
    r"|\.NET\b|(?:[OD]['’])?\w+(?:[-&.]\w+)*(?:\+\+|#(?!\w))?|\S"
)
_STOP = re.compile(r"\n|[.!?]+[\"”’')\]]* +(?=[\"“‘'(\[]?(\w+))")
_LAST_WORD = re.compile(r"\w{0,8}$")
_PIECE = re.compile(rf"\S.{{0,{LONGEST_SENTENCE - 1}}}(?:(?!\S)|(?<=\S{{100}}))")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The characters at which each sentence starts and ends. None crosses a line."""
    start = 0
    for end in (*(stop.end() for stop in _STOP.finditer(text) if _ends(stop)), len(text)):
        for piece in _PIECE.finditer(text, start, end):
            yield piece.start(), piece.start() + len(piece[0].rstrip())
        start = end


def _ends(stop: re.Match[str]) -> bool:
    following = stop[1]
    if not following:
        return True
    if following[0].islower() and following.islower():
        return False
    before = _LAST_WORD.search(stop.string, max(stop.start() - 8, 0), stop.start())
    word = before[0] if before and stop[0].startswith(". ") else ""
    initial = len(word) == 1 and word.isalpha()
    if initial or word.lower() in word_set("abbreviations"):
        return len(following) > 1 and _opens(following.lower())
    return True


def _opens(word: str) -> bool:
    """Whether this word, with a capital, shows that a new sentence has begun."""
    return word in word_set("function-words")
