"""The strongest ties of one entity, or of several at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import geometric_mean

from corder.analysis.neighbourhoods.records import Related
from corder.analysis.neighbourhoods.ties import ties_from
from corder.base.entities import ENTITY_TYPES, Entity, EntityType
from corder.extract import strength
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import StoredEntity
from corder.graph.connection import Connection


def by_strength(graph: Connection, targets: Sequence[Entity], fragments: int) -> list[Related]:
    """The ties that Neo4j stores, strongest first."""
    ties = ties_from(graph, (target.id for target in targets))
    lists = [
        [Related(t.id, t.name, t.type, t.weight / fragments, t.cooccurrences) for t in own]
        for own in ties.values()
    ]
    return sorted(_joined(targets, lists), key=lambda row: (-len(row.via), -row.score, row.id))


def by_cooccurrence(corpus: Corpus, targets: Sequence[StoredEntity]) -> list[Related]:
    """The paper's baseline: every entity that shares a fragment, by the number shared."""
    lists = [_unpruned(corpus, target.number) for target in targets]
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


def _unpruned(corpus: Corpus, entity: int) -> list[Related]:
    sums = corpus.sums(entity)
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
