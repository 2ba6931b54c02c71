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
class TieMatrices:
    has_list: bool
    is_member: NDArray[np.bool_]
    """For each person, whether they are one of the organisation's own."""
    people: list[Person]
    subjects: list[Interest]
    documents: list[KeyDocument]
    worked: Matrix
    """People by people: their joint works, each divided by its people less one."""
    collaboration: Matrix
    """That, and a little for being named together."""
    interests: Matrix
    """People by subjects: the CORDER weight."""
    passages: Matrix
    """People by subjects: the fragments that hold both."""
    mentions: Matrix
    """Documents by people: one for appearing, and one more for each mention."""
    ownership: Matrix
    """Documents by people: one for an author, and one for the person that a page is about."""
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
    has_list = any(node.properties["listed"] for node in people)
    related, mentioned = _links(people, "RELATED_TO"), _links(documents, "MENTIONED_IN")
    to_people = {node.id: column for column, node in enumerate(people)}
    to_subjects = {subject.id: column for column, subject in enumerate(subjects)}
    (named,) = _matrices(related, to_people, "collaboration")
    (worked,) = _matrices(_links(people, "WORKED_WITH"), to_people, "weight")
    worked = (worked + worked.T).tocsr()
    interests, passages = _matrices(related, to_subjects, "weight", "cooccurrences")
    count, author, subject = _matrices(mentioned, to_people, "count", "author", "subject")
    (coverage,) = _matrices(mentioned, to_subjects, "count")
    count.data += 1
    coverage.data += 1
    return TieMatrices(
        has_list,
        np.array([node.properties.get("member", False) for node in people], bool),
        as_people(people),
        subjects,
        [key_document(node) for node in documents],
        worked,
        JOINT_WORK * worked + named,
        interests,
        passages,
        count,
        author + subject,
        coverage,
    )


def graph_ties(graph: Graph, mentioned: str = "") -> TieMatrices:
    """The matrices of what Neo4j holds. `mentioned` narrows the mentions by the start of an id."""

    def rows(label: Label) -> list[Node]:
        if label == "Document":
            return graph.nodes(label, "MENTIONED_IN", ends=mentioned)
        return graph.nodes(label, *("RELATED_TO", "WORKED_WITH") * (label == "Person"))

    return read_ties(rows)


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


def membership(labels: Numbers) -> Matrix:
    """A matrix of groups by people, with a one for each member. A label of -1 is no group."""
    labelled = np.flatnonzero(labels >= 0)
    shape = (labels.max(initial=-1) + 1, len(labels))
    return sparse.csr_array((np.ones(len(labelled)), (labels[labelled], labelled)), shape=shape)


def within(matrix: Matrix, labels: Numbers) -> Matrix:
    """Only the entries between people of the same group."""
    pairs = matrix.tocoo()
    same = (labels[pairs.row] == labels[pairs.col]) & (labels[pairs.row] >= 0)
    return sparse.csr_array((pairs.data[same], (pairs.row[same], pairs.col[same])), matrix.shape)


def groups(labels: Numbers) -> Iterator[Numbers]:
    """The people of each group in turn."""
    matrix = membership(labels)
    return (matrix.indices[start:end] for start, end in pairwise(matrix.indptr))
