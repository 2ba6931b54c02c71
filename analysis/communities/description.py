"""Describing a community: its core, its visitors, and its distinctive topics and documents."""

import math
from collections.abc import Container, Sequence
from itertools import islice

import numpy as np

from corder.analysis.communities.matrices import (
    Amounts,
    Interest,
    Matrix,
    Numbers,
    TieMatrices,
    by_source,
    inverse,
    largest,
    leading,
    membership,
    ranked,
    scale_columns,
    scale_rows,
    shared_subjects,
    shares,
    unit_rows,
    within,
)
from corder.analysis.communities.records import (
    KeyDocument,
    Member,
    Person,
    Role,
    member,
    member_order,
)
from corder.analysis.lookup import distinct_subjects, word_roots
from corder.base.entities import EntityType

VISITING_SHARE = 0.15
"""A visitor does at least this much of their joint work with the community's members."""
# One work in which they are half of the visitor's colleagues.
_LEAST_VISIT = 0.5

_SHOWN: dict[EntityType, int] = {"topic": 8, "organization": 5, "project": 5}
_LEAST: dict[EntityType, float] = {"topic": 0.02, "organization": 0.2, "project": 0.2}
_DOCUMENTS = 5
_SUBJECTS_OF_A_DOCUMENT = 200
"""This bounds the work on a long one."""
_EVERYWHERE = 30
"""The fewest documents that can make a topic the whole organisation's."""
_NAMED_TOGETHER = 0.6
"""What each further member adds to a key document, where a chief work on a topic adds about 1."""
_LEAST_IN_LABEL = 0.05
_LONGEST_LABEL, _UNFIT = 3, 0.2
_COVERED = 0.25
"""What a member counts for a label's second topic, if its first is theirs too."""


class Roles:
    """`contributions` has for each person how much they have done on their community's topics."""

    def __init__(
        self, ties: TieMatrices, graph: Matrix, labels: Numbers, contributions: Amounts
    ) -> None:
        self._ties, self._labels = ties, labels
        self._share = within(graph, labels).sum(axis=1) * inverse(graph.sum(axis=1))
        colleagues = within(ties.collaboration.sqrt(), labels).sum(axis=1)
        # A name that one bibliography ties to twenty others is not central for that.
        known = np.log1p([person.documents for person in ties.people])
        self._weight = (1 + colleagues) * known * np.sqrt(self._share) * (0.5 + contributions)
        own = ties.is_member.astype(float)
        worked = scale_rows(scale_columns(ties.worked, own), own)
        self._work = worked.sum(axis=1)
        self._visits = (membership(labels) @ worked).tocsr()

    def members(self, people: Numbers) -> tuple[Member, ...]:
        """The organisation's own with their roles, the most central first.

        The core is half of a small community, and 15 in one of 100.
        """
        own = people[self._ties.is_member[people]]
        count = min(math.ceil(len(own) / 2), round(1.5 * math.sqrt(len(own))))
        own = own[np.argsort(-self._weight[own], kind="stable")]
        return self._ranked(own, ["core" if at < count else "peripheral" for at in range(len(own))])

    def outsiders(self, people: Numbers) -> tuple[Member, ...]:
        others = people[~self._ties.is_member[people]]
        return self._ranked(others, ["outsider"] * len(others))

    def visitors(self, group: int) -> tuple[Member, ...]:
        found = [
            (person, work)
            for person, work in ranked(self._visits, group)
            if self._labels[person] != group
            and work >= max(VISITING_SHARE * self._work[person], _LEAST_VISIT)
        ]
        visitors = (
            self._member(person, "visitor", work / self._work[person], work / found[0][1])
            for person, work in found
        )
        return tuple(sorted(visitors, key=member_order))

    def _ranked(self, people: Numbers, roles: Sequence[Role]) -> tuple[Member, ...]:
        most = self._weight[people].max(initial=0) or 1
        members = (
            self._member(person, role, self._share[person], self._weight[person] / most)
            for person, role in zip(people, roles, strict=True)
        )
        return tuple(sorted(members, key=member_order))

    def _member(self, person: int, role: Role, share: float, centrality: float) -> Member:
        # Rounding keeps a small change from rewriting every membership in Neo4j.
        rounded = round(float(share), 2), round(float(centrality), 2)
        return member(self._ties.people[person], role, *rounded)


