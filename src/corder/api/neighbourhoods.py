"""Questions about the people and things around an entity."""

from typing import Literal

from corder.analysis.records import Related
from corder.api.core import Core, check_choice
from corder.base.entities import ENTITY_TYPES, EntityType


class Neighbourhoods(Core):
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
