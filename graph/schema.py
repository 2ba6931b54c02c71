"""The constraint and index that the network needs."""

from corder.cypher import statement
from corder.graph.connection import Connection


def ensure_schema(connection: Connection) -> None:
    """Both go by the label Corder alone, since a user's database may have its own Person nodes."""
    with connection.session(write=True) as session, session.begin_transaction() as transaction:
        for command in statement("schema").strip().rstrip(";").split(";"):
            transaction.run(command).consume()
