"""What every ranking method produces: scores for people, with the places that earned them."""

from dataclasses import dataclass

import numpy as np

from corder.store.index import Places, Scores


@dataclass(frozen=True)
class Votes:
    """A row for each mention that may serve as evidence."""

    mentions: Places
    """Indexes into the scroll's mentions."""
    matches: Places
    """The place of the match that each is tied to."""
    strengths: Scores
    scores: dict[int, float]
    """By entity."""

    @classmethod
    def of(
        cls, mentions: Places, matches: Places, strengths: Scores, people: Places, scores: Scores
    ) -> "Votes":
        # Rounding keeps the order of additions from breaking a tie.
        fractions, exponents = np.frexp(scores)
        totals = zip(
            people.tolist(), np.ldexp(fractions.round(12), exponents).tolist(), strict=True
        )
        return cls(mentions, matches, strengths, {person: n for person, n in totals if n > 0})


def summed(keys: Places, values: Scores) -> tuple[Places, Scores]:
    """The distinct keys in order, and the sum of each one's values."""
    distinct, groups = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(groups, values, len(distinct)).astype(np.float64)


def strongest(keys: Places, values: Scores) -> Places:
    """For each distinct key in order, the row with its highest value: the first, of equals."""
    order = np.lexsort((-values, keys))
    return order[np.flatnonzero(np.diff(keys[order], prepend=-1))]


def spread(first: Places, last: Places) -> tuple[Places, Places]:
    """Many ranges at once: for each number in any of them, which range, and the number."""
    sizes = last - first
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (first - np.cumsum(sizes) + sizes)[owners]
