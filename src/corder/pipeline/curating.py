"""The decision that a user's request comes to, and the run that applies it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from corder.analysis.lookup import find_entity, lasting_name
from corder.base.entities import Entity
from corder.base.errors import CorderError
from corder.base.project import Project
from corder.base.settings import Settings
from corder.extract.resolution.curation import Forget, Merge, Split
from corder.pipeline.job import Job
from corder.store.corpus import Corpus


def recorded_name(corpus: Corpus, name: str) -> str:
    """What the file should call the entity that a user named."""
    return _name_of(corpus, find_entity(corpus, name).entity)


def merge(corpus: Corpus, name: str, into: str) -> Merge:
    second = find_entity(corpus, into).entity
    if corpus.is_shared_form(name):
        return Merge(name, _name_of(corpus, second))
    first = find_entity(corpus, name).entity
    if first == second:
        raise CorderError(f"“{name}” and “{into}” are one entity already: {first.name}.")
    return Merge(_name_of(corpus, first), _name_of(corpus, second))


def split(corpus: Corpus, name: str, apart_from: str | None) -> Split:
    holder = find_entity(corpus, name).entity
    other = holder if apart_from is None else find_entity(corpus, apart_from).entity
    if other != holder:
        return Split(_name_of(corpus, holder), _name_of(corpus, other))
    if not (alias := next((n for n in (name, apart_from) if n in holder.aliases), None)):
        aliases = ", ".join(holder.aliases) or "none"
        raise CorderError(f"Name the alias to take out of {holder.name}. Its aliases: {aliases}.")
    return Split(alias, _name_of(corpus, holder))


def forget(corpus: Corpus, name: str) -> Forget:
    person = find_entity(corpus, name).entity
    return Forget(person.name, person.aliases)


def curating(project: Project, settings: Settings, edit: Callable[[Path], object]) -> Job:
    """The job that edits the file and updates the network."""
    return Job("curate", settings, fetch=False, edit=partial(_edited, project.curation_file, edit))


@contextmanager
def _edited(path: Path, edit: Callable[[Path], object]) -> Iterator[None]:
    before = path.read_bytes() if path.exists() else None
    edit(path)
    try:
        yield
    except CorderError:
        path.unlink() if before is None else path.write_bytes(before)
        raise


def _name_of(corpus: Corpus, entity: Entity) -> str:
    return lasting_name(corpus, entity.id, entity.name)
