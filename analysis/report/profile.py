"""Putting one person's page together."""

import math

from corder.analysis.communities.matrices import inverse, leading, ranked, scale_rows
from corder.analysis.communities.records import KeyDocument
from corder.analysis.report.context import ReportContext
from corder.analysis.report.drawing import Drawing, draw_ego_network
from corder.analysis.report.findings import sole_experts, strangers_of
from corder.analysis.report.layout import GREY
from corder.analysis.report.quotes import quote
from corder.analysis.report.records import Profile, ProfileTie, Provenance, Quote
from corder.base.entities import Entity, EntityType
from corder.base.errors import Advice, NotFoundError

_TOPICS = 8
_COLLEAGUES = 8
_FEW = 3
# What is left of one printed page.
_MAP_HEIGHT = 300
# Ties weaker than this part of the strongest are mostly those of long lists.
_LEAST = 0.15


def profile(context: ReportContext, origin: Provenance, entity: Entity, outsiders: bool) -> Profile:
    """One person's profile. Its colleagues are the organisation's own, unless `outsiders`."""
    if entity.id not in context.rows:
        raise NotFoundError(f"{entity.name} is not in Neo4j.", Advice("Run {}.", "refresh"))
    ties, person = context.ties, context.rows[entity.id]
    topics = _subjects(context, person, "topic", _LEAST / 5)
    colleagues = [
        (other, amount)
        for other, amount in ranked(ties.worked, person)
        if ties.is_member[other] or outsiders
    ][:_COLLEAGUES]
    number = context.corpus.numbers().get(entity.id, 0)
    return Profile(
        origin=origin,
        person=context.person_ref(entity.id),
        outsider=ties.people[person].outsider,
        title=entity.title or context.corpus.facts.detail(number, "title"),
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
        sole_topics=tuple(h for h in sole_experts(context) if h.person.id == entity.id)[:_FEW],
        strangers=tuple(strangers_of(context, entity.id)[:_FEW]),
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
    def dot(row: int) -> tuple[str, str, str]:
        known = context.ties.people[row]
        home = context.person_ref(known.id).home
        return known.id, known.name + "*" * known.outsider, home.colour if home else GREY

    ring = [
        (dot(other), math.sqrt(amount / (colleagues[0][1] or 1))) for other, amount in colleagues
    ]
    return draw_ego_network(dot(person), ring, height=_MAP_HEIGHT).drawing


def _quotes(context: ReportContext, person: str, topics: list[int]) -> tuple[Quote, ...]:
    """Two quotations, from different documents."""
    found = (quote(context, [(person, context.ties.subjects[topic].id)]) for topic in topics)
    by_document: dict[str, Quote] = {}
    for one in filter(None, found):
        by_document.setdefault(one.passage.document, one)
    return tuple(by_document.values())[:2]


def _documents(context: ReportContext, person: int) -> tuple[KeyDocument, ...]:
    """The person's key documents: their own pages, then those that are most about them."""
    ties = context.ties
    prominence = scale_rows(ties.mentions, inverse(ties.mentions.sum(axis=1) ** 0.75))
    found = ranked((prominence + ties.ownership * 2).T.tocsr(), person, 5)
    return tuple(ties.documents[document] for document, _ in found)
