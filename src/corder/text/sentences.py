"""The one sentence splitter. It loads no model, so that questions start at once."""

import re
from collections.abc import Iterator

from corder.text.wordlists import word_set

LONGEST_SENTENCE = 1000
"""In characters. A longer run without a full stop is cut between words."""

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


def starts_sentence(text: str, start: int) -> bool:
    """Whether a word here would have a capital anyway: at the start of a sentence or a label."""
    before = text[max(start - 4, 0) : start].rstrip(" \"“'‘([")
    return not before or before[-1] in ".!?:—–|\n"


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
        return len(following) > 1 and following.lower() in word_set("stop-words")
    return True
