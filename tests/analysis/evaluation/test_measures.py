import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.analysis.evaluation.measures import Truth, compare, group_rating, measure, spearman


def test_each_measure_on_a_small_list():
    truth = Truth({"a", "b", "z"}, {"a": 1, "b": 2, "z": 3})
    found = measure(["a", "x", "b", "y"], truth, depth=2)
    assert {name: part / whole for name, (part, whole) in found.items()} == pytest.approx(
        {"map": (1 + 2 / 3) / 3, "mrr": 1, "p5": 0.4, "spearman": -1}
        | {"precision": 1 / 2, "recall": 1 / 3, "total_precision": 1 / 2, "total_recall": 1 / 3}
    )


@given(st.integers(2, 9).flatmap(lambda size: st.permutations(range(size))))
def test_without_ties_spearman_is_the_papers_equation(ranks):
    squares = sum((place - rank) ** 2 for place, rank in enumerate(ranks))
    expected = 1 - 6 * squares / (len(ranks) ** 3 - len(ranks))
    assert spearman([-rank for rank in ranks]) == pytest.approx(expected, abs=1e-12)


def test_spearman_with_ties():
    assert spearman([2, 1, 1]) == pytest.approx(3**0.5 / 2)
    assert spearman([1, 1]) is None


def test_a_group_rating_drops_its_outliers():
    assert group_rating([2, 2, 2, 2, 2, 2, -2]) == 2
    assert group_rating([2, -2]) == 0
    assert group_rating([0.1] * 3) == pytest.approx(0.1)


def test_totals_pool_the_lists_and_intervals_are_paired():
    ours = [{"map": (n / 10, 1), "total_recall": (n, 1 + 9 * n)} for n in range(2)] * 5
    theirs = [{"map": (one["map"][0] + 0.01, 1)} for one in ours]
    base, other, total = compare({"ours": ours, "theirs": theirs})
    assert (base.value, base.difference, total.value) == (pytest.approx(0.05), None, 5 / 55)
    assert (other.low, other.difference, other.high) == pytest.approx((0.01,) * 3)
