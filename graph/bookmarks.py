"""The number of a database's last committed transaction.

Neo4j Community leaves `lastCommittedTxn` empty in `SHOW DATABASES`, but its bookmarks hold it.
"""

import re
from base64 import b64decode

from corder.cypher import statement
from corder.graph.connection import Connection

# After "FB:" comes PackStream in Base64: a count, each database's UUID with an integer, and an
# empty list. The system database, whose UUID is 1, may come before or after the one that we want.
_INTEGER = rb"[\x00-\x7f]|\xc9.{2}|\xca.{4}|\xcb.{8}"
_SYSTEM = rb"(?:\xcc\x10\x00{15}\x01(?:%s))?" % _INTEGER
_BOOKMARK = re.compile(
    rb"[\x91\x92]%s\xcc\x10.{16}(%s)%s\x90" % (_SYSTEM, _INTEGER, _SYSTEM), re.DOTALL
)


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
