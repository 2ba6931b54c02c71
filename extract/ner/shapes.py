"""What the letters and words of a string say about it, whatever stands around it."""

import re
from typing import Literal

from corder.base.entities import LONGEST_NAME
from corder.extract.resolution.person_names import PARTICLES
from corder.text.wordlists import ANY_LANGUAGE, word_set
from corder.text.words import name_key

Head = Literal["organization", "unit", "thing", "generic"]

TITLES = word_set("titles", ANY_LANGUAGE)
_DOUBTFUL_TITLES = word_set("ambiguous-titles")
_ORGANIZATIONS = word_set("organization-heads")
_UNITS = word_set("unit-heads")
_COMPANIES = word_set("company-suffixes")
_MODIFIERS = word_set("organization-modifiers")
_GENERIC = _MODIFIERS | _ORGANIZATIONS | _UNITS | _COMPANIES
_THINGS = word_set("other-heads")
_TEAMS = word_set("team-words")
_REMARK = re.compile(r"^[A-Z]\S*(?: [a-z]+){5}")
_NOBODY = word_set("placeholder-authors")

_FIRST_WORD = re.compile(r"(\w+)\.?[ -]+(?=\w)")
_TAIL = re.compile(r"(?:['’][sS]|(?<!\b[^\W\d])\.|[\s,;:'’\"“”(-])+$")
_NAME_PART = re.compile(r"(?:[dl]['’]|[ae]l-)?([^\W\d_])(?:[^\W\d_]|[.'’-])*,?")
_AFTER_HEAD = re.compile(r" (?:of|for|on|in|at|de|fur) .*")
_EVENT = re.compile(
    r"[a-z](?:Conf?|Fest|Week|Days|Camp)\b|(?:Summer|Winter) School| (?:19|20)\d\d$"
)
_CONTACT = re.compile(r"\w@[\w-]+\.\w|://|\bwww\.|(?:\d[\s().-]{0,2}){7}")
_ASIDE = re.compile(r"\s*[(<][^()<>]*[)>]")


def trim(text: str) -> tuple[int, int, bool]:
    """The name's start and end, less "the", titles and a possessive, and if it had a title."""
    start, titled = 0, False
    while (first := _FIRST_WORD.match(text, start)) and _leads(first[0], text[first.end() :]):
        start, titled = first.end(), titled or first[1].lower() != "the"
    tail = _TAIL.search(text, start)
    return start, tail.start() if tail else len(text), titled


def _leads(word: str, rest: str) -> bool:
    """Whether a first word, with what follows it up to the next, is no part of the name."""
    bare = word.rstrip(". -").lower()
    title = bare in TITLES or (bare in _DOUBTFUL_TITLES and ("." in word or " " in rest))
    # Capitals ("MS Azure") make no title, unless the whole name is in them.
    return bare == "the" or (title and rest[0].isupper() and (rest.isupper() or not word.isupper()))


def bare_name(text: str) -> str:
    """The trimmed text, or nothing if it cannot be a name."""
    start, end, _ = trim(text) if len(text) <= LONGEST_NAME else (0, 0, False)
    return text[start:end] if may_be_name(text[start:end]) else ""


def author_name(author: str) -> str:
    """The name in a byline, without an address or affiliation after it. Empty for no one."""
    name = bare_name(_ASIDE.split(author[: 2 * LONGEST_NAME])[0].strip()).removeprefix("@")
    return "" if _is_nobody(name.lower()) or _REMARK.search(name) else name


def _is_nobody(name: str) -> bool:
    return name in _NOBODY or name.endswith(("[bot]", " bot", "-bot", " automation"))


def may_be_name(text: str) -> bool:
    """Whether a text could be a name, unlike an e-mail address or a phone number."""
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


def head(text: str) -> Head | None:
    """What kind of thing the name's own words say it is."""
    key = name_key(text)
    words, last = key.split(), _AFTER_HEAD.sub("", key).rpartition(" ")[2]
    if _EVENT.search(text):
        return "thing"
    if _GENERIC.issuperset(words):
        return "generic"
    if last in _THINGS or words[-1] in _MODIFIERS:
        return "thing"
    if len(words) < 2:
        return None
    if last in _ORGANIZATIONS or words[-1] in _COMPANIES:
        return "organization"
    return "unit" if last in _UNITS or words[0] in _ORGANIZATIONS else None


def core(name: str) -> str:
    """A name without "Project" before it or a legal form after it."""
    rest, _, last = name.rpartition(" ")
    return rest.rstrip(",") if last.lower() in _COMPANIES else name.removeprefix("Project ")


def is_team(author: str) -> bool:
    words = name_key(author).split()
    return head(author) in ("organization", "unit") or not _TEAMS.isdisjoint(words[1:])
