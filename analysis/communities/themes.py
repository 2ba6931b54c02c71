"""What sets a community apart: its topics, organizations, projects and documents."""

from collections.abc import Container, Sequence
from itertools import combinations

import numpy as np

from corder.analysis.communities.matrices import (
    Matrix,
    Numbers,
    inverse,
    largest,
    membership,
    ranked,
    scale_columns,
    scale_rows,
    unit_rows,
)
from corder.analysis.communities.records import KeyDocument, Person
from corder.analysis.communities.ties import Subject, Ties
from corder.base.entities import EntityType

_SHOWN: dict[EntityType, int] = {"topic": 8, "organization": 5, "project": 5}
_DOCUMENTS = 5
_OUTSIDERS_SAY = 0.1


class Themes:
    def __init__(self, ties: Ties, homes: Numbers) -> None:
        self._ties = ties
        members = scale_columns(membership(homes), np.where(ties.insiders, 1, _OUTSIDERS_SAY))
        say = np.log1p([person.documents for person in ties.people])
        interests = scale_rows(unit_rows(ties.interests.sqrt()), say)
        telling = _distinctive(members @ interests)
        self._telling = {type: scale_columns(telling, ties.of_type(type)) for type in _SHOWN}
        topical = unit_rows(largest(self._telling["topic"], _SHOWN["topic"]))
        peopled = _distinctive(members @ (ties.mentions.log1p() + ties.ownership).T).sqrt()
        self._documents = peopled + peopled.multiply(topical @ unit_rows(ties.coverage).T) * 10

    def subjects(self, group: int, type: EntityType) -> list[Subject]:
        found = ranked(self._telling[type], group, _SHOWN[type])
        return [self._ties.subjects[column] for column, _ in found]

    def documents(self, group: int) -> tuple[KeyDocument, ...]:
        """Those that name many of its people and few others, and are about its topics."""
        found = ranked(self._documents, group, _DOCUMENTS)
        return tuple(self._ties.documents[column] for column, _ in found)


def label(subjects: Sequence[Subject], centre: Person, taken: Container[str]) -> str:
    """The two most telling subjects that share no word, and that no other community goes by."""
    names = [subject.name for subject in subjects]
    pairs = (pair for pair in combinations(names, 2) if not _words(pair[0]) & _words(pair[1]))
    for choice in (*(f"{first} and {second}" for first, second in pairs), *names):
        if (text := _sentence(choice)) not in taken:
            return text
    return f"Around {centre.name}"


def _distinctive(amounts: Matrix) -> Matrix:
    """Each group's amount of a thing, times the group's share of all there is of it."""
    return amounts.multiply(scale_columns(amounts, inverse(amounts.sum(axis=0)))).tocsr()


def _words(name: str) -> set[str]:
    return {word[:5] for word in name.casefold().split()}


def _sentence(text: str) -> str:
    """A capital at the start, except on a name such as iOS."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
