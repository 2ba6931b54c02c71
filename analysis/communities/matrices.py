"""The few operations on sparse matrices that SciPy lacks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Matrix: TypeAlias = Any
"""A `scipy.sparse.csr_array`."""
Numbers = NDArray[np.int64]
Amounts = NDArray[np.float64]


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
    """Those of the ranked entries that reach this part of the first."""
    return [(column, value) for column, value in entries if value >= least * entries[0][1]]


def membership(labels: Numbers) -> Matrix:
    """Groups by people, with a one where a person is at home. A home of -1 is none."""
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
