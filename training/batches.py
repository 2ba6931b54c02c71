"""Examples as tensors, by way of the very code that reads pages in the product."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from msgspec import Struct
from numpy.typing import NDArray
from torch import Tensor

from corder.extract.page import Page, Words
from corder.extract.tagger.candidates import (
    NEIGHBOURS,
    Indexes,
    PaddedWords,
    SpanBatch,
    find_candidates,
    span_batch,
)
from corder.extract.tagger.network import (
    KINDS,
    lexicon_rows,
    mark_rows,
    piece_rows,
    stand_in,
    trait_rows,
)
from training.embeddings import Embeddings
from training.examples import Example, Kinds, Name


class Lesson(Struct, frozen=True):
    scene: SpanBatch
    right: NDArray[np.bool_]
    """For each candidate, the kinds that count as right."""


class Batch(Struct, frozen=True):
    """Several scenes end to end. The first four fields have a row for each distinct word."""

    pieces: Tensor
    piece_starts: Tensor
    lexicon: Tensor
    traits: Tensor
    words: Tensor
    marks: Tensor
    centres: Tensor
    spellings: Tensor
    firsts: Tensor
    lasts: Tensor
    befores: Tensor
    afters: Tensor
    right: Tensor


def words_of(example: Example, language: str = "en") -> Words:
    return Words.of(Page(key="", text=example.text, blocks=(), language=language))


def make_lesson(example: Example, language: str = "en") -> Lesson | None:
    words = words_of(example, language)
    row = PaddedWords.of(words)
    candidates = find_candidates(row).runs
    if not len(candidates):
        return None
    return Lesson(span_batch(row, candidates), _right_kinds(example, words, candidates))


def word_range(name: Name, words: Words) -> tuple[int, int]:
    """A name's first and last word, less a leading "the" and a possessive."""
    first = int(words.ends.searchsorted(name.start, "right"))
    last = int(words.starts.searchsorted(name.end)) - 1
    first += first < last and words.words[first] in ("The", "the")
    return first, last - (first < last and words.words[last] == "s")


def _right_kinds(example: Example, words: Words, candidates: Indexes) -> NDArray[np.bool_]:
    right = np.tile(_mask(example.rest), (len(candidates), 1))
    firsts, lasts = candidates.T
    for name in example.names:
        first, last = word_range(name, words)
        overlapping = (firsts <= last) & (lasts >= first)
        exact = (firsts == first) & (lasts == last)
        # Where the name itself is no candidate, or may be no name, a part of it may stand for it.
        unsure = "none" in name.kinds or not exact.any()
        right[overlapping] = _mask(("none", *name.kinds) if unsure else ("none",))
        right[exact] = _mask(name.kinds)
    return right


@cache
def _mask(kinds: Kinds) -> NDArray[np.bool_]:
    return np.array([kind in kinds for kind in KINDS])


class Batcher:
    def __init__(self, embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self._rows = cache(self._look_up)
        self._marks = cache(mark_rows)

    def batch(self, lessons: Sequence[Lesson]) -> Batch:
        scenes = [lesson.scene for lesson in lessons]
        numbers: dict[str, int] = {}
        words = [numbers.setdefault(word, len(numbers)) for s in scenes for word in s.words]
        pieces, lexicon, traits = zip(*map(self._rows, numbers), strict=True)
        places = [len(scene.words) for scene in scenes]
        tokens = [len(scene.centres) for scene in scenes]
        befores = [np.maximum(s.firsts - NEIGHBOURS, 0) for s in scenes]
        afters = [np.minimum(s.lasts + 1 + NEIGHBOURS, len(s.centres)) for s in scenes]
        columns = (
            [row for rows in pieces for row in rows],
            np.cumsum([0, *map(len, pieces[:-1])]),
            lexicon,
            traits,
            words,
            [self._marks(gap) for scene in scenes for gap in scene.gaps],
            _end_to_end([scene.centres for scene in scenes], places),
            _end_to_end([scene.spellings for scene in scenes], tokens),
            _end_to_end([scene.firsts for scene in scenes], tokens),
            _end_to_end([scene.lasts for scene in scenes], tokens),
            _end_to_end(befores, tokens),
            _end_to_end(afters, tokens),
            np.vstack([lesson.right for lesson in lessons]),
        )
        return Batch(*(torch.from_numpy(np.asarray(column)) for column in columns))

    def _look_up(self, word: str) -> tuple[list[int], tuple[int, int], list[int]]:
        word = stand_in(word)
        return (
            piece_rows(word, self._embeddings.piece_rows),
            lexicon_rows(word, self._embeddings.lexicon_keys.data),
            trait_rows(word),
        )


def _end_to_end(indexes: list[Indexes], sizes: list[int]) -> Indexes:
    offsets = np.cumsum([0, *sizes[:-1]])
    return np.concatenate([part + offset for part, offset in zip(indexes, offsets, strict=True)])
