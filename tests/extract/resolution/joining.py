"""Short ways to call `resolve_entities` and to read its result."""

from corder.extract.resolution.records import TypedName
from corder.extract.resolution.resolve import resolve_entities


def join(*names, kind="person", listed=(), links=(), forgotten=()):
    candidates = [TypedName(name, kind) if isinstance(name, str) else name for name in names]
    return resolve_entities(candidates, listed, links, forgotten)


def meant(joined, form):
    """The names of the entities that a form may stand for."""
    return sorted(joined.entities[id].name for id in joined.forms[form])


def names(joined):
    return sorted(entity.name for entity in joined.entities.values())
