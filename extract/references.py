"""Bibliographic references: their authors, title and year, in the usual styles."""

import re

from msgspec import Struct

from corder.base.packing import fingerprint
from corder.text.wordlists import word_set
from corder.text.words import name_key

_LONGEST_REFERENCE = 1500
_PARTICLE = "|".join(sorted(word_set("particles"), key=len, reverse=True))
_CAPITAL = r"[^\W\d_a-z]"
# An initial keeps its full stop. That after a whole word ends the authors.
_WORD = rf"(?:(?:-?{_CAPITAL}\.){{1,4}}|{_CAPITAL}(?:[^\W\d_]|['’*†-])*+|(?:{_PARTICLE})(?= ))"
_NAME = rf"{_WORD}(?: {_WORD}){{0,4}}+"
_NAMES = rf"{_NAME}(?:(?:[,;]? (?:and|&) |[,;] ){_NAME})*+(?:,? (?:et al\.?|and others))?"
# As in "Norvell I, Brekke TA", where the last full stop is no initial's.
_BARE_INITIALS = rf"(?:(?:{_PARTICLE}) )*+{_CAPITAL}[\w'’-]+ [A-Z]{{1,3}}(?: [JS]r)?"
_VANCOUVER = rf"(?:{_BARE_INITIALS}, )++(?:{_BARE_INITIALS}|et al)(?=\. )"
_YEAR = re.compile(r"(?<![\w/.:-])(?:19[5-9]|20[0-4])\d(?=[a-z]?\b)(?![/-]\d|\.\d)")
_QUOTED = r"[“\"‘](?P<quoted>[^“”\"\n]{8,300}?)[.,]?[”\"’](?!\w)"
_AUTHORS_FIRST = re.compile(
    rf"(?:\[[\w+]{{1,20}}\] |\d{{1,3}}[.)] |[-*•] )?(?P<authors>{_VANCOUVER}|{_NAMES})"
    r"(?P<stop>[.,:]?)\s(?P<year>\(?(?:19|20)\d\d[a-z]?\)?[.,:]?\s)?"
    rf"(?:{_QUOTED}|(?P<title>[^\W_](?:[^.?!\n]|[.?!](?=\S)){{11,300}}+))"
)
_TITLE_FIRST = re.compile(
    rf"(?:{_QUOTED}[.,]?\s(?:by )?|(?P<title>[^\n]{{12,250}}?)(?:\n|\. ))"
    rf"(?P<authors>{_NAMES})(?=[.\n]|,? ?\(?\d|, [Ii]n |$)"
)
_ABBREVIATED = re.compile(rf"\b{_CAPITAL}\.|\w {_CAPITAL}{{1,3}}(?:,|$)|et al")
_SEVERAL = re.compile(r"\w \w.*(?:,| and| &) \S+ \w")
_SHORTEST_TITLE = 3


class Reference(Struct, frozen=True, array_like=True, gc=False):
    """The parts of a reference, by their characters in its block. The venue is all that follows."""

    authors: tuple[int, int]
    title: tuple[int, int]
    year: int

    @property
    def venue(self) -> int:
        return max(self.authors[1], self.title[1])


def parse_reference(text: str) -> Reference | None:
    """The reference that a block is, if it is one."""
    if len(text) > _LONGEST_REFERENCE or not (years := _YEAR.findall(text)):
        return None
    found = _AUTHORS_FIRST.match(text)
    if found and _follows_a_style(found):
        return _reference(found, (found["year"] or "").strip("(.,: ")[:4] or years[-1])
    found = _TITLE_FIRST.match(text)
    if found and _SEVERAL.search(found["authors"]) and _YEAR.search(text, found.end()):
        return _reference(found, years[-1])
    return None


def _follows_a_style(found: re.Match[str]) -> bool:
    """Whether names and what follows are set as no sentence is."""
    authors, title = found["authors"], found["title"] or ""
    is_closed = found["stop"] in (".", ":") or authors.endswith(".")
    if " " not in authors or title[:1].islower():
        return False
    if found["year"] or found["quoted"]:
        return bool(found["stop"]) or is_closed or (found["year"] or "").startswith("(")
    is_list = _SEVERAL.search(authors) or _ABBREVIATED.search(authors)
    return bool(is_list) and (is_closed or bool(found["stop"] and _ABBREVIATED.search(authors)))


def _reference(found: re.Match[str], year: str) -> Reference | None:
    title = found.span("quoted" if found["quoted"] else "title")
    is_long = len(found.string[slice(*title)].split()) >= _SHORTEST_TITLE or found["quoted"]
    return Reference(found.span("authors"), title, int(year)) if is_long else None


def work_key(title: str) -> int:
    """A number that is the same wherever a work is listed."""
    return fingerprint(name_key(title))
