"""Who is at the core of a community, who is at its edge, and who visits from another."""

import math

import numpy as np

from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    inverse,
    membership,
    ranked,
    within,
)
from corder.analysis.communities.records import Member, Role
from corder.analysis.communities.rows import member, member_order
from corder.analysis.communities.ties import Ties

VISITING_SHARE = 0.15
"""A visitor does at least this much of their work with the community's people."""
# About two passages that name the two and nobody else.
_LEAST_VISIT = 0.5


class Roles:
    def __init__(self, ties: Ties, graph: Matrix, homes: Numbers) -> None:
        self._ties, self._homes = ties, homes
        self._share = within(graph, homes).sum(axis=1) * inverse(graph.sum(axis=1))
        colleagues = within(ties.collaboration.sqrt(), homes).sum(axis=1)
        # A name that one bibliography ties to twenty others is not central for that.
        known = np.log1p([person.documents for person in ties.people])
        self._weight = (1 + colleagues) * known * np.sqrt(self._share)
        self._work = ties.collaboration.sum(axis=1)
        self._visits = (membership(homes) @ ties.collaboration.T).tocsr()

    def members(self, people: Numbers) -> tuple[Member, ...]:
        """The core is the most firmly tied of the organisation's own: half of a small community,
        and 15 in one of 100."""
        own = self._ties.insiders[people]
        own = own if own.any() else ~own
        weights = self._weight[people]
        count = min(math.ceil(own.sum() / 2), round(1.5 * math.sqrt(own.sum())))
        core = np.isin(people, people[np.lexsort((-weights, ~own))[:count]])
        centrality = weights / (weights.max() or 1)
        members = (
            self._member(person, "core" if is_core else "peripheral", self._share[person], central)
            for person, is_core, central in zip(people, core, centrality, strict=True)
        )
        return tuple(sorted(members, key=member_order))

    def visitors(self, group: int) -> tuple[Member, ...]:
        found = [
            (person, work)
            for person, work in ranked(self._visits, group)
            if self._homes[person] != group
            and work >= max(VISITING_SHARE * self._work[person], _LEAST_VISIT)
        ]
        visitors = (
            self._member(person, "visitor", work / self._work[person], work / found[0][1])
            for person, work in found
        )
        return tuple(sorted(visitors, key=member_order))

    def _member(self, person: int, role: Role, share: float, centrality: float) -> Member:
        # Rounding keeps a small change from rewriting every membership in Neo4j.
        rounded = round(float(share), 2), round(float(centrality), 2)
        return member(self._ties.people[person], role, *rounded)
