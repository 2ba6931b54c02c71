"""The queue of doubtful merges, ordered by Sim = StrSim / (1 + ConDis) of Zhu et al.

ConDis is the fewest links, in either direction, between pages that hold the two names.
"""

from collections import defaultdict
from collections.abc import Mapping, Set

from corder.analysis.records import DoubtfulPair
from corder.base.packing import unpack
from corder.extract.cache.corpus import Corpus
from corder.extract.cache.database import recall
from corder.extract.cache.entities import StoredEntity
from corder.extract.page import Page
from corder.extract.variants.records import Doubt

_FARTHEST = 3


def review_queue(corpus: Corpus, limit: int) -> list[DoubtfulPair]:
    queue: list[DoubtfulPair] = []
    doubts = recall(corpus.db, "doubts", tuple[Doubt, ...]) or ()
    for doubt in sorted(doubts, key=lambda doubt: (-doubt.similarity, doubt.first, doubt.second)):
        # Distance only lowers a score, so from here on no pair can enter a full queue.
        if 0 < limit == len(queue) and doubt.similarity <= queue[-1].score:
            break
        first, second = corpus.entity(doubt.first), corpus.entity(doubt.second)
        if first and second:
            queue.append(_scored(corpus, doubt, first, second))
            queue = sorted(queue, key=lambda pair: -pair.score)[: limit or None]
    return queue


def _scored(
    corpus: Corpus, doubt: Doubt, first: StoredEntity, second: StoredEntity
) -> DoubtfulPair:
    here, there = ({page for page, _ in corpus.appearances(e.number)} for e in (first, second))
    links = (
        0 if here & there else _distance(corpus.memo("links", lambda: _links(corpus)), here, there)
    )
    score = doubt.similarity / (1 + (_FARTHEST + 1 if links is None else links))
    names = (first.entity.name, second.entity.name)
    return DoubtfulPair(*names, doubt.first, doubt.second, doubt.reason, links, score)


def _distance(links: Mapping[int, Set[int]], here: Set[int], there: Set[int]) -> int | None:
    for distance in range(1, _FARTHEST + 1):
        here, there = sorted((here, there), key=len)
        here = set(here).union(*(links.get(page, ()) for page in here))
        if not here.isdisjoint(there):
            return distance
    return None


def _links(corpus: Corpus) -> dict[int, set[int]]:
    rows = corpus.db.execute("SELECT url, id FROM pages WHERE url != ''")
    pages = {_plain(url): id for url, id in rows}
    links = defaultdict(set)
    for id, packed in corpus.db.execute("SELECT id, page FROM page_texts"):
        for span in unpack(packed, Page).spans:
            if span.kind == "link" and (target := pages.get(_plain(span.target))):
                links[id].add(target)
                links[target].add(id)
    return links


def _plain(url: str) -> str:
    return url.partition("#")[0].removesuffix("index.html").rstrip("/")
