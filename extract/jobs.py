"""The work done for each document. Records go in and come out, so it runs in any process."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from msgspec import Struct, msgpack
from msgspec.structs import replace

from corder.base.errors import UnreadableError
from corder.base.packing import fingerprint, pack, unpack
from corder.base.settings import NameSettings
from corder.base.urls import document_matches
from corder.crawler.documents import Document, Fetched
from corder.crawler.readers.read import read
from corder.extract import strength
from corder.extract.boilerplate import block_keys, content_key
from corder.extract.curation.decisions import Forget
from corder.extract.curation.redaction import Redactor, whole_text
from corder.extract.fragments import (
    FactRow,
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
from corder.extract.page import LEFT_OUT, Page, Reading, Words
from corder.extract.page_stats import page_stats
from corder.extract.passages import PASSAGE, VectorChanges, context_sums, page_passages
from corder.extract.records.facts import Facts, find_facts
from corder.extract.records.outlines import outline
from corder.extract.records.pages import record_page
from corder.extract.records.understanding import Understood
from corder.extract.site_stats import Counts
from corder.text.languages import detect_language


@dataclass(frozen=True)
class Suppression:
    """Who is redacted as documents are read."""

    people: tuple[Forget, ...] = ()
    exclude: tuple[str, ...] = ()
    """The patterns under [documents], which a redacted address may no longer match."""

    def digest(self, stored: int) -> int:
        """The digest of a redacted document. It differs from the stored one's, and by list."""
        return fingerprint(pack((stored, self.version)))

    @cached_property
    def version(self) -> int:
        return fingerprint(pack((self.people, self.exclude))) if self.people else 0

    @cached_property
    def redact(self) -> Redactor:
        return Redactor(self.people)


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
    understood: Understood
    document: bytes
    fetched: bytes = b""
    """The document as it was stored, if it has been redacted."""

    @property
    def size(self) -> int:
        return len(self.document) + len(self.fetched)


class ToMatch(Struct, frozen=True):
    id: int
    factor: float
    page: bytes
    """Empty for a page that has gone."""
    before: PackedMentions | None
    passages: bytes
    """Those that it had before."""

    @property
    def size(self) -> int:
        return len(self.page)


class MatchPlan(Struct, frozen=True):
    gazetteer: Gazetteer
    numbers: dict[str, tuple[int, int]]
    fragment: str


def read_all(suppression: Suppression, batch: Sequence[ToRead]) -> list[Reading]:
    return [_read(item, suppression) for item in batch]


def unreadable(item: ToRead, problem: str, suppression: Suppression) -> Reading:
    key = unpack(item.fetched, Fetched).key
    shown, problem = suppression.redact(key), suppression.redact(problem)
    digest = item.digest if shown == key else suppression.digest(item.digest)
    return Reading(item.id, item.source, digest, shown, problem=problem)


def analyse_all(
    settings: NameSettings, language: str, suppression: Suppression, batch: Sequence[ToAnalyse]
) -> tuple[list[AnalysedPage], Counts]:
    """The pages, and the sum of their statistics. With no language, each one's is detected."""
    if settings.recogniser:
        load_pipeline(settings.recogniser)
    analysed = []
    total: Counts = {}
    for item in batch:
        document = unpack(item.document, Document)
        page = record_page(item.key, document, frozenset(item.boilerplate), item.understood)
        page = replace(page, language=language or detect_language(page.text))
        words = Words.of(replace(page, categories=item.categories))
        stats = (
            _redacted_stats(item, document, page.language, settings, suppression.redact)
            if item.fetched
            else page_stats(words, settings)
        )
        for signal, counts in stats.items():
            total.setdefault(signal, Counter()).update(counts)
        analysed.append(AnalysedPage.of(item.id, item.edition, words, index_entry(words), stats))
    return analysed, total


def match_all(
    plan: bytes, batch: Sequence[ToMatch]
) -> tuple[list[MatchedPage], strength.PairSums, VectorChanges]:
    """The pages whose mentions changed, and what changes in the sums of pairs and the vectors."""
    prepared = _prepared(plan)
    matched = [(*_match(*prepared, item), item.passages) for item in batch]
    changed = [page for page, _, _ in matched if page.now != page.before]
    contexts = context_sums(
        (sign, np.frombuffer(passages, PASSAGE), mentions.unpacked().mentions)
        for page, now, before in matched
        if (page.now, now) != (page.before, before)
        for sign, passages, mentions in ((-1, before, page.before), (1, now, page.now))
        if mentions
    )
    return (
        changed,
        strength.reweigh((_placed(page.before), _placed(page.now)) for page in changed),
        VectorChanges({page.id: now for page, now, before in matched if now != before}, contexts),
    )


