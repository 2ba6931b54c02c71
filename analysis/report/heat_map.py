"""The topics of the largest communities, and the people who have most to do with them."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from corder.analysis.communities.matrices import Matrix, Numbers, membership, ranked
from corder.analysis.communities.records import Community
from corder.analysis.report.context import ReportContext
from corder.analysis.report.records import Cell, HeatMap, HeatRow

# What one printed page has room for.
_COMMUNITIES = 10
_PEOPLE = 36
_TOPICS = 24
_SHADES = 5


def heat_map(context: ReportContext) -> HeatMap:
    """Rows and columns are both grouped by community, so each community is a block."""
    top_level = context.main[:_COMMUNITIES]
    interests = (membership(context.labels) @ context.credit).tocsr()
    topics = _dealt(
        [_topics(context, interests, group) for group in range(len(top_level))], _TOPICS
    )
    if not topics:
        return HeatMap((), ())
    credit = context.credit[:, topics].toarray().round().astype(int)
    people = _dealt([_people(context, credit.sum(axis=1), whole) for whole in top_level], _PEOPLE)
    columns = [_column(column) for column in credit[people].T.tolist()]
    rows = zip(people, zip(*columns, strict=True), strict=True)
    return HeatMap(
        tuple(context.ties.subjects[topic].name for topic in topics),
        tuple(HeatRow(context.person_ref(person), cells) for person, cells in rows),
    )


def _topics(context: ReportContext, interests: Matrix, group: int) -> list[int]:
    """Of those that set the community apart, the most mentioned first."""
    telling = {context.columns[id] for id in context.top_level[group].topic_ids}
    return [topic for topic, amount in ranked(interests, group) if topic in telling and amount >= 1]


def _people(context: ReportContext, totals: Numbers, whole: Community) -> list[int]:
    rows = [context.rows[member.id] for member in whole.members]
    return sorted((row for row in rows if totals[row]), key=lambda row: -totals[row])


def _dealt(hands: Sequence[Sequence[int]], count: int) -> list[int]:
    """The first of each list, then the second of each, up to `count`; given back list by list."""
    owners: dict[int, int] = {}
    for turn in zip_longest(*hands):
        for hand, item in enumerate(turn):
            if item is not None and len(owners) < count:
                owners.setdefault(item, hand)
    return sorted(owners, key=owners.__getitem__)


def _column(mentions: list[int]) -> list[Cell]:
    most = max([*mentions, _SHADES])
    return [Cell(count, math.ceil(_SHADES * count / most)) for count in mentions]
