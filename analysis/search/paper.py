"""The paper's two rankings, with the query in the place of the target entity.

A fragment holds the target when the query is true of it, with plain words joined by AND. Each
match there is a mention of the target, and the rest is the equation of `extract.strength`.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from corder.analysis.search.matching import Search
from corder.analysis.search.query import Phrase, Plain, evaluate, positive_parts
from corder.analysis.search.retrieval import phrases_of
from corder.analysis.search.votes import Votes, spread, summed
from corder.extract.fragments import OWNER, PERSON, SUBJECT, TEXT
from corder.extract.strength import OWN_PAGE
from corder.store.index import ConcatenatedPages, Places, Scores


def corder_scores(search: Search, counting: bool) -> Votes:
    """R, or with `counting` the number of shared fragments alone."""
    concatenated, targets = search.concatenated, _target_mentions(search)
    rows, places, keys = _people(concatenated, np.unique(concatenated.fragment_at(targets)))
    pairs, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    fragments, people = pairs >> 32, pairs & 0xFFFFFFFF
    first, last = (concatenated.fragment_at(targets).searchsorted(fragments + n) for n in (0, 1))
    distances = _mean_distances(targets, first, last, places, counts)
    relevance = _relevance(search)[concatenated.mention_pages[rows[firsts]]]
    strengths = relevance * _f(last - first) * _f(counts) / distances
    entities, shared = summed(people, np.ones(len(people)))
    scores = shared if counting else shared * summed(people, strengths)[1] / search.corpus.fragments
    nearby = targets[np.clip(targets.searchsorted(places[firsts]) - 1, first, last - 1)]
    return Votes.of(rows[firsts], nearby, strengths, strengths > 0, entities, scores)


def _f(count: Places) -> Scores:
    return np.add(1, np.log2(np.maximum(count, 1)), dtype=np.float64)


def _target_mentions(search: Search) -> Places:
    concatenated, query = search.concatenated, search.query

    def where(places: Places) -> NDArray[np.bool_]:
        return (
            np.bincount(
                concatenated.fragment_at(places), minlength=len(concatenated.fragment_starts)
            )
            > 0
        )

    @cache
    def mentions(part: Phrase | Plain) -> Places:
        """Single words stand in only where a fragment has them all, but not in a row."""
        together, *apart = (search.matches[phrase].places for phrase in phrases_of(part))
        if not apart:
            return together
        scattered = np.all([where(places) for places in apart], axis=0) & ~where(together)
        return np.concatenate(
            [together, *(at[scattered[concatenated.fragment_at(at)]] for at in apart)]
        )

    true = evaluate(query, lambda part: where(mentions(part)))
    places: Places = np.unique(np.concatenate([mentions(part) for part in positive_parts(query)]))
    return places.compress(true[concatenated.fragment_at(places)])


def _people(concatenated: ConcatenatedPages, fragments: Places) -> tuple[Places, Places, Places]:
    """People's mentions in these fragments: row, place and `fragment << 32 | entity`, in order.

    Authors stand at the start of each fragment, and so does a subject that it does not name.
    """
    people = np.flatnonzero(concatenated.mentions["type"] == PERSON)
    in_text = concatenated.mentions["role"][people] == TEXT
    named, implied = people[in_text], people[~in_text]
    named = named[np.isin(concatenated.fragment_at(concatenated.mention_places[named]), fragments)]
    starts = concatenated.fragment_starts[fragments]
    first, last = (
        concatenated.page_at(starts).searchsorted(concatenated.mention_pages[implied] + n)
        for n in (0, 1)
    )
    owners, each = spread(first, last)
    rows, places = (
        np.r_[named, implied[owners]],
        np.r_[concatenated.mention_places[named], starts[each]],
    )
    keys = concatenated.fragment_at(places) << 32 | concatenated.mentions["entity"][rows]
    subject = concatenated.mentions["role"][rows] >= SUBJECT
    kept = np.flatnonzero(~(subject & np.isin(keys, keys[~subject])))
    order = kept[np.lexsort((places[kept], keys[kept]))]
    return rows[order], places[order], keys[order]


def _mean_distances(
    targets: Places, first: Places, last: Places, places: Places, counts: Places
) -> Scores:
    """d_i of each pair, given its range of `targets` and its person's share of `places`."""
    pair, target = spread(first, last)
    # Each pair gets a stretch of the number line to itself, so one search serves them all.
    line = np.r_[-(2**62), np.repeat(np.arange(len(counts)), counts) << 33 | places, 2**62]
    asked = pair << 33 | targets[target]
    after = line.searchsorted(asked)
    nearest = np.minimum(asked - line[after - 1], line[after] - asked)
    return summed(pair, _f(nearest))[1] / (last - first)


def _relevance(search: Search) -> Scores:
    """w_i of each page."""
    concatenated = search.concatenated
    named = [
        n
        for part in positive_parts(search.query)
        for n in search.expanded[phrases_of(part)[0]].entities
    ]
    mentions = concatenated.mentions
    own = np.isin(mentions["entity"], named) & np.isin(mentions["role"], (SUBJECT, OWNER))
    is_own = np.bincount(concatenated.mention_pages[own], minlength=len(concatenated.pages)) > 0
    return concatenated.factors * np.where(is_own, OWN_PAGE, 1)
