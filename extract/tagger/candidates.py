"""The runs of words that could be names, and the text around them that the network reads."""

from collections.abc import Iterator
from importlib.resources import files

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.extract.page import Words

Indexes = NDArray[np.intp]

MOST_WORDS = 10
REACH = 3
"""How many words the network sees on either side of each one."""
NEIGHBOURS = 10
"""How many scored words on either side of a candidate set its scene."""

_LONGEST_ABBREVIATION = 4
_JOINTS = frozenset(
    {" ", "-", "‐", "‑", "–", "'", "’", "' ", "’ ", "&", " & ", "/", ".", ".-", ", ", ": "}
    | {' "', '" ', " “", "” "}
)
_ABBREVIATION_JOINTS = frozenset({". ", ". & "})


def _word_list(name: str) -> frozenset[str]:
    lines = files("corder.extract.tagger").joinpath(name).read_text("utf-8").splitlines()
    return frozenset(line for line in lines if not line.startswith("#"))


_PARTICLES = _word_list("particles.txt")
_CONNECTORS = _word_list("connectors.txt") | _PARTICLES
_OPENERS = _word_list("openers.txt")


class Row(Struct, frozen=True):
    """A page's words in a row. Its edges read as empty words after a line feed."""

    words: list[str]
    text: str
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, words: Words) -> "Row":
        return cls(words.words, words.page.text, words.starts.tolist(), words.ends.tolist())

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def gap(self, at: int) -> str:
        """What stands between this word and the one before."""
        if 0 < at < len(self.words):
            return self.text[self.ends[at - 1] : self.starts[at]]
        if at == 0:
            return "\n" + self.text[: self.starts[0]]
        return self.text[self.ends[-1] :] + "\n" if at == len(self.words) else "\n"


class Scene(Struct, frozen=True):
    """What the network needs to score some candidates. A token is a word inside a candidate."""

    words: list[str]
    gaps: list[str]
    """What stands before each of the words."""
    centres: Indexes
    """Each token's place in `words`, with `REACH` words on either side."""
    spellings: Indexes
    """For each token, a number that it shares with those spelt the same."""
    firsts: Indexes
    lasts: Indexes
    """Each candidate's first and last token."""


def find_candidates(words: Words, row: Row) -> Indexes:
    """The first and last word of every run that could be a name, as pairs."""
    code = _code_words(words)
    runs = [
        (first, last)
        for capital, word in enumerate(row.words)
        if not word.islower() and capital not in code and _can_start(row, capital)
        for first in _firsts(row, capital, code)
        for last in _lasts(row, capital, code)
        if last - first < MOST_WORDS
    ]
    return np.array(runs, np.intp).reshape(-1, 2)


def set_scene(row: Row, candidates: Indexes) -> Scene:
    tokens = np.unique(np.minimum(candidates[:, :1] + np.arange(MOST_WORDS), candidates[:, 1:]))
    seen = np.unique(tokens[:, None] + np.arange(-REACH, REACH + 1))
    numbers: dict[str, int] = {}
    spellings = [numbers.setdefault(row.words[at], len(numbers)) for at in tokens.tolist()]
    places = seen.tolist()
    return Scene(
        words=list(map(row.word, places)),
        gaps=list(map(row.gap, places)),
        centres=seen.searchsorted(tokens),
        spellings=np.array(spellings, np.intp),
        firsts=tokens.searchsorted(candidates[:, 0]),
        lasts=tokens.searchsorted(candidates[:, 1]),
    )


def _code_words(words: Words) -> set[int]:
    code = [span for span in words.page.spans if span.kind == "code"]
    if not code:
        return set()
    firsts = words.at([span.start for span in code]).tolist()
    stops = words.starts.searchsorted([span.end for span in code]).tolist()
    return {at for first, stop in zip(firsts, stops, strict=True) for at in range(first, stop)}


def _can_start(row: Row, at: int) -> bool:
    word = row.words[at]
    if word in _OPENERS:
        return row.word(at + 1)[:1].isupper() or row.word(at + 1) in _PARTICLES
    return word != word.lower() and "_" not in word


def _firsts(row: Row, capital: int, code: set[int]) -> Iterator[int]:
    """The capitalised word, and up to two particles before it: "van der Waals"."""
    yield capital
    for at in (capital - 1, capital - 2):
        if row.word(at) not in _PARTICLES or at in code or not _joined(row, at + 1):
            return
        yield at


def _lasts(row: Row, capital: int, code: set[int]) -> Iterator[int]:
    yield capital
    commas = 0
    for at in range(capital + 1, min(capital + MOST_WORDS, len(row.words))):
        word, gap = row.words[at], row.gap(at)
        commas += gap == ", "
        if commas > 1 or at in code or not _joined(row, at):
            return
        # A name may end in a number ("Heron 2") or a hyphenated syllable ("Ban Ki-moon").
        if not word.islower() or gap == "-":
            yield at
        elif word not in _CONNECTORS:
            return


def _joined(row: Row, at: int) -> bool:
    """Whether a name can go on from the word before to this one."""
    gap = row.gap(at)
    if gap in _ABBREVIATION_JOINTS:
        before = row.words[at - 1]
        return len(before) <= _LONGEST_ABBREVIATION and before[0].isupper()
    return gap in _JOINTS
