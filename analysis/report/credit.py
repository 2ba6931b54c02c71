"""Whose topic it is, each time that a topic is mentioned.

Relation strength ties a topic to everyone in the same passage, which suits ranking. To say that a
topic rests on one person, or that two people share it, takes something sharper. Here each mention
is one unit of credit. The people named nearest to it share that unit with the page's authors, or
where it has none, with the few people on the page.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corder.analysis.communities.matrices import Matrix, Numbers, scale_columns, scale_rows, shares
from corder.analysis.communities.ties import TieMatrices
from corder.extract.fragments import MENTION, TEXT
from corder.store.corpus import Corpus

CROWD = 12
"""More of the organisation's people than this in one place are a list, not a meeting."""

_NEAREST = 4
_FARTHEST = 40
# A name that many words away weighs a quarter of one right beside the topic.
_REACH = 10
_OWNERS_WEIGHT, _BYSTANDERS_WEIGHT = 0.25, 0.02


def credit(corpus: Corpus, ties: TieMatrices, numbers: Mapping[str, int]) -> Matrix:
    """People by subjects, for the organisation's own people and for topics."""
    pages, places, entities = _mentions(corpus)
    person = _places([numbers[p.id] for p in ties.people], numbers)[entities]
    topic = _places([numbers[s.id] for s in ties.subjects], numbers)[entities]
    is_topic = np.append(ties.of_type("topic"), 0)[topic] > 0
    shape = len(ties.people), len(ties.subjects)
    if not (is_topic.any() and (person >= 0).any()):
        return sparse.csr_array(shape)
    names, person = places[person >= 0], person[person >= 0]
    pages, places, topic = pages[is_topic], places[is_topic], topic[is_topic]

    near = names.searchsorted(places)[:, None] + np.arange(-_NEAREST, _NEAREST)
    exists, near = (near >= 0) & (near < len(names)), near.clip(0, len(names) - 1)
    distance = np.abs(names[near] - places[:, None])
    weights = exists * (distance <= _FARTHEST) / (1 + distance / _REACH) ** 2
    has_owner = ties.ownership.sum(axis=1) > 0
    rest = np.where(has_owner, _OWNERS_WEIGHT, _BYSTANDERS_WEIGHT)[pages]
    total = weights.sum(axis=1) + rest

    ends = person[near].ravel(), topic.repeat(2 * _NEAREST)
    named = sparse.csr_array(((weights / total[:, None]).ravel(), ends), shape)
    left = sparse.csr_array((rest / total, (pages, topic)), ties.coverage.shape)
    return scale_rows(named + _heirs(ties, has_owner).T @ left, ties.insiders.astype(float))


def _heirs(ties: TieMatrices, has_owner: NDArray[np.bool_]) -> Matrix:
    """Documents by people: who takes the credit that no nearby name does."""
    present = scale_columns(ties.mentions, ties.insiders.astype(float))
    heirs = ties.ownership + scale_rows(present, np.where(has_owner, 0.0, 1.0))
    return scale_rows(shares(heirs), 1.0 * (heirs.count_nonzero(axis=1) <= 2 * CROWD))


def _mentions(corpus: Corpus) -> tuple[Numbers, Numbers, Numbers]:
    """Every mention in the text: its page's row, its place in the corpus, its entity."""
    packed = [corpus.packed_mentions(page).mentions for page in sorted(corpus.infos())]
    mentions = np.frombuffer(b"".join(packed), MENTION)
    pages = np.repeat(np.arange(len(packed)), [len(row) // MENTION.itemsize for row in packed])
    places = pages << 32 | mentions["word"]
    order = np.flatnonzero(mentions["role"] == TEXT)
    order = order[places[order].argsort(kind="stable")]
    return pages[order], places[order], mentions["entity"][order]


def _places(chosen: Sequence[int], numbers: Mapping[str, int]) -> Numbers:
    """By entity number, its place among the chosen, or -1."""
    places = np.full(max(numbers.values(), default=0) + 1, -1)
    places[np.array(chosen, int)] = np.arange(len(chosen))
    return places
