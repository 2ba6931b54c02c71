"""The people through whom one community hears of another."""

import numpy as np

from corder.analysis.communities.matrices import inverse, leading, membership, ranked, within
from corder.analysis.report.records import Broker, Reach
from corder.analysis.report.scene import Scene

_LEAST_SHARE = 0.15
_REACHES = 3
_NAMES = 2


def brokers(scene: Scene, count: int) -> list[Broker]:
    """Those who work the most across communities, while keeping a foot in their own."""
    by_community = (scene.collaboration @ membership(scene.homes).T).tocsr()
    total = by_community.sum(axis=1)
    across = total - within(scene.collaboration, scene.homes).sum(axis=1)
    share = across * inverse(total)
    score = across * share * (1 - share) * (scene.homes >= 0) * (share >= _LEAST_SHARE)
    found = []
    for person in np.argsort(-score, kind="stable")[: min(count, np.count_nonzero(score > 0))]:
        abroad = [pair for pair in ranked(by_community, person) if pair[0] != scene.homes[person]]
        main = leading(abroad[:_REACHES], 0.25)
        reaches = tuple(_reach(scene, person, group) for group, _ in main)
        found.append(Broker(scene.figure(person), float(share[person]), reaches))
    return found


def _reach(scene: Scene, person: int, group: int) -> Reach:
    colleagues = (other for other, _ in ranked(scene.collaboration, person))
    names = [scene.ties.people[other].name for other in colleagues if scene.homes[other] == group]
    return Reach(scene.badges[group], tuple(names[:_NAMES]))