def _placed(packed: PackedMentions | None) -> PageMentions | None:
    return packed.unpacked() if packed else None


def _read(item: ToRead, suppression: Suppression) -> Reading:
    try:
        key, document = _as_written(item.fetched)
    except UnreadableError as error:
        return unreadable(item, str(error), suppression)
    except Exception as error:  # A parser's own fault on one page must not end the run.
        return unreadable(item, f"broken ({type(error).__name__})", suppression)
    shown_key, shown = suppression.redact.document(key, document)
    is_redacted = shown is not document
    is_left_out = is_redacted and document_matches(key, document.url, suppression.exclude)
    return Reading(
        item.id,
        item.source,
        suppression.digest(item.digest) if is_redacted else item.digest,
        shown_key,
        problem=LEFT_OUT * is_left_out,
        url=shown.url,
        date=shown.date,
        categories=shown.categories,
        content=content_key(document),
        block_keys=block_keys(document).tobytes(),
        outline=msgpack.encode(outline(shown_key, shown)),
        detail=len(whole_text("", document)) if document.medium == "publication" else 0,
        document=pack(shown),
    )


def _as_written(packed: bytes) -> tuple[str, Document]:
    """A stored document's key, and the document."""
    fetched = unpack(packed, Fetched)
    document = read(fetched)
    return fetched.key, replace(document, url=document.url or fetched.url)


def _redacted_stats(
    item: ToAnalyse, shown: Document, language: str, settings: NameSettings, redact: Redactor
) -> Counts:
    key, document = _as_written(item.fetched)
    page = record_page(key, document, frozenset(item.boilerplate), item.understood)
    stats = page_stats(Words.of(replace(page, language=language)), settings)
    return redact.statistics(stats, whole_text(key, document), whole_text(item.key, shown))


def _match(plan: MatchPlan, matcher: Matcher, item: ToMatch) -> tuple[MatchedPage, bytes]:
    """The page's mentions, and its passages."""
    if not item.page:
        return MatchedPage(item.id, item.before, None), b""
    words = Words.of(unpack(item.page, Page))
    found = matcher.find(words)
    stated = find_facts(words.page, found)
    found += stated.participants
    mentions = mention_rows(words, found, plan.numbers, stated.together)
    starts = fragment_starts(words, mentions, plan.fragment).astype(np.int32)
    facts = list(_fact_rows(words, stated, plan.numbers))
    placement = PageMentions(mentions, starts, item.factor)
    now = PackedMentions.of(placement, [m.text for m in found], facts)
    return MatchedPage(item.id, item.before, now), page_passages(words, mentions).tobytes()


def _fact_rows(
    words: Words, stated: Facts, numbers: Mapping[str, tuple[int, int]]
) -> Iterator[FactRow]:
    page = words.page
    places = [*(fact.at for fact in stated.facts), *(known.at for known in stated.knowledge)]
    blocks = np.searchsorted([block.start for block in page.blocks], places, "right").tolist()
    years = [int(page.date[:4] or 0), *(b.year or int(page.date[:4] or 0) for b in page.blocks)]
    located = zip(words.at(places).tolist(), map(years.__getitem__, blocks), strict=True)
    for fact, (word, year) in zip(stated.facts, located, strict=False):
        other = numbers[fact.other][0] if fact.other else 0
        yield FactRow(fact.kind, numbers[fact.person][0], word, other, fact.text, year)
    for one, (word, year) in zip(stated.knowledge, located, strict=True):
        what = numbers[one.person][0], word, numbers[one.topic][0], f"{one.work:x}"
        yield FactRow("topic", *what, one.year or year, one.part, one.weight, one.is_main)


@lru_cache(maxsize=1)
def _prepared(packed_plan: bytes) -> tuple[MatchPlan, Matcher]:
    plan = unpack(packed_plan, MatchPlan)
    return plan, Matcher(plan.gazetteer)
