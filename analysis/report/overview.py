"""The report on the whole organisation, with its heat map of people by topics."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, zip_longest

from corder.analysis.communities.detection import SMALLEST
from corder.analysis.communities.matrices import Matrix, Numbers, membership, ranked
from corder.analysis.communities.records import Community, left_outside
from corder.analysis.report.context import ReportContext
from corder.analysis.report.findings import brokers, distant_groups, sole_experts, strangers, varied
from corder.analysis.report.maps import community_map
from corder.analysis.report.quotes import quote
from corder.analysis.report.records import (
    Cell,
    HeatMap,
    HeatRow,
    Provenance,
    Quote,
    Report,
    Section,
)
from corder.base.history import Change

_ROWS = 10

# What one printed page has room for.
_HEAT_COMMUNITIES = 10
_HEAT_PEOPLE = 36
_HEAT_TOPICS = 24
_SHADES = 5


def overview(
    context: ReportContext, origin: Provenance, changes: Sequence[Change], outsiders: bool
) -> Report:
    """The report. Only with `outsiders` does it name any who are not the organisation's own."""
    ties = context.ties
    own = [person for person, inside in zip(ties.people, ties.is_member, strict=True) if inside]
    holders = sole_experts(context)
    return Report(
        origin=origin,
        has_list=ties.has_list,
        people=len(own),
        others=len(ties.people) - len(own),
        map=community_map(context),
        sections=_sections(context, outsiders),
        described=len(context.main),
        brokers=tuple(brokers(context, min(_ROWS, max(len(own) // 5, 3)))),
        sole_holders=tuple(varied(holders, each=2))[:_ROWS],
        sole_count=len(holders),
        strangers=tuple(islice(strangers(context), _ROWS)),
        distant_groups=tuple(distant_groups(context, _ROWS // 2)),
        heat_map=heat_map(context),
        outside=tuple(left_outside(own, context.top_level)),
        changes=_news(context, changes, outsiders),
    )


def _sections(context: ReportContext, outsiders: bool) -> tuple[Section, ...]:
    everyone = {community.id: community.members for community in context.communities}
    parts = defaultdict(list)
    for community in context.own:
        parts[community.parent].append(community)
    return tuple(
        Section(
            badge,
            whole,
            tuple(m for m in everyone[whole.id] if outsiders and not context.is_own(m.id)),
            tuple(part for part in parts[whole.id] if part.topics and part.size >= SMALLEST),
            _evidence(context, whole) if badge.number <= len(context.main) else None,
        )
        for badge, whole in zip(context.badges, context.top_level, strict=True)
    )


def _evidence(context: ReportContext, whole: Community) -> Quote | None:
    pairs = ((member.id, topic) for topic in whole.topic_ids[:3] for member in whole.members[:3])
    return quote(context, pairs, direct=False)


def _news(
    context: ReportContext, changes: Sequence[Change], outsiders: bool
) -> tuple[Change, ...] | None:
    """The last run's changes, the largest first. None after a first build."""
    added = {change.id for change in changes if change.change == "added" and not change.other_id}
    if added >= context.corpus.numbers().keys():
        return None

    def is_news(change: Change) -> bool:
        people = [id for id in (change.id, change.other_id) if id in context.rows]
        own = all(map(context.is_own, people))
        return own or (outsiders and change.kind != "tie")

    news = (change for change in changes if change.kind != "term" and is_news(change))
    return tuple(sorted(news, key=lambda change: (-change.weight, change.id, change.other_id)))


def heat_map(context: ReportContext) -> HeatMap:
    """The heat map of people by topics, with rows and columns grouped by community."""
    top_level = context.main[:_HEAT_COMMUNITIES]
    interests = (membership(context.labels) @ context.ties.passages).tocsr()
    topics = _round_robin(
        [_topics(context, interests, group) for group in range(len(top_level))], _HEAT_TOPICS
    )
    if not topics:
        return HeatMap((), ())
    passages = context.ties.passages[:, topics].toarray().round().astype(int)
    people = _round_robin(
        [_people(context, passages.sum(axis=1), whole) for whole in top_level], _HEAT_PEOPLE
    )
    columns = [_column(column) for column in passages[people].T.tolist()]
    rows = zip(people, zip(*columns, strict=True), strict=True)
    return HeatMap(
        tuple(context.ties.subjects[topic].name for topic in topics),
        tuple(
            HeatRow(context.person_ref(context.ties.people[person].id), cells)
            for person, cells in rows
        ),
    )


def _topics(context: ReportContext, interests: Matrix, group: int) -> list[int]:
    """A community's distinctive topics, the most mentioned first."""
    distinctive = {context.columns.get(id) for id in context.top_level[group].topic_ids}
    return [
        topic for topic, amount in ranked(interests, group) if topic in distinctive and amount >= 1
    ]


def _people(context: ReportContext, totals: Numbers, whole: Community) -> list[int]:
    rows = [context.rows[member.id] for member in whole.members]
    return sorted((row for row in rows if totals[row]), key=lambda row: -totals[row])


def _round_robin(lists: Sequence[Sequence[int]], count: int) -> list[int]:
    """The first of each list, then the second of each, up to `count`; given back list by list."""
    owners: dict[int, int] = {}
    for turn in zip_longest(*lists):
        for owner, item in enumerate(turn):
            if item is not None and len(owners) < count:
                owners.setdefault(item, owner)
    return sorted(owners, key=owners.__getitem__)


def _column(passages: list[int]) -> list[Cell]:
    most = max([*passages, _SHADES])
    return [Cell(count, math.ceil(_SHADES * count / most)) for count in passages]
