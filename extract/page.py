"""A document as extraction sees it: one text, without boilerplate or code."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.base.entities import EntityType
from corder.crawler.documents import BlockKind, Document, Span
from corder.text.words import Offsets, locate_words

LEFT_OUT = "left out by the [documents] settings"


class BlockExtent(Struct, frozen=True, array_like=True, gc=False):
    """Where a block stands in the page's text."""

    start: int
    end: int
    kind: BlockKind
    level: int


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
        edges = np.zeros(len(self.words) + 1, np.int32)
        np.add.at(edges, self.at([span.start for span in code]), 1)
        np.add.at(edges, self.starts.searchsorted([span.end for span in code]), -1)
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
    at = 0
    for position, block in enumerate(document.blocks):
        if block.kind == "code" or position in boilerplate:
            continue
        texts.append(block.text)
        passages.append(BlockExtent(at, at + len(block.text), block.kind, block.level))
        spans += [Span(at + s.start, at + s.end, s.kind, s.target) for s in block.spans]
        at += len(block.text) + 1
    return Page(
        key=key,
        text="\n".join(texts),
        blocks=tuple(passages),
        spans=tuple(spans),
        title=document.title,
        url=document.url,
        date=document.date,
        authors=document.authors,
        metadata_authors=document.metadata_authors,
        declared=document.declared,
        categories=document.categories,
    )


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
    document: bytes = b""
