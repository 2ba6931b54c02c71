"""Putting the report on the whole organisation together."""

from collections import defaultdict
from collections.abc import Sequence

from corder.analysis.communities.detection import SMALLEST
from corder.analysis.communities.records import Community, left_outside
from corder.analysis.report.brokers import brokers
from corder.analysis.report.context import ReportContext
from corder.analysis.report.heat_map import heat_map
from corder.analysis.report.maps import community_map
from corder.analysis.report.quotes import quote
from corder.analysis.report.records import Provenance, Quote, Report, Section
from corder.analysis.report.sole_holders import sole_holders, varied
from corder.analysis.report.strangers import Matchmaker
from corder.base.history import Change

_ROWS = 10


def overview(
    context: ReportContext, origin: Provenance, changes: Sequence[Change], listed: bool
) -> Report:
    """`listed` leaves out every name that is not one of the organisation's own."""
    ties, matchmaker = context.ties, Matchmaker(context)
    own = [person for person, inside in zip(ties.people, ties.insiders, strict=True) if inside]
    holders = sole_holders(context)
    return Report(
        origin=origin,
        has_list=ties.has_list,
        people=len(own),
        others=len(ties.people) - len(own),
        map=community_map(context),
        sections=_sections(context, listed),
        described=len(context.main),
        brokers=tuple(brokers(context, min(_ROWS, max(len(own) // 5, 3)))),
        sole_holders=tuple(varied(holders, each=2))[:_ROWS],
        sole_count=len(holders),
        strangers=tuple(matchmaker.pairs(_ROWS)),
        distant_groups=tuple(matchmaker.groups(_ROWS // 2)),
        heat_map=heat_map(context),
        outside=tuple(left_outside(own, context.top_level)),
        changes=_news(context, changes, listed),
    )


def _sections(context: ReportContext, listed: bool) -> tuple[Section, ...]:
    everyone = {community.id: community.members for community in context.communities}
    parts = defaultdict(list)
    for community in context.own:
        parts[community.parent].append(community)
    return tuple(
        Section(
            badge,
            whole,
            () if listed else tuple(m for m in everyone[whole.id] if not context.is_own(m.id)),
            tuple(part for part in parts[whole.id] if part.topics and part.size >= SMALLEST),
            _evidence(context, whole) if badge.number <= len(context.main) else None,
        )
        for badge, whole in zip(context.badges, context.top_level, strict=True)
    )


def _evidence(context: ReportContext, whole: Community) -> Quote | None:
    pairs = ((member.id, topic) for topic in whole.topic_ids[:3] for member in whole.members[:3])
    return quote(context, pairs, direct=False)


def _news(
    context: ReportContext, changes: Sequence[Change], listed: bool
) -> tuple[Change, ...] | None:
    """The largest changes first. When every entity is new, there was no network to compare with."""
    added = {change.id for change in changes if change.change == "added" and not change.other_id}
    if added >= context.numbers.keys():
        return None

    def is_news(change: Change) -> bool:
        people = [id for id in (change.id, change.other_id) if id in context.rows]
        own = all(map(context.is_own, people))
        return own or not (listed or change.kind == "tie")

    news = (change for change in changes if change.kind != "term" and is_news(change))
    return tuple(sorted(news, key=lambda change: (-change.weight, change.id, change.other_id)))
