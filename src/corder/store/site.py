"""The site's summed statistics, its sample contexts, and slow results that runs keep."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from corder.base.packing import fingerprint, unpack
from corder.extract.indexing import find_phrase, terms_of
from corder.extract.page import Page, Words
from corder.extract.site_stats import SiteStats
from corder.store.cache import AMONG, as_json, get_state, is_writable
from corder.store.index import FullTextIndex
from corder.store.pages import packed_page
from corder.text.words import fold

CONTEXT_WORDS = 4
_PAGES_CONSIDERED = 50
_PENDING_STRINGS = 2_000_000


class CountWriter:
    """Adds pages' statistics to the stored sums, a bounded number of strings at a time."""

    def __init__(self, cache: sqlite3.Connection) -> None:
        self._cache = cache
        self._pending: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, stats: Mapping[str, Mapping[str, int]]) -> None:
        for signal, counts in stats.items():
            self._pending[signal].update(counts)
        if sum(map(len, self._pending.values())) > _PENDING_STRINGS:
            self.flush()

    def subtract(self, stats: Mapping[str, Mapping[str, int]]) -> None:
        self.add({s: {text: -n for text, n in counts.items()} for s, counts in stats.items()})

    def flush(self) -> None:
        for signal, counts in sorted(self._pending.items()):
            self._cache.executemany(
                """INSERT INTO counts VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET count = count + ?3""",
                ((signal, text, counts[text]) for text in sorted(counts) if counts[text]),
            )
            self._cache.executemany(
                "DELETE FROM counts WHERE signal = ? AND text = ? AND count = 0",
                ((signal, text) for text, count in counts.items() if count < 0),
            )
        self._pending.clear()


def site_stats(cache: sqlite3.Connection) -> SiteStats:
    pages, words = cache.execute("SELECT count(*), coalesce(sum(words), 0) FROM pages").fetchone()
    counts, samples = partial(_counts, cache), partial(_samples, cache)
    names = get_state(cache, "site names", tuple[str, ...]) or ()
    return SiteStats(pages, words, counts, samples, partial(cached_tags, cache), names)


def cached_tags(
    cache: sqlite3.Connection, texts: Sequence[str], tag: Callable[[Sequence[str]], Sequence[str]]
) -> Sequence[str]:
    """Each text's tags. `tag` is given only those never seen, and a run keeps its answers."""
    keys = {text: fingerprint(text) for text in texts}
    statement = f"SELECT text, tags FROM pos_tags WHERE text {AMONG}"
    known = dict(cache.execute(statement, [as_json(keys.values())]))
    if unknown := [text for text, key in keys.items() if key not in known]:
        learned = dict(zip(map(fingerprint, unknown), tag(unknown), strict=True))
        if is_writable(cache):
            cache.executemany("INSERT INTO pos_tags VALUES (?, ?)", learned.items())
        known |= learned
    return [known[keys[text]] for text in texts]


def keep_term_stats(cache: sqlite3.Connection, subjects: Collection[str]) -> None:
    """Delete the statistics of all other subjects."""
    cache.execute(f"DELETE FROM term_stats WHERE subject NOT {AMONG}", [as_json(subjects)])


def _counts(cache: sqlite3.Connection, signal: str, least: int) -> Mapping[str, int]:
    statement = "SELECT text, count FROM counts WHERE signal = ? AND count >= ? ORDER BY text"
    return dict(cache.execute(statement, (signal, least)))


def _samples(
    cache: sqlite3.Connection, phrases: Sequence[str], number: int
) -> Mapping[str, Sequence[str]]:
    sampled = {phrase: _sampled_pages(cache, phrase, number) for phrase in phrases}
    wanted = defaultdict(list)
    for phrase, ids in sampled.items():
        for id in ids:
            wanted[id].append(phrase)
    contexts = {}
    for id in wanted:
        words = Words.of(unpack(packed_page(cache, id), Page))
        codes = FullTextIndex(cache).codes(id)
        for phrase in wanted[id]:
            terms = terms_of(phrase)
            if places := find_phrase(codes, terms).tolist():
                contexts[phrase, id] = _context(words, places, len(terms), phrase)
    return {p: [contexts[p, id] for id in ids if (p, id) in contexts] for p, ids in sampled.items()}


def _sampled_pages(cache: sqlite3.Connection, phrase: str, number: int) -> list[int]:
    """The first pages by id. Ids are hashes, so this is a fair sample that rarely changes.

    Among those the content decides, so that a rare phrase fares the same wherever its site is.
    """
    statement = """SELECT id FROM readings WHERE id IN (SELECT value FROM json_each(?))
        ORDER BY content LIMIT ?"""
    pages = as_json(FullTextIndex(cache).holding(phrase, _PAGES_CONSIDERED))
    return [id for (id,) in cache.execute(statement, (pages, number))]


def _context(words: Words, places: Sequence[int], length: int, phrase: str) -> str:
    """The words around the first place that spells the phrase as asked, within their line."""
    text = words.page.text
    spans = [(words.starts[at], words.ends[at + length - 1], at) for at in places[:20]]
    start, end, at = next((s for s in spans if fold(text[s[0] : s[1]]) == fold(phrase)), spans[0])
    before = text[words.starts[max(at - CONTEXT_WORDS, 0)] : start]
    after = text[end : words.ends[min(at + length + CONTEXT_WORDS, len(words.ends)) - 1]]
    return before.rpartition("\n")[2] + text[start:end] + after.partition("\n")[0]
