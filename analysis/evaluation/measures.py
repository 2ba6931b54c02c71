"""How well a ranking agrees with what people judged.

Precision, recall and Spearman's coefficient are equations 4 to 6 of Zhu et al., "Relation Discovery
from Web Data for Competency Management". The others are TREC's.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from statistics import correlation, fmean, mean, stdev

import numpy as np
from msgspec import Struct

from corder.analysis.evaluation.records import Figure

MEASURES = (
    "map",
    "mrr",
    "p5",
    "precision",
    "recall",
    "total_precision",
    "total_recall",
    "spearman",
)
_RESAMPLES = 2000

Ratio = tuple[float, float]
"""A part and a whole. A figure is the sum of its lists' parts over the sum of their wholes."""
Measured = Mapping[str, Ratio]


class Truth(Struct, frozen=True):
    accepted: Set[str]
    merits: Mapping[str, float]
    """What has a place in the judges' own order. The higher, the earlier."""


def measure(ranking: Sequence[str], truth: Truth, depth: int) -> Measured:
    """One ranking's measures. `depth` is the list's length for precision and recall."""
    ranks = [rank for rank, id in enumerate(ranking, 1) if id in truth.accepted]
    given, wanted = len(ranking[:depth]), len(truth.accepted)
    right = sum(rank <= depth for rank in ranks)
    found: dict[str, Ratio] = {"total_precision": (right, given), "total_recall": (right, wanted)}
    found["precision"] = (right / max(given, 1), 1)
    if wanted:
        found["recall"] = (right / wanted, 1)
        found["map"] = (sum(n / rank for n, rank in enumerate(ranks, 1)) / wanted, 1)
        found["mrr"] = (1 / ranks[0] if ranks else 0, 1)
        found["p5"] = (sum(rank <= 5 for rank in ranks) / 5, 1)
    if (
        agreement := spearman([truth.merits[id] for id in ranking if id in truth.merits])
    ) is not None:
        found["spearman"] = (agreement, 1)
    return found


def spearman(merits: Sequence[float]) -> float | None:
    """Spearman's rho of the judges' merits, given in the method's order. Ties share a rank."""
    counts = Counter(merits)
    if len(counts) < 2:
        return None
    ranks, above = {}, 0
    for merit in sorted(counts, reverse=True):
        ranks[merit] = above + (counts[merit] - 1) / 2
        above += counts[merit]
    return correlation([ranks[merit] for merit in merits], list(range(len(merits))))


def group_rating(ratings: Sequence[float]) -> float:
    """The mean, less the ratings that lie over two standard deviations from it."""
    middle, spread = mean(ratings), stdev(ratings) if len(ratings) > 1 else 0
    return fmean(rating for rating in ratings if abs(rating - middle) <= 2 * spread)


def compare(methods: Mapping[str, Sequence[Measured]]) -> Iterator[Figure]:
    """Each method's figures over the same lists, and how they differ from the first method's."""
    for name in MEASURES:
        ratios = {
            m: np.array([one.get(name, (0, 0)) for one in lists], float)
            for m, lists in methods.items()
        }
        first = next(iter(ratios.values()))
        for method, own in ratios.items():
            if lists := int(np.count_nonzero(own[:, 1])):
                against = () if own is first else _paired(own, first)
                yield Figure(name, method, float(_pooled(own)), lists, *against)


def _pooled(ratios: np.ndarray) -> np.ndarray:
    parts, wholes = ratios.sum(axis=0)
    return np.asarray(parts / wholes)


def _paired(own: np.ndarray, first: np.ndarray) -> tuple[float, ...]:
    """The difference, with a percentile bootstrap over the lists where there are several."""
    both = (own[:, 1] > 0) & (first[:, 1] > 0)
    own, first = own[both], first[both]
    if len(own) < 2:
        return (float(_pooled(own) - _pooled(first)),) if len(own) else ()
    random = np.random.default_rng(0)
    samples = (random.integers(len(own), size=len(own)) for _ in range(_RESAMPLES))
    differences = [_pooled(own[sample]) - _pooled(first[sample]) for sample in samples]
    return float(_pooled(own) - _pooled(first)), *np.percentile(differences, (2.5, 97.5)).tolist()
