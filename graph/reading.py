"""Reading a network that another process may be publishing, without a lock."""

import time
from collections.abc import Callable
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from corder.base.errors import CorderError
from corder.cypher import statement
from corder.graph.connection import Connection

T = TypeVar("T")

FORMAT = 1


class NoNetworkError(CorderError):
    """The database holds no network, or part of one. Publishing puts that right."""


class NetworkState(Struct, frozen=True):
    """The Network node."""

    project: str = ""
    stamp: str = ""
    """Changes whenever the network does."""
    fragments: int = 0
    refreshed: str = ""
    format: int = FORMAT
    state: Literal["complete", "committing", "publishing"] = "publishing"
    """Neo4j shows readers a commit bit by bit, so even a single transaction is marked for that
    moment. If its publisher dies then, the network is whole: only "publishing" may be partial."""
    owned: tuple[str, ...] = ()
    """Each property that corder has written, as LABEL.name or TYPE.name. The rest are users'."""
    nodes: int = 0
    relationships: int = 0
    commits: int = 0
    """How many transactions have marked this node. None of those was a user's."""


def consistently(connection: Connection, project_id: str, ask: Callable[[NetworkState], T]) -> T:
    """Call `ask` until it has run from start to end against one whole network."""
    while True:
        before = _whole(settled_network(connection, project_id))
        try:
            answer = ask(before)
        except Exception:
            # A name may be missing, or a node vanish under a query, just because of the publish.
            if not _has_moved(connection, before):
                raise
        else:
            if not _has_moved(connection, before):
                return answer


def settled_network(connection: Connection, project_id: str) -> NetworkState | None:
    """The Network node, as soon as nobody is in the middle of publishing."""
    network = own_network(connection, project_id)
    while network and network.state != "complete":
        is_live = connection.read(statement("lease"))[0]["held"]
        if is_live:
            time.sleep(0.1)
        earlier, network = network, own_network(connection, project_id)
        if not is_live and network == earlier:
            break
    return network


def own_network(connection: Connection, project_id: str) -> NetworkState | None:
    """The Network node, if there is one. Another project's or a later release's is refused."""
    network = _network(connection)
    if network and network.project != project_id:
        raise CorderError(
            "This Neo4j database holds another corder project's network, which was left as it is. "
            "Use another database, or remove that network with: "
            "MATCH (n:Corder) CALL (n) { DETACH DELETE n } IN TRANSACTIONS"
        )
    return network


def _network(connection: Connection) -> NetworkState | None:
    rows = connection.read(statement("network"))
    if not rows:
        return None
    if not isinstance(rows[0]["network"].get("project"), str):
        raise CorderError(
            "The Network node in Neo4j is damaged. Remove it, then run `corder refresh`: "
            "corder cypher --write \"MATCH (n:Corder {id: 'network'}) DETACH DELETE n\"\n"
            "If that fails, the store is damaged. Move it away while Neo4j is stopped, and refresh."
        )
    try:
        if (found := rows[0]["network"].get("format", FORMAT)) != FORMAT:
            raise CorderError(
                f"The network in Neo4j has format {found}, and this corder reads {FORMAT}. "
                "Upgrade corder."
            )
        return msgspec.convert(rows[0]["network"], NetworkState)
    except msgspec.ValidationError:
        # Someone edited the node. Without a stamp, the next publish checks everything.
        return NetworkState(project=rows[0]["network"]["project"])


def _whole(network: NetworkState | None) -> NetworkState:
    if network is None:
        raise NoNetworkError("Neo4j holds no network yet. Run `corder refresh` to publish it.")
    if network.state == "publishing":
        raise NoNetworkError(
            "The last run was stopped while it wrote to Neo4j, which now holds only part of the "
            "network. Run `corder refresh` to finish it."
        )
    return network


def _has_moved(connection: Connection, before: NetworkState) -> bool:
    after = _network(connection)
    return after is None or (after.stamp, after.state) != (before.stamp, before.state)
