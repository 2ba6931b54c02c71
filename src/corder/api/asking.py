"""The plain questions: what is there, and what is tied to what."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING

from corder.analysis.records import EntityRow, MentionRow
from corder.api.core import Core, check_choice
from corder.base.entities import ENTITY_TYPES, EntityType

if TYPE_CHECKING:
    from corder.cypher.library import Query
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

    def cypher(
        self,
        statement: str,
        parameters: Mapping[str, object] | None = None,
        write: bool = False,
        limit: int = 0,
    ) -> Table:
        """Run a Cypher statement, or a library query by its name.

        A statement can change nothing unless `write` is set.
        """
        from corder.cypher.library import is_name

        if not self.project.home.exists():
            raise self._not_built()
        if is_name(statement):
            query = self.query(statement)
            statement, parameters = query.text, self._with_ids(query.arguments(parameters or {}))
        if write:
            return self._graph().run(statement, parameters, write=True, limit=limit)
        return self._ask(lambda graph, _: graph.run(statement, parameters, limit=limit))

    def queries(self, limit: int = 0) -> list[Query]:
        """The library of Cypher queries."""
        from corder.cypher.library import queries

        return list(queries().values())[: limit or None]

    def query(self, name: str) -> Query:
        """One query of the library, with its text and its parameters."""
        from corder.cypher.library import query_named

        return query_named(name)

    def _with_ids(self, arguments: dict[str, object]) -> dict[str, object]:
        """Here an alias or another spelling works too, and an unknown name is an error."""
        from corder.cypher.library import ENTITY_PARAMETERS

        if not (names := sorted(arguments.keys() & ENTITY_PARAMETERS.keys())):
            return arguments
        with self._corpus() as corpus:
            found = {n: self._find(corpus, str(arguments[n]), ENTITY_PARAMETERS[n]) for n in names}
        return arguments | {name: stored.entity.id for name, stored in found.items()}
