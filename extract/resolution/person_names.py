"""A person's name, taken apart."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct

from corder.text.wordlists import ANY_LANGUAGE, word_set
from corder.text.words import fold

_TITLES = word_set("titles", ANY_LANGUAGE) | word_set("ambiguous-titles")
_CREDENTIALS = word_set("credentials")
PARTICLES = word_set("particles")
_SURNAMES = word_set("east-asian-surnames")
_GENERATIONS = {"jr": "jr", "junior": "jr", "sr": "sr", "ii": "ii", "iii": "iii", "iv": "iv"}
_SPECIAL = _TITLES | _CREDENTIALS | PARTICLES | set(_GENERATIONS)

_PLAIN = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+")
_ASIDE = re.compile(r"\([^()]*\)|[\"“][^\"“”]*[\"”]|['’]s$|\bPh\.? ?D\b\.?|(?<=, )M\.D\.")
_AFTER_STOP = re.compile(r"(?<=\.)(?=\w)")
_AFTER_MC = re.compile(r"(?<=\bMc) ")
_ABBREVIATION = re.compile(r"^(?!St\.)([A-Z])[a-z]{1,2}\.$")
_APOSTROPHES = re.compile(r"['’′ʼ`´]")
_VIETNAMESE = re.compile("[ơư\u1ea0-\u1ef9]", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W_]+")


class NameParts(NamedTuple):
    """A name's parts as written. One word alone is a family name, and `given` is one name."""

    given: str
    family: str


class PersonName(Struct, frozen=True, gc=False):
    written: tuple[str, ...]
    """The words without titles, given names first."""
    parts: tuple[str, ...]
    """The same, folded, cut at hyphens, and without particles. An initial is one letter."""
    first: int
    """How many parts make up the first given name: two in Jean-Pierre."""
    key: str
    """Shared by spellings that differ in case, accents, titles, spaces and punctuation."""
    ordered: bool = False
    """Whether a comma, capitals or initials show which name is the family's."""
    generation: str = ""
    tones: tuple[str, ...] = ()
    """The words of a Vietnamese name that carry marks, in lower case. Hùng is not Hưng."""

    @property
    def given(self) -> str:
        return "".join(self.parts[: self.first])

    @property
    def is_full(self) -> bool:
        """Whether it has a family name and spells a given name out."""
        return len(self.parts) > self.first and len(self.parts[0]) > 1


def name_parts(text: str) -> NameParts:
    """The given and family names of "Dr. Ida M. van Norvell" or "van Norvell, Ida"."""
    words = parse_person(text).written
    if len(words) < 2:
        return NameParts("", "".join(words))
    return NameParts(words[0], " ".join(words[_family_start(words) :]))


def _family_start(words: Sequence[str]) -> int:
    start = len(words) - 1
    while start > 1 and _is_particle(words[start - 1]):
        start -= 1
    return start


def is_handle(text: str) -> bool:
    return text.startswith("@") or (text[:1].islower() and " " not in text)


def person_key(text: str) -> str:
    return parse_person(text).key


@lru_cache(maxsize=1 << 18)
def parse_person(text: str) -> PersonName:
    if _PLAIN.fullmatch(text) and _SPECIAL.isdisjoint(parts := text.lower().split()):
        return PersonName(tuple(text.split()), tuple(parts), 1, "|".join(parts))
    if is_handle(text):
        handle = fold(text.lstrip("@"))
        return PersonName((text,), (handle,), 1, f"@{handle}")
    sections, generation = _sections(text)
    words, ordered = _given_first(sections)
    return from_words(words or [text], ordered, generation)


def from_words(words: list[str], ordered: bool = False, generation: str = "") -> PersonName:
    pieces = [*(_pieces(_ABBREVIATION.sub(r"\1", word)) for word in words[:-1]), _pieces(words[-1])]
    tones = _tones(words)
    key = " ".join(filter(None, (_key(words, pieces), generation, *tones)))
    rest = [part for word in pieces[1:] for part in word]
    if len(rest) > 1:
        rest = [part for part in rest[:-1] if len(part) < 2 or part not in PARTICLES] + rest[-1:]
    if words[1:] and not words[-1].islower() and PARTICLES.issuperset(words[:-1]):
        # "van der Meulen" is a surname alone.
        return PersonName(tuple(words), tuple(pieces[-1]), len(pieces[-1]), key, True, generation)
    parts = (*pieces[0], *rest)
    return PersonName(tuple(words), parts, len(pieces[0]), key, ordered, generation, tones)


