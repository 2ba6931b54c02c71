"""The stored documents, and the files and addresses that they came from."""

from collections.abc import Sequence
from datetime import date
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import astuple, replace

from corder.base.packing import fingerprint, pack, unpack
from corder.base.workspace import transaction
from corder.crawler.documents import Fetched

# A source's routes are stored among its origins, under a name that no file or address has.
_ROUTES = ""


class Origin(Struct, frozen=True, array_like=True, gc=False):
    """A file or an address that holds documents."""

    name: str
    stamp: str = ""
    """A page's Last-Modified, or a file's size and times. Without it or an ETag, read again."""
    etag: str = ""
    links: bytes = b""
    """Packed, for when it has not changed: a page's links, or what a file withheld as private."""
    text_fingerprint: int = 0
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


class Routes(Struct, frozen=True):
    """What earlier crawls learnt of a site's addresses, beyond the documents at them."""

    leading: frozenset[str] = frozenset()
    """Those that lead to pages without being stored: sitemaps, feeds, redirects, noindex pages."""
    broken: frozenset[str] = frozenset()
    """Those that failed in the last crawl, and have never led anywhere."""
    from_feeds: frozenset[str] = frozenset()
    """The pages that a feed has listed."""


def today() -> str:
    return date.today().isoformat()


def document_id(source: str, key: str) -> int:
    return fingerprint(f"{source}\0{key}")


def listing(workspace: Connection, sources: Sequence[str]) -> dict[int, tuple[str, int]]:
    """The source and digest of each document of `sources`, by id and in that order."""
    wanted = {source: source for source in sources}
    rows = workspace.execute("SELECT id, source, digest FROM documents ORDER BY id")
    return {number: (wanted[source], digest) for number, source, digest in rows if source in wanted}


def fetched_before(
    workspace: Connection, sources: Sequence[str], day: str
) -> list[tuple[int, int]]:
    """The id and digest of each document of `sources` that was first fetched before a day."""
    query = "SELECT id, source, digest FROM documents WHERE first_fetched < ?"
    rows = workspace.execute(query, (day,))
    return [(number, digest) for number, source, digest in rows if source in sources]


def load(workspace: Connection, document: int) -> bytes:
    """A document's `Fetched` record, still packed."""
    query = "SELECT packed FROM documents JOIN bodies USING (digest) WHERE id = ?"
    row = workspace.execute(query, (document,)).fetchone()
    if row is None:
        raise KeyError(document)
    return bytes(row[0])


def fetched(workspace: Connection, digest: int) -> Fetched:
    """A stored or staged document."""
    query = "SELECT packed FROM bodies WHERE digest = ?"
    return unpack(workspace.execute(query, (digest,)).fetchone()[0], Fetched)


def digest(workspace: Connection, id: int) -> int:
    return int(workspace.execute("SELECT digest FROM documents WHERE id = ?", (id,)).fetchone()[0])


def digest_of(document: Fetched, content: int) -> int:
    """The hash of a whole record, given that of its body."""
    return fingerprint(
        f"{document.key}\0{document.media_type}\0{document.url}\0{document.first_fetched}{content}"
    )


def save_body(workspace: Connection, digest: int, document: Fetched) -> None:
    workspace.execute("INSERT OR IGNORE INTO bodies VALUES (?, ?)", (digest, pack(document)))


def set_first_fetched(workspace: Connection, digest: int, day: str) -> None:
    document = replace(fetched(workspace, digest), first_fetched=day)
    renewed = digest_of(document, fingerprint(document.body))
    save_body(workspace, renewed, document)
    workspace.execute(
        "UPDATE documents SET digest = ?, first_fetched = ? WHERE digest = ?",
        (renewed, day, digest),
    )


def routes(workspace: Connection, source: str) -> Routes | None:
    query = "SELECT links FROM origins WHERE source = ? AND name = ?"
    row = workspace.execute(query, (source, _ROUTES)).fetchone()
    return unpack(row[0], Routes) if row else None


def write_routes(workspace: Connection, source: str, learnt: Routes) -> None:
    row = (source, *astuple(Origin(_ROUTES, links=pack(learnt))))
    workspace.execute("REPLACE INTO origins VALUES (?, ?, ?, ?, ?, ?, ?)", row)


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
        "SELECT name, stamp, etag, links, look, depth FROM origins WHERE source = ? AND name != ?",
        (source, _ROUTES),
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
