"""The evidence of commits and messages, which are many, short, and about those who wrote them.

    worth = credit * match ** 2, less for a commit that touches many files
    month = (the sum of worth ** (1 / 0.7) over the person's records of that month) ** 0.7
    work  = the sum over months, over records ** 0.5

So fifty commits in one week say less than a few in each month, and `records`, which counts all of
the person's, lets a specialist beat someone who approves everything. This is scaled apart from the
evidence of pages, so that no number of small records outweighs those.
"""

import numpy as np

from corder.analysis.search.matching import Search
from corder.analysis.search.query import Phrase
from corder.extract.indexing import IN_CODE
from corder.store.index import ConcatenatedPages, Places, Scores

CREDITS = np.array([0.1, 1, 0.1, 0, 0, 1, 0])
"""What a record counts, by role. Someone whom it only names was asked or thanked."""
AS_SUBJECT = 3.0
"""What a match counts in the subject line. One in a path counts as code does."""
HALF_MATCH = 1.2
"""So many matches of a word count half of what any number can."""
AS_A_PHRASE = 0.25
MATCH_POWER, MONTH_POWER, PRIOR_POWER = 2, 0.7, 0.5
FEW_PATH_WORDS, SWEEP_POWER = 10, 0.25
ASSUMED_RECORDS = 2
WEIGHT = 1.0
"""What the best person gains, where the best by pages gains 1.5."""
HALF_SURE = 0.25
"""Where the best person's records add up to this, as one passing match may, everyone gains half."""


def record_credits(search: Search, rows: Places) -> Scores:
    """What each mention counts, which is nothing outside a small record."""
    pages = search.concatenated
    is_small = pages.is_small[pages.mention_pages[rows]]
    return np.where(is_small, CREDITS[pages.mentions["role"][rows]], 0.0)


def record_gains(
    search: Search, persons: Places, pages: Places, credits: Scores, records: Places
) -> Scores:
    """What each small record adds to the score of each person on it."""
    if not credits.any():
        return credits
    concatenated = search.concatenated
    worth = credits * (_matches(search) ** MATCH_POWER / _sweeps(concatenated))[pages]
    most = float(np.bincount(persons, worth).max())
    worth = _by_month(worth, persons << 32 | concatenated.months[pages])
    work = worth * concatenated.factors[pages] / (ASSUMED_RECORDS + records) ** PRIOR_POWER
    gains: Scores = (
        WEIGHT * most / (most + HALF_SURE) * work / (np.bincount(persons, work).max() or 1)
    )
    return gains


def _matches(search: Search) -> Scores:
    """How well each record matches, from 0 to 1. A long message is no worse than a short one."""
    pages = search.concatenated

    def score(phrase: Phrase) -> Scores:
        found = search.matches[phrase]
        weights = found.weights * np.where(
            pages.is_heading[pages.block_at(found.places)], AS_SUBJECT, 1
        )
        counts = np.maximum(
            np.bincount(found.pages, weights, len(pages.pages)), search.headed[phrase]
        )
        return np.asarray(counts / (counts + HALF_MATCH))

    return search.blend(search.query, score, strictness=1, as_a_phrase=AS_A_PHRASE)


def _sweeps(pages: ConcatenatedPages) -> Scores:
    path_words = np.add.reduceat(pages.forms >= IN_CODE, pages.starts, dtype=np.int64)
    return np.asarray(np.maximum(path_words / FEW_PATH_WORDS, 1) ** SWEEP_POWER)


def _by_month(worth: Scores, months: Places) -> Scores:
    """Each record's share of what its person's month comes to."""
    month_of = np.unique(months, return_inverse=True)[1]
    sums = np.bincount(month_of, worth ** (1 / MONTH_POWER))[month_of]
    return np.asarray(worth ** (1 / MONTH_POWER) / np.where(sums, sums, 1) ** (1 - MONTH_POWER))
