"""Community detection: the affinity graph of people, and its partition at two levels.

Both algorithms raise modularity, the weight inside groups less `resolution` times what chance
would put there. A higher resolution gives more and smaller groups.

Traag, Waltman and van Eck, "From Louvain to Leiden: guaranteeing well-connected communities".
"""

import math

import graspologic_native
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    TieMatrices,
    by_source,
    groups,
    largest,
    membership,
    scale_columns,
    scale_rows,
    shared_subjects,
    shares,
    unit_rows,
    within,
)
from corder.base.settings import CommunitySettings
from corder.extract.records.knowledge import NAMED_WEIGHT

NEIGHBOURS = 4
"""How many like-minded people each person is linked to."""
SIMILARITY_WEIGHT = 2
"""All the links of likeness together weigh this many times those of working together."""
PROJECT_WEIGHT = 2
"""A shared project says more than a shared topic."""
CONTEXT_WEIGHT = 2
"""What a person's documents are about, against what is named right beside them."""
OUTSIDER_WEIGHT = 0.1
"""Keeps the authors of a bibliography from deciding where those on the list belong."""

# Bounds on a profile's subjects, and on the people offered for each, keep the work linear.
_PROFILE_SIZE = 25
_POSTINGS_SIZE = 50
_ROWS_AT_ONCE = 1000

SMALLEST = 3
"""Fewer of the organisation's own people than this are not a community."""
_FEWEST_DOCUMENTS = 2
_SMALL_PAGE = 12
"""Those on a page that names more people than this may only share a list."""
_SMALLEST_TO_SPLIT = 10


def affinity(ties: TieMatrices) -> Matrix:
    """The symmetric graph of people that communities are cut from."""
    standing = np.where([person.outsider for person in ties.people], OUTSIDER_WEIGHT, 1)

    def weighed(links: Matrix) -> Matrix:
        links = scale_rows(scale_columns(links, standing), standing)
        return links / (links.sum() or 1)

    together, alike = (
        ties.collaboration.sqrt(),
        nearest_neighbours(tfidf_profiles(ties), NEIGHBOURS),
    )
    directed = (weighed(together) + SIMILARITY_WEIGHT * weighed(alike)) * len(ties.people)
    return (directed + directed.T).tocsr()


def tfidf_profiles(ties: TieMatrices) -> Matrix:
    """Each person's TF-IDF vector over topics and projects, and another over documents."""
    kinds = ties.of_type("topic") + PROJECT_WEIGHT * ties.of_type("project")
    # A document that names many people says little about each.
    presence = shares(ties.mentions.log1p()).T.tocsr()
    about = largest(idf_weighted(scale_columns(ties.coverage.log1p(), kinds)), _PROFILE_SIZE)
    context = unit_rows(largest(presence @ about, _PROFILE_SIZE))
    beside = idf_weighted(scale_columns(ties.interests.sqrt(), kinds))
    own = idf_weighted(ties.knowledge.weight.sqrt())
    subjects = unit_rows(largest(beside + own + CONTEXT_WEIGHT * context, _PROFILE_SIZE))
    documents = idf_weighted(largest(presence, _PROFILE_SIZE))
    return unit_rows(sparse.hstack([subjects, documents], format="csr"))


def idf_weighted(interests: Matrix) -> Matrix:
    """Rows of length one, in which a column that most rows have counts little."""
    holders = np.maximum(interests.count_nonzero(axis=0), 1)
    return unit_rows(scale_columns(interests, np.log1p(interests.shape[0] / holders)))


def nearest_neighbours(profiles: Matrix, count: int) -> Matrix:
    """For each person, the cosines of the `count` others whose profiles are nearest."""
    postings = largest(profiles.T, _POSTINGS_SIZE)
    blocks = []
    for start in range(0, max(profiles.shape[0], 1), _ROWS_AT_ONCE):
        cosines = profiles[start : start + _ROWS_AT_ONCE] @ postings
        rows = np.repeat(np.arange(cosines.shape[0]), np.diff(cosines.indptr))
        cosines.data[cosines.indices == start + rows] = 0
        blocks.append(largest(cosines, count))
    return sparse.vstack(blocks, format="csr")


