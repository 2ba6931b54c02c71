"""Describing a community: its core, its visitors, and its distinctive topics and documents."""

import math
from collections.abc import Container
from itertools import combinations, islice

import numpy as np

from corder.analysis.communities.matrices import (
    Amounts,
    Interest,
    Matrix,
    Numbers,
    TieMatrices,
    inverse,
    largest,
    leading,
    membership,
    ranked,
    scale_columns,
    scale_rows,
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
from corder.base.entities import EntityType

VISITING_SHARE = 0.15
"""A visitor does at least this much of their work with the community's people."""
# About two passages that name the two and nobody else.
_LEAST_VISIT = 0.5

_SHOWN: dict[EntityType, int] = {"topic": 8, "organization": 5, "project": 5}
_LEAST: dict[EntityType, float] = {"topic": 0.02, "organization": 0.2, "project": 0.2}
_DOCUMENTS = 5
# These two bound the work for a community.
_DOCUMENTS_TRIED = 50
_SUBJECTS_OF_A_DOCUMENT = 200
_OUTSIDER_WEIGHT = 0.1
_OWNER_WEIGHT = 3
_EVERYWHERE = 30
"""The fewest documents that can make a subject the whole organisation's."""
_LONGEST_PROJECT = 2
"""In words, for a label."""


class Roles:
    def __init__(self, ties: TieMatrices, graph: Matrix, labels: Numbers) -> None:
        self._ties, self._labels = ties, labels
        self._share = within(graph, labels).sum(axis=1) * inverse(graph.sum(axis=1))
        colleagues = within(ties.collaboration.sqrt(), labels).sum(axis=1)
        # A name that one bibliography ties to twenty others is not central for that.
        known = np.log1p([person.documents for person in ties.people])
        self._weight = (1 + colleagues) * known * np.sqrt(self._share)
        self._work = ties.collaboration.sum(axis=1)
        self._visits = (membership(labels) @ ties.collaboration.T).tocsr()

    def members(self, people: Numbers) -> tuple[Member, ...]:
        """The members with their roles, the most central first.

        The core is the most firmly tied of the organisation's own: half of a small community,
        and 15 in one of 100.
        """
        own = self._ties.is_member[people]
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
            if self._labels[person] != group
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


class Themes:
    """Each community's label, distinctive subjects and key documents.

    A subject is telling when a community has much of it, and most of what there is.

    That must hold both beside its members' names and across its documents, since either alone
    favours the odd phrase of one long page.
    """

    def __init__(self, ties: TieMatrices, labels: Numbers) -> None:
        self._ties = ties
        standing = np.where(ties.is_member, 1, _OUTSIDER_WEIGHT)
        presence = scale_columns(ties.mentions.log1p() + _OWNER_WEIGHT * ties.ownership, standing)
        about = unit_rows(largest(ties.coverage, _SUBJECTS_OF_A_DOCUMENT).log1p())
        written = membership(labels) @ shares(presence).T @ about
        known = standing * np.log1p([person.documents for person in ties.people])
        beside = membership(labels) @ scale_rows(unit_rows(ties.interests.sqrt()), known)
        both = _distinctive(beside).multiply(_distinctive(written)).multiply(_shares(written))
        self._distinctiveness = scale_columns(both.sqrt(), _worth(ties, written))
        topics = largest(
            scale_columns(self._distinctiveness, ties.of_type("topic")), _SHOWN["topic"]
        )
        self._documents = _key_documents(membership(labels) @ presence.T, unit_rows(topics), about)

    def subjects(self, group: int, type: EntityType) -> list[Interest]:
        subjects = self._ties.subjects
        found = [
            pair for pair in ranked(self._distinctiveness, group) if subjects[pair[0]].type == type
        ]
        return [subjects[column] for column, _ in leading(found[: _SHOWN[type]], _LEAST[type])]

    def documents(self, group: int) -> tuple[KeyDocument, ...]:
        """The key documents: those on its topics that name many of its people and few others."""
        found = leading(ranked(self._documents, group, _DOCUMENTS), 0.2)
        return tuple(self._ties.documents[column] for column, _ in found)

    def label(self, group: int, centre: Person, taken: Container[str]) -> str:
        """The two most telling subjects that go together, and that no other community goes by."""
        found = (self._ties.subjects[column] for column, _ in ranked(self._distinctiveness, group))
        subjects = list(islice(filter(_can_name, found), _SHOWN["topic"]))
        pairs = (pair for pair in combinations(subjects, 2) if _go_together(*pair))
        choices = [f"{first.name} and {second.name}" for first, second in pairs]
        labels = (_sentence(text) for text in (*choices, *(one.name for one in subjects)))
        return next((label for label in labels if label not in taken), f"Around {centre.name}")


def _worth(ties: TieMatrices, written: Matrix) -> Amounts:
    """Each subject's weight: higher with more documents, but zero if it is everyone's."""
    documents = np.array([subject.documents for subject in ties.subjects])
    is_common = documents >= max(_EVERYWHERE, len(ties.documents) / 2)
    has_owner = (_shares(written) > 2 / 3).sum(axis=0) > 0
    worth: Amounts = np.log1p(documents) * (has_owner | ~is_common)
    return worth


def _key_documents(presence: Matrix, topics: Matrix, about: Matrix) -> Matrix:
    """Groups by documents, from their presence in each, their topics, and what each is about."""
    tried = largest(_distinctive(presence).sqrt(), _DOCUMENTS_TRIED).tocoo()
    on_topic = topics[tried.row].multiply(about[tried.col]).sum(axis=1)
    tried.data *= 0.1 + on_topic
    return tried.tocsr()


def _can_name(subject: Interest) -> bool:
    is_short = len(subject.name.split()) <= _LONGEST_PROJECT
    return subject.type == "topic" or (subject.type == "project" and is_short)


def _go_together(first: Interest, second: Interest) -> bool:
    """Whether two subjects can share a label.

    One must be a topic, since two projects' names tell an outsider nothing.
    """
    return "topic" in (first.type, second.type) and not _words(first.name) & _words(second.name)


def _shares(amounts: Matrix) -> Matrix:
    """Each group's share of all there is of a thing."""
    return scale_columns(amounts, inverse(amounts.sum(axis=0)))


def _distinctive(amounts: Matrix) -> Matrix:
    return amounts.multiply(_shares(amounts)).tocsr()


def _words(name: str) -> set[str]:
    return {word[:5] for word in name.casefold().split()}


def _sentence(text: str) -> str:
    """The text with a capital at the start, except on a name such as iOS."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
