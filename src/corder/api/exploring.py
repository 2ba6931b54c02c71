"""The web explorer, and what its pages ask. Nothing here needs Neo4j to be running."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING, cast

from corder.analysis.neighbourhoods.records import Peer, Related, Step
from corder.analysis.records import EntityRow, Period
from corder.analysis.search.records import Passage
from corder.api.core import Core, check_choice
from corder.api.reporting import known_communities
from corder.base.entities import ENTITY_TYPES, EntityType

if TYPE_CHECKING:
    from corder.analysis.exploring.published import PeopleTies
    from corder.analysis.exploring.records import Card, Source, Surroundings
    from corder.analysis.report.shapes import Drawing
    from corder.api.network import Network
    from corder.extract.cache.corpus import Corpus
    from corder.web.server import Explorer

DEFAULT_PORT = 8765
_MANY_DOCUMENTS = 50


class Exploring(Core):
    def serve(
        self, port: int = DEFAULT_PORT, edit: bool = False, host: str = "127.0.0.1", token: str = ""
    ) -> Explorer:
        """Start the web explorer in the background. It runs until it is closed.

        >>> with network.serve(port=0) as explorer:
        ...     print(explorer.url)
        ...     explorer.wait()

        Port 0 is any free one. Visitors need the token, which `explorer.url` carries. It is
        `token`, or else CORDER_TOKEN, or else a new random one.
        """
        from corder.web.server import Explorer

        token = token.strip() or os.environ.get("CORDER_TOKEN", "").strip()
        return Explorer(cast("Network", self), host, port, edit, token)

    @property
    def published(self) -> Published:
        """`related`, `path`, `similar` and `timeline`, without Neo4j."""
        return Published(self)

    def browse(
        self, start: str = "", type: EntityType | None = None, limit: int = 10, offset: int = 0
    ) -> list[EntityRow]:
        """The entities that have a word beginning with `start`, the most mentioned first."""
        from corder.analysis.exploring.browsing import starting_with

        check_choice("type", type, (None, *ENTITY_TYPES))
        with self._corpus() as corpus:
            return starting_with(corpus, start, type, limit or -1, offset)

    def card(self, name: str) -> Card:
        """An entity with its groups, homepage and communities."""
        from corder.analysis.exploring.browsing import card

        with self._corpus() as corpus:
            return card(corpus, self._find(corpus, name), known_communities(corpus))

    def documents(self, name: str, limit: int = 10, offset: int = 0) -> list[Source]:
        """The documents that name an entity, those that do so most often first."""
        from corder.analysis.exploring.browsing import sources

        with self._corpus() as corpus:
            return sources(corpus, self._find(corpus, name).number, limit or -1, offset)

    def passages(self, name: str, limit: int = 3) -> list[Passage]:
        """An entity's name in context, once from each document."""
        from corder.analysis.exploring.browsing import passages

        with self._corpus() as corpus:
            return list(passages(corpus, self._find(corpus, name), limit or -1))

    def groups(self) -> list[str]:
        """The groups on the list of people."""
        from corder.analysis.search.people import everyone

        with self._corpus() as corpus:
            people = everyone(corpus).values()
            return corpus.memo("groups", lambda: sorted({g for p in people for g in p.groups}))

    def masked(self, text: str) -> str:
        """The text with the names of forgotten people blanked out."""
        with self._corpus() as corpus:
            return corpus.mask(text)

    def surroundings(self, name: str, type: EntityType | None = None) -> Surroundings:
        """A drawing of an entity amid its strongest ties."""
        from corder.analysis.exploring.surroundings import surroundings

        check_choice("type", type, (None, *ENTITY_TYPES))
        with self._corpus() as corpus:
            return surroundings(corpus, self._find(corpus, name).entity, type)

    def community_map(self, everyone: bool = False) -> Drawing:
        """The report's map of the organisation's own people, or one of everyone who is named."""
        from corder.analysis.exploring.overview import overview_maps

        with self._corpus() as corpus:
            maps = corpus.memo(
                "overviews", lambda: overview_maps(corpus, known_communities(corpus))
            )
            return maps[everyone]


class Published:
    """The answers of `Network`'s methods of these names, from the rows last published.

    They need no server and never wait for a run, but know nothing of edits made in Neo4j by hand.
    """

    def __init__(self, network: Core) -> None:
        self._network = network

    def related(self, name: str, type: EntityType | None = None, limit: int = 20) -> list[Related]:
        from corder.analysis.exploring.published import related
        from corder.analysis.neighbourhoods.related import grouped

        check_choice("type", type, (None, *ENTITY_TYPES))
        with self._network._corpus() as corpus:
            entity = self._network._find(corpus, name).entity
            return grouped(related(corpus, entity.id), type, limit)

    def path(self, first: str, second: str) -> list[Step]:
        from corder.analysis.neighbourhoods.paths import strongest_path

        with self._network._corpus() as corpus:
            ends = (self._network._find(corpus, name).entity for name in (first, second))
            return strongest_path(partial(_people_ties(corpus).acquaintances, corpus), *ends)

    def similar(self, name: str, limit: int = 10) -> list[Peer]:
        from corder.analysis.neighbourhoods.similar import colleagues

        with self._network._corpus() as corpus:
            person = self._network._find(corpus, name, "person")
            known = corpus.numbered(colleagues(corpus, person.number)).values()
            ids = {colleague.entity.id for colleague in known}
            return _people_ties(corpus).similar(person.entity.id, ids, limit or 2**31)

    def timeline(self, name: str) -> list[Period]:
        """That of an entity in many documents is slow to make, so it is kept until the next run."""
        from corder.analysis.timeline import timeline

        with self._network._corpus() as corpus:
            stored = self._network._find(corpus, name)
            make = partial(timeline, corpus, stored, None, 5)
            is_slow = stored.documents > _MANY_DOCUMENTS
            return corpus.memo(f"timeline of {stored.entity.id}", make) if is_slow else make()


def _people_ties(corpus: Corpus) -> PeopleTies:
    from corder.analysis.exploring.published import PeopleTies

    return corpus.memo("published ties", lambda: PeopleTies(corpus))
