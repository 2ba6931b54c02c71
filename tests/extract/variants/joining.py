"""Short ways to call `join_variants` and to read its result."""

from corder.extract.curation import Curation
from corder.extract.variants.join import Candidate, join_variants


def join(*names, kind="person", listed=(), decisions=(), links=()):
    candidates = [Candidate(name, kind) if isinstance(name, str) else name for name in names]
    return join_variants(candidates, listed, Curation(tuple(decisions)), links)


def meant(joined, form):
    """The names of the entities that a form may stand for."""
    return sorted(joined.entities[id].name for id in joined.forms[form])


def names(joined):
    return sorted(entity.name for entity in joined.entities.values())
