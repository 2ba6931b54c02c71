"""What the words around a name say about it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corder.extract.names.shapes import TITLES, is_acronym, is_full_name, spells
from corder.extract.names.sightings import Sighting
from corder.extract.names.signals import Signal, pair
from corder.extract.names.vocabulary import lines

Clue = tuple[Signal, str]

_SURE = 0.7
_REACH = 32
_NEXT_WORD = re.compile(r" (?:([a-z]+)\b|(v?\d{1,2}\.[\dx]|v\d))")
_LIST_GAPS = {", ", " and ", ", and ", " & ", "; ", "\n"}


def _read_cues() -> dict[str, Signal]:
    cues, signal = {}, Signal.SEEN
    for line in lines("cues"):
        if line.startswith("["):
            signal = Signal(line.strip("[]"))
        else:
            cues |= dict.fromkeys(line.split(", "), signal)
    return cues | {f"{title}{stop} _": Signal.TITLED for title in TITLES for stop in ("", ".")}


_CUES = _read_cues()


def cues(text: str, sighting: Sighting) -> Iterator[Clue]:
    """Signals from the words just before and just after."""
    before = text[max(sighting.start - _REACH, 0) : sighting.start].rpartition("\n")[2].lower()
    words = before.removesuffix("the ").split(" ")
    cue = _CUES.get(" ".join(words[-3:]) + "_") or _CUES.get(" ".join(words[-2:]) + "_")
    if sighting.titled or cue:
        yield cue if cue and not sighting.titled else Signal.TITLED, sighting.text
    if sighting.cited:
        yield Signal.CITED, sighting.text
    if after := _NEXT_WORD.match(text, sighting.end):
        if after[2]:
            yield Signal.VERSIONED, sighting.text
        elif cue := _CUES.get(f"_ {after[1]}"):
            yield cue, sighting.text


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
