"""People and communities who share interests, and whom the documents never bring together."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from corder.analysis.communities.detection import idf_weighted, nearest_neighbours
from corder.analysis.communities.matrices import (
    Matrix,
    largest,
    leading,
    membership,
    ranked,
    scale_columns,
    unit_rows,
)
from corder.analysis.report.context import ReportContext
from corder.analysis.report.credit import CROWD
from corder.analysis.report.records import DistantGroups, Strangers
from corder.extract.fragments import fragments

_LEAST_MENTIONS = 1.5
_LEAST_LIKENESS = 0.15
_PAIRS_TRIED = 500
_TOPICS = 3


class Matchmaker:
    def __init__(self, context: ReportContext) -> None:
        self._context = context
        self._profiles = idf_weighted(_specialities(context))
        self._own = {context.numbers[id] for id in context.rows if context.is_own(id)}
        self._circles, self._pages = cache(self._circles_on), cache(context.pages)

    def pairs(self, count: int) -> list[Strangers]:
        """From different communities, the most alike first, and nobody twice."""
        context, taken = self._context, set[int]()
        alike = nearest_neighbours(self._profiles, 25).tocoo()
        apart = (context.labels[alike.row] != context.labels[alike.col]) & (
            alike.data >= _LEAST_LIKENESS
        )
        known = np.log1p([person.documents for person in context.ties.people])
        first, second = alike.row[apart], alike.col[apart]
        score = alike.data[apart] * np.minimum(known[first], known[second])
        found: list[Strangers] = []
        for at in np.lexsort((second, first, -score.round(9)))[:_PAIRS_TRIED]:
            pair = int(first[at]), int(second[at])
            if len(found) < count and taken.isdisjoint(pair) and not self._have_met(*pair):
                taken.update(pair)
                found.append(self._strangers(*pair))
        return found

    def for_person(self, person: int, count: int) -> list[Strangers]:
        alike = ranked((self._profiles[[person]] @ self._profiles.T).tocsr(), 0, _PAIRS_TRIED)
        others = (other for other, cosine in alike if cosine >= _LEAST_LIKENESS and other != person)
        unmet = (other for other in others if not self._have_met(person, other))
        return [self._strangers(person, other) for other in islice(unmet, count)]

    def groups(self, count: int) -> list[DistantGroups]:
        """The most alike first."""
        badges = self._context.badges
        interests = unit_rows(membership(self._context.labels) @ self._profiles)
        return [
            DistantGroups(badges[first], badges[second], self._shared(interests, first, second))
            for first, second in islice(self._distant(interests), count)
        ]

    def _distant(self, interests: Matrix) -> Iterator[tuple[int, int]]:
        alike = largest(interests @ interests.T, 10).tocoo()
        members = [[member.id for member in whole.members] for whole in self._context.top_level]
        for at in np.lexsort((alike.col, alike.row, -alike.data))[:_PAIRS_TRIED]:
            first, second = int(alike.row[at]), int(alike.col[at])
            is_alike = first < second and alike.data[at] >= _LEAST_LIKENESS
            if is_alike and not self._any_meet(members[first], members[second]):
                yield first, second

    def _strangers(self, first: int, second: int) -> Strangers:
        topics = self._shared(self._profiles, first, second)
        return Strangers(self._context.person_ref(first), self._context.person_ref(second), topics)

    def _shared(self, interests: Matrix, first: int, second: int) -> tuple[str, ...]:
        both = ranked(interests[[first]].multiply(interests[[second]]).tocsr(), 0, _TOPICS)
        subjects = self._context.ties.subjects
        return tuple(subjects[topic].name for topic, _ in leading(both, 0.2))

    def _have_met(self, first: int, second: int) -> bool:
        people = self._context.ties.people
        return self._any_meet([people[first].id], [people[second].id])

    def _any_meet(self, these: list[str], those: list[str]) -> bool:
        """Stored ties are only the strongest, so this goes back to the mentions."""
        context = self._context
        here, there = ({context.numbers[id] for id in ids} for ids in (these, those))
        pages = [{page for id in ids for page in self._pages(id)} for ids in (these, those)]
        circles = (circle for page in pages[0] & pages[1] for circle in self._circles(page))
        return any(circle & here and circle & there for circle in circles)

    def _circles_on(self, page: int) -> list[set[int]]:
        """The organisation's people on a page, or if they are a crowd, in each of its passages."""
        placement = self._context.corpus.page_mentions(page)
        everyone = self._own.intersection(placement.mentions["entity"].tolist())
        if len(everyone) <= CROWD:
            return [everyone]
        circles = (
            everyone.intersection(f.mentions["entity"].tolist()) for f in fragments(placement)
        )
        return [circle for circle in circles if len(circle) <= CROWD]


def _specialities(context: ReportContext) -> Matrix:
    """People by topics. What many communities speak of is no reason for an introduction."""
    attested = context.credit.multiply(context.credit >= _LEAST_MENTIONS).tocsr()
    spread = (membership(context.labels) @ context.credit >= 1).sum(axis=0)
    return scale_columns(attested.sqrt(), 1.0 * (spread <= max(len(context.top_level) / 4, 3)))
