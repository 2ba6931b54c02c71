"""An entity's profile: its stated ties with the works behind them, and how they changed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import fsum

from msgspec import Struct

from corder.analysis.entities import Card, card
from corder.analysis.lookup import distinct_subjects, find_entity
from corder.analysis.network.statements import KINDS, passage_of, statements
from corder.analysis.search.reasons import reason_from
from corder.analysis.search.records import Passage, Subject
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.graph.reader import Graph
from corder.store.corpus import Corpus
from corder.store.facts import Statement, Statements
from corder.store.mentions import StoredEntity

_NAMED_IN_A_YEAR = 4
_PEOPLE_ASKED = 100
"""The topics of an organization or a project are those of so many of its people."""
_WELL_SHOWN = 0.3
"""The weight of works from which a topic is worth showing, if some other topic has it."""
_TRIED = 4


class StatedTie(Struct, frozen=True):
    """A tie that records or people's own work show, with the entity at its other end."""

    id: str
    name: str
    outsider: bool
    count: int
    """Works, for a topic or a colleague. Documents, for a place in an organization or on a project.
    People, for a tie between two things that are not people.
    """
    reason: str
    """Such as "wrote 9 papers, latest 2025"."""
    evidence: tuple[Passage, ...]


class Year(Struct, frozen=True):
    year: int
    works: int
    topics: tuple[Subject, ...]
    people: tuple[Subject, ...]
    """Those with the most works in that year, as are the topics."""
    new: tuple[str, ...]
    """The ids among them that no earlier year has."""


class Profile(Struct, frozen=True):
    """In each list members come first, and then the best attested."""

    card: Card
    topics: tuple[StatedTie, ...]
    people: tuple[StatedTie, ...]
    projects: tuple[StatedTie, ...]
    organizations: tuple[StatedTie, ...]
    totals: dict[str, int]
    """By type, how many ties there are without a limit."""
    years: tuple[Year, ...]


def profile(corpus: Corpus, graph: Graph, name: str, limit: int) -> Profile:
    subject = find_entity(corpus, name)
    ties = Ties(corpus, graph, subject)
    lists = {
        type: tuple(ties.tie(other) for other in ties.ranked(type)[: limit or None])
        for type in ENTITY_TYPES
    }
    return Profile(
        card(corpus, graph, subject.entity.id),
        *(lists["topic"], lists["person"], lists["project"], lists["organization"]),
        totals={type: len(ties.ranked(type)) for type in ENTITY_TYPES},
        years=tuple(ties.years()),
    )


