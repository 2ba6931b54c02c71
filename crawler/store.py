"""The stored documents, and the files and addresses that they came from."""

from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple

from corder.base.packing import fingerprint
from corder.base.workspace import transaction


class Origin(Struct, frozen=True, array_like=True, gc=False):
    """A file or an address that holds documents."""

    name: str
    stamp: str = ""
    """A page's Last-Modified, or a file's size and times. Without it or an ETag, read again."""
    etag: str = ""
    links: bytes = b""
    """A page's links, packed, to be followed when it has not changed."""
    look: int = 0
    """The same for pages that show the same words."""
    depth: int = 0


class Entry(Struct, frozen=True, array_like=True, gc=False):
    """A stored document, without its body."""

    key: str
    origin: str
    digest: int
    """Of the whole `Fetched` record."""
    content: int
    """Of its body alone."""
    first_fetched: str


class Contents(Struct, frozen=True):
    """All that one source holds."""

    origins: dict[str, Origin]
    entries: dict[str, Entry]


def document_id(source: str, key: str) -> int:
    return fingerprint(f"{source}\0{key}")


def listing(workspace: Connection, sources: Sequence[str]) -> dict[int, tuple[str, int]]:
    """The source and digest of each document of `sources`, by id and in that order."""
    wanted = {source: source for source in sources}
    rows = workspace.execute("SELECT id, source, digest FROM documents ORDER BY id")
    return {number: (wanted[source], digest) for number, source, digest in rows if source in wanted}


def load(workspace: Connection, document: int) -> bytes:
    """A document's `Fetched` record, still packed."""
    query = "SELECT packed FROM documents JOIN bodies USING (digest) WHERE id = ?"
    row = workspace.execute(query, (document,)).fetchone()
    if row is None:
        raise KeyError(document)
    return bytes(row[0])


def sources(workspace: Connection) -> list[str]:
    rows = workspace.execute("SELECT DISTINCT source FROM documents ORDER BY source")
    return [source for (source,) in rows]


def remove_source(workspace: Connection, source: str) -> int:
    """Delete all that came from a source, and return the number of its documents."""
    with transaction(workspace):
        workspace.execute("DELETE FROM origins WHERE source = ?", (source,))
        removed = workspace.execute("DELETE FROM documents WHERE source = ?", (source,)).rowcount
        sweep(workspace)
    return removed


def contents(workspace: Connection, source: str) -> Contents:
    origins = workspace.execute(
        "SELECT name, stamp, etag, links, look, depth FROM origins WHERE source = ?", (source,)
    )
    entries = workspace.execute(
        "SELECT key, origin, digest, content, first_fetched FROM documents WHERE source = ?",
        (source,),
    )
    return Contents(
        {row[0]: Origin(*row) for row in origins}, {row[0]: Entry(*row) for row in entries}
    )


def write_difference(workspace: Connection, source: str, old: Contents, new: Contents) -> None:
    workspace.executemany(
        "DELETE FROM origins WHERE source = ? AND name = ?",
        ((source, name) for name in old.origins.keys() - new.origins.keys()),
    )
    workspace.executemany(
        "REPLACE INTO origins VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (source, *astuple(origin))
            for name, origin in new.origins.items()
            if origin != old.origins.get(name)
        ),
    )
    workspace.executemany(
        "DELETE FROM documents WHERE id = ?",
        ((document_id(source, key),) for key in old.entries.keys() - new.entries.keys()),
    )
    workspace.executemany(
        "REPLACE INTO documents VALUES (?, ?, ?, ?, ?, ?, ?)",
        (
            (document_id(source, key), source, *astuple(entry))
            for key, entry in new.entries.items()
            if entry != old.entries.get(key)
        ),
    )


def sweep(workspace: Connection) -> None:
    """Delete whatever is staged, and every body that no document has."""
    workspace.execute("DELETE FROM staged")
    workspace.execute("DELETE FROM bodies WHERE digest NOT IN (SELECT digest FROM documents)")
