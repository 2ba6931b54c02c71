"""Putting the report on the whole organisation together."""

from collections import defaultdict
from collections.abc import Sequence

from scipy import sparse

from corder.analysis.communities.matrices import Matrix
from corder.analysis.communities.partition import SMALLEST
from corder.analysis.communities.records import Community
from corder.analysis.communities.rows import left_outside
from corder.analysis.report.brokers import brokers
from corder.analysis.report.drawing import FEW_PEOPLE, Bonds, draw_map
from corder.analysis.report.heat_map import heat_map
from corder.analysis.report.quotes import quote
from corder.analysis.report.records import Origin, Quote, Report, Section
from corder.analysis.report.scene import Scene
from corder.analysis.report.shapes import Drawing
from corder.analysis.report.sole_holders import sole_holders, varied
from corder.analysis.report.strangers import Matchmaker
from corder.base.history import Change

_ROWS = 10


def overview(scene: Scene, origin: Origin, changes: Sequence[Change], listed: bool) -> Report:
    """`listed` leaves out every name that is not one of the organisation's own."""
    ties, matchmaker = scene.ties, Matchmaker(scene)
    own = [person for person, inside in zip(ties.people, ties.insiders, strict=True) if inside]
    holders = sole_holders(scene)
    return Report(
        origin=origin,
        has_list=ties.has_list,
        people=len(own),
        others=len(ties.people) - len(own),
        map=community_map(scene),
        sections=_sections(scene, listed),
        described=len(scene.main),
        brokers=tuple(brokers(scene, min(_ROWS, max(len(own) // 5, 3)))),
        sole_holders=tuple(varied(holders, each=2))[:_ROWS],
        sole_count=len(holders),
        strangers=tuple(matchmaker.pairs(_ROWS)),
        distant_groups=tuple(matchmaker.groups(_ROWS // 2)),
        heat_map=heat_map(scene),
        outside=tuple(left_outside(own, scene.wholes)),
        changes=_news(scene, changes, listed),
    )


def community_map(scene: Scene) -> Drawing:
    """The organisation's own people, in their communities."""
    if sum(whole.size for whole in scene.main) <= FEW_PEOPLE:
        bonds = _bonds(scene.collaboration + scene.collaboration.T, list(scene.rows))
    else:
        bonds = _bonds(scene.traffic, [whole.id for whole in scene.wholes])
    return draw_map([*scene.main, *(part for part in scene.own if part.parent)], bonds)


def _bonds(matrix: Matrix, ids: Sequence[str]) -> Bonds:
    pairs = sparse.triu(matrix, 1)
    entries = zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True)
    return {(ids[first], ids[second]): amount for first, second, amount in entries if amount}


def _sections(scene: Scene, listed: bool) -> tuple[Section, ...]:
    everyone = {community.id: community.members for community in scene.communities}
    parts = defaultdict(list)
    for community in scene.own:
        parts[community.parent].append(community)
    return tuple(
        Section(
            badge,
            whole,
            () if listed else tuple(m for m in everyone[whole.id] if not scene.is_own(m.id)),
            tuple(part for part in parts[whole.id] if part.topics and part.size >= SMALLEST),
            _evidence(scene, whole) if badge.number <= len(scene.main) else None,
        )
        for badge, whole in zip(scene.badges, scene.wholes, strict=True)
    )


def _evidence(scene: Scene, whole: Community) -> Quote | None:
    pairs = ((member.id, topic) for topic in whole.topic_ids[:3] for member in whole.members[:3])
    return quote(scene, pairs, direct=False)


def _news(scene: Scene, changes: Sequence[Change], listed: bool) -> tuple[Change, ...] | None:
    """The largest changes first. When every entity is new, there was no network to compare with."""
    added = {change.id for change in changes if change.change == "added" and not change.other_id}
    if added >= scene.numbers.keys():
        return None

    def is_news(change: Change) -> bool:
        people = [id for id in (change.id, change.other_id) if id in scene.rows]
        own = all(map(scene.is_own, people))
        return own or not (listed or change.kind == "tie")

    news = (change for change in changes if change.kind != "term" and is_news(change))
    return tuple(sorted(news, key=lambda change: (-change.weight, change.id, change.other_id)))