class Ties:
    """One entity's stated ties. One that is no person has those of its people with other things.

    Neo4j says which ties there are and what they weigh, and the cache has their evidence.
    """

    def __init__(self, corpus: Corpus, graph: Graph, subject: StoredEntity) -> None:
        self._corpus, self._graph, self._subject = corpus, graph, subject
        self._statements: dict[EntityType, Statements] = {}
        self._ranked: dict[EntityType, list[StoredEntity]] = {}
        self._through: dict[int, list[StoredEntity]] = defaultdict(list)

    def ranked(self, type: EntityType) -> list[StoredEntity]:
        if type not in self._ranked:
            found = self._of_type(type)
            others = self._corpus.numbered(found).values()
            worth = {one.number: self._worth(one, found[one.number]) for one in others}
            order = sorted(
                (one for one in others if worth[one.number]),
                key=lambda o: (o.outsider, -worth[o.number], o.entity.id),
            )
            self._ranked[type] = self._telling(order) if type == "topic" else order
        return self._ranked[type]

    def has(self, other: StoredEntity) -> bool:
        return other.number in self._of_type(other.entity.type)

    def tie(self, other: StoredEntity, passages: int = 1) -> StatedTie:
        found = self._of_type(other.entity.type)[other.number]
        through = self._through.get(other.number, [])
        pair = (through[0] if through else self._subject, other)
        newest = found if found[0].part else sorted(found, key=lambda one: -one.year)
        evidence = (passage_of(self._corpus, one, pair) for one in newest[: passages + _TRIED])
        return StatedTie(
            other.entity.id,
            other.entity.name,
            other.outsider,
            len(through or found),
            _names(through) if through else self._reason(found),
            _quotable(evidence, passages),
        )

    def years(self) -> Iterator[Year]:
        """The years of its works, each with their topics and people."""
        types: Sequence[EntityType] = ("topic", "person")
        shown = {one.number: one for type in types for one in self.ranked(type)}
        counts: dict[int, Counter[int]] = defaultdict(Counter)
        works = defaultdict(set)
        for type in types:
            for other, found in self._of_type(type).items():
                dated = (one for one in found if one.year and (one.part or one.people))
                for one in dated if other in shown else ():
                    counts[one.year][other] += 1
                    works[one.year].add(one.work)
        earlier: set[int] = set()
        for year, here in sorted(counts.items()):
            order = [
                shown[n] for n in sorted(shown.keys() & here, key=lambda n: shown[n].entity.id)
            ]
            order.sort(key=lambda one: (one.outsider, -here[one.number], -one.documents))
            topics, people = (
                [one for one in order if one.entity.type == type][:_NAMED_IN_A_YEAR]
                for type in types
            )
            new = tuple(one.entity.id for one in (*topics, *people) if one.number not in earlier)
            yield Year(year, len(works[year]), _subjects(topics), _subjects(people), new)
            earlier.update(here)

    def _of_type(self, type: EntityType) -> Statements:
        if type not in self._statements:
            number, own = self._subject.number, self._subject.entity.type
            if own == "person":
                self._statements[type] = statements(self._corpus, number, type)
            elif type == "person":
                self._statements[type] = self._corpus.facts.people(number, KINDS[own][1])
            else:
                self._statements[type] = self._of_its_people(type) if type != own else {}
        return self._statements[type]

    def _of_its_people(self, type: EntityType) -> Statements:
        """Their ties on the pages that tie them to it. For an organization, all of them."""
        found: Statements = defaultdict(list)
        is_anywhere = "organization" in (type, self._subject.entity.type)
        for person in self.ranked("person")[:_PEOPLE_ASKED]:
            pages = {one.page for one in self._of_type("person")[person.number]}
            for other, stated in statements(self._corpus, person.number, type).items():
                if kept := [one for one in stated if is_anywhere or one.page in pages]:
                    found[other] += kept
                    self._through[other].append(person)
        return found

    @cached_property
    def _weights(self) -> dict[str, float]:
        return self._graph.typed_ties(self._subject.entity.id)

    def _worth(self, other: StoredEntity, found: Sequence[Statement]) -> float:
        """What a tie ranks by, or 0 if Neo4j has lost it. A common topic counts less."""
        # Neo4j holds neither outsiders' topics, nor ties that go through people.
        if other.number in self._through or (
            found[0].part and (other.outsider or self._subject.outsider)
        ):
            weight = fsum(one.weight for one in found) or len(self._through[other.number])
        else:
            weight = self._weights.get(other.entity.id, 0)
        if other.entity.type != "topic":
            return weight
        rarity = math.log(2 + self._corpus.totals.documents / max(other.documents, 1))
        return weight * math.sqrt(rarity * math.sqrt(len(found)))

    def _telling(self, topics: Sequence[StoredEntity]) -> list[StoredEntity]:
        """The topics less those named in passing, unless there are no others."""
        found = self._of_type("topic")
        firm = [
            one
            for one in topics
            if any(work.is_main for work in found[one.number])
            or (found[one.number][1:] and fsum(w.weight for w in found[one.number]) >= _WELL_SHOWN)
        ]
        kept = {entity.id for entity in distinct_subjects(one.entity for one in firm or topics)}
        return [one for one in topics if one.entity.id in kept]

    def _reason(self, found: Sequence[Statement]) -> str:
        if found[0].part:
            return reason_from(found, self._corpus.media({one.page for one in found}))
        count, noun = len(found), "joint work" if found[0].people else "document"
        years = sorted({one.year for one in found if one.year and one.people})
        span = " to ".join(map(str, dict.fromkeys((*years[:1], *years[-1:]))))
        return f"{count:,} {noun}{'s' * (count > 1)}{', ' * bool(span)}{span}"


def _quotable(passages: Iterator[Passage], count: int) -> tuple[Passage, ...]:
    """The first passages with a name marked in them, or for want of those the very first."""
    tried = []
    for passage in passages:
        tried.append(passage)
        if sum(bool(one.marks) for one in tried) >= count:
            break
    return tuple(islice(sorted(tried, key=lambda one: not one.marks), count))


def _names(people: Sequence[StoredEntity]) -> str:
    names, more = [one.entity.name for one in people[:2]], len(people) - 2
    return f"{', '.join(names)} and {more:,} more" if more > 0 else " and ".join(names)


def _subjects(entities: Sequence[StoredEntity]) -> tuple[Subject, ...]:
    return tuple(Subject(one.entity.id, one.entity.name) for one in entities)
