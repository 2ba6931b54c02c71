"""Making a new server load and compile what publishing needs, while the rows are being made.

That saves about 0.8 s of a first build, when the server is up before the rows are.
"""

import threading
from collections.abc import Callable
from contextlib import suppress

from corder.base.errors import CorderError
from corder.cypher import link_statement, statement
from corder.graph.additions.copying import live_additions
from corder.graph.connection import Connection

_SIZE = 300


class Rehearsal:
    """Shortens a first publish. It commits nothing, and its failure does no harm."""

    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self._thread = threading.Thread(target=self._run, daemon=True)

    def begin(self) -> None:
        self._thread.start()

    def wait(self) -> None:
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        # Publishing meets the same trouble, and reports it.
        with suppress(CorderError):
            _rehearse(self._connect())


def _rehearse(connection: Connection) -> None:
    connection.read(statement("network"))
    if not connection.read(statement("census"))[0]["nodes"]:
        live_additions(connection, owned=["Person.name"])
    ids, places = [f"rehearsal:{number}" for number in range(_SIZE)], list(range(_SIZE))
    rows = [{"id": id, "properties": {"name": id}} for id in ids]
    with connection.session(write=True) as session, session.begin_transaction() as transaction:
        transaction.run(statement("put_nodes"), rows=rows, labels=["Entity"]).consume()
        links = link_statement("create_links", "RELATED_TO", ("weight", "cooccurrences"))
        transaction.run(links, ids=ids, starts=places, ends=places[::-1], columns=[places, places])
        transaction.run(statement("mark_network"), project="", properties={}).consume()
        transaction.rollback()
