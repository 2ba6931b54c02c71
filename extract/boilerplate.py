"""Boilerplate removal: the blocks that recur across a site's pages."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from corder.base.packing import fingerprint
from corder.crawler.documents import Block, Document
from corder.extract.references import work_key
from corder.extract.resolution.person_names import parse_person

BlockKeys = NDArray[np.int64]

# What a block looks like decides how often it must recur. The look is kept in a key's last bits.
_MARGIN, _SENTENCE, _SHORT, _NEVER = _CATEGORIES = range(4)
_SENTENCE_WORDS = 8
# Many commits touch the same files, and many papers have the same keywords.
_WITHOUT_BOILERPLATE = ("commit", "publication")
_SHORTEST_OWN_TITLE = 4
"""In words. "Preface" is the title of many works, even of one author."""


def block_keys(document: Document) -> BlockKeys:
    """One number for each block, equal wherever the same block stands in the same kind of place."""
    blocks = document.blocks
    keys = []
    for position, block in enumerate(blocks):
        # A name is in many member lists, but only a menu repeats it after the same neighbour.
        listed = position > 0 and block.kind in ("item", "row") and _is_short(block)
        text = f"{blocks[position - 1].text}\0{block.text}" if listed else block.text
        look = _category(block, closing=position == len(blocks) - 1)
        look = _NEVER if document.medium in _WITHOUT_BOILERPLATE else look
        keys.append(fingerprint(text) // len(_CATEGORIES) * len(_CATEGORIES) + look)
    return np.array(keys, np.int64)


def find_boilerplate(pages: Sequence[BlockKeys]) -> list[tuple[int, ...]]:
    """For each page of one source, the positions of its boilerplate blocks."""
    if not pages:
        return []
    owners = np.repeat(np.arange(len(pages)), [len(keys) for keys in pages])
    keys, kinds = np.unique(np.concatenate(pages), return_inverse=True)
    placed = np.sort(kinds * len(pages) + owners)
    once_a_page = placed[np.diff(placed, prepend=-1) > 0] // len(pages)
    recurs = (
        np.bincount(once_a_page, minlength=len(keys))
        >= _thresholds(len(pages))[keys % len(_CATEGORIES)]
    )
    ends = np.cumsum([len(keys) for keys in pages])
    return [tuple(np.flatnonzero(page).tolist()) for page in np.split(recurs[kinds], ends[:-1])]


def content_key(document: Document) -> int:
    """A fingerprint that is equal for copies of a page, even when their menus differ."""
    if document.medium == "publication" and document.title and document.authors:
        first = parse_person(document.authors[0]).parts[-1:]
        year = document.date[:4] * (len(document.title.split()) < _SHORTEST_OWN_TITLE)
        return fingerprint(f"{work_key(document.title)} {first} {year}")
    body = [b.text for b in document.blocks if not b.margin] or [b.text for b in document.blocks]
    if not body[1:]:  # A record may be nothing but a title and fields.
        body += [value for field in document.fields for value in field.values]
    return fingerprint("\0".join((document.title, document.date, *document.authors, *body)))


def _category(block: Block, closing: bool) -> int:
    if block.kind in ("byline", "code"):
        return _NEVER
    if block.margin:
        return _MARGIN
    if block.kind == "text" and closing:
        return _SENTENCE
    return _SHORT if block.kind == "row" or _is_short(block) else _SENTENCE


def _is_short(block: Block) -> bool:
    return block.text.count(" ") < _SENTENCE_WORDS - 1


def _thresholds(pages: int) -> NDArray[np.int64]:
    """On how many of a source's pages each kind of block must stand to be boilerplate."""
    half = (pages + 1) // 2
    return np.array([min(4, max(2, half)), min(10, max(5, half)), max(5, half), pages + 1])
