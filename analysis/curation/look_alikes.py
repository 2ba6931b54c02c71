"""The people who may be the same as one who is about to be forgotten."""

from rapidfuzz.distance import OSA

from corder.analysis.entities import EntityRow, entity_row
from corder.analysis.lookup import find_person
from corder.base.entities import Entity
from corder.extract.resolution.person_names import PersonName, is_handle, parse_person
from corder.extract.resolution.similarity import fits
from corder.store.corpus import Corpus

_LETTERS_FOR_AN_EDIT = 6
"""So a name of usual length may have two slips, as "Aggulo" has for "Agullo"."""


def look_alikes(corpus: Corpus, name: str) -> list[EntityRow]:
    """Those with a near spelling, a part of the name or a handle like it. The nearest first."""
    person = find_person(corpus, name)
    theirs = _names(person)
    doubts = [{one.first, one.second} for one in corpus.merge_candidates()]
    doubted = {id for pair in doubts if person.id in pair for id in pair}
    found = [
        stored
        for stored in corpus.entities("person")
        if stored.entity.id != person.id
        if stored.entity.id in doubted
        or any(_is_near(one, other) for one in _names(stored.entity) for other in theirs)
    ]
    found.sort(key=lambda stored: OSA.normalized_distance(stored.entity.name, person.name))
    return list(map(entity_row, found))


def _names(person: Entity) -> list[PersonName]:
    """The names that say most. Any initial fits "I. Norvell", but not Ida Norvell."""
    names = list(map(parse_person, (person.name, *person.aliases)))
    return [name for name in names if name.is_full] or names


def _is_near(one: PersonName, other: PersonName) -> bool:
    short, long = sorted((one, other), key=lambda name: len(name.parts))
    if is_handle(short.written[0]) and len(short.written) == 1:
        return any(len(part) > 3 and part in short.key for part in long.parts)
    if len(short.parts) == 1:
        return short.parts[0] in long.parts
    edits = max(len(long.key) // _LETTERS_FOR_AN_EDIT, 1)
    is_misspelt = OSA.distance(short.key, long.key, score_cutoff=edits) <= edits
    return (
        is_misspelt or set(short.parts) <= set(long.parts) or fits(short, long) or fits(long, short)
    )
