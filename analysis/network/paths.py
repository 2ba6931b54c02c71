"""The strongest chain of introductions.

Each link is joint work, or a place in an organization or on a project. Only where those leave no
chain do people count who are merely named together.

A tie of strength s has the closeness s² / (s² + 0.25²), read as the chance that an introduction
works: a half for one work among five people, and next to nothing for one among thirty.
The best chain has the highest product, so a few close ties beat one slight acquaintance.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from corder.analysis.lookup import find_entity
from corder.analysis.network.records import Step
from corder.base.entities import Entity, type_of
from corder.graph.reader import Graph, Tie
from corder.store.corpus import Corpus

ReadTies = Callable[[Iterable[str]], Mapping[str, Sequence[Tie]]]
_Route = list[tuple[str, Tie]]

EVEN_CHANCE = 0.25
# Even between close colleagues each introduction is a bother.
EACH_STEP = 0.8
_READ_AT_ONCE = 4


def path(corpus: Corpus, graph: Graph, first: str, last: str) -> list[Step]:
    def any_ties(ids: Iterable[str]) -> dict[str, list[Tie]]:
        typed = graph.working_ties(ids)
        return {id: [*typed[id], *ties] for id, ties in graph.ties_with_people(typed).items()}

    ends = [find_entity(corpus, name).entity for name in (first, last)]
    return strongest_path(graph.working_ties, *ends) or strongest_path(any_ties, *ends)


def strongest_path(read: ReadTies, first: Entity, last: Entity) -> list[Step]:
    """The strongest path, by bidirectional Dijkstra. `read` gives entities' ties with people."""
    ahead, back = _Side.start(read, first.id), _Side.start(read, last.id)
    best, meeting = (0.0, first.id) if first.id == last.id else (math.inf, "")
    for side, other in _turns(ahead, back):
        for id in side.advance():
            if (total := side.costs[id] + other.costs.get(id, math.inf)) < best:
                best, meeting = total, id
        if side is back and ahead.reach + back.reach >= best:
            break
    return _steps(first, last, ahead.route(meeting)[::-1], back.route(meeting)) if meeting else []


def closeness(tie: Tie) -> float:
    strength = tie.weight / tie.cooccurrences if tie.collaboration is None else tie.collaboration
    return strength**2 / (strength**2 + EVEN_CHANCE**2)


@dataclass
class _Side:
    read: ReadTies
    costs: dict[str, float]
    queue: list[tuple[float, str]]
    came_from: dict[str, tuple[str, Tie]] = field(default_factory=dict)
    ties: dict[str, Sequence[Tie]] = field(default_factory=dict)

    @classmethod
    def start(cls, read: ReadTies, id: str) -> "_Side":
        return cls(read, {id: 0.0}, [(0.0, id)])

    @property
    def reach(self) -> float:
        """Everyone nearer than this has been visited."""
        return self.queue[0][0] if self.queue else math.inf

    def advance(self) -> list[str]:
        """Visit the nearest entity, and give those to whom that is the best way so far."""
        if self.queue[0][1] not in self.ties:
            waiting = (entry for entry in self.queue if entry[1] not in self.ties)
            self.ties |= self.read(id for _, id in heapq.nsmallest(_READ_AT_ONCE, waiting))
        cost, id = heapq.heappop(self.queue)
        nearer = []
        for tie in self.ties[id]:
            total = cost + _cost(tie)
            if total < self.costs.get(tie.id, math.inf):
                self.costs[tie.id], self.came_from[tie.id] = total, (id, tie)
                heapq.heappush(self.queue, (total, tie.id))
                nearer.append(tie.id)
        return nearer

    def route(self, id: str) -> _Route:
        """Back to the start: each entity, with its tie to the one just left."""
        route = []
        while id in self.came_from:
            route.append(self.came_from[id])
            id = route[-1][0]
        return route


def _steps(first: Entity, last: Entity, there: _Route, onward: _Route) -> list[Step]:
    """The whole path, from two routes whose ties each lead towards their meeting point."""
    names = {tie.id: tie.name for _, tie in (*there, *onward)} | {last.id: last.name}
    links = [*((tie.id, tie) for _, tie in there), *onward]
    rest = (
        Step(id, names[id], type_of(id), closeness(tie), tie.cooccurrences, tie.works)
        for id, tie in links
    )
    return [Step(first.id, first.name, first.type), *rest]


def _turns(ahead: _Side, back: _Side) -> Iterator[tuple[_Side, _Side]]:
    """The two sides in turn, each with the other.

    Each end has a turn, because one that is not a person cannot be reached from the other.
    """
    while ahead.queue and back.queue:
        yield ahead, back
        yield back, ahead


def _cost(tie: Tie) -> float:
    chance = closeness(tie) * EACH_STEP
    return -math.log(chance) if chance else math.inf
