"""What the words around a name say about it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corder.extract.names.shapes import TITLES, is_acronym, is_full_name, spells, starts_sentence
from corder.extract.names.sightings import Sighting
from corder.extract.names.signals import Signal, pair
from corder.extract.names.vocabulary import lines, word_list

Clue = tuple[Signal, str]

_SURE = 0.7
_REACH = 32
_AFTER = re.compile(
    r"[ -](?P<word>[^\W\d]+)\b| (?P<version>v?\d{1,2}\.[\dx]|v\d)|(?P<call>\(|\.[a-z_]|::)"
)
_YEAR = re.compile(r"(?: ?20| ?['’])\d\d\b")
_MEMBER = re.compile(r"(?:\w\.|::)$")
_FUNCTION_WORDS = word_list("function-words")
_LIST_GAPS = {", ", " and ", ", and ", " & ", "; ", "\n"}


def _read_cues() -> dict[str, Signal]:
    cues: dict[str, Signal] = {}
    signal = Signal.SEEN
    for line in lines("cues"):
        if line.startswith("["):
            signal = Signal(line.strip("[]"))
        else:
            cues |= dict.fromkeys(line.split(", "), signal)
    return cues | {f"{title}{stop} _": Signal.TITLED for title in TITLES for stop in ("", ".")}


_CUES = _read_cues()


def cues(text: str, sighting: Sighting) -> Iterator[Signal]:
    """Signals from the words just before and just after."""
    before = text[max(sighting.start - _REACH, 0) : sighting.start].rpartition("\n")[2].lower()
    after = _AFTER.match(text, sighting.end)
    if starts_sentence(text, sighting.start):
        yield Signal.OPENING
    if sighting.cited:
        yield Signal.CITED
    if sighting.titled:
        yield Signal.TITLED
    elif not (after and after["word"]) or after["word"] in _FUNCTION_WORDS:
        # In "using SSL sockets", the word before says nothing of SSL.
        yield from _cues_before(before)
    if after and after["version"]:
        yield Signal.VERSIONED
    elif (after and after["call"]) or _MEMBER.search(before[-2:]):
        yield Signal.CODE
    elif after and (cue := _CUES.get(f"_ {after['word']}")):
        yield cue


def _cues_before(before: str) -> Iterator[Signal]:
    words = before.removesuffix("the ").split(" ")
    if cue := _CUES.get(" ".join(words[-3:]) + "_") or _CUES.get(" ".join(words[-2:]) + "_"):
        yield cue
    if before.endswith("the "):
        yield Signal.ARTICLE


def editions(text: str, sighting: Sighting) -> Iterator[Clue]:
    """What has a year after it, as in "NorCon 2024" or "NC’24", is likely an event."""
    for year in _YEAR.finditer(text, sighting.start, sighting.end + len(" 2024.")):
        if year.start() <= sighting.end:
            yield Signal.EVENT_CUE, text[sighting.start : year.start()]


def company(text: str, sightings: Sequence[Sighting]) -> Iterator[Clue]:
    """Signals from the next name along: in a list, or in brackets."""
    for first, second in pairwise(sightings):
        gap = text[first.end : second.start]
        if gap in _LIST_GAPS:
            if _is_person(first):
                yield Signal.AMONG_PEOPLE, second.text
            if _is_person(second):
                yield Signal.AMONG_PEOPLE, first.text
        elif gap in (" (", ". (") and text[second.end : second.end + 1] in (")", ",", ";", "/"):
            yield from _bracketed(first, second)


def _bracketed(outer: Sighting, inner: Sighting) -> Iterator[Clue]:
    for short, long in ((inner, outer), (outer, inner)):
        expands = " " in long.text and not _is_person(long)
        if expands and is_acronym(short.text) and spells(short.text, long.text):
            yield Signal.DEFINITION, pair(short.text, long.text)
            return
    if _is_person(outer):
        yield Signal.AFFILIATION, inner.text
    if is_full_name(outer.text) and inner.guess.organization > 0.5:
        yield Signal.AFFILIATED, outer.text


def _is_person(sighting: Sighting) -> bool:
    return sighting.cited or (sighting.guess.person > _SURE and " " in sighting.text)
