"""The one way in for programs.

Each method imports the module that it delegates to, so that a command pays only for its own work.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from datetime import date
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal, Protocol, Self

from corder.analysis.evaluation.records import Rating
from corder.analysis.export import TableName
from corder.analysis.search.records import Method, Since
from corder.analysis.terms.records import Method as TermMethod
from corder.analysis.terms.records import Window
from corder.api.arguments import checked, several
from corder.api.stores import Stores
from corder.base.entities import EntityType
from corder.base.files import FilePath, user_path
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Algorithm, Settings
from corder.pipeline import summary

if TYPE_CHECKING:
    import networkx as nx

    from corder.analysis.communities.records import Community, Person
    from corder.analysis.entities import Card, EntityRow, MentionRow, NamingDocument
    from corder.analysis.evaluation.records import Evaluation, ListEntry, PersonToRate
    from corder.analysis.network.records import Peer, Period, Related, Step, Team, Why
    from corder.analysis.profiles import Profile
    from corder.analysis.reading import Text
    from corder.analysis.report.drawing import Drawing, EgoNetwork
    from corder.analysis.report.layout import Layout
    from corder.analysis.search.records import Expert, Hit, Interpretation, Passage
    from corder.analysis.terms.records import Category, Ontology, RelatedTerm
    from corder.api.curator import Curator
    from corder.base import history
    from corder.cypher.library import Query
    from corder.graph.connection import Table
    from corder.graph.server import Server
    from corder.pipeline.summary import RunSummary, Status

DEFAULT_PORT = 8765
# Front ends depend on `Network`, so it knows the explorer only by this name and by `Explorer`.
_EXPLORER = "corder.web.server:Explorer"

Types = EntityType | Sequence[EntityType] | None


class Explorer(Protocol):
    """A running explorer. `url` signs a browser in, and `base_url` has no token."""

    token: str
    url: str
    base_url: str

    def wait(self) -> None: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_: object) -> None: ...


@checked
class Network:
    """The network of the project in a folder. Each command is a method of the same name.

    >>> with Network("lab") as network:
    ...     network.build("https://lab.example/")
    ...     network.related("Ada Lovelace", type="topic")

    Failures raise `CorderError`. One `Network` can be shared between threads.
    """

    def __init__(self, folder: FilePath = ".", progress: Progress | None = None) -> None:
        self.project = Project(user_path(folder))
        self.progress = progress or Progress()
        self._stores = Stores(self.project, self.progress)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The server stays up until it has been idle for a while."""
        self._stores.close()

    @property
    def settings(self) -> Settings:
        """`corder.toml` as it is now."""
        return self._stores.settings()

    @property
    def db(self) -> Server:
        """The Neo4j server: `start`, `stop`, `status` and `password`."""
        return self._stores.server()

    @property
    def curate(self) -> Curator:
        """Decisions about names and terms: `review`, `merge`, `forget`, `undo` and the rest."""
        from corder.api.curator import Curator

        return Curator(self._stores)

    # Runs

    def build(
        self,
        *sources: FilePath,
        people: FilePath | None = None,
        organizations: FilePath | None = None,
        projects: FilePath | None = None,
        topics: FilePath | None = None,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        max_pages: int | None = None,
        max_depth: int | None = None,
        own_server: bool = False,
        confirm_deletions: bool = False,
        executor: Executor | str | None = None,
    ) -> RunSummary:
        """Add URLs, folders or files to the sources in `corder.toml`, and build the network.

        The work on each document runs on `executor`: any `Executor`, or the address of a Dask
        scheduler. By default it runs on this machine's cores.
        """
        from corder.pipeline.job import Job, building

        lists = {
            "people": people,
            "organizations": organizations,
            "projects": projects,
            "topics": topics,
        }
        limits = (include, exclude, max_pages, max_depth)
        settings = building(self.project, self.settings, sources, lists, *limits, own_server)
        return self._stores.run(Job("build", settings, True, confirm_deletions), executor)

    def refresh(
        self,
        *,
        fetch: bool = True,
        confirm_deletions: bool = False,
        executor: Executor | str | None = None,
    ) -> RunSummary:
        """Fetch what changed and update the network. The server is left as it was found.

        With `fetch=False`, only changes to the settings, the lists and the curation are applied.
        If much of a source cannot be read, the rest is published and `IncompleteRunError` raised.
        """
        from corder.pipeline.job import Job

        settings = self._stores.built_settings()
        job = Job("refresh", settings, fetch, confirm_deletions, keep_server=False)
        return self._stores.run(job, executor)

    def remove(self, source: FilePath) -> RunSummary:
        """Take a source out of `corder.toml`, and its documents out of the project."""
        from corder.pipeline.job import removing

        return self._stores.run(removing(self.project, self.settings, source))

    def demo(self) -> RunSummary:
        """Build the network of a small invented institute, whose site is served on loopback."""
        from corder.pipeline.job import demo

        return self._stores.run(demo(self.project, self.settings))

    def status(self) -> Status:
        """What the network holds, what the last fetch skipped, and how the last runs ended."""
        return summary.status(
            self.project,
            self.settings.sources,
            lambda: self._stores.from_cache(lambda corpus: (corpus.totals, corpus.fields())),
        )

    def changes(self, since: date | None = None, limit: int = 0) -> list[history.Change]:
        """The entities and people's ties that came or went in the last run, or since a day."""
        self._stores.require_workspace()
        return summary.changes(self.project, since)[: limit or None]

    def download(self) -> Path:
        """The cache folder, filled with all that corder would download on first need.

        A copy of it serves a machine that is offline. `server = "own"` leaves Neo4j out.
        """
        from corder.base.downloads import cache_folder, cached_spacy_model

        self.db.download()
        cached_spacy_model(self.progress, self.project)
        return cache_folder()

    # Entities

    def entities(self, type: EntityType | None = None, limit: int = 0) -> list[EntityRow]:
        """The most mentioned first, and outsiders last. A limit of 0 gives all, as everywhere."""
        return self.browse("", type, limit)

    def entity(self, name: str, type: EntityType | None = None) -> EntityRow:
        """The entity that every method takes this id, name, part of a name or spelling for."""
        from corder.analysis.entities import entity

        return self._stores.from_cache(entity, name, type)

    def browse(
        self, start: str = "", type: EntityType | None = None, limit: int = 10, offset: int = 0
    ) -> list[EntityRow]:
        """The entities that have a word beginning with `start`, the most mentioned first."""
        from corder.analysis.entities import browse

        return self._stores.from_cache(browse, start, type, limit, offset)

    def card(self, name: str) -> Card:
        """An entity with its groups, homepage and communities."""
        from corder.analysis.entities import card

        return self._stores.from_graph(card, name)

    def profile(self, name: str, limit: int = 10) -> Profile:
        """An entity's topics, people, projects and organizations, each with the works behind it."""
        from corder.analysis.profiles import profile

        return self._stores.from_graph(profile, name, limit)

    def text(self, document: str, word: int = 0) -> Text:
        """What was read of a document, around one of its words. Give its id, URL or path."""
        from corder.analysis.reading import read

        return self._stores.from_cache(read, document, word)

    def mentions(self, document: str | None = None, limit: int = 0) -> list[MentionRow]:
        """Where entities are named, in all documents or in one."""
        from corder.analysis.entities import mentions

        return self._stores.from_cache(mentions, document, limit)

    def documents(self, name: str, limit: int = 10, offset: int = 0) -> list[NamingDocument]:
        """The documents that name an entity, those that do so most often first."""
        from corder.analysis.entities import documents

        return self._stores.from_cache(documents, name, limit, offset)

    def passages(self, name: str, limit: int = 3) -> list[Passage]:
        """An entity's name in context, once from each document."""
        from corder.analysis.entities import passages

        return self._stores.from_cache(passages, name, limit)

    def groups(self) -> list[str]:
        """The groups on the list of people."""
        from corder.analysis.search.votes import groups

        return self._stores.from_cache(groups)

    def masked(self, text: str) -> str:
        """The text with the names of forgotten people blanked out."""
        return self._stores.from_cache(lambda corpus: corpus.redact(text))

    # Search

    def experts(
        self,
        query: str,
        group: str | None = None,
        method: Method = "best",
        organization: str | None = None,
        since: Since = None,
        listed: bool = False,
        limit: int = 10,
    ) -> list[Expert]:
        """The people who know most about a question or any words, each with a reason and evidence.

        It is empty when nobody knows. `group`, `organization` and `listed` narrow the people, and
        `since` the documents.
        """
        from corder.analysis.search.experts import find_experts

        narrowed = (group, method, organization, since, listed)
        return self._stores.from_cache(find_experts, query, *narrowed, limit)

    def evidence(self, name: str, query: str, since: Since = None, limit: int = 0) -> list[Passage]:
        """All that makes one person an expert on a query: a passage from each document or paper."""
        from corder.analysis.search.experts import find_evidence

        return self._stores.from_cache(find_evidence, name, query, since, limit)

    def interpret(self, query: str, since: Since = None) -> Interpretation:
        """How `experts` and `search` read a query: its topics, its spelling, and what they miss."""
        from corder.analysis.search.interpretation import interpret

        return self._stores.from_cache(interpret, query, since)

    def search(self, query: str, since: Since = None, limit: int = 10) -> list[Hit]:
        """The documents that have a query's words or its meaning."""
        from corder.analysis.search.documents import find_documents

        return self._stores.from_cache(find_documents, query, since, limit)

    def near_terms(self, query: str) -> list[str]:
        """Names to try in place of a query that found nothing."""
        from corder.analysis.search.interpretation import near_terms

        return self._stores.from_cache(near_terms, query)

    # Ties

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
        from corder.analysis.network.related import related

        return self._stores.from_graph(related, several(name), type, method, limit, hops)

    def why(self, first: str, second: str, limit: int = 10) -> Why:
        """The records that state a tie, and the fragments that make up its strength."""
        from corder.analysis.network.evidence import explain

        return self._stores.from_cache(explain, first, second, limit)

    def path(self, first: str, second: str, limit: int = 0) -> list[Step]:
        """The strongest chain of people from one entity to another. Empty if there is none."""
        from corder.analysis.network.paths import path

        return self._stores.from_graph(path, first, second)[: limit or None]

    def similar(self, name: str, limit: int = 10) -> list[Peer]:
        """People with the same interests as this one, whether or not they work together."""
        from corder.analysis.network.similar import similar

        return self._stores.from_graph(similar, name, limit)

    def team(
        self,
        topics: str | Sequence[str],
        group: str | None = None,
        since: Since = None,
        listed: bool = False,
        outsiders: bool = False,
    ) -> Team:
        """A few members who between them cover the topics. Each topic is a query."""
        from corder.analysis.network.team import find_team

        return self._stores.from_graph(find_team, several(topics), group, since, listed, outsiders)

    def timeline(self, name: str, type: EntityType | None = None, each: int = 5) -> list[Period]:
        """Year by year, the `each` strongest ties of one type in documents with a date.

        The type is by default topics, and people for a topic.
        """
        from corder.analysis.network.timeline import timeline

        return self._stores.from_cache(timeline, name, type, each)

    # Communities, maps and reports

    def communities(
        self,
        algorithm: Algorithm | None = None,
        level: int = 1,
        resolution: float | None = None,
        listed: bool = False,
        limit: int = 0,
    ) -> list[Community]:
        """The communities of one level, in order of rank. Level 1 is the top.

        Another algorithm or resolution than the settings' is tried on the network in Neo4j, and
        nothing is stored. `listed` leaves out the outsiders.
        """
        from corder.analysis.communities.stored import communities

        chosen = (self.settings.communities, algorithm, resolution, level, listed)
        return self._stores.from_graph(lambda _, graph: communities(graph, *chosen))[
            : limit or None
        ]

    def community(self, name: str, level: int = 1) -> Community:
        """The community with this id or label, or else the home of the person with this name.

        An id that is no longer in use leads to the home of the member that it was named after.
        """
        from corder.analysis.communities.stored import find_community

        return self._stores.from_graph(find_community, name, level)

    def outside_communities(self, listed: bool = False, limit: int = 0) -> list[Person]:
        """The people who have too few ties to be at home in any community."""
        from corder.analysis.communities.stored import outside_communities

        return self._stores.from_graph(lambda _, graph: outside_communities(graph, listed))[
            : limit or None
        ]

    def layout(self) -> Layout:
        """A place on the map and a colour for every person, and a disc for every community."""
        from corder.analysis.report.maps import whole_layout

        return self._stores.from_graph(lambda _, graph: whole_layout(graph))

    def community_map(self, everyone: bool = False) -> Drawing:
        """The report's map of the organisation's own people, or one of everyone who is named."""
        from corder.analysis.report.maps import overview_map

        return self._stores.from_graph(overview_map, everyone)

    def surroundings(self, name: str, type: EntityType | None = None) -> EgoNetwork:
        """A drawing of an entity amid its strongest ties."""
        from corder.analysis.report.maps import ego_network

        return self._stores.from_graph(ego_network, name, type)

    def report(
        self,
        out: FilePath | None = None,
        person: str | None = None,
        listed: bool = False,
        outsiders: bool = False,
    ) -> Path:
        """Write the report, or one person's profile, and give the file's path.

        The suffix of `out` chooses HTML or Markdown. By default the file is the one that
        `[report]` names, or else `report.html` or `NAME.html` in the project's folder. It names
        outsiders only with `outsiders`, and never with `listed`.
        """
        from corder.analysis.report.saving import write_report

        return self._stores.from_graph(
            write_report, self.project, self.settings, out, person, outsiders and not listed
        )

    # Other tools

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
        from corder.analysis.lookup import with_ids
        from corder.cypher.library import is_name

        if is_name(statement):
            query = self.query(statement)
            statement, parameters = (
                query.text,
                self._stores.from_cache(with_ids, query.arguments(parameters or {})),
            )
        if write:
            return self._stores.connection().run(statement, parameters, write=True, limit=limit)
        return self._stores.from_graph(lambda _, graph: graph.run(statement, parameters, limit))

    def queries(self, limit: int = 0) -> list[Query]:
        """The library of Cypher queries."""
        from corder.cypher.library import queries

        return list(queries().values())[: limit or None]

    def query(self, name: str) -> Query:
        """One query of the library, with its text and its parameters."""
        from corder.cypher.library import query_named

        return query_named(name)

    def export(
        self,
        file: FilePath,
        type: Types = None,
        min_strength: float = 0,
        community: str | None = None,
        table: TableName | None = None,
        outsiders: bool = False,
    ) -> Path:
        """Write the network in the format that the file's suffix names, and give its path.

        `type` is one type or several. `min_strength` is the least R of a tie. `community` is an
        id, a label or a member's name. `table` chooses what a .csv or .xlsx file holds.
        """
        from corder.analysis.export.saving import destination, make_filter, save

        path = destination(self.project, self.settings, file, table)
        filter = self._stores.from_graph(make_filter, type, min_strength, community, outsiders)
        self._stores.from_graph(save, filter, path, table, self.settings.terms.namespace)
        self.project.note_output(path)
        return path

    def to_networkx(
        self,
        type: Types = None,
        min_strength: float = 0,
        community: str | None = None,
        outsiders: bool = False,
    ) -> nx.DiGraph:
        """The entities, by id, and their stored ties. The filters are those of `export`."""
        from corder.analysis.export.excerpt import excerpt
        from corder.analysis.export.graphs import as_networkx
        from corder.analysis.export.saving import make_filter

        filter = self._stores.from_graph(make_filter, type, min_strength, community, outsiders)
        return self._stores.from_graph(lambda _, graph: as_networkx(excerpt(graph, filter)))

    def browser(self, open: bool = True) -> str:
        """Start the server and keep it up, and give the address of its Neo4j Browser.

        With `open`, the address is also handed to a web browser, if the machine has one.
        """
        return self.db.browser(open)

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
        explorer: Explorer = resolve_name(_EXPLORER)(self, host, port, edit, token)
        return explorer

    # Evaluation

    def evaluate(
        self,
        file: FilePath,
        runs: Sequence[FilePath] = (),
        queries: FilePath | None = None,
        depth: int = 10,
        listed: bool = False,
    ) -> Evaluation:
        """Score each method, and each TREC run, on a file of judgements, ratings or corrections.

        `queries` gives the text of TREC's query ids, and `depth` the length of a method's list
        for precision and recall.
        """
        from corder.analysis.evaluation.evaluate import evaluate

        return self._stores.from_cache(evaluate, file, runs, queries, depth, listed)

    def experts_to_rate(self, query: str, rater: str = "", limit: int = 10) -> list[PersonToRate]:
        """The first `limit` people of each method together, with the rater's saved ratings.

        They are shuffled differently for each rater.
        """
        from corder.analysis.evaluation.feedback import pool

        return self._stores.from_cache(pool, self.project, query, rater, limit)

    def save_ratings(self, query: str, rater: str, ratings: Mapping[str, Rating]) -> Path:
        """Add to `ratings.csv`: for each name or id, -2 to 2, or None for not knowing."""
        from corder.analysis.evaluation.feedback import save_ratings

        return self._stores.from_cache(save_ratings, self.project, query, rater, ratings)

    def list_to_correct(self, name: str, type: EntityType, limit: int = 10) -> list[ListEntry]:
        """One type of an entity's ties: as last saved, and then any of its `limit` strongest."""
        from corder.analysis.evaluation.feedback import list_to_correct

        return self._stores.from_graph(list_to_correct, self.project, name, type, limit)

    def save_corrections(
        self, name: str, type: EntityType, accepted: Sequence[str], rejected: Sequence[str] = ()
    ) -> Path:
        """Save in `corrections.csv` one type of an entity's ties, as they should be.

        `accepted` is in the right order, and may add names that the network lacks. Each of the
        `rejected` is unlinked from the entity, and each of the `accepted` is no longer so.
        """
        from corder.analysis.evaluation.feedback import save_corrections
        from corder.api.curator import decide

        asked = (self.project, name, type, accepted, rejected)
        path, wrong, right = self._stores.from_cache(save_corrections, *asked)
        if wrong or right:
            subject = self.entity(name).id
            decide(self._stores, lambda request: request.mark_wrong(subject, wrong, right))
        return path

    # Related terms

    def categories(self, limit: int = 0) -> list[Category]:
        """What documents are filed under, the largest first."""
        return self._stores.from_terms(lambda terms: terms.directory.categories())[: limit or None]

    def terms(
        self,
        query: str,
        category: str | None = None,
        method: TermMethod = "best",
        tau: float = 0.5,
        epsilon: float = 0.2,
        zeta: float = 0.0,
        limit: int = 25,
    ) -> list[RelatedTerm]:
        """The related-term vector of a name, or of any words.

        Without a category, the query's own counts if it has one. "*" takes every document that
        mentions the query. The paper's method leaves nothing out, and heeds no curation.
        """
        asked = (query, category, method, Window(tau, epsilon), zeta, limit)
        return self._stores.from_terms(lambda finder: finder.terms(*asked))

    def track(self, *queries: str) -> tuple[str, ...]:
        """Keep these companies' terms in the graph from now on. Gives all that are tracked."""
        return self._track(self._stores.from_terms(lambda finder: finder.tracking(queries)))

    def untrack(self, *queries: str) -> tuple[str, ...]:
        return self._track(self._stores.from_terms(lambda finder: finder.untracking(queries)))

    def ontology(
        self,
        *queries: str,
        out: FilePath,
        extend: FilePath | None = None,
        replace: bool = False,
        category: str | None = None,
        limit: int = 25,
    ) -> Ontology:
        """Write these subjects, `limit` terms of each and their ties as OWL Lite.

        What `extend` holds is kept, and so is what `out` holds unless `replace` is set.
        """
        asked = (queries, out, extend, replace, category, limit)
        return self._stores.from_terms(lambda finder: finder.ontology(*asked))

    def _track(self, names: tuple[str, ...]) -> tuple[str, ...]:
        from corder.pipeline.job import tracking

        self._stores.run(tracking(self.settings, names))
        return names
