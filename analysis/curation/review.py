"""The queue of doubtful merges, ordered by Sim = StrSim / (1 + ConDis) of Zhu et al.

ConDis is the fewest links, in either direction, between pages that hold the two names.
"""

from collections import defaultdict
from collections.abc import Mapping, Set

from msgspec import Struct

from corder.extract.resolution.records import MergeCandidate
from corder.store.corpus import Corpus
from corder.store.mentions import StoredEntity

_FARTHEST = 3


class DoubtfulPair(Struct, frozen=True):
    first: str
    second: str
    first_id: str
    second_id: str
    reason: str
    links: int | None
    """The fewest links between pages that hold the two: 0 for one page, None if they are far."""
    score: float


def review_queue(corpus: Corpus, limit: int) -> list[DoubtfulPair]:
    queue: list[DoubtfulPair] = []
    candidates = corpus.merge_candidates()
    for candidate in sorted(
        candidates, key=lambda candidate: (-candidate.similarity, candidate.first, candidate.second)
    ):
        # Distance only lowers a score, so from here on no pair can enter a full queue.
        if 0 < limit == len(queue) and candidate.similarity <= queue[-1].score:
            break
        first, second = corpus.entity(candidate.first), corpus.entity(candidate.second)
        if first and second and first != second:
            queue.append(_scored(corpus, candidate, first, second))
            queue = sorted(queue, key=lambda pair: -pair.score)[: limit or None]
    return queue


def _scored(
    corpus: Corpus, candidate: MergeCandidate, first: StoredEntity, second: StoredEntity
) -> DoubtfulPair:
    here, there = (set(corpus.appearances(e.number)) for e in (first, second))
    links = (
        0 if here & there else _distance(corpus.memo("links", lambda: _links(corpus)), here, there)
    )
    score = candidate.similarity / (1 + (_FARTHEST + 1 if links is None else links))
    names = (first.entity.name, second.entity.name)
    return DoubtfulPair(*names, candidate.first, candidate.second, candidate.reason, links, score)


def _distance(links: Mapping[int, Set[int]], here: Set[int], there: Set[int]) -> int | None:
    for distance in range(1, _FARTHEST + 1):
        here, there = sorted((here, there), key=len)
        here = set(here).union(*(links.get(page, ()) for page in here))
        if not here.isdisjoint(there):
            return distance
    return None


def _links(corpus: Corpus) -> dict[int, set[int]]:
    """Each page's neighbours, by links in either direction."""
    links = defaultdict(set)
    for page in corpus.infos():
        for target in corpus.linked_pages(page):
            links[page].add(target)
            links[target].add(page)
    return links
