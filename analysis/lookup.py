"""From what a user typed to the entity that they mean."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol, TypeVar

from corder.analysis.name_matching import fits, is_initials_of, spelling, typed_words
from corder.base.entities import Entity, EntityType
from corder.base.errors import Advice, CorderError, NotFoundError, StaleError
from corder.base.packing import fingerprint
from corder.cypher.library import ENTITY_PARAMETERS
from corder.store.corpus import Corpus, Name
from corder.store.mentions import StoredEntity
from corder.text.words import name_key

LIST_ENTITIES = Advice("{} lists the known names.", "entities")
_VERSION = "~~"
_LIKELY = 5
_LEAST_LIKENESS, _LEAST_SURNAME_LIKENESS = 62, 80
_ROOT = 6
_LONGEST = 200
_CLEARLY_MORE = 4
"""Times the mentions of the next entity that fits."""

Named = TypeVar("Named", bound="_HasName")


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


def find_entity(corpus: Corpus, name: str, type: EntityType | None = None) -> StoredEntity:
    """The entity that a user means by an id, a name, a part of one, initials or another spelling.

    `type` narrows names, and not ids. A slip of the keys may be someone else's name, so it only
    gets suggestions.
    """
    if exact := exact_entity(corpus, name, type):
        return exact
    found = fitting(corpus, name, type)
    if not found:
        raise unknown(corpus, name, type)
    if len(found) > 1 and not _stands_out(*found[:2]):
        choices = [lasting_name(corpus, one.entity.id, one.entity.name) for one in found[:_LIKELY]]
        raise NotFoundError(f"“{name}” fits several names.", None, choices, name)
    return found[0]


def exact_entity(corpus: Corpus, name: str, type: EntityType | None = None) -> StoredEntity | None:
    """The entity with this id, former id, whole name or alias."""
    if by_id := corpus.entity(name.strip()):
        return by_id
    family, comma, given = name.partition(",")
    found = corpus.named(name_key(name)) or (
        corpus.named(name_key(f"{given} {family}")) if comma else []
    )
    found = [stored for stored in found if type in (None, stored.entity.type)]
    exact = [stored for stored in found if stored.entity.name == name.strip()] or found
    namesakes = [stored.entity for stored in exact if stored.entity.type == exact[0].entity.type]
    if len(namesakes) > 1:
        choices = "; ".join(f"{entity.name} ({entity.id})" for entity in namesakes[:10])
        raise CorderError(f"“{name}” could be {choices}. Give one of these ids.")
    return next(iter(exact), None)


def fitting(corpus: Corpus, text: str, type: EntityType | None = None) -> list[StoredEntity]:
    """The entities with a name that a text fits. Members come first, then the most mentioned."""
    if ":" in text or corpus.redact(text) != text or not (typed := typed_words(text[:_LONGEST])):
        return []
    # Every name that fits has the start of one of the words, which is quick to look for.
    starts = re.compile("|".join(re.escape(spelling(word)[:3]) for word in typed if word[1:]))
    names = corpus.memo(f"spellings {type}", lambda: _spellings(corpus, type))
    numbers = {
        name.number for spelt, name in names if starts.search(spelt) and fits(typed, *name[:2])
    } or {name.number for _, name in names if text.isupper() and is_initials_of(text, name.key)}
    found = corpus.numbered(numbers).values()
    return sorted(found, key=lambda one: (one.outsider, -one.mentions, one.entity.id))


def unknown(corpus: Corpus, name: str, type: EntityType | None = None) -> NotFoundError:
    cause = f"No {type or 'entity'} is called “{name[:_LONGEST]}”."
    return NotFoundError(cause, LIST_ENTITIES, likely_names(corpus, name, type), name)


def _spellings(corpus: Corpus, type: EntityType | None) -> list[tuple[str, Name]]:
    return [(spelling(name.key), name) for name in corpus.names(type)]


def _stands_out(first: StoredEntity, second: StoredEntity) -> bool:
    """Whether one is surely meant. Of two colleagues, neither is."""
    if first.entity.type == second.entity.type == "person":
        return second.outsider and not first.outsider
    return first.mentions >= _CLEARLY_MORE * second.mentions


def pinned(entity: Entity) -> str:
    """An id with a version, which a decision accepts only while the entity stays as it is."""
    return f"{entity.id}{_VERSION}{fingerprint(repr((entity.name, entity.aliases))):x}"


def entity_to_decide_on(corpus: Corpus, name: str, is_removal: bool) -> Entity:
    """The entity with this pinned id, id or name. It must be the one that the user has seen.

    A part of a name must fit no other entity. A removal needs the whole name, or else asking for it
    twice would take the next that fits.
    """
    asked, is_pinned, _ = name.strip().rpartition(_VERSION)
    stored = corpus.entity(asked if is_pinned else name.strip())
    if not (stored or is_pinned):
        if exact := exact_entity(corpus, name):
            return exact.entity
        if is_removal or len(found := fitting(corpus, name)) != 1:
            raise unknown(corpus, name)
        return found[0].entity
    if not stored:
        raise StaleError("That has left the network since you saw it, so nothing was changed.")
    if name.strip() not in (stored.entity.id, pinned(stored.entity)):
        raise StaleError(
            f"That has changed since you saw it, so nothing was done. It is now the "
            f"{stored.entity.type} {stored.entity.name} ({stored.entity.id}). Look at it again."
        )
    return stored.entity


def find_person(corpus: Corpus, name: str) -> Entity:
    entity = find_entity(corpus, name, "person").entity
    if entity.type != "person":
        raise NotFoundError(f"{entity.name} is not a person. Give a person's name or id.")
    return entity


def lasting_name(corpus: Corpus, id: str, name: str) -> str:
    """What the user's files should call an entity: its name, or its id if that is shared."""
    return name if len(corpus.named(name_key(name))) < 2 else id


def likely_names(corpus: Corpus, text: str, type: EntityType | None = None) -> list[str]:
    """The names that a text fits, and then those nearest to it, whole or in their last word."""
    from rapidfuzz import fuzz, process

    known, key = corpus.names(type), name_key(text)[:_LONGEST]

    def nearest(keys: list[str], least: int) -> Iterator[str]:
        near = process.extract(key, keys, scorer=fuzz.ratio, limit=20, score_cutoff=least)
        return (known[at].name for _, _, at in near)

    surnames = [name.key.rpartition(" ")[2] * (name.type == "person") for name in known]
    found = (
        *(one.entity.name for one in fitting(corpus, text, type)),
        *nearest(surnames, _LEAST_SURNAME_LIKENESS),
        *nearest([name.key for name in known], _LEAST_LIKENESS),
    )
    return list(dict.fromkeys(found))[:_LIKELY] if key else []


def word_roots(name: str) -> frozenset[str]:
    """The starts of a name's words, which "compression" and "compressors" share."""
    return frozenset(word[:_ROOT] for word in name_key(name).split())


def distinct_subjects(subjects: Iterable[Named]) -> Iterator[Named]:
    """The subjects, less each that is an earlier one in other forms of its words."""
    seen: set[frozenset[str]] = set()
    for subject in subjects:
        if (roots := word_roots(subject.name)) not in seen:
            seen.add(roots)
            yield subject


def with_ids(corpus: Corpus, arguments: Mapping[str, object]) -> dict[str, object]:
    """A library query's arguments, with an id in place of each name or alias."""
    return {
        name: find_entity(corpus, str(value), ENTITY_PARAMETERS[name]).entity.id
        if name in ENTITY_PARAMETERS
        else value
        for name, value in arguments.items()
    }
