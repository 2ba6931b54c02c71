"""`Network.curate`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from corder.analysis.review import DoubtfulPair, review_queue
from corder.api.arguments import checked
from corder.api.stores import Stores
from corder.base.entities import EntityType
from corder.extract.resolution import curation
from corder.extract.resolution.curation import Decision, Ignore, Rename, Retype
from corder.pipeline import curating


@checked
class Curator:
    """Each decision is written to `curation.toml`, and is in the network when the call returns."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def review(self, limit: int = 20) -> list[DoubtfulPair]:
        """Pairs that may be one entity, the likeliest first."""
        return self._stores.from_cache(review_queue, limit)

    def decisions(self) -> tuple[Decision, ...]:
        return curation.read_curation(self._stores.project.curation_file).decisions

    def merge(self, name: str, into: str) -> Decision:
        """Make two entities one, under the second's name."""
        return self._decide(self._stores.from_cache(curating.merge, name, into))

    def split(self, name: str, apart_from: str | None = None) -> Decision:
        """Take an alias out of its entity, or record that two entities are different."""
        return self._decide(self._stores.from_cache(curating.split, name, apart_from))

    def rename(self, name: str, to: str) -> Decision:
        return self._decide(Rename(self._name(name), to.strip()))

    def retype(self, name: str, to: EntityType) -> Decision:
        return self._decide(Retype(self._name(name), to))

    def ignore(self, name: str) -> Decision:
        """Drop something that is no entity."""
        return self._decide(Ignore(self._name(name)))

    def forget(self, name: str) -> Decision:
        """Remove a person from every answer, under all their names."""
        return self._decide(self._stores.from_cache(curating.forget, name))

    def accept(self, query: str, term: str) -> Decision:
        """Keep a term among a subject's, whatever its score."""
        return self._decide(self._stores.from_terms(lambda t: t.verdict(query, term, "accept")))

    def reject(self, query: str, term: str) -> Decision:
        return self._decide(self._stores.from_terms(lambda t: t.verdict(query, term, "reject")))

    def reclassify(self, query: str, term: str, to: str) -> Decision:
        """Accept a term as a company, organization, person, product or concept."""
        return self._decide(self._stores.from_terms(lambda t: t.verdict(query, term, "accept", to)))

    def undo(self, number: int | None = None) -> Decision:
        """Take back the decision with this number, counting from 1, or else the last."""
        undone: list[Decision] = []
        self._apply(lambda path: undone.append(curation.undo(path, number)))
        return undone[0]

    def _name(self, name: str) -> str:
        return self._stores.from_cache(curating.recorded_name, name)

    def _decide(self, decision: Decision) -> Decision:
        self._apply(partial(curation.add_decision, decision=decision))
        return decision

    def _apply(self, edit: Callable[[Path], object]) -> None:
        self._stores.run(
            curating.curating(self._stores.project, self._stores.built_settings(), edit)
        )
