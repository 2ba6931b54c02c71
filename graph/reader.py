"""The only way to read the network. It takes no lock, and never answers from half a publish."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from corder.base.entities import EntityType, type_of
from corder.base.errors import Advice, CorderError
from corder.cypher import link_statement, statement
from corder.cypher.library import query_named
from corder.graph.connection import Connection, Row, Table
from corder.graph.rows import INCOMING, Label, Links, Node
from corder.graph.state import NetworkState, network_state, settled_network

Value = TypeVar("Value")

_COLUMNS = {
    "RELATED_TO": ("weight", "cooccurrences", "collaboration"),
    "MENTIONED_IN": ("count",),
    "WORKED_WITH": ("works", "weight"),
    "KNOWS_ABOUT": ("works", "weight", "source"),
    "AFFILIATED_WITH": ("documents",),
    "WORKS_ON": ("documents",),
    "BROADER": (),
}


class NoNetworkError(CorderError):
    """The database holds no network, or part of one. Publishing puts that right."""


class Tie(Struct, frozen=True, gc=False, array_like=True):
    """A RELATED_TO or typed relationship, with the entity at its other end."""

    id: str
    name: str
    weight: float
    cooccurrences: int
    collaboration: float | None
    """Between people: the sum of strengths, with long lists of names discounted."""
    works: int = 0
    """For a typed tie, the works or documents that state it. Its weight is the collaboration."""

    @property
    def type(self) -> EntityType:
        return type_of(self.id)


class _EntityProperties(Struct):
    name: str
    aliases: tuple[str, ...] = ()
    mentions: int = 0
    documents: int = 0
    listed: bool = False
    member: bool = False
    groups: tuple[str, ...] = ()


class _DocumentProperties(Struct):
    title: str = ""
    url: str = ""
    date: str = ""


class Graph:
    """One state of the network, with users' edits."""

    def __init__(self, connection: Connection, state: NetworkState, memory: dict[str, Any]) -> None:
        self._connection, self._memory = connection, memory
        self.fragments = state.fragments or 1

    def memo(self, key: str, make: Callable[[], Value]) -> Value:
        """A value made once, until anyone changes anything in the database."""
        if key not in self._memory:
            self._memory[key] = make()
        value: Value = self._memory[key]
        return value

    def rows(self, name: str, kind: type[Value], /, **parameters: object) -> list[Value]:
        """The rows of one of our own statements, as records."""
        return [_record(row, kind) for row in self._connection.read(statement(name), **parameters)]

    def library(self, name: str, kind: type[Value], /, **parameters: object) -> list[Value]:
        """The rows of a query of the users' library, as records."""
        query = query_named(name)
        rows = self._connection.read(query.text, **query.arguments(parameters))
        return [_record(row, kind) for row in rows]

    def run(self, text: str, parameters: Mapping[str, object] | None, limit: int) -> Table:
        """The answer to a user's statement, which may change nothing."""
        return self._connection.run(text, parameters, limit=limit)

    def ties_from(self, ids: Iterable[str]) -> dict[str, list[Tie]]:
        """Each entity's ties, strongest first."""
        return self._ties("ties", ids)

    def ties_with_people(self, ids: Iterable[str]) -> dict[str, list[Tie]]:
        """Each entity's ties to and from people, strongest first. A person can come twice."""
        return self._ties("ties_with_people", ids)

    def working_ties(self, ids: Iterable[str]) -> dict[str, list[Tie]]:
        """Each entity's typed ties with people. A topic, which has none, gets its other ties."""
        return self._ties("working_ties", ids)

    def typed_ties(self, id: str) -> dict[str, float]:
        """The weight of each of an entity's typed ties, by the id at its other end."""
        return {
            row["id"]: row["weight"]
            for row in self._connection.read(statement("typed_ties"), id=id)
        }

    def colleagues(self, ids: Iterable[str]) -> dict[str, set[str]]:
        """The people whom each of these has worked with."""
        return self._people("colleagues", ids)

    def acquaintances(self, ids: Iterable[str]) -> dict[str, set[str]]:
        """Each one's colleagues, and the others whom they may have met."""
        return self._people("acquaintances", ids)

    def nodes(self, label: Label, *types: str) -> list[Node]:
        """The entities or documents with a label, by id, with their links of these types."""
        kind = _DocumentProperties if label == "Document" else _EntityProperties
        prefix = f"{label.lower()}:"
        links = [self._links(prefix, type) for type in types]
        rows = (row["node"] for row in self._connection.read(statement("labelled"), prefix=prefix))
        return [
            Node(id, label, asdict(_record(row, kind)), tuple(of[id] for of in links if id in of))
            for row in sorted(rows, key=lambda row: row["id"])
            for id in [row["id"]]
        ]

    def _links(self, prefix: str, type: str) -> dict[str, Links]:
        text, names = link_statement("links", type, reverse=type in INCOMING), _COLUMNS[type]
        return {
            row["id"]: Links(type, row["others"], dict(zip(names, row["columns"], strict=True)))
            for row in self._connection.read(text, prefix=prefix, names=names)
        }

    def _people(self, name: str, ids: Iterable[str]) -> dict[str, set[str]]:
        people: dict[str, set[str]] = {id: set() for id in ids}
        rows = self._connection.read(statement(name), ids=list(people))
        return people | {row["id"]: set(row["others"]) for row in rows}

    def _ties(self, name: str, ids: Iterable[str]) -> dict[str, list[Tie]]:
        ties: dict[str, list[Tie]] = {id: [] for id in ids}
        for found in self.rows(name, _TiesOf, ids=list(ties)):
            ties[found.id] = sorted(found.ties, key=lambda tie: (-tie.weight, tie.id))
        return ties


class _TiesOf(Struct):
    id: str
    ties: list[Tie]


class Reader:
    """Runs questions against a whole network. Safe to share between threads."""

    def __init__(self, connection: Connection, project_id: str) -> None:
        self._connection, self._project_id = connection, project_id
        self._memory: tuple[object, dict[str, Any]] = (None, {})

    def read(self, ask: Callable[[Graph], Value]) -> Value:
        """What `ask` gives, once it has run from start to end against one whole network."""
        while True:
            before = _whole(settled_network(self._connection, self._project_id))
            version, memory = (before.stamp, self._connection.bookmarks()), self._memory
            if memory[0] != version:
                memory = self._memory = (version, {})
            try:
                answer = ask(Graph(self._connection, before, memory[1]))
            except Exception:
                # A name may be missing, or a node vanish under a query, just because of a publish.
                if not self._has_changed(before):
                    raise
            else:
                if not self._has_changed(before):
                    return answer

    def _has_changed(self, before: NetworkState) -> bool:
        after = network_state(self._connection)
        return after is None or (after.stamp, after.state) != (before.stamp, before.state)


def _whole(network: NetworkState | None) -> NetworkState:
    if network is None:
        raise NoNetworkError(
            "Neo4j holds no network yet.", Advice("Run {} to publish it.", "refresh")
        )
    if network.state == "publishing":
        raise NoNetworkError(
            "The last run was stopped while it wrote to Neo4j, which now holds only part of the "
            "network.",
            Advice("Run {} to finish it.", "refresh"),
        )
    return network


def _record(row: Row, kind: type[Value]) -> Value:
    try:
        return msgspec.convert(row, kind)
    except msgspec.ValidationError as error:
        raise CorderError(
            f"An edit in Neo4j left a value of the wrong kind at {row.get('id', 'a node')}: "
            f"{error}. Correct it there."
        ) from error
