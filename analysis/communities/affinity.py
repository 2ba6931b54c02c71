"""How close two people are: by working together, and by caring about the same things."""

import numpy as np
from scipy import sparse

from corder.analysis.communities.matrices import (
    Matrix,
    largest,
    scale_columns,
    shares,
    unit_rows,
)
from corder.analysis.communities.ties import Ties

KINDRED = 10
"""How many like-minded people each person is linked to."""
# Only the people keenest on a subject are offered as its kindred, which keeps the work linear.
_KEENEST = 50
_ROWS_AT_ONCE = 2000


def affinity(ties: Ties) -> Matrix:
    """The symmetric graph of people that communities are cut from."""
    interests = scale_columns(ties.interests.log1p(), 1 - ties.of_type("organization"))
    directed = shares(ties.collaboration) + shares(kindred(profiles(interests)))
    return directed + directed.T


def profiles(interests: Matrix) -> Matrix:
    """People by subjects, in rows of length one. A subject that most people share counts little."""
    holders = np.maximum(interests.count_nonzero(axis=0), 1)
    return unit_rows(scale_columns(interests, np.log1p(interests.shape[0] / holders)))


def kindred(profiles: Matrix, count: int = KINDRED) -> Matrix:
    """For each person, the cosines of the `count` others whose profiles are nearest."""
    keenest = largest(profiles.T, _KEENEST)
    blocks = []
    for start in range(0, max(profiles.shape[0], 1), _ROWS_AT_ONCE):
        cosines = profiles[start : start + _ROWS_AT_ONCE] @ keenest
        rows = np.repeat(np.arange(cosines.shape[0]), np.diff(cosines.indptr))
        cosines.data[cosines.indices == start + rows] = 0
        blocks.append(largest(cosines, count))
    return sparse.vstack(blocks, format="csr")
