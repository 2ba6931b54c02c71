"""A page's mentions, and the fragments that they are weighed in."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple, get_args

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.base.entities import ENTITY_TYPES
from corder.base.packing import pack, unpack
from corder.extract.page import WHOLE_PAGE, Words
from corder.extract.references import work_key
from corder.text.words import Offsets

SECTION_WORDS = 500
# The work on a fragment is the square of its mentions, so these two bound it.
MOST_MENTIONS = 1000
MOST_AUTHORS = 200

TEXT, AUTHOR, SUBJECT, PARTICIPANT, OWNER, REVIEWER, LEADER = range(7)
_UNNAMED_WORK = (PARTICIPANT, REVIEWER, LEADER)
PERSON = ENTITY_TYPES.index("person")
MENTION = np.dtype(
    [
        ("entity", "i4"),
        ("word", "i4"),
        ("length", "i2"),
        ("start", "i4"),
        ("end", "i4"),
        ("role", "u1"),
        ("type", "u1"),
        # The words of the entry that it stands in.
        ("first", "i4"),
        ("last", "i4"),
        # Whether that is a reference, and whether it names a person.
        ("cited", "?"),
        ("personal", "?"),
        # The publication that it stands in the record of, or in a reference to. Otherwise 0.
        ("work", "i8"),
    ]
)
Mentions = NDArray[np.void]
Role = Literal["text", "author", "subject", "participant", "owner", "reviewer", "leader"]
_ROLES: tuple[Role, ...] = get_args(Role)


class Mention(Struct, frozen=True, array_like=True, gc=False):
    entity: str
    text: str
    role: Role = "text"
    """An author counts at the start of each fragment. So do the others, where it does not name
    them: a subject, which the page's title names; a participant in the work that the page is the
    record of, and its leader; the owner of a profile; and the reviewer of a commit or a wiki page.
    """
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
    words: Words,
    found: Sequence[Mention],
    numbers: Mapping[str, tuple[int, int]],
    together: Container[Mention] = (),
) -> Mentions:
    """Mentions as rows, in the order given. `numbers` gives each entity's number and type.

    Those that are `together` stand in a list of bare names, which is one entry and not many.
    """
    starts, blocks = [mention.start for mention in found], words.page.blocks
    places = np.searchsorted([block.start for block in blocks], starts, "right") - 1

    personal = {
        blocks[place].entry
        for one, place in zip(found, places.tolist(), strict=True)
        if one.role == "text" and one.entity.startswith("person:")
    } - {()}

    page = words.page
    own_work = work_key(page.title) if page.medium == "publication" else 0

    def entry(mention: Mention, place: int) -> tuple[int, int, bool, bool, int]:
        if mention.role != "text":
            return 0, WHOLE_PAGE, False, False, own_work
        block = blocks[place]
        path = block.entry[:-1] if block.kind == "item" and mention in together else block.entry
        first, last = block.reference.title if block.reference else (0, 0)
        title = page.text[block.start + first : block.start + last]
        work = work_key(title) if title else 0
        return *words.entry_extents[path], block.reference is not None, path in personal, work

    firsts = words.at(starts)
    columns = firsts, words.starts.searchsorted([one.end for one in found]) - firsts, places
    rows = [
        (
            numbers[m.entity][0],
            word,
            length,
            m.start,
            m.end,
            _ROLES.index(m.role),
            numbers[m.entity][1],
            *entry(m, place),
        )
        for m, word, length, place in zip(found, *(a.tolist() for a in columns), strict=True)
    ]
    return np.array(rows, MENTION)


def is_in_team(roles: NDArray[np.uint8]) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = (roles == PARTICIPANT) | (roles == LEADER)
    return found


def reach(one: NDArray[np.void], other: NDArray[np.void]) -> NDArray[np.bool_]:
    """Whether either of two mentions or blocks stands within the other's entry, pair by pair.

    Siblings do not reach each other, and nothing outside a reference reaches into it.
    """
    holds = (one["first"] <= other["first"]) & (other["last"] <= one["last"])
    is_held = (other["first"] <= one["first"]) & (one["last"] <= other["last"])
    found: NDArray[np.bool_] = np.where(
        one["cited"] | other["cited"], holds & is_held, holds | is_held
    )
    return found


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
    subjects = placement.mentions[roles >= SUBJECT][:MOST_AUTHORS]
    edges = [*np.searchsorted(in_text["word"], placement.fragment_starts).tolist(), len(in_text)]
    for number, (first, last) in enumerate(pairwise(edges)):
        mentions = in_text[first:last]
        if len(authors) or len(subjects):
            # One that is named only inside an entry has yet to reach the other entries.
            outside = mentions["entity"][mentions["last"] == WHOLE_PAGE]
            named = {*outside.tolist(), *authors["entity"].tolist()}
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


class FactRow(NamedTuple):
    """A `Fact`, or with the kind "topic" a `Knowledge`. Entities are numbers, and places words."""

    kind: str
    person: int
    word: int
    other: int
    text: str
    year: int
    part: str = ""
    weight: float = 0
    is_main: bool = False


class PackedMentions(Struct, frozen=True):
    factor: float
    fragment_starts: bytes
    mentions: bytes
    written: bytes
    facts: bytes
    """Rows of `FactRow`."""

    @classmethod
    def of(
        cls, placement: PageMentions, texts: Sequence[str], facts: Sequence[FactRow]
    ) -> "PackedMentions":
        starts, mentions = placement.fragment_starts.tobytes(), placement.mentions.tobytes()
        return cls(placement.factor, starts, mentions, pack(texts), pack(facts))

    def unpacked(self) -> PageMentions:
        starts = np.frombuffer(self.fragment_starts, np.int32)
        return PageMentions(np.frombuffer(self.mentions, MENTION), starts, self.factor)

    def texts(self) -> list[str]:
        """Each mention as it was written."""
        return unpack(self.written, list[str])

    def counts(self) -> dict[int, int]:
        """Mentions by entity. A subject that the text never names has none, but appears."""
        mentions = self.unpacked().mentions
        named = Counter(mentions["entity"][mentions["role"] <= AUTHOR].tolist())
        roles = mentions[["entity", "role"]].tolist()
        return {
            entity: max(named[entity], role in _UNNAMED_WORK)
            for entity, role in sorted(roles, key=lambda row: row[1] in _UNNAMED_WORK)
        }

    def fact_rows(self) -> list[FactRow]:
        return unpack(self.facts, list[FactRow])


class MatchedPage(Struct, frozen=True):
    id: int
    before: PackedMentions | None
    now: PackedMentions | None
