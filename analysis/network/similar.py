"""People with the same interests: by the topics that they share, and by their vectors."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Peer
from corder.analysis.network.related import members_first
from corder.graph.reader import Graph
from corder.store.corpus import Corpus
from corder.text.vectors import Vectors

MOST_COMPARED = 100
MEANING = 0.25
"""The vectors' share of the score. The rest is the cosine of the TF-IDF weighted ties."""
ALIKE = 0.5
"""The cosine from which a person is like another, or like a topic, by meaning alone."""
_INTERESTS = 5


class _Similar(Struct):
    id: str
    name: str
    score: float
    shared: list[tuple[str, str]]


def similar(corpus: Corpus, graph: Graph, name: str, limit: int) -> list[Peer]:
    person = find_entity(corpus, name, "person")
    id, most = person.entity.id, max(limit, MOST_COMPARED) if limit else 2**31
    rows = graph.rows("similar", _Similar, id=id, documents=corpus.totals.documents, most=most)
    people, numbers = corpus.contexts("person"), corpus.numbers()
    own = people.of(person.number)
    cosines = dict(zip(people.numbers.tolist(), people.cosines(own).tolist(), strict=True))
    found = {person.number, *(numbers.get(row.id) for row in rows)}
    alike = [
        number for number, cosine in cosines.items() if cosine >= ALIKE and number not in found
    ]
    alike.sort(key=lambda number: -cosines[number])
    rows += _in_other_words(corpus, graph, own, alike[: limit or None])
    known = graph.colleagues([id])[id]
    peers = [
        Peer(
            row.id, row.name, (1 - MEANING) * row.score + MEANING * cosine, row.id in known, n, ids
        )
        for row in rows
        for cosine in [min(max(cosines.get(numbers.get(row.id, 0), 0), 0), 1)]
        for ids, n in [zip(*row.shared, strict=True)]
    ]
    peers.sort(key=lambda peer: (-peer.score, peer.id))
    met = graph.acquaintances([id])[id]
    chosen = members_first(corpus, peers)[: limit or None]
    return [replace(peer, has_met=peer.id in met) for peer in chosen]


def _in_other_words(
    corpus: Corpus, graph: Graph, vector: Vectors, people: Sequence[int]
) -> Iterator[_Similar]:
    """Those of the people who have topics near a vector, with those topics."""
    topics, numbers = corpus.contexts("topic", "project"), corpus.numbers()
    nearness = dict(zip(topics.numbers.tolist(), topics.cosines(vector).tolist(), strict=True))
    names: Mapping[str, str] = {
        s.entity.id: s.entity.name for s in corpus.numbered(people).values()
    }
    for id, ties in graph.ties_from(names).items():
        near = [tie for tie in ties if nearness.get(numbers.get(tie.id, 0), 0) >= ALIKE]
        if near:
            yield _Similar(id, names[id], 0, [(tie.id, tie.name) for tie in near[:_INTERESTS]])
