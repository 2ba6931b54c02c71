"""People with the same interests, and whether they already work together."""

from corder.analysis.neighbourhoods.records import Peer
from corder.cypher import statement
from corder.extract import strength
from corder.extract.cache.corpus import Corpus
from corder.graph.connection import Connection

# One paper among ten authors gives twice this. Standing side by side on a staff list gives less.
_WORKING_TOGETHER = 0.05
MOST_COMPARED = 100


def colleagues(corpus: Corpus, person: int) -> set[int]:
    """From the unpruned sums: a tie too weak to be stored still shows that two have met."""
    sums = corpus.sums(person)
    close = sums[:, strength.COLLABORATION] >= _WORKING_TOGETHER * strength.UNIT
    return set(strength.others(sums)[close].tolist())


def similar(graph: Connection, id: str, known: set[str], documents: int, limit: int) -> list[Peer]:
    """`known` holds the ids of the person's colleagues."""
    most = max(limit, MOST_COMPARED) if limit else 2**31
    rows = graph.read(statement("similar"), id=id, documents=documents, most=most)
    return [
        Peer(row["id"], row["name"], row["score"], row["id"] in known, names, ids)
        for row in rows[: limit or None]
        for ids, names in [zip(*row["shared"], strict=True)]
    ]
