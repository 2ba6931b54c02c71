"""Putting one person's page together."""

import math

from corder.analysis.communities.matrices import inverse, leading, ranked, scale_rows
from corder.analysis.communities.records import KeyDocument
from corder.analysis.report.context import ReportContext
from corder.analysis.report.drawing import Circle, Drawing, draw_circle
from corder.analysis.report.layout import GREY
from corder.analysis.report.quotes import quote
from corder.analysis.report.records import PersonRef, Profile, ProfileTie, Provenance, Quote
from corder.analysis.report.sole_holders import sole_holders
from corder.analysis.report.strangers import Matchmaker
from corder.base.entities import Entity, EntityType

_TOPICS = 8
_COLLEAGUES = 8
_FEW = 3
# Ties weaker than this part of the strongest are mostly those of long lists.
_LEAST = 0.15


def profile(context: ReportContext, origin: Provenance, entity: Entity, listed: bool) -> Profile:
    """`listed` leaves out colleagues who are not the organisation's own."""
    ties, person = context.ties, context.rows[entity.id]
    topics = _subjects(context, person, "topic", _LEAST / 5)
    colleagues = [
        (other, amount)
        for other, amount in leading(ranked(ties.collaboration, person), _LEAST)
        if ties.insiders[other] or not listed
    ][:_COLLEAGUES]
    return Profile(
        origin=origin,
        person=context.person_ref(person),
        outsider=ties.people[person].outsider,
        groups=entity.groups,
        documents=ties.people[person].documents,
        role=next((m.role for c in context.top_level for m in c.members if m.id == entity.id), ""),
        visits=tuple(
            badge
            for badge, whole in zip(context.badges, context.top_level, strict=True)
            if any(visitor.id == entity.id for visitor in whole.visitors)
        ),
        circle=_circle(context, person, colleagues),
        topics=_ties(context, person, topics[:_TOPICS]),
        colleagues=tuple(ties.people[other] for other, _ in colleagues),
        organizations=_ties(context, person, _subjects(context, person, "organization")[:_FEW]),
        projects=_ties(context, person, _subjects(context, person, "project")[:_FEW]),
        sole_topics=tuple(h for h in sole_holders(context) if h.person.id == entity.id)[:_FEW],
        strangers=tuple(Matchmaker(context).for_person(person, _FEW)),
        quotes=_quotes(context, entity.id, [topic for topic, _ in topics[:_TOPICS]]),
        key_documents=_documents(context, person),
    )


def _subjects(
    context: ReportContext, person: int, type: EntityType, least: float = _LEAST
) -> list[tuple[int, float]]:
    found = ranked(context.ties.interests, person)
    return leading([pair for pair in found if context.ties.subjects[pair[0]].type == type], least)


def _ties(
    context: ReportContext, person: int, subjects: list[tuple[int, float]]
) -> tuple[ProfileTie, ...]:
    return tuple(
        ProfileTie(
            context.ties.subjects[column].name,
            int(context.ties.passages[person, column]),
            math.sqrt(weight / subjects[0][1]),
        )
        for column, weight in subjects
    )


def _circle(context: ReportContext, person: int, colleagues: list[tuple[int, float]]) -> Drawing:
    def dot(person_ref: PersonRef, radius: float) -> Circle:
        name = person_ref.name + "*" * context.ties.people[context.rows[person_ref.id]].outsider
        return Circle(
            person_ref.id, name, 0, 0, radius, person_ref.home.colour if person_ref.home else GREY
        )

    around = [(dot(context.person_ref(other), 8), amount) for other, amount in colleagues]
    return draw_circle(dot(context.person_ref(person), 14), around)


def _quotes(context: ReportContext, person: str, topics: list[int]) -> tuple[Quote, ...]:
    """Two, from different documents."""
    found = (quote(context, [(person, context.ties.subjects[topic].id)]) for topic in topics)
    by_document: dict[str, Quote] = {}
    for one in filter(None, found):
        by_document.setdefault(one.passage.document, one)
    return tuple(by_document.values())[:2]


def _documents(context: ReportContext, person: int) -> tuple[KeyDocument, ...]:
    """Their own pages first, then those that name them most and others least."""
    ties = context.ties
    prominence = scale_rows(ties.mentions, inverse(ties.mentions.sum(axis=1) ** 0.75))
    found = ranked((prominence + ties.ownership * 2).T.tocsr(), person, 5)
    return tuple(ties.documents[document] for document, _ in found)
