"""The heat map of people by topics, in works."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest

import numpy as np

from corder.analysis.communities.matrices import Numbers
from corder.analysis.report.context import ReportContext
from corder.analysis.report.findings import expertise
from corder.analysis.report.records import Cell, HeatMap, HeatRow

# What one printed page has room for. Each topic may bring two people.
_COMMUNITIES = 10
_PEOPLE = 40
_TOPICS = 20
_SHADES = 5


def heat_map(context: ReportContext) -> HeatMap:
    """The largest communities' main topics, with whoever has done most on each of them."""
    known = context.ties.knowledge
    communities = context.main[:_COMMUNITIES]
    topics = _round_robin(_topics(context, [one.topic_ids for one in communities]))
    if not topics:
        return HeatMap((), ())
    works = known.count[:, topics].toarray().astype(int)
    weights = known.weight[:, topics].toarray()
    # A weight is at most its number of works, so this only breaks ties.
    leaders = (works + weights / (works + 1)).argmax(axis=0).tolist()
    busiest = np.argsort(-np.sqrt(weights).sum(axis=1), kind="stable")[:_PEOPLE].tolist()
    chosen = dict.fromkeys([*leaders, *weights.argmax(axis=0).tolist(), *busiest])
    people = [row for row in chosen if works[row].any()][:_PEOPLE]
    people.sort(key=lambda row: (context.labels[row] < 0, context.labels[row], -works[row].sum()))
    ids = [context.ties.subjects[topic].id for topic in topics]
    found = [
        expertise(context, context.ties.people[row].id, id)
        for row, id in zip(leaders, ids, strict=True)
    ]
    works = works[:, [one is not None for one in found]]
    most = np.maximum(works.max(axis=0), _SHADES)
    rows = (
        HeatRow(context.person_ref(context.ties.people[row].id), _cells(works[row], most))
        for row in people
    )
    return HeatMap(tuple(filter(None, found)), tuple(rows))


def _topics(context: ReportContext, lists: Sequence[Iterable[str]]) -> list[list[int]]:
    """For each list, the columns of its topics on which someone has more than one work."""
    if not lists:
        return []
    most = context.ties.knowledge.count.max(axis=0).toarray().ravel()
    columns = ((context.columns[id] for id in ids if id in context.columns) for ids in lists)
    return [[column for column in own if most[column] > 1] for own in columns]


def _round_robin(lists: Sequence[Sequence[int]]) -> list[int]:
    """The first of each list, then the second of each, while there is room; given list by list."""
    owners: dict[int, int] = {}
    for turn in zip_longest(*lists):
        for owner, item in enumerate(turn):
            if item is not None and len(owners) < _TOPICS:
                owners.setdefault(item, owner)
    return sorted(owners, key=owners.__getitem__)


def _cells(works: Numbers, most: Numbers) -> tuple[Cell, ...]:
    pairs = zip(works.tolist(), most.tolist(), strict=True)
    return tuple(Cell(count, math.ceil(_SHADES * count / top)) for count, top in pairs)
