"""The work done for each document. Records go in and come out, so it runs in any process."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from corder.base.errors import UnreadableError
from corder.base.packing import pack, unpack
from corder.base.settings import NameSettings
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.read import read
from corder.extract import strength
from corder.extract.boilerplate import block_keys, content_key
from corder.extract.fragments import (
    MatchedPage,
    PackedMentions,
    PageMentions,
    fragment_starts,
    mention_rows,
)
from corder.extract.indexing import AnalysedPage, index_entry
from corder.extract.matching import Matcher
from corder.extract.ner.candidates import load_pipeline
from corder.extract.ner.gazetteer import Gazetteer
from corder.extract.page import Page, Reading, Words, make_page
from corder.extract.page_stats import page_stats
from corder.extract.site_stats import Counts


class ToRead(Struct, frozen=True):
    id: int
    source: str
    digest: int
    fetched: bytes

    @property
    def size(self) -> int:
        return len(self.fetched)


class ToAnalyse(Struct, frozen=True):
    id: int
    edition: int
    key: str
    boilerplate: tuple[int, ...]
    categories: tuple[str, ...]
    document: bytes

    @property
    def size(self) -> int:
        return len(self.document)


class ToMatch(Struct, frozen=True):
    id: int
    factor: float
    page: bytes
    """Empty for a page that has gone."""
    before: PackedMentions | None

    @property
    def size(self) -> int:
        return len(self.page)


class MatchPlan(Struct, frozen=True):
    gazetteer: Gazetteer
    numbers: dict[str, tuple[int, int]]
    fragment: str


def read_all(batch: Sequence[ToRead]) -> list[Reading]:
    return [_read(item) for item in batch]


def unreadable(item: ToRead, problem: str) -> Reading:
    key = unpack(item.fetched, Fetched).key
    return Reading(item.id, item.source, item.digest, key, problem=problem)


def analyse_all(
    settings: NameSettings, batch: Sequence[ToAnalyse]
) -> tuple[list[AnalysedPage], Counts]:
    """The pages, and the sum of their statistics."""
    if settings.recogniser:
        load_pipeline(settings.recogniser)
    analysed = []
    total: Counts = {}
    for item in batch:
        page = make_page(item.key, unpack(item.document, Document), frozenset(item.boilerplate))
        words = Words.of(replace(page, categories=item.categories))
        stats = page_stats(words, settings)
        for signal, counts in stats.items():
            total.setdefault(signal, Counter()).update(counts)
        analysed.append(AnalysedPage.of(item.id, item.edition, words, index_entry(words), stats))
    return analysed, total


def match_all(plan: bytes, batch: Sequence[ToMatch]) -> tuple[list[MatchedPage], strength.PairSums]:
    """The pages whose mentions changed, and what that does to the sums of pairs."""
    prepared = _prepared(plan)
    matched = (_match(*prepared, item) for item in batch)
    changed = [page for page in matched if page.now != page.before]
    gained = strength.weigh(page.now.unpacked() for page in changed if page.now)
    lost = strength.weigh(page.before.unpacked() for page in changed if page.before)
    return changed, strength.add([gained, strength.negated(lost)]) if len(lost) else gained


def _read(item: ToRead) -> Reading:
    fetched = unpack(item.fetched, Fetched)
    try:
        document = read(fetched)
    except UnreadableError as error:
        return unreadable(item, str(error))
    except Exception as error:  # A parser's own fault on one page must not end the run.
        return unreadable(item, f"broken ({type(error).__name__})")
    return Reading(
        item.id,
        item.source,
        item.digest,
        fetched.key,
        url=document.url or fetched.url,
        date=document.date,
        categories=document.categories,
        content=content_key(document),
        block_keys=block_keys(document).tobytes(),
        document=pack(replace(document, url=document.url or fetched.url)),
    )


def _match(plan: MatchPlan, matcher: Matcher, item: ToMatch) -> MatchedPage:
    if not item.page:
        return MatchedPage(item.id, item.before, None)
    words = Words.of(unpack(item.page, Page))
    found = matcher.find(words)
    mentions = mention_rows(words, found, plan.numbers)
    starts = fragment_starts(words, mentions, plan.fragment).astype(np.int32)
    now = PackedMentions.of(PageMentions(mentions, starts, item.factor), [m.text for m in found])
    return MatchedPage(item.id, item.before, now)


@lru_cache(maxsize=1)
def _prepared(packed_plan: bytes) -> tuple[MatchPlan, Matcher]:
    plan = unpack(packed_plan, MatchPlan)
    return plan, Matcher(plan.gazetteer)
