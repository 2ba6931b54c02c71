"""The state of the database: its Network node, its last transaction and its schema.

Neo4j Community leaves `lastCommittedTxn` empty in `SHOW DATABASES`, but its bookmarks hold it.
"""

import re
import time
from base64 import b64decode
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from corder.base.errors import CorderError
from corder.cypher import statement
from corder.graph.connection import Connection

T = TypeVar("T")

FORMAT = 1

# After "FB:" comes PackStream in Base64: a count, each database's UUID with an integer, and an
# empty list. The system database, whose UUID is 1, may come before or after the one that we want.
_INTEGER = rb"[\x00-\x7f]|\xc9.{2}|\xca.{4}|\xcb.{8}"
_SYSTEM = rb"(?:\xcc\x10\x00{15}\x01(?:%s))?" % _INTEGER
_BOOKMARK = re.compile(
    rb"[\x91\x92]%s\xcc\x10.{16}(%s)%s\x90" % (_SYSTEM, _INTEGER, _SYSTEM), re.DOTALL
)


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
    network = network_state(connection)
    if network and network.project != project_id:
        raise CorderError(
            "This Neo4j database holds another corder project's network, which was left as it is. "
            "Use another database, or remove that network with: "
            "MATCH (n:Corder) CALL (n) { DETACH DELETE n } IN TRANSACTIONS"
        )
    return network


def network_state(connection: Connection) -> NetworkState | None:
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


def last_transaction(connection: Connection) -> int | None:
    """The number, or None where the server's bookmarks have a form that we do not know."""
    # In a cluster, only the member that takes writes is sure to be up to date.
    with connection.session(write=True) as session:
        session.run(statement("network")).consume()
        bookmarks = session.last_bookmarks().raw_values
    encoded = re.fullmatch(r"FB:((?:[\w+/=]{4})+)", " ".join(bookmarks))
    found = encoded and _BOOKMARK.fullmatch(b64decode(encoded[1]))
    # A small integer is one byte. A larger one has a byte for its size in front.
    return int.from_bytes(found[1][1:] or found[1]) if found else None


def ensure_schema(connection: Connection) -> None:
    """Create our constraint and index, on the label Corder alone: Person may be the user's too."""
    with connection.session(write=True) as session, session.begin_transaction() as transaction:
        for command in statement("schema").strip().rstrip(";").split(";"):
            transaction.run(command).consume()
