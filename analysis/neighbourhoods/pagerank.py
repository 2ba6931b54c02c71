"""What is related beyond one hop, by personalised PageRank.

A walker starts at a target. At each step it returns to a target with probability `RESTART`, and
otherwise follows a tie in proportion to its weight. An entity's score is the share of its time
that the walker spends there. Haveliwala, "Topic-Sensitive PageRank".
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from corder.analysis.neighbourhoods.records import Related
from corder.analysis.neighbourhoods.ties import Tie, ties_from, type_of
from corder.base.entities import Entity
from corder.graph.connection import Connection

RESTART = 0.3
# Three hops reach most of a network, so only the likeliest entities of each hop are followed.
FOLLOWED = 25
_STEPS = 80


def by_pagerank(graph: Connection, targets: Sequence[Entity], hops: int) -> list[Related]:
    seeds = [target.id for target in targets]
    ties = ties_from(graph, seeds)
    for _ in range(hops - 1):
        unfollowed = [id for id in pagerank(ties, seeds) if id not in ties]
        ties |= ties_from(graph, unfollowed[: FOLLOWED * len(seeds)])
    ranks = pagerank(ties, seeds)
    names = {tie.id: tie.name for own in ties.values() for tie in own}
    shared: Counter[str] = Counter()
    for seed in seeds:
        shared.update({tie.id: tie.cooccurrences for tie in ties[seed]})
    via = {
        id: (names[source],)
        for id, source in _main_sources(ties, ranks).items()
        if id not in shared and id not in seeds
    }
    return [
        Related(id, names[id], type_of(id), rank, shared[id], via.get(id, ()))
        for id, rank in ranks.items()
        if id not in seeds
    ]


def pagerank(ties: Mapping[str, Sequence[Tie]], seeds: Sequence[str]) -> dict[str, float]:
    """The highest first. From an entity without ties the walker returns to the seeds."""
    shares = _shares(ties)
    ids = sorted({*seeds, *ties, *(id for _, id in shares)})
    index = {id: at for at, id in enumerate(ids)}
    sources, ends = np.array([(index[a], index[b]) for a, b in shares], int).reshape(-1, 2).T
    onward = (1 - RESTART) * np.array(list(shares.values()))
    ranks = home = np.bincount([index[seed] for seed in seeds], minlength=len(ids)) / len(seeds)
    for _ in range(_STEPS):
        moved = np.bincount(ends, ranks[sources] * onward, len(ids))
        ranks = moved + (1 - moved.sum()) * home
    ranked = zip(ids, ranks.round(12).tolist(), strict=True)
    return dict(sorted(ranked, key=lambda entry: -entry[1]))


def _shares(ties: Mapping[str, Sequence[Tie]]) -> dict[tuple[str, str], float]:
    totals = {id: sum(tie.weight for tie in own) or 1 for id, own in ties.items()}
    return {(id, tie.id): tie.weight / totals[id] for id, own in ties.items() for tie in own}


def _main_sources(ties: Mapping[str, Sequence[Tie]], ranks: Mapping[str, float]) -> dict[str, str]:
    """For each entity, the one from which the walker most often comes."""
    flows = sorted(
        (ranks[source] * share, source, id) for (source, id), share in _shares(ties).items()
    )
    return {id: source for _, source, id in flows}
