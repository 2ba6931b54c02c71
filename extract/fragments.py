"""A page's mentions, and the fragments that they are weighed in."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.base.entities import ENTITY_TYPES
from corder.base.packing import pack, unpack
from corder.extract.page import Words
from corder.text.words import Offsets

SECTION_WORDS = 500
# The work on a fragment is the square of its mentions, so these two bound it.
MOST_MENTIONS = 1000
MOST_AUTHORS = 200

TEXT, AUTHOR, SUBJECT = range(3)
PERSON = ENTITY_TYPES.index("person")
MENTION = np.dtype(
    [
        ("entity", "i4"),
        ("word", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("role", "u1"),
        ("type", "u1"),
    ]
)
Mentions = NDArray[np.void]
_ROLES = {"text": TEXT, "author": AUTHOR, "subject": SUBJECT}


class Mention(Struct, frozen=True, array_like=True, gc=False):
    entity: str
    text: str
    role: Literal["text", "author", "subject"] = "text"
    """An author counts at the start of each fragment. A subject is whom the page is about."""
    start: int = 0
    end: int = 0
    """Characters of the page's text, for a mention in the text."""


@dataclass(frozen=True)
class PageMentions:
    """All that the equations need of one page."""

    mentions: Mentions
    """Rows of `MENTION`. An entity is its number in the cache, a type its place in ENTITY_TYPES."""
    fragment_starts: Offsets
    factor: float = 1.0
    """The page's weight from the user's patterns and from its age."""


@dataclass(frozen=True)
class Fragment:
    number: int
    mentions: Mentions
    """With the page's authors, and subjects that it does not name, at its first word."""


def mention_rows(
    words: Words, found: Sequence[Mention], numbers: Mapping[str, tuple[int, int]]
) -> Mentions:
    """Mentions as rows, in the order given. `numbers` gives each entity's number and type."""
    offsets = words.at([mention.start for mention in found]).tolist()
    rows = [
        (numbers[m.entity][0], word, m.start, m.end, _ROLES[m.role], numbers[m.entity][1])
        for m, word in zip(found, offsets, strict=True)
    ]
    return np.array(rows, MENTION)


def fragment_starts(words: Words, mentions: Mentions, unit: str) -> Offsets:
    """The first word of each fragment, where `unit` is the `fragment` setting."""
    starts = [0] if unit == "document" else _sections(words, every_block=unit == "block")
    offsets = np.sort(mentions["word"][mentions["role"] == TEXT])
    if len(offsets) > MOST_MENTIONS:
        for first, last in pairwise([*np.searchsorted(offsets, starts), len(offsets)]):
            starts += offsets[first + MOST_MENTIONS : last : MOST_MENTIONS].tolist()
    return np.array(sorted(set(starts)), np.int32)


def fragments(placement: PageMentions) -> Iterator[Fragment]:
    """The fragments that hold two mentions or more."""
    roles = placement.mentions["role"]
    in_text = placement.mentions[roles == TEXT]
    in_text = in_text[np.argsort(in_text["word"], kind="stable")]
    authors = placement.mentions[roles == AUTHOR][:MOST_AUTHORS]
    subjects = placement.mentions[roles == SUBJECT][:MOST_AUTHORS]
    edges = [*np.searchsorted(in_text["word"], placement.fragment_starts).tolist(), len(in_text)]
    for number, (first, last) in enumerate(pairwise(edges)):
        mentions = in_text[first:last]
        if len(authors) or len(subjects):
            named = {*mentions["entity"].tolist(), *authors["entity"].tolist()}
            unnamed = [entity not in named for entity in subjects["entity"].tolist()]
            implied = _joined(authors, subjects[unnamed])
            implied["word"] = placement.fragment_starts[number]
            mentions = _joined(implied, mentions)
        if len(mentions) > 1:
            yield Fragment(number, mentions)


def _joined(first: Mentions, second: Mentions) -> Mentions:
    # np.concatenate is slow on records, because it compares their fields first.
    return np.frombuffer(bytearray(first.tobytes() + second.tobytes()), MENTION)


def _sections(words: Words, every_block: bool) -> list[int]:
    """The first word of each section: at a heading, or where a section would grow too long."""
    starts = [0]
    after_heading = False
    extents = pairwise([*words.block_starts.tolist(), len(words.words)])
    for block, (first, last) in zip(words.page.blocks, extents, strict=False):
        heading = block.kind == "heading"
        opens = heading or last - starts[-1] > SECTION_WORDS
        if last > first > starts[-1] and (every_block or (opens and not after_heading)):
            starts.append(first)
        starts += range(starts[-1] + SECTION_WORDS, last, SECTION_WORDS)
        after_heading = heading
    return starts


class PackedMentions(Struct, frozen=True):
    factor: float
    fragment_starts: bytes
    mentions: bytes
    written: bytes

    @classmethod
    def of(cls, placement: PageMentions, texts: Sequence[str]) -> "PackedMentions":
        starts, mentions = placement.fragment_starts.tobytes(), placement.mentions.tobytes()
        return cls(placement.factor, starts, mentions, pack(texts))

    def unpacked(self) -> PageMentions:
        starts = np.frombuffer(self.fragment_starts, np.int32)
        return PageMentions(np.frombuffer(self.mentions, MENTION), starts, self.factor)

    def texts(self) -> list[str]:
        """Each mention as it was written."""
        return unpack(self.written, list[str])

    def counts(self) -> dict[int, int]:
        """Mentions by entity. A subject that the text never names has none, but appears."""
        mentions = self.unpacked().mentions
        named = Counter(mentions["entity"][mentions["role"] != SUBJECT].tolist())
        return {entity: named[entity] for entity in mentions["entity"].tolist()}


class MatchedPage(Struct, frozen=True):
    id: int
    before: PackedMentions | None
    now: PackedMentions | None
