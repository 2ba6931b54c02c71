"""People with the same interests, and whether they already work together."""

from msgspec import Struct

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Peer
from corder.extract import strength
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

# One paper among ten authors gives twice this. Standing side by side on a staff list gives less.
_WORKING_TOGETHER = 0.05
MOST_COMPARED = 100


class _Similar(Struct):
    id: str
    name: str
    score: float
    shared: list[tuple[str, str]]


def colleagues(corpus: Corpus, person: int) -> set[int]:
    """From the unpruned sums: a tie too weak to be stored still shows that two have met."""
    sums = corpus.sums(person)
    close = sums[:, strength.COLLABORATION] >= _WORKING_TOGETHER * strength.UNIT
    return set(strength.others(sums)[close].tolist())


def similar(corpus: Corpus, graph: Graph, name: str, limit: int) -> list[Peer]:
    """People by the cosine of their TF-IDF weighted ties to topics and projects."""
    person = find_entity(corpus, name, "person")
    known = {c.entity.id for c in corpus.numbered(colleagues(corpus, person.number)).values()}
    most = max(limit, MOST_COMPARED) if limit else 2**31
    rows = graph.rows(
        "similar", _Similar, id=person.entity.id, documents=corpus.totals.documents, most=most
    )
    return [
        Peer(row.id, row.name, row.score, row.id in known, names, ids)
        for row in rows[: limit or None]
        for ids, names in [zip(*row.shared, strict=True)]
    ]
