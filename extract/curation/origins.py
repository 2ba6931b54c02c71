"""The entities that the rules found, their written forms, and how a decision finds them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from corder.base.entities import ENTITY_TYPES, Entity, EntityType, type_of
from corder.extract.curation.decisions import Reference
from corder.extract.resolution.clusters import KEYS, qualifier
from corder.extract.resolution.person_names import parse_person
from corder.extract.resolution.similarity import fits
from corder.extract.site_model import SiteModel

SPLIT_OFF = "~split"
"""Ends the origin of an entity that a split made. Undo that, and nothing answers to it."""


class Origins:
    def __init__(self, model: SiteModel) -> None:
        self.entities = dict(model.entities)
        self.moved: dict[str, tuple[str, ...]] = {}
        """The forms that now stand for other origins than in the gazetteer."""
        self.parents: dict[str, str] = {}
        """For each origin that was split off, the one that it left."""
        self._model = model
        self._spellings: dict[str, list[str]] = {}
        self._by_key: dict[EntityType, dict[str, list[str]]] = {}

    def spellings(self, origin: str) -> list[str]:
        """The forms that are its own, with its name first."""
        if origin not in self._spellings:
            entity = self.entities[origin]
            self._spellings[origin] = [entity.name, *entity.aliases]
        return self._spellings[origin]

    def has_any(self, origin: str, spellings: Iterable[str]) -> bool:
        return origin in self.entities and not set(self.spellings(origin)).isdisjoint(spellings)

    def spelt(self, name: str) -> list[str]:
        """The origins that have exactly this spelling."""
        return list(self.moved[name][:1] if self._is_given(name) else self._owners.get(name, ()))

    def spelt_alike(self, name: str, types: Sequence[EntityType] = ENTITY_TYPES) -> list[str]:
        """The origins, of the first type to have any, with a spelling that hardly differs."""
        for type in types:
            texts = self._keys(type).get(KEYS[type](name), ())
            if found := [origin for text in texts for origin in self.spelt(text)]:
                return list(dict.fromkeys(found))
        return []

    def sharing(self, name: str) -> tuple[str, ...]:
        """The origins that a form such as "M. Velkor" may stand for, if it is none's own."""
        origins = self._meanings(name)
        return origins if len(origins) > 1 and not self.spelt(name) else ()

    def alike(self, name: str, origin: str) -> list[str]:
        """The name, and the other forms for an origin that differ in nothing that matters."""
        key = KEYS[self.entities[origin].type]
        forms = (*self.spellings(origin), *self._forms_of.get(origin, ()))
        return list(dict.fromkeys([name, *(text for text in forms if key(text) == key(name))]))

    def referred_to(self, reference: Reference) -> list[str]:
        """The one origin that a reference means, if any, though the site may have changed."""
        id, spellings = reference.id, reference.spellings
        if self.has_any(id, spellings[:1]):
            return [id]
        plain, qualified, _ = id.partition("~")
        if qualified:
            # It needed more than its name to be told from another, so its name is no guide.
            return [o for o in (id, plain) if self.has_any(o, spellings) and self._is(o, id)][:1]
        is_person = type_of(id) == "person"
        telling = [text for text in spellings if not is_person or _is_full(text)]
        for text in telling or spellings:
            owners = self.spelt(text) or self.spelt_alike(text, [type_of(id)])
            # "I. Norvell" was nobody in particular, and may since have joined Ida Norvell.
            if len(owners) == 1 and (telling or not any(map(_is_full, self.spellings(owners[0])))):
                return owners
        return [id] if id in self.entities and _may_be(self.entities[id], spellings[0]) else []

    def give(self, name: str, origins: Sequence[str]) -> bool:
        """Let a form, and those like it, stand for these origins. Tells if that is news."""
        before = self._meanings(name)
        if before == tuple(origins) and (before or name in self.moved):
            return False
        for text in self.alike(name, before[0]) if len(before) > 1 else [name]:
            self._move(text, tuple(origins))
        return True

    def add(self, entity: Entity) -> None:
        """Add an entity that the rules did not find."""
        self.entities[entity.id] = entity
        self._move(entity.name, (entity.id,))

    def split_off(self, origin: str, entity: Entity, forms: Iterable[str], parent: str) -> None:
        self.entities[origin], self.parents[origin] = entity, parent
        written = set(self.spellings(parent))
        for text in forms:
            self._move(text, (origin,), is_alias=text in written)

    def _move(self, text: str, origins: tuple[str, ...], is_alias: bool = True) -> None:
        for owner in self.spelt(text):
            if text in self.spellings(owner) and len(self.spellings(owner)) > 1:
                self.spellings(owner).remove(text)
        self.moved[text] = origins
        self._owners.pop(text, None)
        if len(origins) == 1 and is_alias and text not in self.spellings(origins[0]):
            self.spellings(origins[0]).append(text)

    def _is_given(self, name: str) -> bool:
        return len(self.moved.get(name, ())) == 1

    def _meanings(self, name: str) -> tuple[str, ...]:
        return self.moved.get(name, self._forms.get(name, ()))

    def _is(self, origin: str, id: str) -> bool:
        """Whether an origin has this qualified id, or would have beside its former namesake."""
        entity = self.entities[origin]
        return id in (
            origin,
            origin + SPLIT_OFF,
            origin + qualifier(entity.homepage, entity.groups),
        )

    def _keys(self, type: EntityType) -> dict[str, list[str]]:
        if type not in self._by_key:
            keys = self._by_key.setdefault(type, defaultdict(list))
            for entity in self._model.entities.values():
                for text in (entity.name, *entity.aliases) if entity.type == type else ():
                    keys[KEYS[type](text)].append(text)
        return self._by_key[type]

    @cached_property
    def _owners(self) -> dict[str, list[str]]:
        owners = defaultdict(list)
        for origin, entity in self._model.entities.items():
            for text in (entity.name, *entity.aliases):
                owners[text].append(origin)
        return owners

    @cached_property
    def _forms(self) -> dict[str, tuple[str, ...]]:
        return {form.text: form.entities for form in self._model.gazetteer.forms}

    @cached_property
    def _forms_of(self) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for text, origins in self._forms.items():
            for origin in origins:
                forms[origin].append(text)
        return forms


def _is_full(name: str) -> bool:
    return parse_person(name).is_full


def _may_be(entity: Entity, name: str) -> bool:
    """Whether an entity that has a reference's id can be its subject. Ida K. is not Ida M."""
    return entity.type != "person" or fits(parse_person(name), parse_person(entity.name))
