"""The pages that a crawl shows to be stale: soft 404s, and those no link reaches any more.

Each changed page is compared with its stored version, line by line and less the site's template.
It is an error page if it lost its own text, and either says so in the usual words or gained
exactly what another such page gained.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from corder.base.errors import UnreadableError
from corder.base.packing import fingerprint
from corder.base.urls import is_url
from corder.crawler import store
from corder.crawler.readers import formats
from corder.crawler.readers.html_blocks import parse
from corder.crawler.staging import Staging
from corder.crawler.store import Entry, Routes
from corder.crawler.web.markup import ERROR_PAGE, ERROR_WORDS, MARGINS, without_variables
from corder.crawler.web.messages import Coverage
from corder.text.cleaning import decode

_SHARED_PAGE = "shows the same text as other pages, in place of its own"
_PAGES_SAMPLED = 20
# Characters. Pages that now share a longer text are copies of an article.
_LONGEST_NOTICE = 1_000
# Without an error's words, a page must lose this many times what it keeps.
_LOSS_RATIO = 4

UNREACHED = "no link or sitemap leads to it any more"


class _Lines(NamedTuple):
    prose: frozenset[str]
    links: frozenset[str] = frozenset()
    title: str = ""
    """With the main headings, which a template may show above an error."""

    @property
    def all(self) -> frozenset[str]:
        return self.prose | self.links


def keep_behind_error_pages(staging: Staging) -> None:
    """Keep the stored version of each page that now shows an error."""
    changed = list(_changed_pages(staging))
    template = _template(staging) if changed else frozenset()
    by_notice: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for before, after in changed:
        old, new = _lines(staging, before), _lines(staging, after)
        if _reports_error(old, new, template):
            staging.keep(before.origin, ERROR_PAGE)
        elif _gave_way_to_notice(old, new, template):
            by_notice[_hash(new.all - old.all)][before.origin] = _hash(old.all)
    for pages in by_notice.values():
        if len(set(pages.values())) > 1:
            for name in pages:
                staging.keep(name, _SHARED_PAGE)


def _changed_pages(staging: Staging) -> Iterator[tuple[Entry, Entry]]:
    for old, new in staging.changes():
        if (
            old.entries
            and new.entries
            and 0 != new.origin.text_fingerprint != old.origin.text_fingerprint
        ):
            yield old.entries[0], new.entries[0]


def _reports_error(old: _Lines, new: _Lines, template: frozenset[str]) -> bool:
    kept = _own(new.prose & old.prose, new.title, template)
    says_so = any(map(ERROR_WORDS.search, new.prose - old.all))
    return says_so and _length(old.all - new.all - template) > kept


def _gave_way_to_notice(old: _Lines, new: _Lines, template: frozenset[str]) -> bool:
    gained, lost = _length(new.all - old.all), _length(old.all - new.all - template)
    kept = _own(new.all & old.all, new.title, template)
    # Pages that were merely shortened all gain the same: nothing.
    return gained <= _LONGEST_NOTICE and lost > _LOSS_RATIO * kept and bool(gained or not kept)


def _own(lines: frozenset[str], title: str, template: frozenset[str]) -> int:
    """How many characters belong to neither the boilerplate nor the title."""
    return _length(line for line in lines - template if line not in title)


def _template(staging: Staging) -> frozenset[str]:
    """The lines on over half of a sample of the stored pages."""
    origins = staging.stored.origins
    pages = [
        e for _, e in sorted(staging.stored.entries.items()) if origins[e.origin].text_fingerprint
    ]
    sample = pages[:: max(1, len(pages) // _PAGES_SAMPLED)]
    counts = Counter(line for entry in sample for line in _lines(staging, entry).all)
    return frozenset(line for line, count in counts.items() if count > max(1, len(sample) / 2))


def _lines(staging: Staging, entry: Entry) -> _Lines:
    fetched = store.fetched(staging.workspace, entry.digest)
    kind = formats.essence(fetched.media_type)
    if kind == formats.PLAIN:
        return _Lines(_split(decode(fetched.body, fetched.media_type)))
    if kind == formats.HTML:
        with suppress(UnreadableError):
            return _page_lines(decode(fetched.body, fetched.media_type))
    return _Lines(frozenset({f"{entry.content:x}"}))


def _page_lines(markup: str) -> _Lines:
    tree = parse(markup)
    title = without_variables(" ".join(node.text() for node in tree.css("title, h1")))
    tree.strip_tags(["script", "style", *MARGINS])
    links = _split("\n".join(node.text(separator="\n") for node in tree.css("a")))
    tree.strip_tags(["a"])
    return _Lines(_split(tree.body.text(separator="\n") if tree.body else ""), links, title)


def _split(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(without_variables, text.splitlines())))


def _length(lines: Iterable[str]) -> int:
    return sum(map(len, lines))


def _hash(lines: Iterable[str]) -> int:
    return fingerprint("\n".join(sorted(lines)))


def drop_unreached(staging: Staging, coverage: Coverage) -> None:
    """Drop the pages that no link reaches, unless the crawl was partial or a way there failed."""
    before = staging.routes or Routes()
    failed = staging.failed & coverage.reached
    unreached = {name for name in staging.names() if is_url(name)} - coverage.reached
    staging.routes = _routes(staging, before, coverage, failed)
    if coverage.partial:
        return
    if not failed <= before.broken:
        _warn(staging, unreached, min(failed - before.broken))
        return
    for name in unreached:
        staging.drop(name)
        if name in staging.stored.origins:
            staging.skip(name, UNREACHED)


def _routes(staging: Staging, before: Routes, coverage: Coverage, failed: set[str]) -> Routes:
    leading = coverage.leading | (before.leading - (coverage.reached - failed))
    return Routes(
        leading=leading,
        broken=frozenset(failed - leading - staging.stored.origins.keys()),
        from_feeds=frozenset(filter(staging.holds, before.from_feeds | coverage.from_feeds)),
    )


def _warn(staging: Staging, unreached: set[str], obstacle: str) -> None:
    if stored := unreached & staging.stored.origins.keys():
        staging.warnings.append(
            f"The crawl did not reach {len(stored):,} of the stored pages, such as {min(stored)}. "
            f"They stay, because {obstacle} could not be read and may lead to them. "
            "If it goes on failing, mend it or exclude it."
        )
