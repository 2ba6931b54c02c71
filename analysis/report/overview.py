"""What the report on the whole organisation says, and what one person's page does."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from msgspec.structs import replace

from corder.analysis.communities.detection import SMALLEST
from corder.analysis.communities.records import Community, left_outside
from corder.analysis.profiles import Profile, StatedTie, profile
from corder.analysis.report import findings
from corder.analysis.report.context import ReportContext
from corder.analysis.report.heat_map import heat_map
from corder.analysis.report.maps import community_map
from corder.analysis.report.records import Expertise, PersonReport, Provenance, Report, Section
from corder.base.entities import Entity
from corder.base.errors import Advice, NotFoundError
from corder.base.history import Change

_ROWS = 10
# What one printed page has room for.
_TIES, _FEW = 6, 2


def overview(
    context: ReportContext, origin: Provenance, changes: Sequence[Change], outsiders: bool
) -> Report:
    """The report. Only with `outsiders` does it name any who are not the organisation's own."""
    ties = context.ties
    own = [person for person, inside in zip(ties.people, ties.is_member, strict=True) if inside]
    holders = findings.sole_expert_rows(context)
    return Report(
        origin=origin,
        has_list=ties.has_list,
        people=len(own),
        others=len(ties.people) - len(own),
        map=community_map(context),
        sections=_sections(context, outsiders),
        described=len(context.main),
        brokers=tuple(findings.brokers(context, _ROWS)),
        sole_holders=tuple(islice(findings.sole_experts(context, holders, _FEW), _ROWS)),
        sole_count=len(holders),
        strangers=tuple(islice(findings.strangers(context), _ROWS)),
        distant_groups=tuple(islice(findings.distant_groups(context), _ROWS // 2)),
        heat_map=heat_map(context),
        outside=tuple(left_outside(own, context.top_level)),
        changes=_news(context, changes, outsiders),
    )


def person_report(
    context: ReportContext, origin: Provenance, person: Entity, outsiders: bool
) -> PersonReport:
    """One person's page. Its colleagues are the organisation's own, unless `outsiders`."""
    if person.id not in context.rows:
        raise NotFoundError(f"{person.name} is not in Neo4j.", Advice("Run {}.", "refresh"))
    whole = profile(context.corpus, context.graph, person.id, _TIES)
    theirs = [row for row in findings.sole_expert_rows(context) if row.id == person.id]
    return PersonReport(
        origin,
        whole if outsiders else _without_outsiders(context, whole),
        context.person_ref(person.id).home,
        tuple(findings.sole_experts(context, theirs, _TIES)),
        tuple(islice(findings.strangers(context, person.id), _FEW)),
    )


def _without_outsiders(context: ReportContext, whole: Profile) -> Profile:
    years = (
        replace(year, people=tuple(one for one in year.people if context.is_own(one.id)))
        for year in whole.years
    )
    people = (one for one in whole.people if not one.outsider)
    return replace(whole, people=tuple(people), years=tuple(years))


def _sections(context: ReportContext, outsiders: bool) -> tuple[Section, ...]:
    parts = defaultdict(list)
    for community in context.communities:
        parts[community.parent].append(community)
    return tuple(
        Section(
            badge,
            whole,
            whole.outsiders if outsiders else (),
            tuple(part for part in parts[whole.id] if part.topics and part.size >= SMALLEST),
            _evidence(context, whole) if badge.number <= len(context.main) else (),
            None if whole.topics else _joint_work(context, whole),
        )
        for badge, whole in zip(context.badges, context.top_level, strict=True)
    )


def _evidence(context: ReportContext, whole: Community) -> tuple[Expertise, ...]:
    topics = zip(whole.topic_ids, whole.topics, strict=True)
    in_label = [
        id for id, name in topics if name.casefold() in whole.label.casefold().split(" and ")
    ]
    found = (findings.leading_member(context, whole, id) for id in in_label or whole.topic_ids[:1])
    return tuple(filter(None, found))


def _joint_work(context: ReportContext, whole: Community) -> tuple[str, StatedTie] | None:
    rows = [context.rows[member.id] for member in whole.members]
    pairs = context.ties.worked[rows][:, rows]
    first, second = (whole.members[at] for at in divmod(int(pairs.argmax()), len(rows)))
    tie = context.stated(first.id, second.id)
    return (first.name, tie) if tie else None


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
