import math
from itertools import permutations
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.extract import strength
from corder.extract.fragments import AUTHOR, MENTION, PERSON, SUBJECT, TEXT, PageMentions
from corder.extract.page import WHOLE_PAGE

A, B, C = 1, 2, 3
OUTSIDE = (0, WHOLE_PAGE, False, False, 0)


def page(offsets, starts=(0,), factor=1.0, authors=(), subjects=()):
    rows = [(e, word, 1, 0, 0, TEXT, PERSON) for e, words in offsets.items() for word in words]
    rows += [(e, 0, 0, 0, 0, AUTHOR, PERSON) for e in authors]
    rows += [(e, 0, 0, 0, 0, SUBJECT, PERSON) for e in subjects]
    return PageMentions(
        np.array([(*row, *OUTSIDE) for row in rows], MENTION), np.array(starts, np.int32), factor
    )


def by_pair(sums, values=None):
    pairs = zip(strength.targets(sums).tolist(), strength.others(sums).tolist(), strict=True)
    return dict(zip(pairs, strength.weights(sums) if values is None else values, strict=True))


def naive(fragments, target, other):
    def f(n):
        return 1 + math.log2(n)

    shared = [(w, at[target], at[other]) for w, at in fragments if target in at and other in at]
    return len(shared) * sum(
        w * f(len(xs)) * f(len(ys)) / mean(f(max(1, min(abs(x - y) for y in ys))) for x in xs)
        for w, xs, ys in shared
    )


offsets = st.dictionaries(st.integers(1, 5), st.lists(st.integers(0, 299), min_size=1, max_size=5))
pages = st.lists(st.tuples(st.sampled_from([0.25, 1.0, 3.0]), offsets), max_size=6)


def test_the_worked_example():
    found = by_pair(strength.weigh([page({A: [0, 20], B: [4]}), page({A: [3], B: [11]})]))
    assert found == pytest.approx({(A, B): 1.5, (B, A): 11 / 6})


@given(pages, st.sampled_from([100, 300]))
def test_weights_equal_a_naive_reading_of_the_equations(site, size):
    starts = range(0, 300, size)
    fragments = [
        (
            w,
            {
                e: xs
                for e, all in at.items()
                if (xs := [x for x in all if start <= x < start + size])
            },
        )
        for w, at in site
        for start in starts
    ]
    wanted = {pair: naive(fragments, *pair) for pair in permutations(range(1, 6), 2)}
    found = by_pair(strength.weigh(page(at, starts, w) for w, at in site))
    assert found == pytest.approx({pair: w for pair, w in wanted.items() if w}, rel=1e-7)


@given(pages, pages)
def test_taking_pages_out_leaves_exactly_the_rest(kept, gone):
    def weigh(site):
        return strength.weigh(page(at, factor=w) for w, at in site)

    left = strength.add([weigh(gone + kept), strength.negated(weigh(gone))])
    assert np.array_equal(left, weigh(kept))


@given(pages, st.integers(1, 5))
def test_one_targets_sums_are_its_rows_of_all_sums(site, target):
    placements = [page(at, (0, 150), w) for w, at in site]
    sums = strength.weigh(placements)
    assert np.array_equal(
        strength.weigh_for(target, placements), sums[strength.targets(sums) == target]
    )


def test_a_targets_own_page_counts_double_in_its_direction_only():
    found = by_pair(strength.weigh([page({A: [0], B: [4]}, subjects=[A])]))
    assert found == pytest.approx({(A, B): 2 / 3, (B, A): 1 / 3})


def test_an_author_stands_at_the_start_of_every_fragment():
    found = by_pair(strength.weigh([page({B: [4, 108]}, starts=(0, 100), authors=[A])]))
    assert found[A, B] == pytest.approx(2 * (1 / 3 + 1 / 4))


def test_a_crowded_fragment_counts_less_towards_collaboration():
    sums = strength.weigh([page({A: [0], B: [2], C: [50]})])
    assert by_pair(sums, sums[:, strength.COLLABORATION] / strength.UNIT)[A, B] == 0.5 / 2


@pytest.mark.parametrize(
    ("keep", "threshold", "stored"),
    [(25, 10, [2, 3, 5, 4]), (1, 10, [2, 4]), (1, 0, [2, 3, 4, 5, 6])],
)
def test_the_strongest_of_each_type_over_the_threshold_are_stored(keep, threshold, stored):
    sums = strength.weigh_for(1, [page({1: [20], 2: [18], 3: [22], 4: [24], 5: [30], 6: [31]})])
    types, ranks = np.array([0, 0, 0, 0, 3, 0, 0]), np.arange(7)
    assert (
        strength.others(strength.strongest(sums, types, ranks, keep, threshold)).tolist() == stored
    )
