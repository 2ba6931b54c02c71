"""An entity's strongest ties."""

from collections import Counter
from collections.abc import Iterable

from corder.analysis.records import Related
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.cypher import statement
from corder.extract import strength
from corder.extract.cache.corpus import Corpus
from corder.graph.connection import Connection


def by_strength(graph: Connection, id: str, fragments: int) -> list[Related]:
    """The ties that Neo4j stores, strongest first."""
    return [
        Related(
            row["id"], row["name"], row["type"], row["weight"] / fragments, row["cooccurrences"]
        )
        for row in graph.read(statement("related"), id=id)
    ]


def by_cooccurrence(corpus: Corpus, entity: int) -> list[Related]:
    """The paper's baseline: every entity that shares a fragment, by the number shared."""
    sums = corpus.sums(entity)
    others = strength.others(sums).tolist()
    known = corpus.numbered(others)
    columns = zip(
        others, strength.weights(sums).tolist(), sums[:, strength.SHARED].tolist(), strict=True
    )
    rows = [
        Related(other.id, other.name, other.type, weight / corpus.fragments, shared)
        for number, weight, shared in columns
        for other in [known[number].entity]
    ]
    return sorted(rows, key=lambda row: (-row.cooccurrences, row.id))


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
