"""What is related to an entity: its strongest ties, and what lies beyond them.

A walker starts at a target. At each step it returns to a target with probability `RESTART`, and
otherwise follows a tie in proportion to its weight. An entity's score is the share of its time
that the walker spends there. Haveliwala, "Topic-Sensitive PageRank".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import geometric_mean
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Peer, Related
from corder.base.entities import ENTITY_TYPES, Entity, EntityType, type_of
from corder.base.errors import Advice, UsageError
from corder.extract import strength
from corder.graph.reader import Graph, Tie
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity

RESTART = 0.3
# Three hops reach most of a network, so only the likeliest entities of each hop are followed.
FOLLOWED = 25
_STEPS = 80

Row = TypeVar("Row", Related, Peer)


def related(
    corpus: Corpus,
    graph: Graph,
    names: Sequence[str],
    type: EntityType | None,
    method: str,
    limit: int,
    hops: int,
) -> list[Related]:
    if not names:
        raise UsageError("Give at least one name.")
    if hops not in (1, 2, 3):
        raise UsageError(f"“{hops}” is not a number of hops. Choose from 1, 2, 3.")
    if hops > 1 and method == "cooccurrence":
        raise UsageError(
            "Co-occurrence reaches one hop only.", Advice("Leave out {}.", option="hops")
        )
    found = list(dict.fromkeys(find_entity(corpus, name) for name in names))
    if method == "cooccurrence":
        return grouped(members_first(corpus, by_cooccurrence(corpus, found)), type, limit)
    targets = [stored.entity for stored in found]
    ranked = by_pagerank(graph, targets, hops) if hops > 1 else by_strength(graph, targets)
    return grouped(members_first(corpus, ranked), type, limit)


def members_first(corpus: Corpus, ranked: Iterable[Row]) -> list[Row]:
    """The same rows, with outsiders marked and moved to the end."""
    outsiders = corpus.outsiders()
    rows = (replace(row, outsider=True) if row.id in outsiders else row for row in ranked)
    return sorted(rows, key=lambda row: row.outsider)


def by_strength(graph: Graph, targets: Sequence[Entity]) -> list[Related]:
    """The ties that Neo4j stores, strongest first."""
    ties = graph.ties_from(target.id for target in targets)
    lists = [
        [Related(t.id, t.name, t.type, t.weight / graph.fragments, t.cooccurrences) for t in own]
        for own in ties.values()
    ]
    return sorted(_joined(targets, lists), key=lambda row: (-len(row.via), -row.score, row.id))


def by_cooccurrence(corpus: Corpus, targets: Sequence[StoredEntity]) -> list[Related]:
    """The paper's baseline: every entity that shares a fragment, by the number shared."""
    lists = [unpruned(corpus, corpus.sums(target.number)) for target in targets]
    rows = _joined([target.entity for target in targets], lists)
    return sorted(rows, key=lambda row: (-len(row.via), -row.cooccurrences, row.id))


def grouped(ranked: Iterable[Related], type: EntityType | None, limit: int) -> list[Related]:
    """The best rows by type. The types share the limit, so that none crowds the others out."""
    seen: Counter[str] = Counter()
    placed = []
    for row in ranked:
        if type in (None, row.type):
            seen[row.type] += 1
            placed.append((seen[row.type], ENTITY_TYPES.index(row.type), row))
    best = sorted(placed, key=lambda entry: entry[:2])[: limit or None]
    return [row for _, _, row in sorted(best, key=lambda entry: (entry[1], entry[0]))]


def unpruned(corpus: Corpus, sums: strength.PairSums) -> list[Related]:
    """A row for each pair of one entity's sums."""
    others = strength.others(sums).tolist()
    known = corpus.numbered(others)
    columns = zip(
        others, strength.weights(sums).tolist(), sums[:, strength.SHARED].tolist(), strict=True
    )
    return [
        Related(other.id, other.name, other.type, weight / corpus.fragments, shared)
        for number, weight, shared in columns
        for other in [known[number].entity]
    ]


def _joined(targets: Sequence[Entity], lists: Sequence[list[Related]]) -> list[Related]:
    """A row for each entity that is tied to any of the targets, and is none of them."""
    if len(targets) == 1:
        return lists[0]
    found = defaultdict(list)
    for target, rows in zip(targets, lists, strict=True):
        for row in rows:
            found[row.id].append((target.name, row))
    asked = {target.id for target in targets}
    return [_mean(*zip(*ties, strict=True)) for id, ties in found.items() if id not in asked]


def _mean(via: tuple[str, ...], rows: Sequence[Related]) -> Related:
    scores = [row.score for row in rows]
    score = geometric_mean(scores) if all(scores) else 0.0
    shared = sum(row.cooccurrences for row in rows)
    return Related(rows[0].id, rows[0].name, rows[0].type, score, shared, via)


def by_pagerank(graph: Graph, targets: Sequence[Entity], hops: int) -> list[Related]:
    seeds = [target.id for target in targets]
    ties = graph.ties_from(seeds)
    for _ in range(hops - 1):
        unfollowed = [id for id in pagerank(ties, seeds) if id not in ties]
        ties |= graph.ties_from(unfollowed[: FOLLOWED * len(seeds)])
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
    """Personalised PageRank scores, the highest first. A dead end leads back to the seeds."""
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
