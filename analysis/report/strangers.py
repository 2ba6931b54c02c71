"""People and communities who share interests, and whom the documents never bring together."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from corder.analysis.communities.affinity import kindred, profiles
from corder.analysis.communities.matrices import (
    Matrix,
    largest,
    leading,
    membership,
    ranked,
    scale_columns,
    unit_rows,
)
from corder.analysis.report.credit import CROWD
from corder.analysis.report.records import DistantGroups, Strangers
from corder.analysis.report.scene import Scene
from corder.extract.fragments import fragments

_LEAST_MENTIONS = 1.5
_LEAST_LIKENESS = 0.15
_PAIRS_TRIED = 500
_TOPICS = 3


class Matchmaker:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._profiles = profiles(_specialities(scene))
        self._own = {scene.numbers[id] for id in scene.rows if scene.is_own(id)}
        self._circles, self._pages = cache(self._circles_on), cache(scene.pages)

    def pairs(self, count: int) -> list[Strangers]:
        """From different communities, the most alike first, and nobody twice."""
        scene, taken = self._scene, set[int]()
        alike = kindred(self._profiles, 25).tocoo()
        apart = (scene.homes[alike.row] != scene.homes[alike.col]) & (alike.data >= _LEAST_LIKENESS)
        known = np.log1p([person.documents for person in scene.ties.people])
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
        badges = self._scene.badges
        interests = unit_rows(membership(self._scene.homes) @ self._profiles)
        return [
            DistantGroups(badges[first], badges[second], self._shared(interests, first, second))
            for first, second in islice(self._distant(interests), count)
        ]

    def _distant(self, interests: Matrix) -> Iterator[tuple[int, int]]:
        alike = largest(interests @ interests.T, 10).tocoo()
        members = [[member.id for member in whole.members] for whole in self._scene.wholes]
        for at in np.lexsort((alike.col, alike.row, -alike.data))[:_PAIRS_TRIED]:
            first, second = int(alike.row[at]), int(alike.col[at])
            is_alike = first < second and alike.data[at] >= _LEAST_LIKENESS
            if is_alike and not self._any_meet(members[first], members[second]):
                yield first, second

    def _strangers(self, first: int, second: int) -> Strangers:
        topics = self._shared(self._profiles, first, second)
        return Strangers(self._scene.figure(first), self._scene.figure(second), topics)

    def _shared(self, interests: Matrix, first: int, second: int) -> tuple[str, ...]:
        both = ranked(interests[[first]].multiply(interests[[second]]).tocsr(), 0, _TOPICS)
        subjects = self._scene.ties.subjects
        return tuple(subjects[topic].name for topic, _ in leading(both, 0.2))

    def _have_met(self, first: int, second: int) -> bool:
        people = self._scene.ties.people
        return self._any_meet([people[first].id], [people[second].id])

    def _any_meet(self, these: list[str], those: list[str]) -> bool:
        """Stored ties are only the strongest, so this goes back to the mentions."""
        scene = self._scene
        here, there = ({scene.numbers[id] for id in ids} for ids in (these, those))
        pages = [{page for id in ids for page in self._pages(id)} for ids in (these, those)]
        circles = (circle for page in pages[0] & pages[1] for circle in self._circles(page))
        return any(circle & here and circle & there for circle in circles)

    def _circles_on(self, page: int) -> list[set[int]]:
        """The organisation's people on a page, or if they are a crowd, in each of its passages."""
        placement = self._scene.corpus.placement(page).placement()
        everyone = self._own.intersection(placement.mentions["entity"].tolist())
        if len(everyone) <= CROWD:
            return [everyone]
        circles = (
            everyone.intersection(f.mentions["entity"].tolist()) for f in fragments(placement)
        )
        return [circle for circle in circles if len(circle) <= CROWD]


def _specialities(scene: Scene) -> Matrix:
    """People by topics. What many communities speak of is no reason for an introduction."""
    attested = scene.credit.multiply(scene.credit >= _LEAST_MENTIONS).tocsr()
    spread = (membership(scene.homes) @ scene.credit >= 1).sum(axis=0)
    return scale_columns(attested.sqrt(), 1.0 * (spread <= max(len(scene.wholes) / 4, 3)))
