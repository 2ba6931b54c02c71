"""The people who may be an answer."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from corder.base.entities import ENTITY_TYPES
from corder.base.errors import Advice, CorderError, NotFoundError
from corder.extract.fragments import MENTION, SUBJECT, TEXT
from corder.store.corpus import Corpus
from corder.store.index import joined
from corder.text.words import name_key

_ORGANIZATION = ENTITY_TYPES.index("organization")
# As in "Ida Norvell, a senior scientist at Kestel Labs".
_AFFILIATION_WORDS = 10


class Candidate(Struct, frozen=True, gc=False):
    number: int
    id: str
    name: str
    groups: tuple[str, ...]
    listed: bool
    outsider: bool
    mentions: int


def everyone(corpus: Corpus) -> dict[int, Candidate]:
    def read() -> dict[int, Candidate]:
        people = [(s.number, s.entity, s.mentions) for s in corpus.entities("person")]
        has_list = any(one.listed for _, one, _ in people)
        return {
            n: Candidate(
                n, one.id, one.name, one.groups, one.listed, has_list and not one.listed, mentions
            )
            for n, one, mentions in people
        }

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
        people = {n: people[n] for n in _affiliated(corpus, organization) if n in people}
    return people


def _listed(people: Mapping[int, Candidate]) -> dict[int, Candidate]:
    if listed := {number: person for number, person in people.items() if person.listed}:
        return listed
    advice = Advice("Build it with {}.", option="people")
    raise CorderError("Keeping to the listed people needs a list of people.", advice)


def _in_group(people: Mapping[int, Candidate], group: str) -> dict[int, Candidate]:
    groups = {name for person in people.values() for name in person.groups}
    meant = {name for name in groups if name_key(name) == name_key(group)}
    if meant:
        return {n: person for n, person in people.items() if meant.intersection(person.groups)}
    known = f"The groups are {', '.join(sorted(groups)[:30])}."
    advice = known if groups else "Groups come from the `groups` column of the list of people."
    raise NotFoundError(f"No group is called “{group[:200]}”. {advice}")


def _affiliated(corpus: Corpus, organization: int) -> list[int]:
    """The entities named just before an organization, or that share its own page."""
    mentions, pages = joined(corpus.mentions_around(organization), MENTION)
    entities, roles = mentions["entity"], mentions["role"]
    its_pages = pages[(entities == organization) & (roles == SUBJECT)]
    places = pages << 32 | mentions["word"]
    bodies = (mentions["type"] == _ORGANIZATION) & (roles == TEXT)
    following = places[bodies].searchsorted(places)
    follows = np.append(entities[bodies], -1)[following] == organization
    closely = np.append(places[bodies], 0)[following] - places <= _AFFILIATION_WORDS
    tied = (follows & closely & (roles == TEXT)) | (roles == SUBJECT) | np.isin(pages, its_pages)
    return list(np.unique(entities[tied]).tolist())
