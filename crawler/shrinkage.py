"""Files of records and subfolders that hold less than they did, as if half copied or unmounted."""

from collections.abc import Collection

from corder.crawler.staging import Reading, Staging
from corder.crawler.truncation import CUT_SHORT, EMPTIED

EMPTY_FOLDER = "its folder is now empty, as if unmounted"
_MOSTLY_LOST = "has lost half or more of its records"


def keep_cut_files(staging: Staging) -> None:
    """Keep the stored records of each file that seems to end before its last record."""
    for old, new in staging.changes():
        if new.may_be_cut and _ends_in_partial_record(old, new):
            staging.keep(old.origin.name, CUT_SHORT)


def keep_emptied(staging: Staging, in_empty_folders: Collection[str]) -> None:
    """Keep what emptied files and subfolders held, unless it has moved within the source."""
    changes = staging.changes()
    present = staging.contents_present() if changes else set()
    for old, new in changes:
        name = old.origin.name
        lost = sum(e.content not in present and e.key not in staging.private for e in old.entries)
        if lost and name in in_empty_folders:
            staging.keep(name, EMPTY_FOLDER)
        elif lost and staging.holds(name) and (reason := _shrinkage(old, new, lost)):
            staging.keep(name, reason)


def _shrinkage(old: Reading, new: Reading, lost: int) -> str:
    if not new.entries:
        return EMPTIED
    nothing_new = {entry.content for entry in new.entries} <= {e.content for e in old.entries}
    return _MOSTLY_LOST if nothing_new and lost >= max(2, len(new.entries)) else ""


def _ends_in_partial_record(old: Reading, new: Reading) -> bool:
    """Whether records are missing, and the last one differs from every stored one."""
    stored = {entry.content for entry in old.entries}
    return 0 < len(new.entries) < len(old.entries) and new.entries[-1].content not in stored
