"""Rosters: lists of names in which each stands for another person, however alike they are."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from corder.base.packing import fingerprint
from corder.extract.ner.candidates import CandidateMention
from corder.extract.ner.context import Observation
from corder.extract.ner.shapes import author_name, bare_name, is_full_name
from corder.extract.ner.signals import Signal, pair
from corder.extract.page import BlockExtent, Page
from corder.text.words import name_key

OWN_PAGES = "own page"
"""The roster of those who have a page that is headed by their name."""

_SEPARATOR = re.compile(r"(?: \([^()]*\))?(?:[,;] (?:and |& )?| (?:and|[&·•|/]) |\n)")
_SUBTITLE = re.compile(r"[,:] |\s[|·•»–—(-]")
_SENTENCE_GOES_ON = re.compile(r"['’]s| [a-z]")
_MOST_REPEATS = 0.2
"""A list that repeats more of its names is one of works or talks, where spellings vary."""


def roster_signals(page: Page, candidates: Sequence[CandidateMention]) -> Iterator[Observation]:
    """A signal for each name that shares a word with another on its roster."""
    names = [one for one in candidates if is_full_name(one.text)]
    authors = list(filter(is_full_name, map(author_name, page.authors)))
    for roster in (authors, *_enumerations(page.text, names), *_siblings(page, names)):
        distinct = sorted(set(roster))
        if len(distinct) > 1 and len(distinct) >= (1 - _MOST_REPEATS) * len(roster):
            label = f"{fingerprint(repr(distinct)):x}"
            yield from ((Signal.ROSTER, pair(label, name)) for name in _look_alikes(distinct))
    if is_full_name(owner := _main_heading(page)):
        yield Signal.ROSTER, pair(OWN_PAGES, owner)


def _enumerations(text: str, names: Sequence[CandidateMention]) -> Iterator[list[str]]:
    """Each run of names with nothing but commas and the like between them."""
    run = [name.text for name in names[:1]]
    for last, name in pairwise(names):
        if not _SEPARATOR.fullmatch(text, last.end, name.start):
            yield run
            run = []
        run.append(name.text)
    yield run


def _siblings(page: Page, names: Sequence[CandidateMention]) -> Iterator[list[str]]:
    """The names that each open one of a section's blocks, or one of the headings of a level."""
    starts = [name.start for name in names]
    lists = defaultdict(list)
    section = 0
    for block in page.blocks if len(names) > 1 else ():
        section += block.kind == "heading"
        inside = names[bisect_left(starts, block.start) : bisect_left(starts, block.end)]
        if inside and _is_entry_for(inside, block, page.text):
            lists[block.kind, block.level or section].append(inside[0].text)
    return iter(lists.values())


def _is_entry_for(names: Sequence[CandidateMention], block: BlockExtent, text: str) -> bool:
    """Whether a block is about the first of its names, and names no other person."""
    first, *others = names
    if any(other.cited or other.guess.person > other.guess.organization for other in others):
        return False
    opens = " " not in text[block.start : first.start].rpartition("\n")[2].strip()
    return opens and (block.kind != "text" or not _SENTENCE_GOES_ON.match(text, first.end))


def _look_alikes(names: Sequence[str]) -> list[str]:
    words = {name: set(name_key(name).split()) for name in names}
    bearers = Counter(word for own in words.values() for word in own)
    return [name for name in names if any(bearers[word] > 1 for word in words[name])]


def _main_heading(page: Page) -> str:
    headings = (page.text[block.start : block.end] for block in page.blocks if block.level == 1)
    return bare_name(_SUBTITLE.split(next(headings, page.title))[0])
