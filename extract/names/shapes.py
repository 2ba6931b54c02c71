"""What the letters and words of a string say about it, whatever stands around it."""

import re
from typing import Literal

from corder.base.entities import LONGEST_NAME
from corder.extract.names.vocabulary import word_list
from corder.extract.variants.people import PARTICLES
from corder.extract.words import name_key

Head = Literal["organization", "unit", "thing"]

TITLES = word_list("titles")
_ORGANIZATIONS = word_list("organizations")
_UNITS = word_list("units")
_THINGS = word_list("things")
_TEAMS = word_list("teams")
_NOBODY = word_list("nobody")

_FIRST_WORD = re.compile(r"(\w+)\.?[ -]+(?=\w)")
_TAIL = re.compile(r"(?:['’][sS]|[\s,;:.'’\"“”(-])+$")
_NAME_PART = re.compile(r"(?:[dl]['’]|[ae]l-)?([^\W\d_])(?:[^\W\d_]|[.'’-])*,?")
_AFTER_HEAD = re.compile(r" (?:of|for|on|in|at|de|fur) .*")
_CONTACT = re.compile(r"\w@[\w-]+\.\w|://|\bwww\.|(?:\d[\s().-]{0,2}){7}")
_ASIDE = re.compile(r"\s*[(<][^()<>]*[)>]")


def trim(text: str) -> tuple[int, int, bool]:
    """The name's start and end, less "the", titles and a possessive, and if it had a title."""
    start, titled = 0, False
    while (first := _FIRST_WORD.match(text, start)) and _leads(first[1], text[first.end() :]):
        start, titled = first.end(), titled or first[1].lower() != "the"
    tail = _TAIL.search(text, start)
    return start, tail.start() if tail else len(text), titled


def _leads(word: str, rest: str) -> bool:
    """Capitals ("MS Azure") make no title, unless the whole name is in them."""
    lower = word.lower()
    return lower == "the" or (lower in TITLES and (rest.isupper() or not word.isupper()))


def trimmed(text: str) -> str:
    start, end, _ = trim(text)
    return text[start:end]


def author_name(author: str) -> str:
    """The name in a byline, without an address or affiliation after it. Empty for no one."""
    name = trimmed(_ASIDE.split(author.strip()[:LONGEST_NAME])[0]).removeprefix("@")
    return name if may_be_name(name) and name.lower() not in _NOBODY else ""


def may_be_name(text: str) -> bool:
    """E-mail addresses, phone numbers and the like never are."""
    return (
        1 < len(text) <= LONGEST_NAME
        and text.isprintable()
        and any(map(str.isalpha, text))
        and not _CONTACT.search(text)
    )


def is_full_name(text: str) -> bool:
    """Whether it is spelt as a person's name is: two to six capitalised words, no digits."""
    parts = [part for part in text.split(" ") if part not in PARTICLES]
    return (
        2 <= len(parts) <= 6
        and all((found := _NAME_PART.fullmatch(part)) and found[1].isupper() for part in parts)
        and any(len(part.strip(".,")) > 1 for part in parts)
    )


def is_acronym(text: str) -> bool:
    return " " not in text and 2 * sum(map(str.isupper, text)) > len(text) > 1


def head(text: str) -> Head | None:
    """What kind of thing the name's own words say it is."""
    key = name_key(text)
    words, last = key.split(), _AFTER_HEAD.sub("", key).rpartition(" ")[2]
    if len(words) < 2:
        return None
    if last in _THINGS:
        return "thing"
    if any(word in _ORGANIZATIONS and (len(word) > 3 or word == words[-1]) for word in words):
        return "organization"
    return "unit" if last in _UNITS else None


def is_team(author: str) -> bool:
    words = name_key(author).split()
    return head(author) in ("organization", "unit") or not _TEAMS.isdisjoint(words[1:])


def starts_sentence(text: str, start: int) -> bool:
    before = text[max(start - 4, 0) : start].rstrip(" \"“'‘([")
    return not before or before[-1] in ".!?:\n"


def spells(acronym: str, name: str) -> bool:
    """Whether the acronym's letters occur in order in the name, from its first."""
    letters, rest = name_key(acronym).replace(" ", ""), iter(name_key(name))
    return name_key(name)[:1] == letters[:1] and all(letter in rest for letter in letters)


def initials(name: str) -> str:
    return "".join(word[0] for word in re.split(r"[ -]+", name) if word[:1].isupper())
