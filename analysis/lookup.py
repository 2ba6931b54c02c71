"""From what a user typed to the entity that they mean."""

from collections.abc import Callable

from corder.base.entities import EntityType
from corder.base.errors import CorderError, NotFoundError
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.entities import StoredEntity
from corder.extract.words import name_key

_LIKELY = 5
_LEAST_LIKENESS = 62


def find_entity(
    corpus: Corpus,
    name: str,
    successor: Callable[[str], str | None],
    type: EntityType | None = None,
) -> StoredEntity:
    """By its id, an id that it once had, its name or an alias."""
    if by_id := corpus.entity(name.strip()) or _by_old_id(corpus, name.strip(), successor):
        return by_id
    family, comma, given = name.partition(",")
    found = corpus.named(name_key(name)) or (
        corpus.named(name_key(f"{given} {family}")) if comma else []
    )
    found = [stored for stored in found if type in (None, stored.entity.type)]
    if not found:
        raise NotFoundError(_not_found(corpus, name, type))
    exact = [stored for stored in found if stored.entity.name == name.strip()] or found
    namesakes = [stored.entity for stored in exact if stored.entity.type == exact[0].entity.type]
    if len(namesakes) > 1:
        choices = "; ".join(f"{entity.name} ({entity.id})" for entity in namesakes[:10])
        raise CorderError(f"“{name}” could be {choices}. Give one of these ids.")
    return exact[0]


def likely_names(corpus: Corpus, text: str, type: EntityType | None = None) -> list[str]:
    """The names nearest to a text that is none of them."""
    from rapidfuzz import fuzz, process

    def read() -> list[tuple[str, str]]:
        statement = """SELECT key, name FROM entities JOIN names ON entity = number
            WHERE shown AND coalesce(type = ?, 1) ORDER BY mentions DESC, id, key"""
        return corpus.db.execute(statement, (type,)).fetchall()

    known, key = corpus.memo(f"names of {type}", read), name_key(text)[:200]
    near = process.extract(
        key, [key for key, _ in known], scorer=fuzz.ratio, limit=20, score_cutoff=_LEAST_LIKENESS
    )
    holding = [name for other, name in known if key and f" {key} " in f" {other} "]
    return list(dict.fromkeys([*holding[:_LIKELY], *(known[at][1] for _, _, at in near)]))[:_LIKELY]


def _by_old_id(
    corpus: Corpus, id: str, successor: Callable[[str], str | None]
) -> StoredEntity | None:
    seen = {id}
    while ":" in id and (next_id := successor(id)) and next_id not in seen:
        if found := corpus.entity(next_id):
            return found
        seen.add(id := next_id)
    return None


def _not_found(corpus: Corpus, name: str, type: EntityType | None) -> str:
    likely = ", ".join(f"“{likely}”" for likely in likely_names(corpus, name, type))
    advice = f"Did you mean {likely}?" if likely else "`corder entities` lists the known names."
    return f"No {type or 'entity'} is called “{name[:200]}”. {advice}"
