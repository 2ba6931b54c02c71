"""The terms of a tagged sentence: names and noun phrases, each kept whole."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from msgspec import Struct

from corder.analysis.terms.articles import Sentence
from corder.analysis.terms.subjects import legal_forms
from corder.base.entities import Entity
from corder.extract.resolution.redaction import BLANK
from corder.text.sentences import TOKEN
from corder.text.wordlists import word_lines, word_set
from corder.text.words import name_key

# A sentence is spelled with a letter for each token or known name, and terms are found in that:
#   H a person   O another known name   P a proper noun   L a legal form, such as Inc
#   N a noun     A an adjective         D a month or day  9 a number
_TERM = re.compile(
    r"""H | O L | O P{1,2} (?![PH]) | O | D | P{1,6} L? | A{0,2} N{1,4}""", re.VERBOSE
)
_LETTERS = {"NNP": "P", "NNPS": "P", "NN": "N", "NNS": "N", "JJ": "A", "CD": "9"}
_YEAR = re.compile(r"(?:19|20)\d\d")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_LONGEST_WORD = 40


class Phrase(Struct, frozen=True, gc=False):
    start: int
    end: int
    key: str
    """What its spellings share, the plural included."""
    entity: Entity | None
    proper: bool
    counted: bool
    """Whether it follows a number, as a unit does."""


class _Unit(Struct, frozen=True, gc=False):
    start: int
    end: int
    letter: str
    entity: Entity | None = None
    plural: bool = False


def find_phrases(sentence: Sentence, tags: Sequence[str]) -> Iterator[Phrase]:
    units = list(_units(sentence, tags))
    letters = "".join(unit.letter for unit in units)
    for found in _TERM.finditer(letters):
        first, last = units[found.start()], units[found.end() - 1]
        key = _key(sentence.text[first.start : last.end], last.plural)
        entity = first.entity if found[0] in ("H", "O", "OL") else None
        counted = letters.endswith("9", 0, found.start())
        yield Phrase(first.start, last.end, key, entity, last.letter != "N", counted)


def is_date(key: str) -> bool:
    return key.rpartition(" ")[2] in word_set("dates")


def _units(sentence: Sentence, tags: Sequence[str]) -> Iterator[_Unit]:
    """A topic is no unit, since it is often the start of a longer phrase."""
    names = [name for name in reversed(sentence.names) if name.entity.type != "topic"]
    covered = 0
    for token, tag in zip(TOKEN.finditer(sentence.text), tags, strict=True):
        start, end = token.span()
        while names and names[-1].start < end:
            name = names.pop()
            yield _Unit(name.start, name.end, "OH"[name.entity.type == "person"], name.entity)
            covered = name.end
        if start >= covered:
            yield _Unit(start, end, _letter(token[0], tag), None, tag == "NNS")


@lru_cache(maxsize=1 << 17)
def _letter(word: str, tag: str) -> str:
    lower, letter = word.lower(), _LETTERS.get(tag, "-")
    if _ORDINAL.fullmatch(lower):
        return "-"
    if letter == "9":
        return "-" if _YEAR.fullmatch(word) else letter
    # A forgotten name has been blanked out.
    if not 1 < len(word) <= _LONGEST_WORD or not re.search(rf"[^\W\d_{BLANK}]", word):
        return "-"
    # The tagger knows English alone, and takes any word of a script without capitals for a noun.
    if lower == word.upper():
        return "-"
    if word in ("vice", "deputy"):
        return "A"
    if letter == "A" and lower in word_set("empty-adjectives"):
        return "-"
    if letter == "P" and word.islower():
        return "N"
    if letter == "P" and lower in _date_names():
        return "D"
    return "L" if letter == "P" and lower in legal_forms() else letter


@cache
def _date_names() -> frozenset[str]:
    months, days, *_ = word_lines("dates")
    return frozenset((*months, *days))


@lru_cache(maxsize=1 << 17)
def _key(written: str, plural: bool) -> str:
    return singular(name_key(written)) if plural else name_key(written)


def singular(key: str) -> str:
    """By the regular endings. A key only has to be the same for both numbers."""
    return re.sub(r"(?<=ss|sh|ch|.x)es$|(?<![siu])s$", "", re.sub(r"(?<=\w\w)ies$", "y", key))
