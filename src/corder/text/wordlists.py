"""The word lists, one folder for each language, and how common a word is in each."""

from functools import cache
from math import log10
from pathlib import Path

ANY_LANGUAGE = "*"
"""Stands for all folders together, for text that is read before its language is known."""


@cache
def word_lines(name: str, language: str = "en") -> tuple[tuple[str, ...], ...]:
    """The words on each line of a list. A line that starts with # is a comment."""
    # English comes last, so that it wins where the lines go into a dictionary.
    paths = sorted(Path(__file__).parent.glob(f"{language}/{name}.txt"), key=_english_last)
    if not paths:
        raise FileNotFoundError(f"There is no word list {language}/{name}.txt.")
    text = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    return tuple(
        tuple(line.split()) for line in text.splitlines() if line.strip() and line[0] != "#"
    )


def _english_last(path: Path) -> tuple[bool, Path]:
    return path.parent.name == "en", path


@cache
def word_set(name: str, language: str = "en") -> frozenset[str]:
    return frozenset(word for line in word_lines(name, language) for word in line)


@cache
def words_of_kind(name: str, kind: str, language: str = "en") -> frozenset[str]:
    """The words of a list's lines that start with this kind."""
    lines = word_lines(name, language)
    return frozenset(word for first, *words in lines if first == kind for word in words)


@cache
def sentence_openers(language: str = "en") -> frozenset[str]:
    """The stop words with a capital, less those that are given names too."""
    openers = word_set("stop-words", language) - word_set("ambiguous-names")
    return frozenset(map(str.capitalize, openers))


def conjunctions() -> frozenset[str]:
    """What the other languages have for "and"."""
    return words_of_kind("phrase-words", "and", ANY_LANGUAGE)


@cache
def date_names() -> frozenset[str]:
    """The months and the days of the week."""
    months, days, *_ = word_lines("dates")
    return frozenset((*months, *days))


@cache
def supported_languages() -> frozenset[str]:
    """The codes of the languages that have a folder."""
    return frozenset(path.parent.name for path in Path(__file__).parent.glob("*/stop-words.txt"))


def zipf(word: str, language: str = "en") -> float:
    """log10 of a lower-case word's uses per billion: 7 for "the", 3 for "optics", 0 if unknown."""
    frequency = _frequencies(language).get(word)
    return log10(frequency) + 9 if frequency else 0.0


@cache
def _frequencies(language: str) -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict(language, "best")
