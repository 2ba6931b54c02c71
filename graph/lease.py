"""A node that tells every client of the database that a publisher is alive.

`SHOW TRANSACTIONS` cannot, since it sees only one server of a cluster, and often only one user.
The Network node cannot hold the lease, since a long commit keeps that node locked.
"""

import threading
from contextlib import suppress

from neo4j import Session, Transaction

from corder.base.errors import CorderError
from corder.cypher import statement
from corder.graph.connection import Connection

LEASE_SECONDS = 10.0
"""How long commands wait for a publisher that was killed."""
_RENEWALS = 5
"""In one lease's time, so that a few may come late."""


class Lease:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._ended = threading.Event()
        self._renewer = threading.Thread(target=self._renew, daemon=True)

    def hold(self, transaction: Transaction) -> None:
        """Take the lease, which is renewed from then on."""
        _extend(transaction)
        if self._renewer.ident is None:
            self._renewer.start()

    def end(self, transaction: Transaction) -> None:
        self._stop_renewing()
        transaction.run(statement("end_lease")).consume()

    def close(self) -> None:
        """After a failure, spare readers the wait if the server can still be told."""
        if self._renewer.is_alive():
            self._stop_renewing()
            with suppress(CorderError), self._connection.session(write=True) as session:
                session.run(statement("end_lease")).consume()

    def _stop_renewing(self) -> None:
        self._ended.set()
        if self._renewer.is_alive():
            self._renewer.join()

    def _renew(self) -> None:
        while not self._ended.wait(LEASE_SECONDS / _RENEWALS):
            # The publisher meets the same trouble, and reports it.
            with suppress(CorderError), self._connection.session(write=True) as session:
                _extend(session)


def _extend(runner: Session | Transaction) -> None:
    runner.run(statement("hold_lease"), milliseconds=int(LEASE_SECONDS * 1000)).consume()