class Themes:
    """Each community's label, subjects and key documents, from its members' own work.

    A subject is telling when two members or more have it, and most of what there is of it.
    """

    def __init__(self, ties: TieMatrices, labels: Numbers) -> None:
        self._ties, self._people = ties, membership(labels)
        self._amounts = (ties.knowledge.weight.sqrt() + ties.places.sign()).tocsr()
        held = self._people @ self._amounts
        share = scale_columns(held, inverse(self._amounts.sum(axis=0)))
        telling = held.multiply(share.multiply(_document_shares(ties, self._people)).sqrt())
        telling = telling.multiply(shared_subjects(self._amounts, self._people))
        self._telling = scale_columns(telling, _worth(ties, share))
        topics = largest(scale_columns(self._telling, ties.of_type("topic")), _SHOWN["topic"])
        on_topic = ties.knowledge.weight.multiply(self._people.T @ unit_rows(topics)).tocsr()
        self.contributions: Amounts = np.log1p(on_topic.sum(axis=1))
        sources = self._people @ by_source(ties.knowledge, on_topic.sqrt(), len(ties.documents))
        present = (self._people @ ties.mentions.sign().T).tocsr()
        # A list of everyone's publications is no community's own.
        purity = scale_columns(present, inverse(ties.mentions.count_nonzero(axis=1).astype(float)))
        together = _NAMED_TOGETHER * (present - present.sign())
        self._documents = (sources + together).multiply(purity).tocsr()

    def subjects(self, group: int, type: EntityType) -> list[Interest]:
        found = leading(self._ranked(group, type), _LEAST[type])
        subjects = (self._ties.subjects[column] for column, _ in found)
        return list(islice(distinct_subjects(subjects), _SHOWN[type]))

    def documents(self, group: int) -> tuple[KeyDocument, ...]:
        """The key documents: its members' chief works, and those that name few others."""
        found = leading(ranked(self._documents, group, 2 * _DOCUMENTS), 0.1)
        by_title = {one.title: one for c, _ in reversed(found) for one in [self._ties.documents[c]]}
        titles = dict.fromkeys(self._ties.documents[column].title for column, _ in found)
        return tuple(by_title[title] for title in titles)[:_DOCUMENTS]

    def label(self, group: int, centre: Person, taken: Container[str]) -> str:
        """Its most telling topic, and one that covers its other members. No two have the same."""
        shown = self.subjects(group, "topic")
        people = self._people.indices[self._people.indptr[group] : self._people.indptr[group + 1]]
        most = self._ties.knowledge.count[people].max(axis=0).toarray().ravel()
        found = [
            (column, value * _fitness(topic.name, most[column]))
            for column, value in self._ranked(group, "topic")
            if (topic := self._ties.subjects[column]) in shown
        ]
        found = leading(sorted(found, key=lambda pair: -pair[1]), _LEAST_IN_LABEL)
        names = [self._ties.subjects[column].name for column, _ in found]
        amounts = self._amounts[people][:, [column for column, _ in found]].toarray()
        uncovered = np.where(amounts[:, :1] > 0, _COVERED * amounts, amounts)
        worth = [value for _, value in found] * uncovered.sum(axis=0) / amounts.sum(axis=0)
        seconds = (names[at] for at in np.argsort(-worth, kind="stable"))
        pairs = [
            f"{names[0]} and {one}" for one in seconds if not word_roots(one) & word_roots(names[0])
        ]
        projects = (project.name for project in self.subjects(group, "project"))
        labels = map(_sentence, (*pairs, *names, *projects))
        return next((label for label in labels if label not in taken), f"Around {centre.name}")

    def _ranked(self, group: int, type: EntityType) -> list[tuple[int, float]]:
        subjects = self._ties.subjects
        return [pair for pair in ranked(self._telling, group) if subjects[pair[0]].type == type]


def _fitness(topic: str, works: float) -> float:
    """How well a topic makes a label. A long phrase is a title, and one word may be chance."""
    words = len(topic.split())
    return 1 if 1 < words <= _LONGEST_LABEL or (words == 1 and works > 1) else _UNFIT


def _document_shares(ties: TieMatrices, people: Matrix) -> Matrix:
    """Each group's share of the documents on each subject. A phrase that all use has no owner."""
    presence = shares(scale_columns(ties.mentions.log1p(), ties.is_member.astype(float)))
    written = people @ presence.T @ largest(ties.coverage, _SUBJECTS_OF_A_DOCUMENT).log1p()
    return scale_columns(written, inverse(written.sum(axis=0)))


def _worth(ties: TieMatrices, share: Matrix) -> Amounts:
    """Each subject's weight: higher with more documents, but zero with one or if everyone's."""
    documents = np.array([subject.documents for subject in ties.subjects])
    is_common = documents >= max(_EVERYWHERE, len(ties.documents) / 2)
    has_owner = (share > 2 / 3).sum(axis=0) > 0
    worth: Amounts = np.log(np.maximum(documents, 1)) * (has_owner | ~is_common)
    return worth


def _sentence(text: str) -> str:
    """The text with a capital at the start, except on a name such as iOS."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
