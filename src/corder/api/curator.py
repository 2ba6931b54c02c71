"""`Network.curate`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from corder.api.arguments import checked, several
from corder.api.stores import Stores
from corder.base.entities import EntityType
from corder.extract.curation.decisions import Curation, Decision
from corder.extract.curation.file import read_curation
from corder.pipeline.curating import Request
from corder.pipeline.job import Job
from corder.store.corpus import Corpus

if TYPE_CHECKING:
    from corder.analysis.curation.effects import Effect
    from corder.analysis.curation.review import DoubtfulPair
    from corder.analysis.entities import EntityRow

Names = str | Sequence[str]
Decisions = tuple[Decision, ...]


@checked
class Curator:
    """Each decision is written to `curation.toml`, and is in the network when the call returns.

    A call gives the decisions that it made: one for each name. If one is refused, none is made.
    """

    def __init__(self, stores: Stores) -> None:
        self._stores = stores

    def review(self, limit: int = 20) -> list[DoubtfulPair]:
        """Pairs that may be one entity, the likeliest first."""
        from corder.analysis.curation.review import review_queue

        return self._stores.from_cache(review_queue, limit)

    def look_alikes(self, name: str) -> list[EntityRow]:
        """The people who may be this one under another spelling. Look before you `forget`."""
        from corder.analysis.curation.look_alikes import look_alikes

        return self._stores.from_cache(look_alikes, name)

    def decisions(self) -> Decisions:
        return read_curation(self._stores.project).decisions

    def effects(self) -> list[Effect]:
        """Each decision with what it does now. Forgotten people are not named."""
        from corder.analysis.curation.effects import effects

        return self._stores.from_cache(effects, Curation(self.decisions()))

    def merge(self, name: Names, into: str) -> Decisions:
        """Make entities one, under the name and id of `into`."""
        return self._decide(lambda request: request.merge(several(name), into))

    def split(self, name: Names, apart_from: str | None = None) -> Decisions:
        """Take aliases out of their entity, or record that entities are different."""
        names = [*several(name), *([] if apart_from is None else [apart_from])]
        return self._decide(lambda request: request.split(names))

    def unlink(self, name: str, apart_from: Names) -> Decisions:
        """Mark ties as wrong, such as a person's to a topic that they know nothing of."""
        return self._decide(lambda request: request.unlink(name, several(apart_from)))

    def rename(self, name: str, to: str) -> Decisions:
        return self._decide(lambda request: request.rename(name, to))

    def retype(self, name: Names, to: EntityType) -> Decisions:
        return self._decide(lambda request: request.retype(several(name), to))

    def ignore(self, name: Names) -> Decisions:
        """Drop what is no entity."""
        return self._decide(lambda request: request.ignore(several(name)))

    def forget(self, name: Names) -> Decisions:
        """Remove people from every answer and every derived store, under all their names."""
        return self._decide(lambda request: request.forget(several(name)), "forget")

    def accept(self, query: str, term: str) -> Decisions:
        """Keep a term among a subject's, whatever its score."""
        return self._add(self._stores.from_terms(lambda t: t.verdict(query, term, "accept")))

    def reject(self, query: str, term: str) -> Decisions:
        return self._add(self._stores.from_terms(lambda t: t.verdict(query, term, "reject")))

    def reclassify(self, query: str, term: str, to: str) -> Decisions:
        """Accept a term as a company, organization, person, product or concept."""
        return self._add(self._stores.from_terms(lambda t: t.verdict(query, term, "accept", to)))

    def undo(self, number: int | str | Sequence[int | str] | None = None) -> Decisions:
        """Take back decisions by their numbers, counting from 1, or by their keys.

        By default, those that the last call made.
        """
        which = [number] if isinstance(number, int | str) else number or ()
        return self._decide(lambda request: request.undo(which))

    def _add(self, decision: Decision) -> Decisions:
        return self._decide(lambda request: request.add(decision))

    def _decide(self, ask: Callable[[Request], None], command: str = "curate") -> Decisions:
        return decide(self._stores, ask, command)


def decide(stores: Stores, ask: Callable[[Request], None], command: str = "curate") -> Decisions:
    """The decisions that a request made or took back, once the network follows them."""
    changed: list[Decision] = []

    def edit(corpus: Corpus, curation: Curation) -> Curation:
        ask(request := Request(corpus, curation))
        changed.extend(request.changed)
        return Curation(tuple(request.decisions))

    stores.from_cache(lambda _: None)  # The cache may have to be made first.
    stores.run(Job(command, stores.built_settings(), fetch=False, edit=edit))
    return tuple(changed)
