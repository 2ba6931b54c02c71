"""Telling a source that has changed from one that is having a bad day."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from corder.base.errors import Advice, CorderError, LargeDeletionError
from corder.crawler.staging import Reading, Staging
from corder.crawler.store import Contents, Entry
from corder.crawler.truncation import CUT_SHORT, EMPTIED

EMPTY_FOLDER = "its folder is now empty, as if unmounted"
_MOSTLY_LOST = "has lost half or more of its records"


def without(contents: Contents, keys: Collection[str]) -> Contents:
    entries = {key: entry for key, entry in contents.entries.items() if key not in keys}
    return Contents(contents.origins, entries)


def check_not_empty(source: str, old: Contents, new: Contents, reasons: Iterable[str]) -> None:
    if new.entries:
        return
    commonest = Counter(reasons).most_common(3)
    why = "".join(f" Skipped {count}: {reason.rstrip('.')}." for reason, count in commonest)
    kept = f" Its {len(old.entries):,} stored documents stay." if old.entries else ""
    raise CorderError(
        f"{source} holds no documents that can be read.{why}{kept} "
        "Check that it is the right place, and any include or exclude patterns."
    )


def check_not_one_page(source: str, old: Contents, new: Contents) -> None:
    """Refuse a site whose pages have all turned into one, or all lead to one new address."""
    pages = {name for name, origin in new.origins.items() if origin.text_fingerprint}
    all_alike = len(_replaced_by_one_page(old, new)) >= len(pages & old.origins.keys()) > 1
    all_redirected = len(pages) == 1 < len(old.origins) and pages.isdisjoint(old.origins)
    if all_alike or all_redirected:
        raise CorderError(
            f"{source} now shows one and the same page at every address, as it would for a login "
            "or for maintenance. The stored pages stay. Try again when the site is back, or "
            "remove the source and add it again if this is all there is."
        )


def check_losses(source: str, old: Contents, new: Contents) -> None:
    """Refuse to lose over half of a source, or over a quarter if that is more than ten."""
    total = len(old.entries)
    gone, replaced = _gone(old, new), _replaced_by_one_page(old, new)
    if len(gone) + len(replaced) <= min(max(2, total / 2), max(10, total / 4)):
        return
    fate = "be removed or replaced by one and the same page" if replaced else "be removed"
    raise LargeDeletionError(
        f"{len(gone) + len(replaced):,} of the {total:,} documents of {source} would {fate}, "
        f"such as {min(gone + replaced)}. Nothing was changed.",
        Advice("If that is right, run again with {}.", option="confirm_deletions"),
    )


def much_failed(staging: Staging, kept: Sequence[Entry]) -> bool:
    """Whether over half of a source failed, or over a tenth and more than two, or a mount."""
    total = len(staging.stored.entries)
    unmounted = sum(staging.skipped[entry.origin] == EMPTY_FOLDER for entry in kept)
    return len(kept) > min(total / 2, max(2, total / 10)) or unmounted > 1


def describe_failures(staging: Staging, kept: Sequence[Entry]) -> str:
    """How many stored documents could not be read, the commonest reason, and the next step."""
    ((reason, _),) = Counter(staging.skipped[entry.origin] for entry in kept).most_common(1)
    example = next(entry.origin for entry in kept if staging.skipped[entry.origin] == reason)
    return (
        f"{len(kept):,} of the {len(staging.stored.entries):,} documents of {staging.source} "
        f"could not be read, such as {example}: {reason.rstrip('.')}. The stored versions stay. "
        "Check the source and refresh again. If they are really gone or changed, refresh once "
        "with --confirm-deletions, or exclude them."
    )


def _gone(old: Contents, new: Contents) -> list[str]:
    """The documents that would be removed, leaving out those that only moved."""
    arrived = {new.entries[key].content for key in new.entries.keys() - old.entries.keys()}
    return [k for k, e in old.entries.items() if k not in new.entries and e.content not in arrived]


def _replaced_by_one_page(old: Contents, new: Contents) -> list[str]:
    """The largest group of documents that differed and would now be alike."""
    kept = old.entries.keys() & new.entries.keys()
    changed = sorted(key for key in kept if _content(old, key) != _content(new, key))
    merged = []
    for likeness in (_content, _text_fingerprint):
        groups = defaultdict(list)
        for key in changed:
            groups[likeness(new, key)].append(key)
        merged += [keys for keys in groups.values() if len({likeness(old, k) for k in keys}) > 1]
    return max(merged, key=len, default=[])


def _content(contents: Contents, key: str) -> int:
    return contents.entries[key].content


def _text_fingerprint(contents: Contents, key: str) -> int:
    entry = contents.entries[key]
    return contents.origins[entry.origin].text_fingerprint or entry.content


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
