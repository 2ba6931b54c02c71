"""Correcting who is who."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from corder.analysis.records import DoubtfulPair
from corder.api.core import Core, check_choice
from corder.base.entities import ENTITY_TYPES, Entity, EntityType
from corder.base.errors import CorderError

if TYPE_CHECKING:
    from corder.extract.curation import Decision

Result = TypeVar("Result")


class Curating(Core):
    @property
    def curate(self) -> Curator:
        """`review`, `merge`, `split`, `rename`, `retype`, `ignore`, `forget` and `undo`."""
        return Curator(self)


class Curator:
    """Each decision is written to `curation.toml`, and is in the network when the call returns."""

    def __init__(self, network: Core) -> None:
        self._network = network

    def review(self, limit: int = 20) -> list[DoubtfulPair]:
        """Pairs that may be one entity, the likeliest first."""
        from corder.analysis.review import review_queue

        with self._network._corpus() as corpus:
            return review_queue(corpus, limit)

    def decisions(self) -> tuple[Decision, ...]:
        from corder.extract.curation import read_curation

        return read_curation(self._network.project.curation_file).decisions

    def merge(self, name: str, into: str) -> Decision:
        """Make two entities one, under the second's name."""
        from corder.extract.curation import Merge

        second = self._entity(into)
        if self._is_shared_form(name):
            return self._decide(Merge(name, self._handle(second)))
        first = self._entity(name)
        if first == second:
            raise CorderError(f"“{name}” and “{into}” are one entity already: {first.name}.")
        return self._decide(Merge(self._handle(first), self._handle(second)))

    def split(self, name: str, apart_from: str | None = None) -> Decision:
        """Take an alias out of its entity, or record that two entities are different."""
        from corder.extract.curation import Split

        holder = self._entity(name)
        other = holder if apart_from is None else self._entity(apart_from)
        if other != holder:
            return self._decide(Split(self._handle(holder), self._handle(other)))
        if not (alias := next((n for n in (name, apart_from) if n in holder.aliases), None)):
            aliases = ", ".join(holder.aliases) or "none"
            raise CorderError(
                f"Name the alias to take out of {holder.name}. Its aliases: {aliases}."
            )
        return self._decide(Split(alias, self._handle(holder)))

    def rename(self, name: str, to: str) -> Decision:
        from corder.extract.curation import Rename

        return self._decide(Rename(self._handle(self._entity(name)), to.strip()))

    def retype(self, name: str, to: EntityType) -> Decision:
        from corder.extract.curation import Retype

        check_choice("type", to, ENTITY_TYPES)
        return self._decide(Retype(self._handle(self._entity(name)), to))

    def ignore(self, name: str) -> Decision:
        """Drop something that is no entity."""
        from corder.extract.curation import Ignore

        return self._decide(Ignore(self._handle(self._entity(name))))

    def forget(self, name: str) -> Decision:
        """Remove a person from every answer, under all their names."""
        from corder.extract.curation import Forget

        person = self._entity(name)
        return self._decide(Forget(person.name, person.aliases))

    def undo(self, number: int | None = None) -> Decision:
        """Take back the decision with this number, counting from 1, or else the last."""
        from corder.extract.curation import undo

        return self._apply(lambda path: undo(path, number))

    def _decide(self, decision: Decision) -> Decision:
        from corder.extract.curation import add_decision

        self._apply(lambda path: add_decision(path, decision))
        return decision

    def _apply(self, edit: Callable[[Path], Result]) -> Result:
        """Edit the file and update the network. If that fails, the file is put back."""
        from corder.pipeline.guard import exclusive
        from corder.pipeline.run import Job, run
        from corder.pipeline.workers import Workers

        network = self._network
        if not (settings := network.settings).sources:
            raise network._not_built()
        path = network.project.curation_file
        with exclusive(network.project, "curate"):
            before = path.read_bytes() if path.exists() else None
            result = edit(path)
            try:
                run(
                    network.project,
                    Job("curate", settings, fetch=False),
                    Workers(),
                    network.progress,
                )
            except CorderError:
                path.unlink() if before is None else path.write_bytes(before)
                raise
        network._after_run()
        return result

    def _entity(self, name: str) -> Entity:
        with self._network._corpus() as corpus:
            return self._network._find(corpus, name).entity

    def _is_shared_form(self, name: str) -> bool:
        """Such as "M. Velkor", which pages use for more than one person."""
        from corder.extract.cache.database import recall
        from corder.extract.names.lexicon import Lexicon

        with self._network._corpus() as corpus:
            forms = (recall(corpus.db, "lexicon", Lexicon) or Lexicon()).forms
        return any(form.text == name and len(form.entities) > 1 for form in forms)

    def _handle(self, entity: Entity) -> str:
        """What the file calls an entity: its name, or its id where a namesake shares that."""
        from corder.extract.words import name_key

        with self._network._corpus() as corpus:
            return entity.name if len(corpus.named(name_key(entity.name))) == 1 else entity.id
