"""A source's next state, built beside the stored one, which stays whole until all is checked."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from corder.base.packing import fingerprint, pack, unpack
from corder.base.workspace import transaction
from corder.crawler import store
from corder.crawler.documents import Fetched
from corder.crawler.reports import Skipped, SourceReport
from corder.crawler.store import Contents, Entry, Origin

RESUMABLE_SECONDS = 6 * 3600


class Reading(Struct, frozen=True, array_like=True):
    """An origin with the documents found in it."""

    origin: Origin
    entries: list[Entry]


class Staging:
    """Whatever is neither put nor dropped stays as it is stored."""

    def __init__(self, workspace: Connection, source: str) -> None:
        self.workspace = workspace
        self.source = source
        self.stored = store.contents(workspace, source)
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []
        self._today = date.today().isoformat()
        self._readings = {name: Reading(origin, []) for name, origin in self.stored.origins.items()}
        for entry in self.stored.entries.values():
            self._readings[entry.origin].entries.append(entry)
        rows = workspace.execute("SELECT name, packed FROM staged WHERE source = ?", (source,))
        self._interrupted = {name: unpack(packed, Reading) for name, packed in rows}

    def known(self) -> dict[str, Origin]:
        """Each origin as it was last seen, by a finished run or an interrupted one."""
        return self.stored.origins | {n: found.origin for n, found in self._interrupted.items()}

    def just_fetched(self) -> frozenset[str]:
        """The pages that an interrupted run fetched lately, but none that may show an outage."""
        rows = self.workspace.execute(
            "SELECT name FROM staged WHERE source = ? AND fetched_at > ?",
            (self.source, time.time() - RESUMABLE_SECONDS),
        )
        looks = {name: self._interrupted[name].origin.look for (name,) in rows}
        stored = self.stored.origins
        changed = Counter(
            look for n, look in looks.items() if n in stored and stored[n].look != look
        )
        return frozenset(name for name, look in looks.items() if changed[look] < 2)

    def put(self, origin: Origin, documents: Iterable[Fetched]) -> None:
        """Replace an origin's documents. If reading them fails, the earlier ones stay."""
        entries = [self._save(origin.name, fetched) for fetched in documents]
        self._readings[origin.name] = Reading(origin, entries)

    def put_durably(self, origin: Origin, documents: Iterable[Fetched]) -> None:
        """As `put`, and so that the next run finds them if this one is killed."""
        with transaction(self.workspace):
            self.put(origin, documents)
            row = (self.source, origin.name, time.time(), pack(self._readings[origin.name]))
            self.workspace.execute("REPLACE INTO staged VALUES (?, ?, ?, ?)", row)

    def confirm(self, name: str, depth: int) -> None:
        """Take a page to be as `known` has it."""
        reading = self._interrupted.get(name) or self._readings[name]
        self._readings[name] = Reading(replace(reading.origin, depth=depth), reading.entries)

    def drop(self, name: str) -> None:
        self._readings.pop(name, None)

    def skip(self, name: str, reason: str) -> None:
        """Report what could not be read."""
        if name in self._readings:
            reason = f"{reason.rstrip('.')} (the earlier version stays)"
        self.skipped.append(Skipped(name, reason))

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
        return SourceReport(
            self.source,
            documents=len(after),
            added=len(after.keys() - before.keys()),
            changed=sum(before[k].digest != after[k].digest for k in before.keys() & after.keys()),
            removed=len(before.keys() - after.keys()),
            skipped=tuple(sorted(set(self.skipped))),
            notes=tuple(self.notes),
        )

    def _told_apart(self, rivals: list[Entry]) -> list[Entry]:
        """One entry for copies of a record; for records that differ, a key each."""
        if len({entry.content for entry in rivals}) == 1:
            return rivals[:1]
        renamed = []
        for entry in rivals:
            query = "SELECT packed FROM bodies WHERE digest = ?"
            fetched = unpack(self.workspace.execute(query, (entry.digest,)).fetchone()[0], Fetched)
            key = f"{entry.key}#{entry.content:016x}"
            renamed.append(self._save(entry.origin, replace(fetched, key=key)))
        return renamed

    def _save(self, origin: str, fetched: Fetched) -> Entry:
        content = fingerprint(fetched.body)
        earlier = self.stored.entries.get(fetched.key)
        # An edited page may bear the date of its edit, so each version has its own first fetch.
        since = earlier.first_fetched if earlier and earlier.content == content else self._today
        since = min(since, fetched.first_fetched)
        digest = fingerprint(
            f"{fetched.key}\0{fetched.media_type}\0{fetched.url}\0{since}{content}"
        )
        if not earlier or earlier.digest != digest:
            row = (digest, pack(replace(fetched, first_fetched=since)))
            self.workspace.execute("INSERT OR IGNORE INTO bodies VALUES (?, ?)", row)
        return Entry(fetched.key, origin, digest, content, since)


def distrust(workspace: Connection, failed_source: str) -> None:
    """After a refused run: forget what its source showed, and have the rest checked again."""
    with transaction(workspace):
        workspace.execute("DELETE FROM staged WHERE source = ?", (failed_source,))
        workspace.execute("UPDATE staged SET fetched_at = 0")
