"""The noun phrases of a tagged text, with each known name kept whole."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from corder.base.entities import Entity
from corder.extract.keyphrases.phrases import phrase_key
from corder.text.wordlists import date_names, word_set
from corder.text.words import BLANK, TOKEN, name_key

# A text is spelled with a letter for each token or known name, and phrases are found in that:
#   H a person   O another known name   P a proper noun   L a legal form, such as Inc
#   N a noun     A an adjective         D a month or day  9 a number
_NOUN_PHRASE = re.compile(
    r"""H | O L | O P{1,2} (?![PH]) | O | D | P{1,6} L? | A{0,2} N{1,4}""", re.VERBOSE
)
_LETTERS = {"NNP": "P", "NNPS": "P", "NN": "N", "NNS": "N", "JJ": "A", "CD": "9"}
_NO_MODIFIERS = frozenset({"VB", "VBP", "VBZ", "MD", "RB", "JJR", "JJS", "CD", "XX"})
_YEAR = re.compile(r"(?:19|20)\d\d")
_ORDINAL = re.compile(r"\d+(?:st|nd|rd|th)")
_LONGEST_WORD = 40


class Name(Struct, frozen=True, gc=False):
    """A mention, in characters of its sentence."""

    start: int
    end: int
    entity: Entity


class NounPhrase(Struct, frozen=True, gc=False):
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


def noun_phrases(
    text: str, tags: Sequence[str], names: Sequence[Name] = ()
) -> Iterator[NounPhrase]:
    """The noun phrases, given a Penn tag for each `TOKEN` and the known names in order."""
    units = list(_units(text, tags, names))
    letters = "".join(unit.letter for unit in units)
    for found in _NOUN_PHRASE.finditer(letters):
        first, last = units[found.start()], units[found.end() - 1]
        key = name_key(text[first.start : last.end])
        key = phrase_key(key) if last.plural else key
        entity = first.entity if found[0] in ("H", "O", "OL") else None
        counted = letters.endswith("9", 0, found.start())
        yield NounPhrase(first.start, last.end, key, entity, last.letter != "N", counted)


def is_noun_phrase(text: str, tags: Sequence[str], start: int, end: int) -> bool:
    """Whether the candidate at these characters ends in a noun, and holds no verb or adverb."""
    tagged = zip(TOKEN.finditer(text), tags, strict=True)
    own = [tag for token, tag in tagged if token.end() > start and token.start() < end]
    return bool(own) and own[-1].startswith("NN") and _NO_MODIFIERS.isdisjoint(own)


def is_date(key: str) -> bool:
    return key.rpartition(" ")[2] in word_set("dates")


def _units(text: str, tags: Sequence[str], known: Sequence[Name]) -> Iterator[_Unit]:
    """The tokens, with each known name as one.

    A topic is none, as it often starts a longer phrase.
    """
    names = [name for name in reversed(known) if name.entity.type != "topic"]
    covered = 0
    for token, tag in zip(TOKEN.finditer(text), tags, strict=True):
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
    if letter == "A" and (lower in word_set("empty-adjectives") or lower in word_set("stop-words")):
        return "-"
    if letter == "P" and word.islower():
        return "N"
    if letter == "P" and lower in date_names():
        return "D"
    return "L" if letter == "P" and lower in word_set("legal-forms") else letter
