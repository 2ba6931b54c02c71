"""Sections that are entries: each talk of a programme, and each person of a team's page."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from corder.crawler.documents import Block
from corder.extract.labels import label_of

_NAME = r"(?:(?:Dr|Prof)\.? )?[^\W\d_a-z][^\W\d_]+(?:[ '’-][^\W\d_a-z][^\W\d_]*\.?){1,3}"
_SPEAKER = re.compile(
    rf"(?i:(?:speakers?|presenters?|presented by|by):? ){_NAME}"
    rf"|{_NAME}(?:(?:, | and ){_NAME})*(?: \([^()]+\)|, [^\W\d_a-z][^.]*)$"
)
_PERSON = re.compile(rf"{_NAME}(?:$|,| [(–—|-])")
_LONGEST_BYLINE = 200
_FIRST_ENTRY = 1 << 29
"""Sections are numbered from here, apart from the entries that markup gives."""


def with_section_entries(blocks: Sequence[Block], title: str) -> Sequence[Block]:
    """The blocks, with each such section as an entry around the entries inside it."""
    entries = dict(_entries(blocks, label_of(title) in ("team", "directory")))
    if not entries:
        return blocks
    placed, heading = [], None
    for at, block in enumerate(blocks):
        if heading is not None and 0 < block.level <= blocks[heading].level:
            heading = None
        if heading is None and at in entries:
            heading = at
        path = block.entry if heading is None else (entries[heading], *block.entry)
        placed.append(replace(block, entry=path))
    return placed


def is_section(entry: int) -> bool:
    return _FIRST_ENTRY <= entry < 2 * _FIRST_ENTRY


def _entries(blocks: Sequence[Block], is_directory: bool) -> Iterator[tuple[int, int]]:
    """Each heading's position and entry, on a level where most sections open with a person."""
    levels: dict[int, dict[int, bool]] = defaultdict(dict)
    for at, block in enumerate(blocks[:-1]):
        if block.level > 1 and not (block.entry or block.margin):
            opening = (b.text for b in blocks[at + 1 : at + 3] if len(b.text) <= _LONGEST_BYLINE)
            is_person = is_directory and _PERSON.match(block.text) and not label_of(block.text)
            is_talk = not blocks[at + 1].level and any(map(_SPEAKER.match, opening))
            levels[block.level][at] = bool(is_person or is_talk)
    for headings in levels.values():
        if 2 * sum(headings.values()) > max(len(headings), 2):
            yield from ((at, _FIRST_ENTRY + at) for at, is_entry in headings.items() if is_entry)
