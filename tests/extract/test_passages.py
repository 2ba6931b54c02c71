from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.documents import Block, Document
from corder.extract.fragments import Mention, mention_rows
from corder.extract.page import Words, make_page
from corder.extract.passages import PASSAGE_WORDS, context_sums, page_passages
from corder.text.vectors import unit, word_vectors

TEXTS = st.lists(st.sampled_from(["kelp", "the", "sonar", "Ida", "42", "海", "-"]), max_size=150)
BLOCKS = st.builds(Block, TEXTS.map(" ".join), st.sampled_from(["text", "item"])) | st.builds(
    Block, TEXTS.map(" ".join), st.just("heading"), st.just(2)
)


def passages_of(blocks, names=()):
    words = Words.of(make_page("page", Document(tuple(blocks))))
    found = [Mention("person:ida", "Ida", "text", start, end) for start, end in names]
    mentions = mention_rows(words, found, {"person:ida": (1, 0)})
    return words, mentions, page_passages(words, mentions)


@given(st.lists(BLOCKS, max_size=8))
def test_passages_are_in_order_and_hold_every_word_that_tells_but_never_two_entries(blocks):
    words, _, passages = passages_of(blocks)
    extents = [(first, first + length) for first, length, _ in passages.tolist()]
    assert all(end <= first for (_, end), (first, _) in pairwise(extents))
    covered = {at for first, end in extents for at in range(first, end)}
    assert {at for at, word in enumerate(words.words) if word == "kelp"} <= covered
    for first, end in extents:
        assert end - first <= 3 * PASSAGE_WORDS
        for a, b in words.entry_extents.values():
            assert (a <= first and end <= b) or end <= a or b <= first or a == b


@given(st.lists(BLOCKS, max_size=5))
def test_taking_a_page_out_leaves_nothing(blocks):
    _, mentions, passages = passages_of([Block("Ida maps kelp"), *blocks], [(0, 3)])
    assert 1 in context_sums([(1, passages, mentions)])
    assert context_sums([(1, passages, mentions), (-1, passages, mentions)]) == {}


def test_a_name_adds_nothing_to_a_passage():
    named = passages_of([Block("Rose Baker maps kelp")], [(0, 10)])[2]
    assert np.array_equal(named["vector"], passages_of([Block("maps kelp")])[2]["vector"])


@pytest.mark.parametrize(
    ("word", "near", "far"),
    [("brain", "neuroscience", "shipping"), ("ThreadPools", "threads", "poetry")],
)
def test_words_of_like_meaning_have_like_vectors(word, near, far):
    own, *others = unit(word_vectors("en").of([word, near, far]))
    assert own @ others[0] > 0.4 > 0.2 > own @ others[1]
