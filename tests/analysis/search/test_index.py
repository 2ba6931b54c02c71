import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from corder.analysis.search.votes import spread, strongest
from corder.crawler.documents import Block, Document, Span
from corder.extract.indexing import BLOCK, IN_CODE, form_code, index_entry
from corder.extract.page import Words, make_page


def test_the_index_keeps_blocks_and_inline_code():
    blocks = (
        Block("Clocks", "heading", 1),
        Block("Call time.sleep in time", spans=(Span(5, 15, "code"),)),
    )
    entry = index_entry(Words.of(make_page("a", Document(blocks))))
    assert [form >= IN_CODE for form in entry.forms] == [False, False, True, True, False, False]
    assert np.frombuffer(entry.blocks, BLOCK)[["word", "start"]].tolist() == [(0, 0), (1, 7)]


def test_a_plural_is_the_same_form_and_a_derivation_is_not():
    assert form_code("Compilers") == form_code("compiler") != form_code("compiled")


rows = st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)))


@given(rows)
def test_spread_lists_every_range(ranges):
    first, sizes = np.array(ranges, int).reshape(-1, 2).T
    expected = [(at, start + n) for at, (start, size) in enumerate(ranges) for n in range(size)]
    assert list(zip(*spread(first, first + sizes), strict=True)) == expected


@given(rows)
def test_strongest_takes_the_first_best_row_of_each_key(pairs):
    keys, values = np.array(pairs, int).reshape(-1, 2).T
    best = sorted(dict(sorted(pairs)).items())
    assert strongest(keys, values).tolist() == [pairs.index(pair) for pair in best]
