"""A source's next state, built beside the stored one, which stays whole until all is checked."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from corder.base.packing import fingerprint, pack, unpack
from corder.base.urls import is_url
from corder.base.workspace import transaction
from corder.crawler import store
from corder.crawler.documents import Fetched, Skipped, SourceReport
from corder.crawler.readers.formats import WARC
from corder.crawler.readers.privacy import privacy_mark
from corder.crawler.store import Contents, Entry, Origin
from corder.crawler.truncation import truncation

RESUMABLE_SECONDS = 6 * 3600


class Reading(Struct, frozen=True, array_like=True):
    """An origin with the documents found in it."""

    origin: Origin
    entries: list[Entry]
    may_be_cut: bool = False
    """Whether nothing showed that its last bytes were meant to be the last."""


class Staging:
    """A source's next state. Whatever is neither put nor dropped stays as it is stored."""

    def __init__(self, workspace: Connection, source: str, confirmed: bool = False) -> None:
        """`confirmed` is the user's word that whatever seems lost is meant to go."""
        self.workspace = workspace
        self.source = source
        self.confirmed = confirmed
        self.stored = store.contents(workspace, source)
        self.routes = store.routes(workspace, source)
        self.skipped: dict[str, str] = {}
        """The reason for each file, address or document that was left out."""
        self.failed: set[str] = set()
        """The files and addresses that could not be read. Any stored documents of theirs stay."""
        self.private: set[str] = set()
        """The keys of the documents that were withheld."""
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self._today = store.today()
        self._before = {name: Reading(origin, []) for name, origin in self.stored.origins.items()}
        for entry in self.stored.entries.values():
            self._before[entry.origin].entries.append(entry)
        self._readings = dict(self._before)
        rows = workspace.execute("SELECT name, packed FROM staged WHERE source = ?", (source,))
        self._interrupted = {name: unpack(packed, Reading) for name, packed in rows}

    def known(self) -> dict[str, Origin]:
        """Each origin as it was last seen, by a finished run or an interrupted one."""
        stored = self.stored.origins
        if self.routes is None:
            # Version 0.1.0 stored links without their `index.html`, so its pages are read anew.
            stored = {name: replace(origin, stamp="", etag="") for name, origin in stored.items()}
        return stored | {name: found.origin for name, found in self._interrupted.items()}

    def just_fetched(self) -> frozenset[str]:
        """The pages that an interrupted run fetched lately, but none that may show an outage."""
        rows = self.workspace.execute(
            "SELECT name FROM staged WHERE source = ? AND fetched_at > ?",
            (self.source, time.time() - RESUMABLE_SECONDS),
        )
        fingerprints = {name: self._interrupted[name].origin.text_fingerprint for (name,) in rows}
        stored = self.stored.origins
        changed = Counter(
            text_fingerprint
            for n, text_fingerprint in fingerprints.items()
            if n in stored and stored[n].text_fingerprint != text_fingerprint
        )
        return frozenset(
            name for name, text_fingerprint in fingerprints.items() if changed[text_fingerprint] < 2
        )

    def put(self, origin: Origin, documents: Iterable[Fetched], may_be_cut: bool = False) -> None:
        """Replace an origin's documents. If they are broken or cut short, the earlier ones stay."""
        entries, withheld = [], {}
        for fetched in documents:
            if mark := privacy_mark(fetched):
                withheld[fetched.key] = mark
            elif cut := self._truncation(origin, fetched, may_be_cut):
                self.keep(origin.name, cut)
                return
            elif earlier := self._better_capture(origin, fetched):
                self.skip(fetched.key, f"{fetched.body.decode()} (the earlier version stays)")
                entries.append(earlier)
            else:
                entries.append(self._save(origin.name, fetched))
        self._withhold(withheld)
        self._readings[origin.name] = Reading(_noting(origin, withheld), entries, may_be_cut)

    def put_durably(
        self, origin: Origin, documents: Iterable[Fetched], may_be_cut: bool = False
    ) -> None:
        """As `put`, and so that the next run finds them if this one is killed."""
        with transaction(self.workspace):
            self.put(origin, documents, may_be_cut)
            if origin.name not in self.skipped:
                row = (self.source, origin.name, time.time(), pack(self._readings[origin.name]))
                self.workspace.execute("REPLACE INTO staged VALUES (?, ?, ?, ?)", row)

    def confirm(self, name: str, depth: int) -> None:
        """Take a page or a file to be as `known` has it."""
        reading = self._interrupted.get(name) or self._before[name]
        if depth != reading.origin.depth:
            reading = replace(reading, origin=replace(reading.origin, depth=depth))
        self._readings[name] = reading
        if reading.origin.links and not is_url(name):
            self._withhold(unpack(reading.origin.links, dict[str, str]))

    def drop(self, name: str) -> None:
        self._readings.pop(name, None)
        self.failed.discard(name)

    def withdraw(self, names: Iterable[str]) -> None:
        """Drop files that are now private, which needs no confirmation."""
        for name in names:
            self.private.update(entry.key for entry in self._before[name].entries)
            self.drop(name)

    def skip(self, name: str, reason: str) -> None:
        self.skipped[name] = reason

    def fail(self, name: str, reason: str, lasting: bool = True) -> None:
        """Report what could not be read. If the failure may last, a confirmed run drops it."""
        self.skip(name, reason)
        if lasting and self.confirmed:
            self.drop(name)
        else:
            self.failed.add(name)

    def keep(self, name: str, reason: str) -> None:
        """Take what was read for a failure, and go back to the stored version, unless confirmed."""
        if not self.confirmed:
            self._readings[name] = self._before[name]
            self.fail(name, reason)

    def names(self) -> list[str]:
        return list(self._readings)

    def holds(self, name: str) -> bool:
        return name in self._readings

    def contents_present(self) -> set[int]:
        return {entry.content for found in self._readings.values() for entry in found.entries}

    def changes(self) -> list[tuple[Reading, Reading]]:
        """Each stored origin whose documents would differ, as it is and as it would be."""
        pairs = (
            (old, self._readings.get(name) or Reading(old.origin, []))
            for name, old in self._before.items()
        )
        return [(old, new) for old, new in pairs if old.entries != new.entries]

    def kept(self) -> list[Entry]:
        """The stored documents that stay only because they could not be read."""
        names = sorted(self.failed & self._before.keys())
        return [entry for name in names for entry in self._before[name].entries]

    def result(self) -> Contents:
        """The source as it would be stored."""
        claims = defaultdict(list)
        for name in sorted(self._readings):
            for entry in self._readings[name].entries:
                claims[entry.key].append(entry)
        origins = {name: reading.origin for name, reading in self._readings.items()}
        entries = {key: rivals[0] for key, rivals in claims.items() if len(rivals) == 1}
        with transaction(self.workspace):
            for rivals in (rivals for rivals in claims.values() if len(rivals) > 1):
                entries |= {entry.key: entry for entry in self._told_apart(rivals)}
                # Their keys depend on each other, so these files are read again on every run.
                origins |= {entry.origin: Origin(entry.origin) for entry in rivals}
        return Contents(origins, entries)

    def report(self, new: Contents) -> SourceReport:
        before, after = self.stored.entries, new.entries
        kept = self.kept()
        stays = {
            e.origin: f"{self.skipped[e.origin].rstrip('.')} (the earlier version stays)"
            for e in kept
        }
        return SourceReport(
            self.source,
            documents=len(after),
            added=len(after.keys() - before.keys()),
            changed=sum(before[k].digest != after[k].digest for k in before.keys() & after.keys()),
            removed=len(before.keys() - after.keys()),
            kept=len(kept),
            skipped=tuple(Skipped(*item) for item in sorted((self.skipped | stays).items())),
            notes=tuple(self.notes),
            warnings=tuple(self.warnings),
        )

    def _withhold(self, marks: dict[str, str]) -> None:
        self.skipped |= marks
        self.private.update(marks)

    def _truncation(self, origin: Origin, fetched: Fetched, may_be_cut: bool) -> str:
        """Why a page or a file of one document looks incomplete beside its stored version."""
        earlier = self.stored.entries.get(fetched.key)
        if self.confirmed or not earlier or not (earlier.origin == origin.name == fetched.key):
            return ""
        if earlier.content == fingerprint(fetched.body):
            return ""
        return truncation(fetched, store.fetched(self.workspace, earlier.digest), may_be_cut)

    def _better_capture(self, origin: Origin, fetched: Fetched) -> Entry | None:
        """The stored page, if a web archive now holds only a bad capture of it."""
        earlier = self.stored.entries.get(fetched.key)
        if fetched.media_type != WARC or self.confirmed or not earlier:
            return None
        is_good = store.fetched(self.workspace, earlier.digest).media_type != WARC
        return earlier if is_good and earlier.origin == origin.name else None

    def _told_apart(self, rivals: list[Entry]) -> list[Entry]:
        """One entry for copies of a record; for records that differ, a key each."""
        if len({entry.content for entry in rivals}) == 1:
            return rivals[:1]
        renamed = []
        for entry in rivals:
            fetched = store.fetched(self.workspace, entry.digest)
            key = f"{entry.key}#{entry.content:016x}"
            renamed.append(self._save(entry.origin, replace(fetched, key=key)))
        return renamed

    def _save(self, origin: str, fetched: Fetched) -> Entry:
        content = fingerprint(fetched.body)
        earlier = self.stored.entries.get(fetched.key)
        # An edited page may bear the date of its edit, so each version has its own first fetch.
        since = earlier.first_fetched if earlier and earlier.content == content else self._today
        fetched = replace(fetched, first_fetched=min(since, fetched.first_fetched))
        digest = store.digest_of(fetched, content)
        if not earlier or earlier.digest != digest:
            store.save_body(self.workspace, digest, fetched)
        return Entry(fetched.key, origin, digest, content, fetched.first_fetched)


def _noting(origin: Origin, withheld: dict[str, str]) -> Origin:
    """The origin, such that the next run lists its private documents too."""
    if not withheld:
        return origin
    if is_url(origin.name):
        return replace(origin, stamp="", etag="")
    return replace(origin, links=pack(withheld))


def distrust(workspace: Connection, failed_source: str) -> None:
    """After a refused run: forget what its source showed, and have the rest checked again."""
    with transaction(workspace):
        workspace.execute("DELETE FROM staged WHERE source = ?", (failed_source,))
        workspace.execute("UPDATE staged SET fetched_at = 0")
