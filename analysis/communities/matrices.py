"""The network as sparse matrices, with a row for each person in the order of their ids."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, repeat
from typing import Any, TypeAlias

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy import sparse

from corder.analysis.communities.records import (
    KeyDocument,
    Person,
    as_people,
)
from corder.base.entities import TYPES, EntityType
from corder.graph.reader import Graph
from corder.graph.rows import Label, Links, Node

Rows = Callable[[Label], Iterable[Node]]
"""Gives the nodes that have a label: from Neo4j, or in a run those about to be published."""

_SUBJECT_TYPES: tuple[EntityType, ...] = ("organization", "project", "topic")
JOINT_WORK = 5
"""What it counts beside being named together, which is all that many sites show."""

Matrix: TypeAlias = Any
"""A `scipy.sparse.csr_array`."""
Numbers = NDArray[np.int64]
Amounts = NDArray[np.float64]


class Interest(Struct, frozen=True):
    """An organization, project or topic."""

    id: str
    name: str
    type: EntityType
    documents: int


@dataclass(frozen=True)
class Works:
    """People's works on topics, in matrices with the same entries."""

    count: Matrix
    weight: Matrix
    source: Matrix
    """The number of the document with each tie's chief work, from 1."""


@dataclass(frozen=True)
class TieMatrices:
    has_list: bool
    is_member: NDArray[np.bool_]
    """For each person, whether they are one of the organisation's own."""
    people: list[Person]
    subjects: list[Interest]
    documents: list[KeyDocument]
    joint_works: Matrix
    """People by people: how many works they share. A pair is there once."""
    knowledge: Works
    """People by subjects: members' works on topics."""
    places: Matrix
    """People by subjects: the documents that put them in an organization or on a project."""
    worked: Matrix
    """People by people: their joint works, each divided by its people less one."""
    collaboration: Matrix
    """That, and a little for being named together."""
    interests: Matrix
    """People by subjects: the CORDER weight."""
    mentions: Matrix
    """Documents by people: one for appearing, and one more for each mention."""
    coverage: Matrix
    """Documents by subjects, counted as `mentions` are."""

    def of_type(self, type: EntityType) -> NDArray[np.float64]:
        """One for each subject of this type, and zero for the others."""
        return np.array([subject.type == type for subject in self.subjects], float)


def read_ties(rows: Rows) -> TieMatrices:
    people, documents = _sorted(rows("Person")), _sorted(rows("Document"))
    subjects = [
        Interest(node.id, str(node.properties["name"]), type, _documents(node))
        for type in _SUBJECT_TYPES
        for node in _sorted(rows(TYPES[type].label))
    ]
    related, mentioned = _links(people, "RELATED_TO"), _links(documents, "MENTIONED_IN")
    to_people = {node.id: column for column, node in enumerate(people)}
    to_subjects = {subject.id: column for column, subject in enumerate(subjects)}
    sources = {node.id: number for number, node in enumerate(documents, 1)}
    joint, works = _matrices(_links(people, "WORKED_WITH"), to_people, "weight", "works")
    (named,) = _matrices(related, to_people, "collaboration")
    (employed,) = _matrices(_links(people, "AFFILIATED_WITH"), to_subjects, "documents")
    (staffed,) = _matrices(_links(people, "WORKS_ON"), to_subjects, "documents")
    (count,) = _matrices(mentioned, to_people, "count")
    (coverage,) = _matrices(mentioned, to_subjects, "count")
    count.data += 1
    coverage.data += 1
    worked = (joint + joint.T).tocsr()
    return TieMatrices(
        has_list=any(node.properties["listed"] for node in people),
        is_member=np.array([node.properties.get("member", False) for node in people], bool),
        people=as_people(people),
        subjects=subjects,
        documents=[key_document(node) for node in documents],
        joint_works=works,
        knowledge=_works(_links(people, "KNOWS_ABOUT"), to_subjects, sources),
        places=employed + staffed,
        worked=worked,
        collaboration=JOINT_WORK * worked + named,
        interests=_matrices(related, to_subjects, "weight")[0],
        mentions=count,
        coverage=coverage,
    )


def graph_ties(graph: Graph) -> TieMatrices:
    """The matrices of what Neo4j holds."""
    types = {
        "Document": ["MENTIONED_IN"],
        "Person": ["RELATED_TO", "WORKED_WITH", "KNOWS_ABOUT", "AFFILIATED_WITH", "WORKS_ON"],
    }
    return read_ties(lambda label: graph.nodes(label, *types.get(label, ())))


def graph_works(graph: Graph) -> TieMatrices:
    """The same with only joint works and works on topics, which are much less to read."""
    types = {"Person": ["WORKED_WITH", "KNOWS_ABOUT"], "Topic": []}
    return read_ties(lambda label: graph.nodes(label, *types[label]) if label in types else ())


def _works(rows: Sequence[Links], columns: Mapping[str, int], sources: Mapping[str, int]) -> Works:
    def numbered(links: Links) -> Links:
        numbers = tuple(sources.get(str(id), 0) for id in links.properties.get("source", ()))
        return Links(links.type, links.others, links.properties | {"source": numbers})

    names = ("works", "weight", "source")
    return Works(*_matrices(list(map(numbered, rows)), columns, *names))


