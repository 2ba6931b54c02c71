"""The lines of a PDF page as one reads them: by column, with accents and without superscripts."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import pypdfium2 as pdfium
from msgspec import Struct
from msgspec.structs import replace

from corder.text.cleaning import tidy
from corder.text.wordlists import zipf

# PDFium joins a word that was hyphenated at a line's end, and leaves one of these in it.
_HYPHENATION = re.compile(r"(\b[^\W\d_]{0,40})[\x02\ufffe](?=([^\W\d_]{0,40}))|[\x02\ufffe]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# TeX sets an accent as a character of its own, before its letter.
_MARKS = {"`": "\u0300", "ˆ": "\u0302", "ˇ": "\u030c"} | {
    accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´¨˜˘˚˝˙¸˛¯"
}
_ACCENT = re.compile(rf"(?!´s\b|(?<!\w)`)([{''.join(_MARKS)}]) ?([^\W\d_])")
_NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+[\w,*†‡]*")
_MARKED_START = re.compile(r"\b[a-z\d](?=[A-Z][a-zA-Z])")
_SUPERSCRIPT = 0.85
"""A character under this part of its word's height is one."""
_FEWEST_ROWS, _FEWEST_WORDS = 3, 4
_ALIGNED, _NARROWEST_COLUMN = 1.5, 120
"""Points."""
_KNOWN_WORD, _COMMON_WORD = 1.0, 3.0


class Line(Struct, frozen=True):
    text: str
    height: float
    first_baseline: float
    last_baseline: float
    """Lower than the first where hyphenation joined several lines."""


class _Box(NamedTuple):
    left: float
    foot: float
    height: float


class _Run(NamedTuple):
    """Characters of the page's text."""

    start: int
    end: int


class PageLines:
    def __init__(self, page: pdfium.PdfTextPage) -> None:
        self._page = page
        # Offsets count UTF-16 units, so a character beyond them takes two places here too.
        units = page.get_text_range()
        self._text = re.sub("([\U00010000-\U0010ffff])", "\\1\0", units)

    def lines(self) -> list[Line]:
        lines: list[Line] = []
        runs = [_Run(*found.span()) for found in re.finditer(r"\S(?:[^\r\n]*\S)?", self._text)]
        for line in map(self._line, self._by_column(runs)):
            # PDFium starts a new line after each superscript.
            if lines and line.text.startswith(","):
                lines[-1] = replace(lines[-1], text=lines[-1].text + line.text)
            elif line.text:
                lines.append(line)
        return lines

    def _line(self, run: _Run) -> Line:
        letters = list(self._text[run.start : run.end])
        for at in self._superscripts(run):
            letters[at - run.start] = ""
        text = _HYPHENATION.sub(_rejoined, "".join(letters).replace("\0", "").translate(_LIGATURES))
        first, last = self._box(run.start), self._box(run.end - 1)
        # A bullet or a footnote's number at one end is smaller than the line.
        height = max(first.height, last.height, self._box((run.start + run.end) // 2).height)
        return Line(tidy(_ACCENT.sub(_accented, text)), height, first.foot, last.foot)

    def _superscripts(self, run: _Run) -> Iterator[int]:
        """The marks of footnotes and affiliations, at either end of a word with a capital."""
        for name in _NAME.finditer(self._text, *run):
            word, at = self._box(name.start()), name.end() - 1
            while at > name.start() and self._is_raised(at, word):
                yield at
                at -= 1
        for mark in _MARKED_START.finditer(self._text, *run):
            if self._is_raised(mark.start(), self._box(mark.end())):
                yield mark.start()

    def _is_raised(self, at: int, word: _Box) -> bool:
        box = self._box(at)
        return (
            0 < box.height < _SUPERSCRIPT * word.height and box.foot > word.foot + 0.2 * word.height
        )

    def _by_column(self, runs: Sequence[_Run]) -> Iterator[_Run]:
        """The runs, but column by column where the file has prose row by row."""
        edges = self._column_edges()
        rows = (self._cells(run, edges) for run in runs)
        for _, group in groupby(rows, len):
            block = list(group)
            if len(block) >= _FEWEST_ROWS and self._is_prose([c for row in block for c in row]):
                yield from (cell for column in zip(*block, strict=True) for cell in column)
            else:
                yield from (_Run(row[0].start, row[-1].end) for row in block)

    def _column_edges(self) -> list[float]:
        """Where several pieces of text start, well to the right of the margin."""
        lefts = Counter(round(self._page.get_rect(n)[0]) for n in range(self._page.count_rects()))
        # A letter's own margin moves its box by a point or so.
        near = {x: sum(lefts[x + step] for step in (-1, 0, 1)) for x in lefts}
        margin = min(lefts, default=0)
        edges: list[int] = []
        for x in sorted(near):
            if near[x] >= _FEWEST_ROWS and x > max([margin, *edges]) + _NARROWEST_COLUMN:
                edges.append(x)
        return [float(x) for x in edges]

    def _cells(self, run: _Run, edges: Sequence[float]) -> list[_Run]:
        cuts = []
        for edge in edges:
            at = run.start + bisect_left(range(*run), edge - 2 * _ALIGNED, key=self._left)
            at += self._text[at : at + 1] == " "
            is_word_start = run.start < at < run.end and self._text[at - 1] == " "
            if is_word_start and abs(self._box(at).left - edge) <= 2 * _ALIGNED:
                cuts.append(at)
        starts, ends = (run.start, *cuts), (*(cut - 1 for cut in cuts), run.end)
        return list(map(_Run, starts, ends))

    def _left(self, at: int) -> float:
        """A space has no place of its own."""
        return self._box(at + (self._text[at] == " ")).left

    def _is_prose(self, cells: Sequence[_Run]) -> bool:
        """Whether the pieces are lines of running text, unlike the cells of a table."""
        texts = [self._text[start:end] for start, end in cells]
        is_long = sum(len(text.split()) >= _FEWEST_WORDS for text in texts) > 0.7 * len(texts)
        return is_long and 3 * sum(text[0].islower() for text in texts) > len(texts)

    def _box(self, at: int) -> _Box:
        index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(self._page, at)
        if not 0 <= index < self._page.count_chars():
            return _Box(0, 0, 0)
        left, bottom, _, top = self._page.get_charbox(index, loose=True)
        return _Box(left, bottom, round(top - bottom, 1))


def _rejoined(found: re.Match[str]) -> str:
    """A word's first part, with its hyphen if the word is a compound or a double name."""
    first, second = found[1] or "", found[2] or ""
    is_compound = (
        zipf(f"{first}{second}".lower()) < _KNOWN_WORD
        and min(len(first), len(second)) > 3
        and min(zipf(first.lower()), zipf(second.lower())) > _COMMON_WORD
    )
    return first + "-" * (is_compound or second[:1].isupper())


def _accented(found: re.Match[str]) -> str:
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _MARKS[found[1]])
    return letter if len(letter) == 1 else found[0]
