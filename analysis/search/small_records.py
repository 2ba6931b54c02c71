"""The evidence of commits and messages, which are many, short, and about those who wrote them.

    work = the sum over records of credit * BM25 ** 3, over the person's records ** 0.5

It is ranked apart from that of pages, so that no number of small records outweighs the rest.
"""

import numpy as np

from corder.analysis.search.matching import Search
from corder.store.index import Places, Scores

CREDITS = np.array([0.1, 1, 0.1, 0, 0, 0.5])
"""What a record counts, by role. Someone whom it only names was asked or thanked."""
MATCH_POWER = 3
PRIOR_POWER = 0.5
ASSUMED_RECORDS = 2
WEIGHT = 1.0
"""What the best person gains, where the best by pages gains 1.5."""
HALF_SURE = 0.05
"""Where the best person's records add up to this, everyone gains half. It is one passing match."""


def record_credits(search: Search, rows: Places) -> Scores:
    """What each mention counts, which is nothing outside a small record."""
    pages = search.concatenated
    is_small = pages.is_small[pages.mention_pages[rows]]
    return np.where(is_small, CREDITS[pages.mentions["role"][rows]], 0.0)


def record_gains(
    search: Search, persons: Places, pages: Places, credits: Scores, records: Places
) -> Scores:
    """What each small record adds to the score of each person on it."""
    matched = credits * search.page_scores(search.query)[pages] ** MATCH_POWER
    most = float(np.bincount(persons, matched).max(initial=0))
    work = matched * search.concatenated.factors[pages] / (ASSUMED_RECORDS + records) ** PRIOR_POWER
    best = float(np.bincount(persons, work).max(initial=0)) or 1
    gains: Scores = WEIGHT * most / (most + HALF_SURE) * work / best
    return gains