def _sorted(nodes: Iterable[Node]) -> list[Node]:
    return sorted(nodes, key=lambda node: node.id)


def _documents(node: Node) -> int:
    return int(str(node.properties["documents"]))


def _links(nodes: Sequence[Node], type: str) -> list[Links]:
    none = Links(type, (), {})
    return [next((links for links in node.links if links.type == type), none) for node in nodes]


def _matrices(rows: Sequence[Links], columns: Mapping[str, int], *names: str) -> list[Matrix]:
    """A matrix for each named property of the links that lead to one of the columns."""
    others = chain.from_iterable(links.others for links in rows)
    column = np.fromiter(map(columns.get, others, repeat(-1)), np.int32)
    row = np.repeat(np.arange(len(rows), dtype=np.int32), [len(links.others) for links in rows])
    known = column >= 0

    def matrix(name: str) -> Matrix:
        values = chain.from_iterable(links.properties.get(name, ()) for links in rows)
        entries = (np.fromiter(values, float)[known], (row[known], column[known]))
        return sparse.csr_array(entries, shape=(len(rows), len(columns)))

    return [matrix(name) for name in names]


def key_document(node: Node) -> KeyDocument:
    known: Mapping[str, Any] = node.properties
    return KeyDocument(node.id, known["title"], known["url"], known.get("date", ""))


def scale_rows(matrix: Matrix, factors: Amounts) -> Matrix:
    return (sparse.diags_array(factors, dtype=float) @ matrix).tocsr()


def scale_columns(matrix: Matrix, factors: Amounts) -> Matrix:
    return (matrix @ sparse.diags_array(factors, dtype=float)).tocsr()


def inverse(amounts: Amounts) -> Amounts:
    """One over each amount, and zero for zero."""
    return np.divide(1, amounts, out=np.zeros(len(amounts)), where=amounts > 0)


def shares(matrix: Matrix) -> Matrix:
    """Each row scaled to add up to one."""
    return scale_rows(matrix, inverse(matrix.sum(axis=1)))


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row scaled to length one, so that the product of two rows is their cosine."""
    return scale_rows(matrix, inverse(np.sqrt(matrix.power(2).sum(axis=1))))


def largest(matrix: Matrix, count: int) -> Matrix:
    """Only the `count` largest entries of each row. The lower column wins between equals."""
    matrix = matrix.tocsr(copy=True)
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        span = slice(matrix.indptr[row], matrix.indptr[row + 1])
        values = matrix.data[span]
        least = np.partition(values, -count)[-count]
        values[values < least] = 0
        if (surplus := np.count_nonzero(values) - count) > 0:
            equals = np.flatnonzero(values == least)
            values[equals[matrix.indices[span][equals].argsort()[-surplus:]]] = 0
    matrix.eliminate_zeros()
    return matrix


def ranked(matrix: Matrix, row: int, count: int | None = None) -> list[tuple[int, float]]:
    """A row's columns and values, the largest first."""
    span = slice(matrix.indptr[row], matrix.indptr[row + 1])
    columns, values = matrix.indices[span], matrix.data[span]
    order = np.lexsort((columns, -values))[:count]
    return list(zip(columns[order].tolist(), values[order].tolist(), strict=True))


def leading(entries: list[tuple[int, float]], least: float) -> list[tuple[int, float]]:
    """Those of the ranked entries that are above zero, and reach this part of the first."""
    return [entry for entry in entries if entry[1] >= least * entries[0][1] and entry[1] > 0]


def membership(labels: Numbers, count: int = 0) -> Matrix:
    """A matrix of groups by people, with a one for each member. A label of -1 is no group."""
    labelled = np.flatnonzero(labels >= 0)
    shape = (count or labels.max(initial=-1) + 1, len(labels))
    return sparse.csr_array((np.ones(len(labelled)), (labels[labelled], labelled)), shape=shape)


def shared_subjects(amounts: Matrix, people: Matrix) -> Matrix:
    """Groups by subjects: a one where two or more of the group's people have some of it."""
    return (people @ amounts.sign() > 1).astype(float)


def by_source(works: Works, amounts: Matrix, documents: int) -> Matrix:
    """People by documents: the amount of each of a person's ties, moved to the tie's source."""
    kept = works.source.multiply(amounts.sign()).tocoo()
    rows, columns, sources = (part[kept.data > 0] for part in (kept.row, kept.col, kept.data))
    values = amounts.tocsr()[rows, columns] if len(rows) else []
    shape = (amounts.shape[0], documents)
    return sparse.csr_array((values, (rows, sources.astype(int) - 1)), shape=shape, dtype=float)


def within(matrix: Matrix, labels: Numbers) -> Matrix:
    """Only the entries between people of the same group."""
    pairs = matrix.tocoo()
    same = (labels[pairs.row] == labels[pairs.col]) & (labels[pairs.row] >= 0)
    return sparse.csr_array((pairs.data[same], (pairs.row[same], pairs.col[same])), matrix.shape)


def groups(labels: Numbers) -> Iterator[Numbers]:
    """The people of each group in turn."""
    matrix = membership(labels)
    return (matrix.indices[start:end] for start, end in pairwise(matrix.indptr))
