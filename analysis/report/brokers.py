"""The people through whom one community hears of another."""

import numpy as np

from corder.analysis.communities.matrices import inverse, leading, membership, ranked, within
from corder.analysis.report.context import ReportContext
from corder.analysis.report.records import Broker, Reach

_LEAST_SHARE = 0.15
_REACHES = 3
_NAMES = 2


def brokers(context: ReportContext, count: int) -> list[Broker]:
    """Those who work the most across communities, while keeping a foot in their own."""
    by_community = (context.collaboration @ membership(context.labels).T).tocsr()
    total = by_community.sum(axis=1)
    across = total - within(context.collaboration, context.labels).sum(axis=1)
    share = across * inverse(total)
    score = across * share * (1 - share) * (context.labels >= 0) * (share >= _LEAST_SHARE)
    found = []
    for person in np.argsort(-score, kind="stable")[: min(count, np.count_nonzero(score > 0))]:
        abroad = [
            pair for pair in ranked(by_community, person) if pair[0] != context.labels[person]
        ]
        main = leading(abroad[:_REACHES], 0.25)
        reaches = tuple(_reach(context, person, group) for group, _ in main)
        found.append(Broker(context.person_ref(person), float(share[person]), reaches))
    return found


def _reach(context: ReportContext, person: int, group: int) -> Reach:
    colleagues = (other for other, _ in ranked(context.collaboration, person))
    names = [
        context.ties.people[other].name for other in colleagues if context.labels[other] == group
    ]
    return Reach(context.badges[group], tuple(names[:_NAMES]))
