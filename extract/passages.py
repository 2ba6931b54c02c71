"""A page's passages with their vectors, and the contexts that give an entity its own.

A passage's vector is the sum of its words', less the names of people and venues, with some of
its section's and its title's. An entity's is the sum of the passages that name it, as in Lund and
Burgess's HAL. Both are whole numbers, so subtracting a page leaves exactly what a build without
it would.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from corder.extract.fragments import PERSON, TEXT, Mentions
from corder.extract.page import Words
from corder.text.vectors import DIMENSIONS, Vectors, unit, word_vectors
from corder.text.words import Offsets, split_words

PASSAGE_WORDS = 60
SECTION_SHARE, TITLE_SHARE = 0.5, 0.2
FULL_LENGTH = 30
"""A passage of fewer words counts less in its section."""
MOST_PASSAGES, MOST_WORDS = 20_000, 500_000
"""These bound the memory for one page. The rest of it is found by its words alone."""
UNIT = 400
"""A stored vector's length. Its numbers are then about 30, and seldom too large for a byte."""
_MOST_DENSE_CELLS = 20_000
"""Up to here, a dense product takes less time than making a sparse matrix does."""

PASSAGE = np.dtype([("first", "i4"), ("length", "i4"), ("vector", "i1", DIMENSIONS)])
Passages = NDArray[np.void]
CONTEXTS = np.dtype([("sum", "i8", DIMENSIONS), ("count", "i8")])
SITE = 0
"""The number of no entity. Its contexts are all of the site's passages."""


class VectorChanges(Struct, frozen=True):
    passages: dict[int, bytes]
    """Rows of `PASSAGE`, for each page where they have changed."""
    sums: dict[int, bytes]
    """What to add to each entity's row of `CONTEXTS`."""


def page_passages(words: Words, mentions: Mentions) -> Passages:
    """Rows of `PASSAGE`, in order. Those that mean nothing, as a list of names, are left out."""
    edges, opens_section = _cuts(words)
    lengths, sections = np.diff(edges), opens_section.cumsum() - 1
    own = unit(_word_sums(words, mentions, edges))
    weights = np.minimum(lengths / FULL_LENGTH, 1) * own.any(axis=1)
    shares = SECTION_SHARE * weights / np.bincount(sections, weights).clip(1)[sections]
    around = _weighted_sums(own, sections, np.arange(len(own)), shares, opens_section.sum())
    title = unit(
        word_vectors(words.page.language)
        .of(split_words(words.page.title)[:PASSAGE_WORDS])
        .sum(axis=0)
    )
    passages = np.empty(len(own), PASSAGE)
    passages["first"], passages["length"] = edges[:-1], lengths
    passages["vector"] = in_bytes(own + (around + np.float32(TITLE_SHARE) * title)[sections])
    return passages.compress(weights > 0)


def in_bytes(vectors: Vectors) -> NDArray[np.int8]:
    """The vectors at the length `UNIT`."""
    rounded: NDArray[np.int8] = np.rint(UNIT * unit(vectors)).clip(-127, 127).astype(np.int8)
    return rounded


def context_sums(signed: Iterable[tuple[int, Passages, Mentions]]) -> dict[int, bytes]:
    """What adding or subtracting these pages does to each entity's row of `CONTEXTS`."""
    sums: dict[int, NDArray[np.int64]] = {}
    for sign, passages, mentions in signed:
        for entity, row in zip(*_contexts(passages, mentions), strict=True):
            sums[entity] = sums.get(entity, 0) + sign * row
    return {entity: row.tobytes() for entity, row in sums.items() if row.any()}


def _contexts(passages: Passages, mentions: Mentions) -> tuple[list[int], NDArray[np.int64]]:
    """The page's entities with their sums. Its authors and subjects have its mean as a context."""
    if not len(passages):
        return [], np.zeros(0, np.int64)
    counted = np.ones((len(passages) + 1, DIMENSIONS + 1), np.float32)
    counted[:-1, :-1] = passages["vector"]
    total = counted[:-1].sum(axis=0)
    counted[-1] = np.rint(total / len(passages))
    at = passages["first"].searchsorted(mentions["word"], "right") - 1
    is_inside = (at >= 0) & (mentions["word"] < (passages["first"] + passages["length"])[at])
    at = np.where(mentions["role"] == TEXT, np.where(is_inside, at, -1), len(passages))
    pairs = np.unique((mentions["entity"].astype(np.int64) << 32 | at)[at >= 0])
    entities, owners = np.unique(pairs >> 32, return_inverse=True)
    sums = _weighted_sums(counted, owners, pairs & 0xFFFFFFFF, np.ones(len(pairs)), len(entities))
    return [*entities.tolist(), SITE], np.vstack((sums, total)).astype(np.int64)


def _cuts(words: Words) -> tuple[Offsets, NDArray[np.bool_]]:
    """The words at which passages start and end, and whether each passage opens a section.

    A passage keeps to one entry, and a heading stays with what follows it.
    """
    firsts: list[int] = []
    headings, last = set(), None
    extents = pairwise([*words.block_starts.tolist(), len(words.words)])
    for block, (first, end) in zip(words.page.blocks, extents, strict=False):
        if first == end:
            continue
        if last is None or block.level:
            headings.add(first)
        is_apart = last is None or block.level or block.entry != last.entry
        if is_apart or (last and not last.level and end - firsts[-1] > PASSAGE_WORDS):
            firsts.append(first)
        if (parts := round((end - first) / PASSAGE_WORDS)) > 1:
            firsts += [first + (end - first) * part // parts for part in range(1, parts)]
        last = block
    edges = np.array([*firsts, len(words.words)][: MOST_PASSAGES + 1], np.int32)
    edges = edges[edges <= MOST_WORDS]
    return edges, np.array([first in headings for first in edges[:-1].tolist()], bool)


def _word_sums(words: Words, mentions: Mentions, edges: Offsets) -> Vectors:
    """Each passage's sum. A word that it has n times counts the square root of n."""
    kept = words.words[: edges[-1]]
    distinct = {word: at for at, word in enumerate(dict.fromkeys(kept))}
    table = word_vectors(words.page.language).of(distinct)
    rows = np.fromiter(map(distinct.__getitem__, kept), np.int64, len(kept))
    names = mentions[(mentions["type"] == PERSON) & (mentions["role"] == TEXT)]
    venues = [(b.start + b.reference.venue, b.end) for b in words.page.blocks if b.reference]
    starts, ends = np.array([*names[["start", "end"]].tolist(), *venues]).reshape(-1, 2).T
    is_name = words.within(starts, ends)[: len(kept)]
    places = np.flatnonzero(np.take(table.any(axis=1), rows) & ~is_name)
    passages = edges.searchsorted(places, "right") - 1
    pairs, counts = np.unique(passages << 32 | rows[places], return_counts=True)
    return _weighted_sums(table, pairs >> 32, pairs & 0xFFFFFFFF, np.sqrt(counts), len(edges) - 1)


def _weighted_sums(
    table: Vectors, groups: NDArray[Any], rows: NDArray[Any], weights: NDArray[Any], count: int
) -> Vectors:
    """For each of `count` groups, the sum of its rows of the table. `groups` is in order."""
    if count * len(table) <= _MOST_DENSE_CELLS:
        dense = np.zeros((count, len(table)), np.float32)
        dense[groups, rows] = weights
        return dense @ table
    from scipy.sparse import csr_array  # Its import would double the time of a small refresh.

    cells = weights.astype(np.float32), rows, groups.searchsorted(np.arange(count + 1))
    sums: Vectors = csr_array(cells, (count, len(table))) @ table
    return sums
