"""The people who may be an answer."""

from collections.abc import Mapping

import numpy as np
from msgspec import Struct

from corder.analysis.search.scroll import joined
from corder.base.entities import ENTITY_TYPES
from corder.base.errors import CorderError, NotFoundError
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import decode_entity
from corder.extract.fragments import MENTION, SUBJECT, TEXT
from corder.extract.words import name_key

_ORGANIZATION = ENTITY_TYPES.index("organization")
# As in "Ida Norvell, a senior scientist at Kestel Labs".
_AFFILIATION_WORDS = 10


class Person(Struct, frozen=True, gc=False):
    number: int
    id: str
    name: str
    groups: tuple[str, ...]
    listed: bool
    outsider: bool
    mentions: int


def everyone(corpus: Corpus) -> dict[int, Person]:
    def read() -> dict[int, Person]:
        statement = "SELECT number, record, mentions FROM entities WHERE shown AND type = 'person'"
        rows = [
            (n, decode_entity(record), mentions)
            for n, record, mentions in corpus.db.execute(statement)
        ]
        has_list = any(one.listed for _, one, _ in rows)
        return {
            n: Person(
                n, one.id, one.name, one.groups, one.listed, has_list and not one.listed, mentions
            )
            for n, one, mentions in rows
        }

    return corpus.memo("people to rank", read)


def candidates(
    corpus: Corpus, group: str | None = None, organization: int | None = None, listed: bool = False
) -> Mapping[int, Person]:
    people = everyone(corpus)
    if listed:
        people = _listed(people)
    if group is not None:
        people = _in_group(people, group)
    if organization is not None:
        people = {n: people[n] for n in _affiliated(corpus, organization) if n in people}
    return people


def _listed(people: Mapping[int, Person]) -> dict[int, Person]:
    if listed := {number: person for number, person in people.items() if person.listed}:
        return listed
    raise CorderError(
        "--listed needs a list of people. Give one with `corder build SOURCE --people FILE`."
    )


def _in_group(people: Mapping[int, Person], group: str) -> dict[int, Person]:
    groups = {name for person in people.values() for name in person.groups}
    meant = {name for name in groups if name_key(name) == name_key(group)}
    if meant:
        return {n: person for n, person in people.items() if meant.intersection(person.groups)}
    known = f"The groups are {', '.join(sorted(groups)[:30])}."
    advice = known if groups else "Groups come from the `groups` column of the list of people."
    raise NotFoundError(f"No group is called “{group[:200]}”. {advice}")


def _affiliated(corpus: Corpus, organization: int) -> list[int]:
    """Those whose name it is the next organization to follow, or who share an own page with it."""
    statement = "SELECT mentions FROM placements JOIN appearances ON page = id WHERE entity = ?"
    mentions, pages = joined(
        [row[0] for row in corpus.db.execute(statement, (organization,))], MENTION
    )
    entities, roles = mentions["entity"], mentions["role"]
    its_pages = pages[(entities == organization) & (roles == SUBJECT)]
    places = pages << 32 | mentions["word"]
    bodies = (mentions["type"] == _ORGANIZATION) & (roles == TEXT)
    following = places[bodies].searchsorted(places)
    follows = np.append(entities[bodies], -1)[following] == organization
    closely = np.append(places[bodies], 0)[following] - places <= _AFFILIATION_WORDS
    tied = (follows & closely & (roles == TEXT)) | (roles == SUBJECT) | np.isin(pages, its_pages)
    return list(np.unique(entities[tied]).tolist())
