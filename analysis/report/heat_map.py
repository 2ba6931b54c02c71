"""The core people against the topics of their communities."""

import math
from collections.abc import Sequence
from itertools import zip_longest

from corder.analysis.report.records import Cell, HeatMap, HeatRow
from corder.analysis.report.scene import Scene
from corder.extract import strength

# What one printed page has room for.
_COMMUNITIES = 12
_PEOPLE = 36
_TOPICS = 24
_SHADES = 5


def heat_map(scene: Scene) -> HeatMap:
    """Rows and columns are both grouped by community, so each community is a block."""
    wholes = scene.wholes[:_COMMUNITIES]
    people = _dealt([[scene.rows[m.id] for m in whole.members] for whole in wholes], _PEOPLE)
    topics = _dealt([[scene.columns[id] for id in whole.topic_ids] for whole in wholes], _TOPICS)
    columns = [_column(scene, topic, people) for topic in topics]
    rows = zip(people, zip(*columns, strict=True), strict=False)
    return HeatMap(
        tuple(scene.ties.subjects[topic].name for topic in topics),
        tuple(HeatRow(scene.figure(person), cells) for person, cells in rows),
    )


def _dealt(hands: Sequence[Sequence[int]], count: int) -> list[int]:
    """The first of each list, then the second of each, up to `count`; given back list by list."""
    owners: dict[int, int] = {}
    for turn in zip_longest(*hands):
        for hand, item in enumerate(turn):
            if item is not None and len(owners) < count:
                owners.setdefault(item, hand)
    return sorted(owners, key=owners.__getitem__)


def _column(scene: Scene, topic: int, people: Sequence[int]) -> list[Cell]:
    holders, sums = scene.holders(topic)
    weights = dict(zip(holders.tolist(), strength.weights(sums).tolist(), strict=True))
    passages = dict(zip(holders.tolist(), sums[:, strength.SHARED].tolist(), strict=True))
    most = max(weights.get(person, 0) for person in people) or 1
    # A weight grows with the square of the passages, and the eye should see the passages.
    shades = (math.ceil(_SHADES * math.sqrt(weights.get(person, 0) / most)) for person in people)
    return [Cell(passages.get(p, 0), shade) for p, shade in zip(people, shades, strict=True)]
