"""The voting model of expert search: the candidates, and the mentions that vote for them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from corder.analysis.name_matching import fits, typed_words
from corder.base.errors import Advice, CorderError, NotFoundError
from corder.store.corpus import Corpus
from corder.store.index import Flags, Places, Scores
from corder.text.words import name_key

_DENSE = 1 << 20
"""Keys up to this can index an array."""


class Candidate(Struct, frozen=True, gc=False):
    number: int
    id: str
    name: str
    groups: tuple[str, ...]
    listed: bool
    outsider: bool
    mentions: int
    """Outside commits and messages."""
    small_records: int


def everyone(corpus: Corpus) -> dict[int, Candidate]:
    def read() -> dict[int, Candidate]:
        small, people = corpus.in_small_records(), {}
        for one in corpus.entities("person"):
            entity, (mentions, records) = one.entity, small.get(one.number, (0, 0))
            facts = entity.id, entity.name, entity.groups, entity.listed, one.outsider
            people[one.number] = Candidate(one.number, *facts, one.mentions - mentions, records)
        return people

    return corpus.memo("people to rank", read)


def groups(corpus: Corpus) -> list[str]:
    people = everyone(corpus).values()
    return list(corpus.memo("groups", lambda: sorted({g for p in people for g in p.groups})))


def candidates(
    corpus: Corpus, group: str | None = None, organization: int | None = None, listed: bool = False
) -> Mapping[int, Candidate]:
    people = everyone(corpus)
    if listed:
        people = _listed(people)
    if group is not None:
        people = _in_group(people, group)
    if organization is not None:
        people = {
            n: people[n] for n in corpus.facts.people(organization, "affiliation") if n in people
        }
    return people


def _listed(people: Mapping[int, Candidate]) -> dict[int, Candidate]:
    if listed := {number: person for number, person in people.items() if person.listed}:
        return listed
    advice = Advice("Build it with {}.", option="people")
    raise CorderError("Keeping to the listed people needs a list of people.", advice)


def _in_group(people: Mapping[int, Candidate], group: str) -> dict[int, Candidate]:
    groups = {name for person in people.values() for name in person.groups}
    meant = {name for name in groups if name_key(name) == name_key(group)}
    partly = {name for name in groups if fits(typed_words(group), name_key(name), "organization")}
    if meant := meant or (partly if len(partly) == 1 else set()):
        return {n: person for n, person in people.items() if meant.intersection(person.groups)}
    known = f"The groups are {', '.join(sorted(groups)[:30])}."
    advice = known if groups else "Groups come from the `groups` column of the list of people."
    raise NotFoundError(f"No group is called “{group[:200]}”. {advice}")


@dataclass(frozen=True)
class Votes:
    """A row for each mention that may serve as evidence."""

    mentions: Places
    """Indexes into the concatenated pages' mentions."""
    matches: Places
    """The place of the match that each is tied to."""
    strengths: Scores
    is_firm: Flags
    """Whether all that was asked for reaches it."""
    scores: dict[int, float]
    """By entity."""

    @classmethod
    def of(
        cls,
        mentions: Places,
        matches: Places,
        strengths: Scores,
        is_firm: Flags,
        people: Places,
        scores: Scores,
    ) -> "Votes":
        # Rounding keeps the order of additions from breaking a tie.
        fractions, exponents = np.frexp(scores)
        totals = zip(
            people.tolist(), np.ldexp(fractions.round(12), exponents).tolist(), strict=True
        )
        return cls(
            mentions, matches, strengths, is_firm, {person: n for person, n in totals if n > 0}
        )


def summed(keys: Places, values: Scores) -> tuple[Places, Scores]:
    """The distinct keys in order, and the sum of each one's values."""
    distinct, groups = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(groups, values, len(distinct)).astype(np.float64)


def strongest(keys: Places, values: Scores) -> Places:
    """For each distinct key in order, the row with its highest value: the first, of equals."""
    groups = np.unique(keys, return_inverse=True)[1] if keys.max(initial=0) > _DENSE else keys
    highest = np.full(groups.max(initial=-1) + 1, -np.inf)
    np.maximum.at(highest, groups, values)
    rows = np.flatnonzero(values == highest[groups])
    return rows[np.unique(groups[rows], return_index=True)[1]]


def spread(first: Places, last: Places) -> tuple[Places, Places]:
    """Many ranges at once: for each number in any of them, which range, and the number."""
    sizes = last - first
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (first - np.cumsum(sizes) + sizes)[owners]
