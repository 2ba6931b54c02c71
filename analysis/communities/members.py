"""Who is at the core of a community, who is at its edge, and who visits from another."""

import numpy as np

from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    inverse,
    membership,
    ranked,
    shares,
    within,
)
from corder.analysis.communities.records import Member, Role
from corder.analysis.communities.rows import member, member_order
from corder.analysis.communities.ties import Ties

VISITING_SHARE = 0.15
"""A visitor does at least this much of their work with the community's people."""


class Roles:
    def __init__(self, ties: Ties, graph: Matrix, homes: Numbers) -> None:
        self._ties, self._homes = ties, homes
        inside = within(graph, homes).sum(axis=1)
        self._share = inside * inverse(graph.sum(axis=1))
        # A name that one bibliography ties to twenty others is not central for that.
        self._weight = inside * np.log1p([person.documents for person in ties.people])
        self._visits = (membership(homes) @ shares(ties.collaboration).T).tocsr()

    def members(self, people: Numbers) -> tuple[Member, ...]:
        """The core are those of the organisation's own who are tied in at least as firmly as
        their median."""
        own = self._ties.insiders[people]
        own = own if own.any() else ~own
        weights = self._weight[people]
        core = own & (weights >= np.median(weights[own]))
        centrality = weights / (weights.max() or 1)
        members = (
            self._member(person, "core" if is_core else "peripheral", self._share[person], central)
            for person, is_core, central in zip(people, core, centrality, strict=True)
        )
        return tuple(sorted(members, key=member_order))

    def visitors(self, group: int) -> tuple[Member, ...]:
        visitors = (
            self._member(person, "visitor", share, 0)
            for person, share in ranked(self._visits, group)
            if share >= VISITING_SHARE and self._homes[person] != group
        )
        return tuple(sorted(visitors, key=member_order))

    def _member(self, person: int, role: Role, share: float, centrality: float) -> Member:
        # Rounding keeps a small change from rewriting every membership in Neo4j.
        rounded = round(float(share), 2), round(float(centrality), 2)
        return member(self._ties.people[person], role, *rounded)
