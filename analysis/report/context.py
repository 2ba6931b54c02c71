"""What every part of a report looks at: people's works, and the communities."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    TieMatrices,
    graph_works,
    membership,
)
from corder.analysis.communities.records import Community, colour
from corder.analysis.communities.stored import stored_communities
from corder.analysis.profiles import StatedTie, Ties
from corder.analysis.report.records import Badge, PersonRef
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

_MOST_DESCRIBED = 24


@dataclass(frozen=True)
class ReportContext:
    """What all sections share. People, topics and communities are numbered as in its fields."""

    corpus: Corpus
    graph: Graph
    ties: TieMatrices
    communities: list[Community]
    _stated: dict[str, Ties] = field(default_factory=dict)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {person.id: row for row, person in enumerate(self.ties.people)}

    @cached_property
    def columns(self) -> dict[str, int]:
        return {subject.id: column for column, subject in enumerate(self.ties.subjects)}

    @cached_property
    def top_level(self) -> list[Community]:
        return [community for community in self.communities if community.level == 1]

    @cached_property
    def main(self) -> list[Community]:
        """The first of `top_level`, which are drawn and described in full."""
        return self.top_level[:_MOST_DESCRIBED]

    @cached_property
    def badges(self) -> list[Badge]:
        return [Badge(whole.id, whole.rank, whole.label, colour(whole)) for whole in self.top_level]

    @cached_property
    def labels(self) -> Numbers:
        """For each member of a community its place in `top_level`, and otherwise -1."""
        labels = np.full(len(self.rows), -1)
        for group, whole in enumerate(self.top_level):
            labels[[self.rows[member.id] for member in whole.members]] = group
        return labels

    @cached_property
    def traffic(self) -> Matrix:
        """Communities by communities: how much their people work together."""
        members = membership(self.labels)
        return (members @ self.ties.worked @ members.T).tocsr()

    def is_own(self, id: str) -> bool:
        return id in self.rows and bool(self.ties.is_member[self.rows[id]])

    def person_ref(self, id: str) -> PersonRef:
        row = self.rows[id]
        home = self.badges[self.labels[row]] if self.labels[row] >= 0 else None
        return PersonRef(id, self.ties.people[row].name, home)

    def stated(self, person: str, other: str, passages: int = 1) -> StatedTie | None:
        """A person's tie with its evidence. None if Neo4j alone has it, as after a user's edit."""
        one, two = self.corpus.entity(person), self.corpus.entity(other)
        if not (one and two):
            return None
        ties = self._stated.setdefault(person, Ties(self.corpus, self.graph, one))
        return ties.tie(two, passages) if ties.has(two) else None


def report_context(corpus: Corpus, graph: Graph) -> ReportContext:
    ties = graph.memo("works of people", lambda: graph_works(graph))
    return ReportContext(corpus, graph, ties, stored_communities(graph))
