"""Lists of words that ship beside the code, and how common a word is in English."""

from functools import cache
from importlib.resources import files
from math import log10


@cache
def word_lines(package: str, name: str) -> tuple[tuple[str, ...], ...]:
    """The words on each line of a package's text file. A line that starts with # is a comment."""
    lines = files(package).joinpath(f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return tuple(tuple(line.split()) for line in lines if line.strip() and line[0] != "#")


@cache
def word_set(package: str, name: str) -> frozenset[str]:
    return frozenset(word for line in word_lines(package, name) for word in line)


def zipf(word: str) -> float:
    """log10 of a lower-case word's uses per billion: 7 for "the", 3 for "optics", 0 if unknown."""
    frequency = _frequencies().get(word)
    return log10(frequency) + 9 if frequency else 0.0


@cache
def _frequencies() -> dict[str, float]:
    import wordfreq

    return wordfreq.get_frequency_dict("en", "best")
