"""The runs of words that could be names, and the text around them that the network reads."""

from collections.abc import Iterator, Sequence
from functools import cache
from operator import itemgetter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.extract.page import Words
from corder.text.wordlists import sentence_openers, supported_languages, word_set, words_of_kind

Indexes = NDArray[np.intp]
Run = tuple[int, int]
"""A first and a last word."""

MOST_WORDS = 10
REACH = 3
"""How many words the network sees on either side of each one."""
WINDOW = np.arange(-REACH, REACH + 1)
NEIGHBOURS = 10
"""How many scored words on either side of a candidate set its scene."""

_ENOUGH_REPEATS = 3
_LONGEST_ABBREVIATION = 4
_JOINTS = frozenset(
    {" ", "-", "‐", "‑", "–", "'", "’", "' ", "’ ", "&", " & ", "/", ".", ".-", ", ", ": "}
    | {' "', '" ', " “", "” "}
)
_ABBREVIATION_JOINTS = frozenset({". ", ". & "})
_PARTICLES = word_set("particles")
_CONNECTORS = word_set("name-connectors") | _PARTICLES


class NameWords(Struct, frozen=True):
    """The words of a language that tell where a name may start and end."""

    openers: frozenset[str]
    """Capitalised only because they open a sentence."""
    connectors: frozenset[str]
    organizations: frozenset[str] = frozenset()
    """A name that starts with one may end in lower case: "Centre de recherche nucléaire"."""
    stop_words: frozenset[str] = frozenset()
    joints: frozenset[str] = _JOINTS


@cache
def name_words(language: str) -> NameWords:
    if language == "en" or language not in supported_languages():
        return NameWords(sentence_openers(), _CONNECTORS)
    return NameWords(
        sentence_openers(language),
        _CONNECTORS | words_of_kind("phrase-words", "naming", language),
        frozenset(map(str.capitalize, word_set("organization-openers", language))),
        word_set("stop-words", language),
        # "Luft- und Raumfahrt". A colon follows a label far more often than it stands in a name.
        _JOINTS - {": "} | {"- "},
    )


class PaddedWords(Struct, frozen=True):
    """A page's words, then some empty ones, which an index just past either end finds."""

    words: list[str]
    gaps: list[str]
    """What stands before each word. The page's edges read as line feeds."""
    code: frozenset[int]
    language: NameWords

    @classmethod
    def of(cls, words: Words) -> "PaddedWords":
        text = words.page.text
        edges = zip([0, *words.ends.tolist()], [*words.starts.tolist(), len(text)], strict=True)
        gaps = [text[start:end] for start, end in edges]
        gaps[0] = "\n" + gaps[0]
        gaps[-1] += "\n"
        padding, code = 2 * REACH, words.in_code.nonzero()[0].tolist()
        return cls(
            words.words + [""] * padding,
            gaps + ["\n"] * (padding - 1),
            frozenset(code),
            name_words(words.page.language),
        )


class CandidateSpans(Struct, frozen=True):
    runs: Indexes
    repeats: list[tuple[int, int]]
    """The words of a phrase that has come often enough, each with its twin in `runs`."""


class SpanBatch(Struct, frozen=True):
    """What the network needs to score some candidates. A token is a word inside a candidate."""

    words: Sequence[str]
    gaps: Sequence[str]
    """What stands before each of the words."""
    centres: Indexes
    """Each token's place in `words`, with `REACH` words on either side."""
    spellings: Indexes
    """For each token, a number that it shares with those spelt the same."""
    firsts: Indexes
    lasts: Indexes
    """Each candidate's first and last token."""


def find_candidates(row: PaddedWords) -> CandidateSpans:
    """Every run of words that could be a name."""
    runs: list[Run] = []
    repeats: list[tuple[int, int]] = []
    places: dict[tuple[str, ...], list[int]] = {}
    for first, stop, phrase in _phrases(row):
        scored = places.setdefault((*row.words[first:stop], *row.gaps[first + 1 : stop]), [])
        if len(scored) < _ENOUGH_REPEATS:
            scored.append(first)
            runs += phrase
        else:
            repeats += enumerate(range(scored[-1], scored[-1] + stop - first), first)
    return CandidateSpans(np.array(runs, np.intp).reshape(-1, 2), repeats)


def span_batch(row: PaddedWords, runs: Indexes) -> SpanBatch:
    tokens = _distinct(np.minimum(runs[:, :1] + np.arange(MOST_WORDS), runs[:, 1:]))
    seen = _distinct(tokens[:, None] + WINDOW)
    numbers: dict[str, int] = {}
    spellings = [numbers.setdefault(row.words[at], len(numbers)) for at in tokens.tolist()]
    pick = itemgetter(*seen.tolist())
    return SpanBatch(
        words=pick(row.words),
        gaps=pick(row.gaps),
        centres=seen.searchsorted(tokens),
        spellings=np.array(spellings, np.intp),
        firsts=tokens.searchsorted(runs[:, 0]),
        lasts=tokens.searchsorted(runs[:, 1]),
    )


def _distinct(places: Indexes) -> Indexes:
    """As `np.unique`, but several times faster on places that lie close together."""
    lowest = int(places.min())
    return np.bincount(places.ravel() - lowest).nonzero()[0] + lowest


def _phrases(row: PaddedWords) -> Iterator[tuple[int, int, list[Run]]]:
    """Each stretch of runs that overlap: where it starts and stops, and the runs."""
    runs: list[Run] = []
    start = stop = 0
    for capital in _capitals(row):
        firsts, lasts = _firsts(row, capital), _lasts(row, capital)
        if firsts[0] >= stop:
            if runs:
                yield start, stop, runs
            start, runs = firsts[0], []
        runs += [(first, last) for first in firsts for last in lasts if last - first < MOST_WORDS]
        stop = max(stop, lasts[-1] + 1)
    if runs:
        yield start, stop, runs


def _capitals(row: PaddedWords) -> list[int]:
    """The words with a capital letter that a name could start at."""
    words, openers = row.words, row.language.openers
    return [
        at
        for at, word in enumerate(words)
        if not word.islower()
        and (word not in openers or words[at + 1][:1].isupper() or words[at + 1] in _PARTICLES)
        and word != word.lower()
        and "_" not in word
        and at not in row.code
    ]


def _firsts(row: PaddedWords, capital: int) -> range:
    """The capitalised word, and up to two particles before it: "van der Waals"."""
    first = capital
    while row.words[first - 1] in _PARTICLES and capital - first < 2 and _joined(row, first):
        first -= 1
    return range(first, capital + 1)


def _lasts(row: PaddedWords, capital: int) -> list[int]:
    lasts = [capital]
    commas = 0
    language = row.language
    is_organization = row.words[capital] in language.organizations
    for at in range(capital + 1, capital + MOST_WORDS):
        word, gap = row.words[at], row.gaps[at]
        # A name may end in a number ("Heron 2") or a hyphenated syllable ("Ban Ki-moon").
        can_end = not word.islower() or gap == "-"
        can_end |= is_organization and gap != ", " and word not in language.stop_words
        commas += gap == ", "
        if not (can_end or word in language.connectors) or commas > 1 or not _joined(row, at):
            break
        if can_end:
            lasts.append(at)
    return lasts


def _joined(row: PaddedWords, at: int) -> bool:
    """Whether a name can go on from the word before to this one."""
    gap, before = row.gaps[at], row.words[at - 1]
    if at in row.code or at - 1 in row.code:
        return False
    if gap in _ABBREVIATION_JOINTS:
        return len(before) <= _LONGEST_ABBREVIATION and before[0].isupper()
    return gap in row.language.joints
