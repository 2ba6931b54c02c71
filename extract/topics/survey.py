"""First pass: the phrases on one page, and the signs that they are what it is about."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum

from corder.extract.evidence import Tally
from corder.extract.page import Words
from corder.extract.topics.phrases import find_phrases
from corder.extract.wordlists import word_lines

_LONGEST_PHRASE = 60
_MOST_REPEATS = 4

_CUES = {" ".join(line) for line in word_lines(__package__, "cues")}
_CUE_ENDINGS = tuple(f" {cue} " for cue in sorted(_CUES))
_LABEL = re.compile(
    r"(?:research )?(?:keywords?|topics|tags|interests|expertise|skills|areas|subjects)\W*", re.I
)
_LIST_GAP = re.compile(r"[,;] (?:and |or )?| and | or | & | [·•|/] |\n")
_ACRONYM = re.compile(r" \(([A-Z]{2,6})s?\)")


class Signal(StrEnum):
    """Each counts pages, except where it says otherwise."""

    PHRASE = "topic phrase"
    """As written, outside headings."""
    REPEAT = "topic repeat"
    """Further uses on the same page, a few at most."""
    HEADING = "topic heading"
    """In lower case."""
    SUBJECT = "topic subject"
    """As written after "works on" or the like; in lower case after a label such as "Keywords:"."""
    ACRONYM = "topic acronym"
    """An acronym, a tab, and the words that it is defined as."""


def survey_topics(words: Words) -> Tally:
    text = words.page.text
    starts, ends = (offsets.tolist() for offsets in find_phrases(words))
    phrases = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    headings = [
        phrase
        for block in words.page.blocks
        if block.kind == "heading"
        for phrase in phrases[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
    ]
    uses = Counter(phrases)
    uses.subtract(headings)
    subjects = {*_cued(text, starts, ends), *_labelled(words, starts, ends)}
    counts = {
        Signal.PHRASE: {phrase: 1 for phrase, n in uses.items() if n},
        Signal.REPEAT: {phrase: min(n - 1, _MOST_REPEATS) for phrase, n in uses.items() if n > 1},
        Signal.HEADING: dict.fromkeys(map(str.lower, headings), 1),
        Signal.SUBJECT: dict.fromkeys(sorted(subjects), 1),
        Signal.ACRONYM: dict.fromkeys(_definitions(text, starts, ends), 1),
    }
    return {
        str(signal): Counter({key: n for key, n in found.items() if len(key) <= _LONGEST_PHRASE})
        for signal, found in counts.items()
        if found
    }


def _cued(text: str, starts: list[int], ends: list[int]) -> Iterator[str]:
    lower = text.lower() if text.isascii() else text
    for cue in _CUE_ENDINGS:
        at = lower.find(cue)
        while at >= 0:
            yield from _listed_from(at + len(cue), text, starts, ends)
            at = lower.find(cue, at + 1)


def _labelled(words: Words, starts: list[int], ends: list[int]) -> Iterator[str]:
    """The list that follows "Keywords:", or that stands under such a heading."""
    text, blocks = words.page.text, words.page.blocks
    for number, block in enumerate(blocks):
        label = _LABEL.match(text, block.start, block.end)
        if not label or not (label.end() == block.end or set(label[0]) & set(":\n")):
            continue
        last = number + (label.end() == block.end)
        while last + 1 < len(blocks) and blocks[last].kind == blocks[last + 1].kind == "item":
            if last == number:
                break
            last += 1
        end = blocks[min(last, len(blocks) - 1)].end
        first = label.end() + (label.end() == block.end)
        yield from map(_uncapitalised, _listed_from(first, text[:end], starts, ends, lines=True))


def _listed_from(
    at: int, text: str, starts: list[int], ends: list[int], lines: bool = False
) -> Iterator[str]:
    """The phrase that starts at this character, and those listed with it."""
    first = bisect_left(starts, at)
    for index in range(first, len(starts)):
        gap = text[at : starts[index]]
        follows = _LIST_GAP.fullmatch(gap) and (lines or gap != "\n") if index > first else not gap
        if not follows or ends[index] > len(text):
            return
        yield text[starts[index] : ends[index]]
        at = ends[index]


def _uncapitalised(phrase: str) -> str:
    return re.sub(r"\b[^\W\d_][a-z]+", lambda word: word[0].lower(), phrase)


def _definitions(text: str, starts: list[int], ends: list[int]) -> Iterator[str]:
    for found in _ACRONYM.finditer(text):
        acronym, index = found[1], bisect_left(ends, found.start())
        if index < len(ends) and ends[index] == found.start():
            pieces = re.split(r"([ -])", text[starts[index] : ends[index]])[1 - 2 * len(acronym) :]
            if "".join(word[0] for word in pieces[::2]).upper() == acronym:
                yield f"{acronym}\t{''.join(pieces)}"
