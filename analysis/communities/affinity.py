"""How close two people are: by working together, and by caring about the same things."""

import numpy as np
from scipy import sparse

from corder.analysis.communities.matrices import (
    Matrix,
    largest,
    scale_columns,
    scale_rows,
    shares,
    unit_rows,
)
from corder.analysis.communities.ties import Ties

KINDRED = 5
"""How many like-minded people each person is linked to."""
LIKENESS_WEIGHT = 2
"""All the links of likeness together weigh this many times those of working together."""
PROJECT_WEIGHT = 2
"""A shared project says more than a shared topic."""
CONTEXT_WEIGHT = 2
"""What a person's documents are about, against what is named right beside them."""
OUTSIDER_WEIGHT = 0.25
"""Keeps the authors of a bibliography from deciding where those on the list belong."""

# Bounds on a profile's subjects, and on the people offered for each, keep the work linear.
_WIDEST = 25
_KEENEST = 50
_ROWS_AT_ONCE = 1000


def affinity(ties: Ties) -> Matrix:
    """The symmetric graph of people that communities are cut from."""
    say = np.where([person.outsider for person in ties.people], OUTSIDER_WEIGHT, 1)

    def weighed(links: Matrix) -> Matrix:
        links = scale_rows(scale_columns(links, say), say)
        return links / (links.sum() or 1)

    together, alike = ties.collaboration.sqrt(), kindred(_portraits(ties), KINDRED)
    directed = (weighed(together) + LIKENESS_WEIGHT * weighed(alike)) * len(ties.people)
    return (directed + directed.T).tocsr()


def _portraits(ties: Ties) -> Matrix:
    """A person's topics and projects, and beside those the documents that they appear in."""
    kinds = ties.of_type("topic") + PROJECT_WEIGHT * ties.of_type("project")
    # A document that names many people says little about each.
    presence = shares(ties.mentions.log1p()).T.tocsr()
    about = largest(profiles(scale_columns(ties.coverage.log1p(), kinds)), _WIDEST)
    context = unit_rows(largest(presence @ about, _WIDEST))
    beside = profiles(scale_columns(ties.interests.sqrt(), kinds))
    subjects = unit_rows(largest(beside + CONTEXT_WEIGHT * context, _WIDEST))
    documents = profiles(largest(presence, _WIDEST))
    return unit_rows(sparse.hstack([subjects, documents], format="csr"))


def profiles(interests: Matrix) -> Matrix:
    """Rows of length one, in which a column that most rows have counts little."""
    holders = np.maximum(interests.count_nonzero(axis=0), 1)
    return unit_rows(scale_columns(interests, np.log1p(interests.shape[0] / holders)))


def kindred(profiles: Matrix, count: int) -> Matrix:
    """For each person, the cosines of the `count` others whose profiles are nearest."""
    keenest = largest(profiles.T, _KEENEST)
    blocks = []
    for start in range(0, max(profiles.shape[0], 1), _ROWS_AT_ONCE):
        cosines = profiles[start : start + _ROWS_AT_ONCE] @ keenest
        rows = np.repeat(np.arange(cosines.shape[0]), np.diff(cosines.indptr))
        cosines.data[cosines.indices == start + rows] = 0
        blocks.append(largest(cosines, count))
    return sparse.vstack(blocks, format="csr")
