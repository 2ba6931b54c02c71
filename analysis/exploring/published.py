"""The stored ties, read from the rows last published.

These are what Neo4j holds, so the answers are those of the Cypher statements of the same names.
But they need no server, and do not wait while a run writes to it.
"""

from collections.abc import Container, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from corder.analysis.neighbourhoods.records import Peer, Related
from corder.analysis.neighbourhoods.similar import MOST_COMPARED
from corder.analysis.neighbourhoods.ties import Tie, type_of
from corder.extract.cache.corpus import Corpus, as_json
from corder.graph.rows import Links, Node
from corder.graph.staging import Staging

_NO_TIES = Links("RELATED_TO", (), {})
_COLUMNS = ("weight", "cooccurrences", "collaboration")
_INTERESTS_NAMED = 5


def related(corpus: Corpus, id: str) -> list[Related]:
    """Strongest first."""
    return [
        Related(tie.id, tie.name, tie.type, tie.weight / corpus.fragments, tie.cooccurrences)
        for tie in _strongest_first(_ties_from(corpus, id))
    ]


def weights_from(corpus: Corpus, id: str) -> dict[str, float]:
    return {other: weight for other, weight, *_ in _rows(_links(Staging(corpus.db).get(id)))}


class PeopleTies:
    """Every tie that leaves a person, in columns, so that ties can be followed backwards too."""

    def __init__(self, corpus: Corpus) -> None:
        statement = "SELECT id, name, documents FROM entities WHERE shown ORDER BY id"
        rows = corpus.db.execute(statement).fetchall()
        self._ids, self._names, self._documents = ([row[at] for row in rows] for at in range(3))
        self._places = {id: place for place, id in enumerate(self._ids)}
        (self._all_documents,) = corpus.db.execute("SELECT count(*) FROM pages").fetchone()
        tables = [self._table(node) for node in Staging(corpus.db).nodes("Person")]
        table = np.concatenate([np.empty((2 + len(_COLUMNS), 0)), *tables], axis=1)
        self._people, self._others = table[:2].astype(np.int32)
        self._values = table[2:].T.copy()
        self._arrivals = self._others.argsort(kind="stable")
        self._starts = self._others[self._arrivals].searchsorted(np.arange(len(rows) + 1))

    def acquaintances(self, corpus: Corpus, ids: Iterable[str]) -> dict[str, list[Tie]]:
        """Each entity's ties to and from people, strongest first. A person can come twice."""
        return {
            id: _strongest_first([*self._to_people(corpus, id), *self._from_people(id)])
            for id in ids
        }

    def similar(self, id: str, colleagues: Container[str], limit: int) -> list[Peer]:
        """People by the cosine of their interests."""
        person, (interests, lengths) = self._places[id], self._interests
        own = interests[[person]].toarray()[0]
        products = interests @ own
        products[person] = 0
        near = np.flatnonzero(products)
        near = near[(-products[near]).argsort(kind="stable")][: max(limit, MOST_COMPARED)]
        scores = (products[near] / (lengths[person] * lengths[near])).round(9)
        peers = []
        for at in np.lexsort((near, -scores))[:limit]:
            peer, shared = self._ids[near[at]], self._shared(own, near[at])
            names, ids = (tuple(known[s] for s in shared) for known in (self._names, self._ids))
            name = self._names[near[at]]
            peers.append(Peer(peer, name, float(scores[at]), peer in colleagues, names, ids))
        return peers

    @cached_property
    def _interests(self) -> tuple[Any, Any]:
        """People by topics and projects, and each row's length. Rare interests count more."""
        counted = np.array([type_of(id) in ("topic", "project") for id in self._ids])
        rarity = counted * np.log1p(self._all_documents / (1 + np.array(self._documents)))
        values = rarity[self._others] * np.log1p(self._values[:, 0])
        matrix = sparse.csr_array((values, (self._people, self._others)), (len(self._ids),) * 2)
        return matrix, np.sqrt(matrix.power(2).sum(axis=1))

    def _shared(self, own: Any, peer: int) -> list[int]:
        interests = self._interests[0]
        row = slice(*interests.indptr[peer : peer + 2])
        theirs = interests.indices[row]
        parts = sorted(zip(-interests.data[row] * own[theirs], theirs.tolist(), strict=True))
        return [interest for part, interest in parts[:_INTERESTS_NAMED] if part]

    def _table(self, node: Node) -> Any:
        links = _links(node)
        others = [self._places[other] for other in links.others]
        columns = (links.properties.get(name, ()) for name in _COLUMNS)
        return np.array([[self._places[node.id]] * len(others), others, *columns], float)

    def _to_people(self, corpus: Corpus, id: str) -> list[Tie]:
        return [
            Tie(other, self._names[self._places[other]], *values)
            for other, *values in _rows(_links(Staging(corpus.db).get(id)))
            if other.startswith("person:")
        ]

    def _from_people(self, id: str) -> list[Tie]:
        place = self._places[id]
        at = self._arrivals[self._starts[place] : self._starts[place + 1]]
        rows = zip(self._people[at].tolist(), self._values[at].tolist(), strict=True)
        return [
            Tie(self._ids[person], self._names[person], weight, int(shared), collaboration)
            for person, (weight, shared, collaboration) in rows
        ]


def _ties_from(corpus: Corpus, id: str) -> list[Tie]:
    links = _links(Staging(corpus.db).get(id))
    statement = "SELECT id, name FROM entities WHERE id IN (SELECT value FROM json_each(?))"
    names = dict(corpus.db.execute(statement, (as_json(links.others),)))
    return [Tie(other, names[other], *values) for other, *values in _rows(links)]


def _links(node: Node | None) -> Links:
    return next((x for x in (node.links if node else ()) if x.type == "RELATED_TO"), _NO_TIES)


def _rows(links: Links) -> Iterable[tuple[Any, ...]]:
    missing = (None,) * len(links.others)
    columns = (links.properties.get(name, missing) for name in _COLUMNS)
    return zip(links.others, *columns, strict=True)


def _strongest_first(ties: Iterable[Tie]) -> list[Tie]:
    return sorted(ties, key=lambda tie: (-tie.weight, tie.id))
