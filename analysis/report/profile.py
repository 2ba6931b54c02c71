"""Putting one person's page together."""

import math

from corder.analysis.communities.layout import GREY
from corder.analysis.communities.matrices import inverse, leading, ranked, scale_rows
from corder.analysis.communities.records import KeyDocument
from corder.analysis.report.drawing import draw_circle
from corder.analysis.report.quotes import quote
from corder.analysis.report.records import Figure, Origin, Profile, Quote, Tie
from corder.analysis.report.scene import Scene
from corder.analysis.report.shapes import Circle, Drawing
from corder.analysis.report.sole_holders import sole_holders
from corder.analysis.report.strangers import Matchmaker
from corder.base.entities import Entity, EntityType

_TOPICS = 8
_COLLEAGUES = 8
_FEW = 3
# Ties weaker than this part of the strongest are mostly those of long lists.
_LEAST = 0.15


def profile(scene: Scene, origin: Origin, entity: Entity, listed: bool) -> Profile:
    """`listed` leaves out colleagues who are not the organisation's own."""
    ties, person = scene.ties, scene.rows[entity.id]
    topics = _subjects(scene, person, "topic", _LEAST / 5)
    colleagues = [
        (other, amount)
        for other, amount in leading(ranked(ties.collaboration, person), _LEAST)
        if ties.insiders[other] or not listed
    ][:_COLLEAGUES]
    return Profile(
        origin=origin,
        person=scene.figure(person),
        outsider=ties.people[person].outsider,
        groups=entity.groups,
        documents=ties.people[person].documents,
        role=next((m.role for c in scene.wholes for m in c.members if m.id == entity.id), ""),
        visits=tuple(
            badge
            for badge, whole in zip(scene.badges, scene.wholes, strict=True)
            if any(visitor.id == entity.id for visitor in whole.visitors)
        ),
        circle=_circle(scene, person, colleagues),
        topics=_ties(scene, person, topics[:_TOPICS]),
        colleagues=tuple(ties.people[other] for other, _ in colleagues),
        organizations=_ties(scene, person, _subjects(scene, person, "organization")[:_FEW]),
        projects=_ties(scene, person, _subjects(scene, person, "project")[:_FEW]),
        sole_topics=tuple(h for h in sole_holders(scene) if h.person.id == entity.id)[:_FEW],
        strangers=tuple(Matchmaker(scene).for_person(person, _FEW)),
        quotes=_quotes(scene, entity.id, [topic for topic, _ in topics[:_TOPICS]]),
        key_documents=_documents(scene, person),
    )


def _subjects(
    scene: Scene, person: int, type: EntityType, least: float = _LEAST
) -> list[tuple[int, float]]:
    found = ranked(scene.ties.interests, person)
    return leading([pair for pair in found if scene.ties.subjects[pair[0]].type == type], least)


def _ties(scene: Scene, person: int, subjects: list[tuple[int, float]]) -> tuple[Tie, ...]:
    return tuple(
        Tie(
            scene.ties.subjects[column].name,
            int(scene.ties.passages[person, column]),
            math.sqrt(weight / subjects[0][1]),
        )
        for column, weight in subjects
    )


def _circle(scene: Scene, person: int, colleagues: list[tuple[int, float]]) -> Drawing:
    def dot(figure: Figure, radius: float) -> Circle:
        name = figure.name + "*" * scene.ties.people[scene.rows[figure.id]].outsider
        return Circle(figure.id, name, 0, 0, radius, figure.home.colour if figure.home else GREY)

    around = [(dot(scene.figure(other), 8), amount) for other, amount in colleagues]
    return draw_circle(dot(scene.figure(person), 14), around)


def _quotes(scene: Scene, person: str, topics: list[int]) -> tuple[Quote, ...]:
    """Two, from different documents."""
    found = (quote(scene, [(person, scene.ties.subjects[topic].id)]) for topic in topics)
    by_document: dict[str, Quote] = {}
    for one in filter(None, found):
        by_document.setdefault(one.passage.document, one)
    return tuple(by_document.values())[:2]


def _documents(scene: Scene, person: int) -> tuple[KeyDocument, ...]:
    """Their own pages first, then those that name them most and others least."""
    ties = scene.ties
    prominence = scale_rows(ties.mentions, inverse(ties.mentions.sum(axis=1) ** 0.75))
    found = ranked((prominence + ties.ownership * 2).T.tocsr(), person, 5)
    return tuple(ties.documents[document] for document, _ in found)
