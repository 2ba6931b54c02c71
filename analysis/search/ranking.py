"""Our own ranking of people."""

from collections.abc import Sequence

import numpy as np

from corder.analysis.search.matches import Matches, densest, page_scores
from corder.analysis.search.scroll import Scroll
from corder.analysis.search.votes import Votes, summed
from corder.extract.fragments import PERSON, TEXT


def best(scroll: Scroll, matches: Sequence[Matches]) -> Votes:
    rows = np.flatnonzero(scroll.mentions["type"] == PERSON)
    places, pages = scroll.mention_places[rows], scroll.mention_pages[rows]
    near = [match.nearest(places, pages) for match in matches]
    parts = np.array(
        [m.weight / (1 + d / 20) ** 2 for m, (_, d) in zip(matches, near, strict=True)]
    )
    targets = np.array([at for at, _ in near])[parts.argmax(0), np.arange(len(rows))]
    in_text = scroll.mentions["role"][rows] == TEXT
    strengths = np.where(in_text, parts.sum(0), page_scores(scroll, matches)[pages])
    strengths *= scroll.factors[pages]
    targets = np.where(in_text, targets, densest(scroll, matches)[pages])
    kept = strengths > 0
    people = scroll.mentions["entity"][rows[kept]].astype(np.int64)
    pairs, sums = summed(people << 32 | pages[kept], strengths[kept])
    people, scores = summed(pairs >> 32, np.log1p(sums))
    return Votes.of(rows[kept], targets[kept], strengths[kept], people, scores)
