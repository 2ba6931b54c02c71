"""One name for each author, from the many ways of listing them."""

import re
from collections.abc import Iterable

from corder.base.entities import LONGEST_NAME
from corder.text.cleaning import tidy
from corder.text.wordlists import word_set

_JOB_TITLES = word_set("job-titles")
# Beyond the author list of the largest physics paper.
_LONGEST_LIST = 200_000

_ADDRESS = re.compile(r"<[^<>]*>|(?<![^\s(,;])(?:[^\s(),;@]+@[^\s(),;]+|https?://[^\s(),;]+)")
_REMARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\bet al\b\.?|\band others\b")
_ON_BEHALF = re.compile(r",? (?:on behalf of|in partnership with|for the) .*")
_AND = re.compile(r",? (?:and|&|with) ")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV|Inc|Ltd|LLC|GmbH)\.?")
_DEGREE = re.compile(r"(?:Ph\.? ?D|MD|MSc|BSc|MBA|Esq)\.?")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+|[A-Z]{1,2}")
BODY_WORD = re.compile(r"\b(?:of|for|Team|Group|Department|Committee|Office|Lab|Institute)\b")


def split_authors(entries: Iterable[str]) -> tuple[str, ...]:
    """Single names, in order and once each, without addresses, job titles or remarks.

    "Norvell, Ida" is one name, and "Ida Norvell, Bo Lund" is two.
    """
    names = (name for entry in entries for name in _names_in(entry[:_LONGEST_LIST]))
    trimmed = (name.strip(" ,:*\"'") for name in names)
    return tuple(dict.fromkeys(filter(_could_be_name, trimmed)))


def is_job_title(text: str) -> bool:
    """True of "Research Fellow" and "Head of Optics", but not of the person "Anthony Head"."""
    words = re.findall(r"\w+", text.lower())
    surname_like = len(words) == 2 and words[1] == "head"
    return not _JOB_TITLES.isdisjoint(words) and not surname_like


def _could_be_name(text: str) -> bool:
    return len(text) <= LONGEST_NAME and any(map(str.isalpha, text))


def _names_in(entry: str) -> list[str]:
    text = _without_extras(entry)
    pieces = [tidy(piece).removeprefix("and ") for piece in re.split(r"[;|\n·•]", text)]
    if len(pieces) > 1 and all(piece.count(",") == 1 for piece in pieces):
        return [", ".join(_between_commas(piece)) for piece in pieces]
    return [name for piece in pieces for name in _names_in_phrase(_ON_BEHALF.sub("", piece))]


def _without_extras(entry: str) -> str:
    text = _ADDRESS.sub("", entry)
    # Feeds and old mail write "ida@lab.example (Ida Norvell)".
    bracketed = re.fullmatch(r"\s*\(([^()]+)\)\s*", text)
    return bracketed[1] if bracketed else _REMARK.sub("", text)


def _names_in_phrase(phrase: str) -> list[str]:
    sides = _AND.split(phrase)
    if BODY_WORD.search(phrase) and any(" " not in side for side in sides):
        sides = [phrase]  # "Centre for Ecology and Hydrology"
    groups = [_between_commas(side) for side in sides]
    if all(map(_is_family_first, groups)):
        return [", ".join(g[at : at + 2]) for g in groups for at in range(0, len(g), 2)]
    return [name for group in groups for name in group]


def _between_commas(text: str) -> list[str]:
    parts: list[str] = []
    for part in filter(None, map(str.strip, text.split(","))):
        if parts and _SUFFIX.fullmatch(part):
            parts[-1] += f" {part}"
        elif not parts or not (_DEGREE.fullmatch(part) or is_job_title(part)):
            parts.append(part)
    return parts


def _is_family_first(parts: list[str]) -> bool:
    """Whether the parts pair off as "Family, Given"."""
    pairs = zip(parts[::2], parts[1::2], strict=False)
    return len(parts) % 2 == 0 and all(_is_one_name(*pair) for pair in pairs)


def _is_one_name(family: str, given: str) -> bool:
    if "@" in family + given or not given[0].isupper():
        return False
    particle = family[0].islower() and not family.islower()
    return " " not in family or " " not in given or particle or bool(_INITIALS.fullmatch(given))
