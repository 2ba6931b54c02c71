"""From what a user typed to the entity that they mean."""

from collections.abc import Mapping

from corder.base.entities import Entity, EntityType
from corder.base.errors import Advice, CorderError, NotFoundError, StaleError
from corder.base.packing import fingerprint
from corder.cypher.library import ENTITY_PARAMETERS
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity
from corder.text.words import name_key

LIST_ENTITIES = Advice("{} lists the known names.", "entities")
_VERSION = "~~"
_LIKELY = 5
_LEAST_LIKENESS = 62


def find_entity(corpus: Corpus, name: str, type: EntityType | None = None) -> StoredEntity:
    """The entity with this id, former id, name or alias. `type` narrows names, and not ids."""
    if by_id := corpus.entity(name.strip()):
        return by_id
    family, comma, given = name.partition(",")
    found = corpus.named(name_key(name)) or (
        corpus.named(name_key(f"{given} {family}")) if comma else []
    )
    found = [stored for stored in found if type in (None, stored.entity.type)]
    if not found:
        cause = f"No {type or 'entity'} is called “{name[:200]}”."
        raise NotFoundError(cause, LIST_ENTITIES, likely_names(corpus, name, type))
    exact = [stored for stored in found if stored.entity.name == name.strip()] or found
    namesakes = [stored.entity for stored in exact if stored.entity.type == exact[0].entity.type]
    if len(namesakes) > 1:
        choices = "; ".join(f"{entity.name} ({entity.id})" for entity in namesakes[:10])
        raise CorderError(f"“{name}” could be {choices}. Give one of these ids.")
    return exact[0]


def pinned(entity: Entity) -> str:
    """An id with a version, which a decision accepts only while the entity stays as it is."""
    return f"{entity.id}{_VERSION}{fingerprint(repr((entity.name, entity.aliases))):x}"


def entity_to_decide_on(corpus: Corpus, name: str) -> Entity:
    """The entity with this name, id or pinned id. It must be the one that the user has seen."""
    asked, is_pinned, _ = name.strip().rpartition(_VERSION)
    stored = corpus.entity(asked if is_pinned else name.strip())
    if not (stored or is_pinned):
        return find_entity(corpus, name).entity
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
    """The names nearest to a text that is none of them."""
    from rapidfuzz import fuzz, process

    known, key = corpus.names(type), name_key(text)[:200]
    near = process.extract(
        key, [key for key, _ in known], scorer=fuzz.ratio, limit=20, score_cutoff=_LEAST_LIKENESS
    )
    holding = [name for other, name in known if key and f" {key} " in f" {other} "]
    return list(dict.fromkeys([*holding[:_LIKELY], *(known[at][1] for _, _, at in near)]))[:_LIKELY]


def with_ids(corpus: Corpus, arguments: Mapping[str, object]) -> dict[str, object]:
    """A library query's arguments, with an id in place of each name or alias."""
    return {
        name: find_entity(corpus, str(value), ENTITY_PARAMETERS[name]).entity.id
        if name in ENTITY_PARAMETERS
        else value
        for name, value in arguments.items()
    }