def _key(words: Sequence[str], pieces: Sequence[list[str]]) -> str:
    """The letters, with a stop after each initial and a bar before the family name.

    Without those, "A. Nalee" would be "Ana Lee", and "Lin An" would be "Li Nan".
    """
    spelt = ["".join([part if len(part) > 1 else f"{part}." for part in word]) for word in pieces]
    start = _family_start(words)
    return "|".join(filter(None, ("".join(spelt[:start]), "".join(spelt[start:]))))


def _tones(words: Sequence[str]) -> tuple[str, ...]:
    marked = [word.lower() for word in words if not word.isascii()]
    is_vietnamese = marked and (_VIETNAMESE.search("".join(marked)) or fold(words[0]) in _SURNAMES)
    return tuple(sorted(marked)) if is_vietnamese else ()


def _pieces(word: str) -> list[str]:
    return _LETTERS.findall(_APOSTROPHES.sub("", fold(word))) or [word]


def turned(name: PersonName) -> PersonName:
    """The name as it reads if its first word is the family name."""
    cut = len(list(takewhile(_is_particle, name.written[:-2]))) + 1
    return from_words([*name.written[cut:], *name.written[:cut]], True, name.generation)


def _sections(text: str) -> tuple[list[list[str]], str]:
    """The words between commas, less titles and credentials, and any "Jr."."""
    text = _AFTER_STOP.sub(" ", _ASIDE.sub(" ", unicodedata.normalize("NFC", text)))
    sections = [section.split() for section in _AFTER_MC.sub("", text).split(",")]
    count, generation = sum(map(len, sections)), ""
    for words in sections:
        while words and count > 1 and _is_title(words[0], count, len(words)):
            del words[0]
            count -= 1
        while words and count > 2 and _is_suffix(words[-1]):
            generation = _GENERATIONS.get(_bare(words.pop()), generation)
            count -= 1
    return [words for words in sections if words], generation


def _is_title(word: str, in_name: int, in_section: int) -> bool:
    # "Nat" and "Phil" are names too, so a short title needs a full stop or a whole name after it.
    bare = _bare(word).partition("-")[0]
    if bare not in _TITLES or (in_section == 1 and not word.endswith(".")):
        return False
    is_a_name_too = (len(bare) == 3 and bare not in ("mrs", "sir")) or bare == "phil"
    return word.endswith(".") or not is_a_name_too or in_name > 3


def _is_suffix(word: str) -> bool:
    return _bare(word) in _GENERATIONS or (_bare(word) in _CREDENTIALS and not word.istitle())


def _bare(word: str) -> str:
    return word.lower().replace(".", "")


def _given_first(sections: list[list[str]]) -> tuple[list[str], bool]:
    if len(sections) > 1:
        return [*_spread_initials(sections[1], sections[0]), *sections[0]], True
    words = sections[0] if sections else []
    if len(words) < 2:
        return words, False
    if _is_initial(words[0]):
        return words, True
    words = _spread_initials(words, words)
    cut = _family_length(words)
    return [*words[cut:], *words[:cut]], cut > 0


def _family_length(words: list[str]) -> int:
    """How many words of family name open "NORVELL Ida", "Norvell I. M." or "Norvell Ida M."."""
    capitals = len(list(takewhile(_is_capitals, words)))
    if 0 < capitals < len(words) and not any(map(_is_capitals, words[capitals:])):
        return capitals
    if _is_initial(words[-1]):
        return min(len(list(takewhile(_is_particle, words))) + 1, len(words) - 1)
    return 0


def _is_particle(word: str) -> bool:
    return word.lower() in PARTICLES


def _spread_initials(words: list[str], others: list[str]) -> list[str]:
    """Read "IM" as "I. M.", unless the whole name is in capitals or it may be a name itself."""
    if all(word.isupper() for word in others):
        return words
    return [
        part
        for word in words
        for part in (
            [f"{letter}." for letter in word]
            if 1 < len(word) < 4 and word.isalpha() and word.isupper() and _are_initials(word)
            else [word]
        )
    ]


def _are_initials(capitals: str) -> bool:
    """Whether capitals are initials, as JK and AB are, and not a family name such as LI or KIM."""
    is_short = len(capitals) == 2 and capitals.lower() not in _SURNAMES
    return is_short or not set("AEIOUY") & set(capitals[1:])


def _is_initial(word: str) -> bool:
    if len(word) > 2 and word[1].isalpha():
        return False
    return all(len(letters) == 1 and letters.isupper() for letters in _LETTERS.findall(word))


def _is_capitals(word: str) -> bool:
    return word.isupper() and not _is_initial(word)
