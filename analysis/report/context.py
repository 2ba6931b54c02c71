"""What every part of a report looks at: the ties, the communities, and whose people are whose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corder.analysis.communities.detection import SMALLEST
from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    TieMatrices,
    graph_ties,
    membership,
    scale_columns,
    scale_rows,
)
from corder.analysis.communities.records import Community, colour
from corder.analysis.communities.stored import stored_communities
from corder.analysis.report.records import Badge, PersonRef
from corder.graph.reader import Graph
from corder.store.corpus import Corpus

_MOST_DESCRIBED = 24


@dataclass(frozen=True)
class ReportContext:
    """What all sections share. People, subjects and communities are numbered as in its fields."""

    corpus: Corpus
    graph: Graph
    ties: TieMatrices
    communities: list[Community]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {person.id: row for row, person in enumerate(self.ties.people)}

    @cached_property
    def columns(self) -> dict[str, int]:
        return {subject.id: column for column, subject in enumerate(self.ties.subjects)}

    @cached_property
    def own(self) -> list[Community]:
        """The communities of both levels, cut down to the organisation's own people."""
        ids = set(filter(self.is_own, self.rows))
        cut = (community.among(ids) for community in self.communities)
        return [community for community in cut if community.members]

    @cached_property
    def top_level(self) -> list[Community]:
        return [community for community in self.own if community.level == 1]

    @cached_property
    def main(self) -> list[Community]:
        """The first of `top_level`, which are drawn and described in full."""
        large = [whole for whole in self.top_level if whole.size >= SMALLEST]
        return (large or self.top_level)[:_MOST_DESCRIBED]

    @cached_property
    def badges(self) -> list[Badge]:
        return [Badge(whole.id, whole.rank, whole.label, colour(whole)) for whole in self.top_level]

    @cached_property
    def labels(self) -> Numbers:
        """For each of the organisation's own people their community, and otherwise -1."""
        labels = np.full(len(self.rows), -1)
        for group, whole in enumerate(self.top_level):
            labels[[self.rows[member.id] for member in whole.members]] = group
        return labels

    @cached_property
    def collaboration(self) -> Matrix:
        """Between the organisation's own people only."""
        own = self.ties.is_member.astype(float)
        return scale_rows(scale_columns(self.ties.collaboration, own), own)

    @cached_property
    def traffic(self) -> Matrix:
        """Communities by communities: how much their people work together."""
        members = membership(self.labels)
        return (members @ (self.collaboration + self.collaboration.T) @ members.T).tocsr()

    def is_own(self, id: str) -> bool:
        return id in self.rows and bool(self.ties.is_member[self.rows[id]])

    def person_ref(self, id: str) -> PersonRef:
        row = self.rows[id]
        home = self.badges[self.labels[row]] if self.labels[row] >= 0 else None
        return PersonRef(id, self.ties.people[row].name, home)


def report_context(corpus: Corpus, graph: Graph) -> ReportContext:
    ties = graph.memo("ties of people", lambda: graph_ties(graph, mentioned="person:"))
    return ReportContext(corpus, graph, ties, stored_communities(graph))
