"""A document as extraction sees it: one text, without boilerplate or code."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from corder.base.entities import EntityType
from corder.crawler.documents import Block, BlockKind, Document, EntryPath, Identity, Medium, Span
from corder.crawler.readers.formats import path_of
from corder.extract.labels import is_filed_under
from corder.extract.references import Reference, parse_reference
from corder.extract.sections import is_section, with_section_entries
from corder.text.words import Offsets, locate_words

WHOLE_PAGE = 2**31 - 1
_YEAR = re.compile(r"(?<![\w.-])(?:19[89]|20[0-4])\d(?![\w.-])")
_CARD = 3
_FIRST_CARD = 1 << 28
"""Joined cards are numbered down from here, apart from the entries of single blocks."""
LEFT_OUT = "left out by the [documents] settings"


class BlockExtent(Struct, frozen=True, array_like=True, gc=False):
    """Where a block stands in the page's text."""

    start: int
    end: int
    kind: BlockKind
    level: int
    entry: EntryPath = ()
    reference: Reference | None = None
    year: int = 0
    """That of its reference, or on a page without a date that of its heading."""


class Profile(Struct, frozen=True):
    """What a record's fields say of the person that it is about."""

    name: str
    handles: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    title: str = ""
    email: str = ""
    has_namesake: bool = False


class Page(Struct, frozen=True):
    """The kept blocks, joined by line feeds. The fields mean what they do in `Document`."""

    key: str
    text: str
    blocks: tuple[BlockExtent, ...]
    spans: tuple[Span, ...] = ()
    title: str = ""
    url: str = ""
    date: str = ""
    authors: tuple[str, ...] = ()
    metadata_authors: tuple[str, ...] = ()
    declared: tuple[tuple[EntityType, str], ...] = ()
    categories: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    """Those of the authors who may only be guests."""
    participants: tuple[str, ...] = ()
    leaders: tuple[str, ...] = ()
    """Those of the participants who lead the work."""
    profile: Profile | None = None
    is_project: bool = False
    medium: Medium = ""
    """A publication only records a work that appeared elsewhere, as a reference does."""
    reviewers: tuple[str, ...] = ()
    identities: tuple[Identity, ...] = ()
    language: str = "en"


@dataclass(frozen=True)
class Words:
    """A page's words, found once and shared by all that read it."""

    page: Page
    words: list[str]
    starts: Offsets
    ends: Offsets

    @classmethod
    def of(cls, page: Page) -> "Words":
        return cls(page, *locate_words(page.text))

    @cached_property
    def block_starts(self) -> Offsets:
        """The index of each block's first word."""
        return self.at([block.start for block in self.page.blocks])

    @cached_property
    def in_code(self) -> NDArray[np.bool_]:
        """For each word, whether it is set as inline code."""
        code = [span for span in self.page.spans if span.kind == "code"]
        return self.within([span.start for span in code], [span.end for span in code])

    @cached_property
    def entry_extents(self) -> dict[EntryPath, tuple[int, int]]:
        """Each entry's first word, and the word after its last. The empty path is the page."""
        extents: dict[EntryPath, tuple[int, int]] = {(): (0, WHOLE_PAGE)}
        edges = pairwise([*self.block_starts.tolist(), len(self.words)])
        for block, (first, last) in zip(self.page.blocks, edges, strict=False):
            for depth in range(1, len(block.entry) + 1):
                path = block.entry[:depth]
                extents[path] = extents.get(path, (first,))[0], last
        return extents

    def within(self, starts: Collection[int], ends: ArrayLike) -> NDArray[np.bool_]:
        """For each word, whether it stands in one of these stretches of characters."""
        edges = np.zeros(len(self.words) + 1, np.int32)
        np.add.at(edges, self.at(starts), 1)
        np.add.at(edges, self.starts.searchsorted(ends), -1)
        return edges.cumsum()[:-1] > 0

    def at(self, characters: Collection[int]) -> Offsets:
        """The index of the word at, or next after, each of these characters."""
        wanted = np.fromiter(characters, np.int32, len(characters))
        return np.searchsorted(self.ends, wanted, side="right").astype(np.int32)


def make_page(key: str, document: Document, boilerplate: Collection[int] = ()) -> Page:
    """Join a document's blocks, less code and the blocks at the positions in `boilerplate`."""
    texts: list[str] = []
    passages: list[BlockExtent] = []
    spans: list[Span] = []
    at = year = level = 0
    for position, block in enumerate(with_section_entries(document.blocks, document.title)):
        if block.kind == "code" or position in boilerplate:
            continue
        texts.append(block.text)
        if block.level and (not year or block.level <= level) and not document.date:
            year, level = max(map(int, _YEAR.findall(block.text)), default=0), block.level
        passages.append(_extent(block, position, at, year))
        spans += [Span(at + s.start, at + s.end, s.kind, s.target) for s in block.spans]
        at += len(block.text) + 1
    text = "\n".join(texts)
    is_bibliography = is_filed_under("publications", f"{path_of(key)} {document.title}")
    return Page(
        key=key,
        text=text,
        blocks=tuple(_with_cards_joined(text, passages) if is_bibliography else passages),
        spans=tuple(spans),
        title=document.title,
        url=document.url,
        date=document.date,
        authors=document.authors,
        metadata_authors=document.metadata_authors,
        declared=document.declared,
        categories=document.categories,
        medium=document.medium,
        reviewers=document.reviewers,
        identities=document.identities,
    )


def _extent(block: Block, position: int, start: int, year: int) -> BlockExtent:
    """A block's extent. A reference or a list item is an entry, even where no markup says so."""
    reference = None if block.level else parse_reference(block.text)
    is_marked = block.entry and not is_section(block.entry[-1])
    is_entry = not is_marked and (reference is not None or block.kind in ("item", "row"))
    entry = (*block.entry, -position - 1) if is_entry else block.entry
    year = reference.year if reference else year
    return BlockExtent(
        start, start + len(block.text), block.kind, block.level, entry, reference, year
    )


def _with_cards_joined(text: str, blocks: Sequence[BlockExtent]) -> Iterator[BlockExtent]:
    """The blocks, with one reference for each title, authors and venue that stand in three."""
    at = 0
    while at < len(blocks):
        title, *rest = card = blocks[at : at + _CARD]
        is_plain = len(card) == _CARD and not any(one.reference for one in card)
        found = parse_reference(text[title.start : card[-1].end]) if is_plain else None
        if found and found.title[0] <= 1 and title.start + found.authors[0] == rest[0].start:
            entry = (*title.entry, -_FIRST_CARD - at)
            yield BlockExtent(title.start, card[-1].end, "text", 0, entry, found, found.year)
            at += _CARD
        else:
            yield title
            at += 1


class Reading(Struct, frozen=True):
    """A stored document after reading, or the problem that stopped it."""

    id: int
    source: str
    digest: int
    key: str
    problem: str = ""
    url: str = ""
    date: str = ""
    categories: tuple[str, ...] = ()
    content: int = 0
    block_keys: bytes = b""
    outline: bytes = b""
    detail: int = 0
    """How much a publication's record tells. Of a work's records, the fullest counts."""
    document: bytes = b""
