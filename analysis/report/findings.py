"""Brokers, sole experts and strangers as the Cypher library finds them, with their evidence."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations

from msgspec import Struct

from corder.analysis.communities.records import Community
from corder.analysis.report.context import ReportContext
from corder.analysis.report.records import (
    Broker,
    DistantGroups,
    Expertise,
    Reach,
    SoleExpert,
    Strangers,
)

_ALL = 2**31 - 1
_TOPICS_NAMED = 3
_WORKS_SHOWN = 2
_MAIN_TOPICS = 3


class _BrokerRow(Struct):
    id: str
    share: float
    visit_ids: list[str]
    through_ids: list[list[str]]


class SoleExpertRow(Struct):
    id: str
    topic_id: str
    share: float
    next: str
    next_works: int


class _StrangersRow(Struct):
    first_id: str
    second_id: str
    topics: tuple[str, ...]
    topic_ids: tuple[str, ...]


def brokers(context: ReportContext, count: int) -> list[Broker]:
    badges = {badge.id: badge for badge in context.badges}

    def reach(person: str, community: str, colleagues: list[str]) -> Reach:
        ties = (context.stated(person, colleague) for colleague in colleagues)
        return Reach(badges[community], tuple(filter(None, ties)))

    return [
        Broker(
            context.person_ref(row.id),
            row.share,
            tuple(
                reach(row.id, *pair) for pair in zip(row.visit_ids, row.through_ids, strict=True)
            ),
        )
        for row in context.graph.library("brokers", _BrokerRow)[:count]
    ]


def sole_expert_rows(context: ReportContext) -> list[SoleExpertRow]:
    """The topics that rest on one person, the best attested first."""
    return context.graph.library("sole-experts", SoleExpertRow, most=_ALL)


def sole_experts(
    context: ReportContext, rows: Iterable[SoleExpertRow], each: int
) -> Iterator[SoleExpert]:
    """At most `each` topics of one person, so that a prolific writer does not fill the list."""
    seen: Counter[str] = Counter()
    for row in rows:
        seen[row.id] += 1
        if seen[row.id] <= each and (
            known := expertise(context, row.id, row.topic_id, _WORKS_SHOWN)
        ):
            yield SoleExpert(known, row.share, row.next, row.next_works)


def strangers(context: ReportContext, person: str = "") -> Iterator[Strangers]:
    """The pairs that share most first, and nobody twice. With `person`, all of theirs."""
    taken: set[str] = set()
    for row in context.graph.library("strangers", _StrangersRow, most=_ALL):
        pair = sorted((row.first_id, row.second_id), key=lambda id: id != person)
        if pair[0] == person or (not person and taken.isdisjoint(pair)):
            first, second = (expertise(context, id, row.topic_ids[0]) for id in pair)
            if first and second:
                taken.update(pair)
                yield Strangers(first, second, row.topics[:_TOPICS_NAMED])


def distant_groups(context: ReportContext) -> Iterator[DistantGroups]:
    """Pairs of communities with a main topic in common, no two of whose people have met."""
    for one, other in combinations(context.main, 2):
        shared = [t for t in one.topic_ids[:_MAIN_TOPICS] if t in other.topic_ids[:_MAIN_TOPICS]]
        if shared and not _any_have_met(context, one, other):
            first, second = (leading_member(context, whole, shared[0]) for whole in (one, other))
            if first and second and min(first.topic.count, second.topic.count) > 1:
                yield DistantGroups(first, second)


def expertise(
    context: ReportContext, person: str, topic: str, passages: int = 1
) -> Expertise | None:
    tie = context.stated(person, topic, passages)
    return Expertise(context.person_ref(person), tie) if tie else None


def leading_member(context: ReportContext, community: Community, topic: str) -> Expertise | None:
    """The member with the weightiest works on a topic."""
    if topic not in context.columns:
        return None
    rows = [context.rows[member.id] for member in community.members]
    weights = context.ties.knowledge.weight[rows][:, [context.columns[topic]]].toarray()
    return expertise(context, community.members[weights.argmax()].id, topic)


def _any_have_met(context: ReportContext, larger: Community, smaller: Community) -> bool:
    these, those = ({member.id for member in whole.members} for whole in (larger, smaller))
    return any(these & met for met in context.graph.acquaintances(those).values())
