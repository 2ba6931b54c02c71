"""Cutting the graph of people into connected groups, and each of those into smaller ones.

Both algorithms raise modularity, the weight inside groups less `resolution` times what chance
would put there. A higher resolution gives more and smaller groups.

Traag, Waltman and van Eck, "From Louvain to Leiden: guaranteeing well-connected communities".
"""

import math

import graspologic_native
import numpy as np
from scipy.sparse.csgraph import connected_components

from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    groups,
    membership,
    shares,
    within,
)
from corder.base.settings.reporting import CommunitySettings

SMALLEST = 3
"""Fewer people than this are not a community."""
_SMALLEST_TO_SPLIT = 10


def top_level(graph: Matrix, settings: CommunitySettings, seed: int = 1) -> Numbers:
    """Each person's group, or -1. Too small a group joins one that has most of its outer ties."""
    found = _partition(graph, settings, seed)
    large = np.bincount(found) >= SMALLEST
    numbers = np.where(large, np.cumsum(large) - 1, -1)
    outer = shares(membership(found) @ (graph - within(graph, found)))
    pull = (outer @ membership(numbers[found]).T).tocoo()
    joining = ~large[pull.row] & (pull.data > 0.5)
    numbers[pull.row[joining]] = pull.col[joining]
    homes: Numbers = numbers[found]
    return homes


def second_level(graph: Matrix, top: Numbers, settings: CommunitySettings) -> Numbers:
    """The parts of each group. A small group is its own only part."""
    homes, count = np.full(len(top), -1), 0
    for people in groups(top):
        homes[people] = count
        if len(people) >= _SMALLEST_TO_SPLIT:
            homes[people] += _partition(graph[people][:, people], settings, seed=1)
        count = homes[people].max() + 1
    return homes


def _partition(graph: Matrix, settings: CommunitySettings, seed: int) -> Numbers:
    if not graph.nnz:
        return np.arange(graph.shape[0])
    algorithm = _leiden if settings.algorithm == "leiden" else _louvain
    # Modularity overlooks small groups in a large graph, so it is made to look closer there.
    resolution = settings.resolution * max(1, math.log10(graph.shape[0]) / 2)
    found = algorithm(graph.sorted_indices(), resolution, seed)
    homes = np.array([found[person] for person in range(graph.shape[0])])
    # Louvain can leave a group in pieces.
    pieces: Numbers = connected_components(within(graph, homes), directed=False)[1]
    return pieces.astype(np.int64)


def _leiden(graph: Matrix, resolution: float, seed: int) -> dict[int, int]:
    columns = (graph.indptr.astype(np.int64), graph.indices.astype(np.int32), graph.data)
    found: dict[int, int] = graspologic_native.leiden_csr(
        *columns, graph.shape[0], resolution=resolution, iterations=2, seed=seed
    )[1]
    return found


def _louvain(graph: Matrix, resolution: float, seed: int) -> dict[int, int]:
    import community
    import networkx

    found: dict[int, int] = community.best_partition(
        networkx.from_scipy_sparse_array(graph), resolution=resolution, random_state=seed
    )
    return found
