"""Given names: their nicknames, and those in which one letter makes another name."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from corder.extract.resolution.person_names import PersonName
from corder.text.wordlists import word_lines, word_set

_PINYIN = (
    r"(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])?"
    r"(?:i[ao]ng|uang|[aeio]ng|[iu]an|iao|uai|[aeiu]n|a[io]|ei|ou|i[aeu]|u[aeio]|[aeiou])"
)
_CHINESE_SURNAME, _CHINESE_GIVEN = re.compile(_PINYIN), re.compile(f"(?:{_PINYIN}){{1,2}}")
_JAPANESE = re.compile(r"(?:(?:[kgnhbpmr]y|[sc]h|ts|kk|tt|[kgsztdnhbpmyrwfj])?[aiueo]n?){2,}")
_ROMANISING = re.compile(r"(?<=[sc])h|(?<=t)s|(?<=o)[ou]|(?<=u)u")
_LONGEST_SYLLABLE = 5
_SURNAMES = word_set("east-asian-surnames")
_LONGEST_CLIPPING = 5
"""Chris is short for something. Nathan and Dennis are names of their own."""


def is_syllabic(name: PersonName) -> bool:
    """Whether it is spelt as a Chinese, Korean or Vietnamese name is, in either order."""
    first, last = name.given, name.parts[-1]
    return not _SURNAMES.isdisjoint((name.parts[0], last)) or any(
        _CHINESE_SURNAME.fullmatch(family) and _CHINESE_GIVEN.fullmatch(given)
        for given, family in ((first, last), (last, first))
    )


def is_japanese(name: PersonName) -> bool:
    """Whether each part is spelt as romanised Japanese is. Some other names are too."""
    return all(_JAPANESE.fullmatch(part) for part in name.parts)


def romanised(name: PersonName) -> str:
    """A Japanese name, less the choices that its romanisations differ in: shi or si, ou or o."""
    return _ROMANISING.sub("", "".join(name.parts)).replace("fu", "hu").replace("ci", "ti")


def is_western(part: str) -> bool:
    """Whether a part of a syllabic name is none of its syllables, as Shelley is not."""
    if part in _SURNAMES or _CHINESE_SURNAME.fullmatch(part):
        return False
    is_long = len(part) > _LONGEST_SYLLABLE and not _CHINESE_GIVEN.fullmatch(part)
    return is_long or (len(part) > 3 and is_given_name(part))


def is_given_name(word: str) -> bool:
    """Whether it is a usual English given name."""
    return word in related_names()


@cache
def familiar_forms() -> dict[str, tuple[str, ...]]:
    """The names that safely stand for each other: Bob and Rob for Robert, and Robert for each."""
    clipped = ((formal, short) for formal, short in _nicknames() if _is_clipping(short, formal))
    listed = ((formal, short) for formal, *shorts in word_lines("nicknames") for short in shorts)
    return _both_ways((*clipped, *listed))


@cache
def related_names() -> dict[str, tuple[str, ...]]:
    """The names that have ever stood for each other, as Nathan has for Jonathan."""
    return _both_ways(_nicknames())


@cache
def _nicknames() -> list[tuple[str, str]]:
    from nicknames import NickNamer

    lookup = NickNamer().nickname_lookup
    return [(formal, short) for formal, shorts in lookup.items() for short in shorts]


def _is_clipping(short: str, formal: str) -> bool:
    # A name with one more letter is another name: Julia and Julian.
    return formal.startswith(short) and 1 < len(short) <= min(_LONGEST_CLIPPING, len(formal) - 2)


def _both_ways(pairs: Iterable[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    others = defaultdict(set)
    for first, second in pairs:
        others[first].add(second)
        others[second].add(first)
    return {name: tuple(sorted(names - {name})) for name, names in others.items()}
