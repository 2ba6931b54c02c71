"""The word lists, one folder for each language, and how common a word is in English."""

from functools import cache
from math import log10
from pathlib import Path


@cache
def word_lines(name: str, language: str = "en") -> tuple[tuple[str, ...], ...]:
    """The words on each line of a list. A line that starts with # is a comment."""
    text = (Path(__file__).with_name(language) / f"{name}.txt").read_text(encoding="utf-8")
    return tuple(
        tuple(line.split()) for line in text.splitlines() if line.strip() and line[0] != "#"
    )


@cache
def word_set(name: str, language: str = "en") -> frozenset[str]:
    return frozenset(word for line in word_lines(name, language) for word in line)


@cache
def words_of_kind(name: str, kind: str, language: str = "en") -> frozenset[str]:
    """The words of a list's lines that start with this kind."""
    lines = word_lines(name, language)
    return frozenset(word for first, *words in lines if first == kind for word in words)


@cache
def sentence_openers() -> frozenset[str]:
    """The stop words with a capital, less those that are given names too."""
    return frozenset(map(str.capitalize, word_set("stop-words") - word_set("ambiguous-names")))


@cache
def date_names() -> frozenset[str]:
    """The months and the days of the week."""
    months, days, *_ = word_lines("dates")
    return frozenset((*months, *days))


def zipf(word: str) -> float:
    """log10 of a lower-case word's uses per billion: 7 for "the", 3 for "optics", 0 if unknown."""
    frequency = _frequencies().get(word)
    return log10(frequency) + 9 if frequency else 0.0


@cache
def _frequencies() -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("en", "best")
