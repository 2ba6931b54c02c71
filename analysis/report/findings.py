"""Brokers, sole experts and strangers, as the queries of the Cypher library find them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations, islice

from msgspec import Struct

from corder.analysis.network.similar import similar
from corder.analysis.report.context import ReportContext
from corder.analysis.report.records import Broker, DistantGroups, Reach, SoleExpert, Strangers

_ALL = 2**31 - 1
# Enough to fill the report's table, although nobody may stand in it twice.
_PAIRS_TRIED = 100
_TOPICS_NAMED = 3
# Below this cosine, two people share little but a word.
_LEAST_SIMILARITY = 0.15


class _BrokerRow(Struct):
    id: str
    share: float
    visit_ids: list[str]
    through: list[tuple[str, ...]]


class _SoleExpertRow(Struct):
    id: str
    topic: str
    share: float
    passages: int
    shared: int
    next: str
    latest: str


class _StrangersRow(Struct):
    first_id: str
    second_id: str
    topics: tuple[str, ...]


def brokers(context: ReportContext, count: int) -> list[Broker]:
    badges = {badge.id: badge for badge in context.badges}
    return [
        Broker(
            context.person_ref(row.id),
            row.share,
            tuple(map(Reach, map(badges.__getitem__, row.visit_ids), row.through)),
        )
        for row in context.graph.library("brokers", _BrokerRow)[:count]
    ]


def sole_experts(context: ReportContext) -> list[SoleExpert]:
    """The topics that rest on one person, the best attested first."""
    return [
        SoleExpert(
            row.topic,
            context.person_ref(row.id),
            row.share,
            row.passages,
            row.shared,
            row.next,
            row.latest,
        )
        for row in context.graph.library("sole-experts", _SoleExpertRow, most=_ALL)
    ]


def varied(experts: Iterable[SoleExpert], each: int) -> Iterator[SoleExpert]:
    """At most `each` topics of one person, so that a prolific writer does not fill the list."""
    seen: Counter[str] = Counter()
    for expert in experts:
        seen[expert.person.id] += 1
        if seen[expert.person.id] <= each:
            yield expert


def strangers(context: ReportContext) -> Iterator[Strangers]:
    """The pairs that share most first, and nobody twice."""
    taken: set[str] = set()
    for row in context.graph.library("strangers", _StrangersRow, most=_PAIRS_TRIED):
        if taken.isdisjoint(pair := (row.first_id, row.second_id)):
            taken.update(pair)
            first, second = map(context.person_ref, pair)
            yield Strangers(first, second, row.topics[:_TOPICS_NAMED])


def strangers_of(context: ReportContext, person: str) -> list[Strangers]:
    """The organisation's own people whom `similar` finds, and whom this one has not met."""
    met = context.graph.acquaintances([person])[person]
    return [
        Strangers(context.person_ref(person), context.person_ref(peer.id), peer.interests)
        for peer in similar(context.corpus, context.graph, person, _PAIRS_TRIED)
        if peer.score >= _LEAST_SIMILARITY and peer.id not in met and context.is_own(peer.id)
    ]


def distant_groups(context: ReportContext, count: int) -> list[DistantGroups]:
    """Pairs of communities with a distinctive topic in common, no two of whose people have met."""
    pairs = [
        (shared, first, second)
        for first, second in combinations(range(len(context.main)), 2)
        if (shared := [t for t in context.main[first].topics if t in context.main[second].topics])
    ]
    pairs.sort(key=lambda pair: -len(pair[0]))
    found = (
        DistantGroups(context.badges[first], context.badges[second], tuple(shared[:_TOPICS_NAMED]))
        for shared, first, second in pairs
        if not _any_have_met(context, first, second)
    )
    return list(islice(found, count))


def _any_have_met(context: ReportContext, larger: int, smaller: int) -> bool:
    these, those = ({member.id for member in context.main[at].members} for at in (larger, smaller))
    return any(these & met for met in context.graph.acquaintances(those).values())
