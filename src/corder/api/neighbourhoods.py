"""Questions about the people and things around an entity."""

from collections.abc import Sequence
from functools import partial
from typing import Literal

from corder.analysis.neighbourhoods.records import Peer, Related, Step, Team, Why
from corder.api.core import Core, check_choice
from corder.api.searching import Since
from corder.base.entities import ENTITY_TYPES, EntityType
from corder.base.errors import UsageError


class Neighbourhoods(Core):
    def related(
        self,
        name: str | Sequence[str],
        type: EntityType | None = None,
        method: Literal["corder", "cooccurrence"] = "corder",
        limit: int = 20,
        hops: int = 1,
    ) -> list[Related]:
        """The strongest ties of one entity or several, grouped by type.

        With two or three `hops`, what lies beyond them too, by personalised PageRank.
        """
        from corder.analysis.neighbourhoods import related
        from corder.analysis.neighbourhoods.pagerank import by_pagerank

        check_choice("type", type, (None, *ENTITY_TYPES))
        check_choice("method", method, ("corder", "cooccurrence"))
        check_choice("number of hops", hops, (1, 2, 3))
        if hops > 1 and method == "cooccurrence":
            raise UsageError("Co-occurrence reaches one hop only. Leave out --method or --hops.")
        with self._corpus() as corpus:
            found = list(dict.fromkeys(self._find(corpus, each) for each in _several(name)))
            if method == "cooccurrence":
                return related.grouped(related.by_cooccurrence(corpus, found), type, limit)
        targets = [stored.entity for stored in found]
        if hops > 1:
            ranked = self._ask(lambda graph, _: by_pagerank(graph, targets, hops))
        else:
            ranked = self._ask(
                lambda graph, now: related.by_strength(graph, targets, now.fragments)
            )
        return related.grouped(ranked, type, limit)

    def why(self, first: str, second: str, limit: int = 10) -> Why:
        """The fragments that make up the tie from one entity to another."""
        from corder.analysis.neighbourhoods.why import explain

        with self._corpus() as corpus:
            pair = self._find(corpus, first), self._find(corpus, second)
            if pair[0] == pair[1]:
                raise UsageError(f"Both names mean {pair[0].entity.name}. Give two entities.")
            return explain(corpus, *pair, limit)

    def path(self, first: str, second: str, limit: int = 0) -> list[Step]:
        """The strongest chain of people from one entity to another. Empty if there is none."""
        from corder.analysis.neighbourhoods.paths import strongest_path
        from corder.analysis.neighbourhoods.ties import ties_with_people

        with self._corpus() as corpus:
            ends = self._find(corpus, first).entity, self._find(corpus, second).entity
        steps = self._ask(lambda graph, _: strongest_path(partial(ties_with_people, graph), *ends))
        return steps[: limit or None]

    def similar(self, name: str, limit: int = 10) -> list[Peer]:
        """People with the same interests as this one, whether or not they work together."""
        from corder.analysis.neighbourhoods.similar import colleagues, similar
        from corder.analysis.search.retrieval import page_count

        with self._corpus() as corpus:
            person, documents = self._find(corpus, name, "person"), page_count(corpus)
            known = {
                c.entity.id for c in corpus.numbered(colleagues(corpus, person.number)).values()
            }
        return self._ask(lambda graph, _: similar(graph, person.entity.id, known, documents, limit))

    def team(
        self,
        topics: str | Sequence[str],
        group: str | None = None,
        since: Since = None,
        listed: bool = False,
    ) -> Team:
        """A few people who between them cover the topics. Each topic is a query."""
        from corder.analysis.neighbourhoods.team import find_team
        from corder.analysis.search.people import candidates
        from corder.analysis.search.retrieval import first_day

        with self._corpus() as corpus:
            people = candidates(corpus, group, listed=listed)
            return find_team(corpus, _several(topics), people, first_day(since))


def _several(given: str | Sequence[str]) -> Sequence[str]:
    if not isinstance(given, str) and not given:
        raise UsageError("Give at least one name or topic.")
    return [given] if isinstance(given, str) else given