def top_level_labels(
    ties: TieMatrices, graph: Matrix, settings: CommunitySettings, seed: int = 1
) -> Numbers:
    """Each person's community, or -1.

    A group with too few members joins one that has most of its outer ties. If no work of its own
    holds it together, each of its people goes where most of their joint work is.
    """
    found = _partition(graph, settings, seed)
    is_large = np.bincount(found, ties.is_member) >= SMALLEST
    is_kept = is_large & _has_practice(ties, np.where(ties.is_member, found, -1), len(is_large))
    numbers = np.where(is_kept, np.cumsum(is_kept) - 1, -1)
    outer = shares(membership(found) @ (graph - within(graph, found)))
    pull = (outer @ membership(numbers[found]).T).tocoo()
    joining = ~is_large[pull.row] & (pull.data > 0.5)
    numbers[pull.row[joining]] = pull.col[joining]
    labels: Numbers = numbers[found]
    hosts = (shares(ties.worked) @ membership(np.where(ties.is_member, labels, -1)).T).tocoo()
    joining = (labels[hosts.row] < 0) & (hosts.data > 0.5)
    labels[hosts.row[joining]] = hosts.col[joining]
    return _without_bystanders(ties, labels)


def _without_bystanders(ties: TieMatrices, labels: Numbers) -> Numbers:
    """The labels, less those of members with no work, and none of their group's topics.

    Where most of a group have joint work, being named on the same pages is too little to join it.
    """
    has_joint_work = ties.worked.sum(axis=1) > 0
    people, known = membership(np.where(ties.is_member, labels, -1)), ties.knowledge.count
    on_topic = known.multiply(people.T @ shared_subjects(known, people)).sum(axis=1)
    has_own_work = (ties.knowledge.weight > NAMED_WEIGHT).sum(axis=1) > 0
    has_work = has_joint_work | has_own_work | (on_topic > 0)
    is_active = np.append(2 * (people @ has_joint_work.astype(float)) > people.sum(axis=1), False)
    is_kept = has_work | ~(ties.is_member & is_active[labels])
    is_large = np.append(people @ is_kept.astype(float) >= SMALLEST, False)
    numbers: Numbers = np.where(is_large, np.cumsum(is_large) - 1, -1)
    return np.where(is_kept, numbers[labels], -1)


def _has_practice(ties: TieMatrices, labels: Numbers, count: int) -> NDArray[np.bool_]:
    """For each group, whether several documents name its people together or show a shared topic.

    Long lists count only for a project's team, or with repeated joint work. Otherwise they are a
    schedule, a board, or the authors of one paper. A group with no shared topic must hang together.
    """
    people, known = membership(labels, count), ties.knowledge
    together = (people @ ties.mentions.sign().T > 1).astype(float)
    is_small = ties.mentions.count_nonzero(axis=1) <= _SMALL_PAGE
    projects = shared_subjects(scale_columns(ties.places, ties.of_type("project")), people)
    repeated = people @ (within(ties.joint_works, labels) > 1).sum(axis=1)
    has_joint_work = projects.sum(axis=1) + repeated > 0
    topics = shared_subjects(known.count, people)
    on_topic = known.count.multiply(people.T @ topics)
    evidence = (
        scale_columns(together, is_small)
        + scale_rows(together, has_joint_work)
        + people @ by_source(known, on_topic, len(ties.documents))
    )
    pieces = connected_components(within(ties.collaboration, labels), directed=False)[1]
    largest_piece = (people @ membership(pieces).T).max(axis=1).toarray().ravel()
    is_wide = np.array([subject.documents > 1 for subject in ties.subjects], float)
    is_whole = (topics @ is_wide > 0) | (2 * largest_piece > people.sum(axis=1))
    found: NDArray[np.bool_] = is_whole & (evidence.count_nonzero(axis=1) >= _FEWEST_DOCUMENTS)
    return found


def second_level_labels(graph: Matrix, top: Numbers, settings: CommunitySettings) -> Numbers:
    """The parts of each group. A small group is its own only part."""
    labels, count = np.full(len(top), -1), 0
    for people in groups(top):
        labels[people] = count
        if len(people) >= _SMALLEST_TO_SPLIT:
            labels[people] += _partition(graph[people][:, people], settings, seed=1)
        count = labels[people].max() + 1
    return labels


def _partition(graph: Matrix, settings: CommunitySettings, seed: int) -> Numbers:
    if not graph.nnz:
        return np.arange(graph.shape[0])
    algorithm = _leiden if settings.algorithm == "leiden" else _louvain
    # Modularity overlooks small groups in a large graph, so it is made to look closer there.
    resolution = settings.resolution * max(1, math.log10(graph.shape[0]) / 2)
    found = algorithm(graph.sorted_indices(), resolution, seed)
    labels = np.array([found[person] for person in range(graph.shape[0])])
    # Louvain can leave a group in pieces.
    pieces: Numbers = connected_components(within(graph, labels), directed=False)[1]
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
