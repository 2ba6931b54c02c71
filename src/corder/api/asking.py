"""The plain questions: what is there, and what is tied to what."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Literal

from corder.analysis.records import EntityRow, MentionRow, Related
from corder.api.core import Core, check_choice
from corder.base.entities import ENTITY_TYPES, EntityType

if TYPE_CHECKING:
    from corder.graph.connection import Table


class Asking(Core):
    def entities(self, type: EntityType | None = None, limit: int = 0) -> list[EntityRow]:
        """The most mentioned first. A limit of 0 gives all, here and everywhere."""
        from corder.analysis.listing import entity_row

        check_choice("type", type, (None, *ENTITY_TYPES))
        with self._corpus() as corpus:
            return [entity_row(stored) for stored in corpus.entities(type, limit)]

    def entity(self, name: str) -> EntityRow:
        """The entity with this name, alias or id."""
        from corder.analysis.listing import entity_row

        with self._corpus() as corpus:
            return entity_row(self._find(corpus, name))

    def mentions(self, document: str | None = None, limit: int = 0) -> list[MentionRow]:
        """Where entities are named, in all documents or in one."""
        from corder.analysis.listing import mentions

        with self._corpus() as corpus:
            return list(islice(mentions(corpus, document), limit or None))

    def related(
        self,
        name: str,
        type: EntityType | None = None,
        method: Literal["corder", "cooccurrence"] = "corder",
        limit: int = 20,
    ) -> list[Related]:
        """An entity's strongest ties, grouped by type."""
        from corder.analysis import related

        check_choice("type", type, (None, *ENTITY_TYPES))
        check_choice("method", method, ("corder", "cooccurrence"))
        with self._corpus() as corpus:
            target = self._find(corpus, name)
            if method == "cooccurrence":
                return related.grouped(related.by_cooccurrence(corpus, target.number), type, limit)
        id = target.entity.id
        ranked = self._ask(lambda graph, state: related.by_strength(graph, id, state.fragments))
        return related.grouped(ranked, type, limit)

    def cypher(
        self,
        statement: str,
        parameters: Mapping[str, object] | None = None,
        write: bool = False,
        limit: int = 0,
    ) -> Table:
        """Run a Cypher statement. It can change nothing unless `write` is set."""
        if not self.project.home.exists():
            raise self._not_built()
        if write:
            return self._graph().run(statement, parameters, write=True, limit=limit)
        return self._ask(lambda graph, _: graph.run(statement, parameters, limit=limit))
