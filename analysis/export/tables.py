"""The three tables: ties, entities, and the competency matrix."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from corder.analysis.export.columns import ATTRIBUTES, attributes, flat
from corder.analysis.export.records import Excerpt, Filter
from corder.extract import strength
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import StoredEntity

Row = Iterable[tuple[int, object]]
"""The cells that are not empty, each with its column from 0."""


@dataclass(frozen=True)
class Table:
    name: str
    header: Sequence[str]
    length: int
    rows: Iterable[Row]


def ties_table(excerpt: Excerpt) -> Table:
    """Its first columns, and `weight`, have the names that Gephi looks for."""
    header = (
        *("source", "target", "source_name", "target_name", "source_type", "target_type"),
        *("weight", "strength", "cooccurrences"),
    )

    def rows() -> Iterator[Row]:
        for tie in excerpt.ties:
            a, b = excerpt.vertices[tie.source].entity, excerpt.vertices[tie.target].entity
            numbers = (tie.weight, tie.strength, tie.cooccurrences)
            yield enumerate((a.id, b.id, a.name, b.name, a.type, b.type, *numbers))

    return Table("ties", header, len(excerpt.ties), rows())


def entities_table(excerpt: Excerpt) -> Table:
    rows = (
        enumerate((id, *map(flat, attributes(vertex).values())))
        for id, vertex in excerpt.vertices.items()
    )
    return Table("entities", ("id", *ATTRIBUTES), len(excerpt.vertices), rows)


def competency_matrix(corpus: Corpus, filter: Filter) -> Table:
    """People by entities, with R from the person to the entity, whether or not that tie is stored.

    The types choose the columns, which by default are all but people. An empty one is left out.
    """
    entities = sorted(corpus.entities(), key=lambda s: (s.entity.name.casefold(), s.entity.id))
    members = {member.id for member in filter.community.members} if filter.community else None
    people = [s for s in entities if s.entity.type == "person"]
    people = [s for s in people if members is None or s.entity.id in members]
    filled = {n for person in people for n, _ in _strengths(corpus, person, filter.min_strength)}
    types = filter.types or ("topic", "project", "organization")
    chosen = [s for type in types for s in entities if s.entity.type == type and s.number in filled]
    columns = {stored.number: column for column, stored in enumerate(chosen, 1)}

    def rows() -> Iterator[Row]:
        for person, heading in zip(people, _headings(people), strict=True):
            cells = _strengths(corpus, person, filter.min_strength)
            yield [(0, heading), *((columns[n], value) for n, value in cells if n in columns)]

    return Table("matrix", ("person", *_headings(chosen)), len(people), rows())


def _strengths(corpus: Corpus, person: StoredEntity, least: float) -> Iterator[tuple[int, float]]:
    sums = corpus.sums(person.number)
    values = strength.weights(sums) / max(corpus.fragments, 1)
    kept = values >= least
    return zip(strength.others(sums)[kept].tolist(), values[kept].tolist(), strict=True)


def _headings(entities: Sequence[StoredEntity]) -> list[str]:
    """Names, with the id after any that two share."""
    uses = Counter(stored.entity.name for stored in entities)
    known = (stored.entity for stored in entities)
    return [e.name if uses[e.name] == 1 else f"{e.name} ({e.id})" for e in known]
