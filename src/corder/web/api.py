"""The JSON API. It only reads, and each function's docstring is its description in OpenAPI."""

from typing import Annotated, Literal

from fastapi import Query
from pydantic import StringConstraints

from corder.analysis.communities.records import Community
from corder.analysis.entities import Card, EntityRow, NamingDocument
from corder.analysis.network.records import Peer, Period, Related, Step, Team, Why
from corder.analysis.profiles import Profile
from corder.analysis.search.records import Expert, Hit, Interpretation, Method, Passage
from corder.base.entities import EntityType
from corder.web.openapi import Page, Paging, Ranks, Totals, endpoint, router
from corder.web.parameters import LONGEST_TEXT, MOST_TOPICS, Opened, Rows

__all__ = ["router"]


def _text(description: str, shortest: int = 1) -> object:
    return Query(min_length=shortest, max_length=LONGEST_TEXT, description=description)


Name = Annotated[str, _text("A name, a part of one, or an id.")]
Words = Annotated[str, _text("A question or any words, as for `corder experts`.")]
Start = Annotated[str, _text("How a word of the name begins.", 0)]
Group = Annotated[str, _text("A group on the list of people.", 0)]
Organization = Annotated[str, _text("Only people affiliated with this organization.", 0)]
Since = Annotated[str, _text("Only documents from this year, month or day on.", 0)]
Topics = Annotated[
    list[Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_TEXT)]],
    Query(min_length=1, max_length=MOST_TOPICS, description="Repeat it for each topic."),
]


@endpoint("/experts")
def experts(
    network: Opened,
    q: Words,
    page: Ranks,
    group: Group = "",
    organization: Organization = "",
    since: Since = "",
    listed: bool = False,
    method: Method = "best",
) -> Page[Expert]:
    """The people who know most about any words, with the passages that show it."""
    narrowed = (group or None, method, organization or None, since or None, listed)
    return page.of(network.experts(q, *narrowed, limit=page.end))


@endpoint("/evidence")
def evidence(
    network: Opened, name: Name, q: Words, page: Ranks, since: Since = ""
) -> Page[Passage]:
    """All that makes one person an expert on a query."""
    return page.of(network.evidence(name, q, since or None, page.end))


@endpoint("/interpret")
def interpret(network: Opened, q: Words, since: Since = "") -> Interpretation:
    """How a query is read: its topics, its spelling, and what it misses."""
    return network.interpret(q, since or None)


@endpoint("/search")
def search(network: Opened, q: Words, page: Ranks, since: Since = "") -> Page[Hit]:
    """The documents about any words."""
    return page.of(network.search(q, since or None, page.end))


@endpoint("/entities")
def entities(
    network: Opened, page: Paging, start: Start = "", type: EntityType | None = None
) -> Page[EntityRow]:
    """People, organizations, projects and topics, the most mentioned first."""
    return page.starting(network.browse(start, type, page.limit + 1, page.offset))


@endpoint("/entity")
def entity(network: Opened, name: Name) -> Card:
    """One entity, with its groups and communities."""
    return network.card(name)


@endpoint("/profile")
def profile(network: Opened, name: Name, limit: Rows = 10) -> Profile:
    """An entity's topics, people, projects and organizations, each with the works behind it."""
    return network.profile(name, limit)


@endpoint("/documents")
def documents(network: Opened, name: Name, page: Paging) -> Page[NamingDocument]:
    """The documents that name an entity."""
    return page.starting(network.documents(name, page.limit + 1, page.offset))


@endpoint("/related")
def related(
    network: Opened, name: Name, page: Paging, type: EntityType | None = None
) -> Page[Related]:
    """An entity's ties, grouped by type, the strongest first."""
    return page.of(network.related(name, type, limit=0))


@endpoint("/why")
def why(network: Opened, first: Name, second: Name, limit: Rows = 10) -> Why:
    """The passages that make up the tie between two entities."""
    return network.why(first, second, limit)


@endpoint("/similar")
def similar(network: Opened, name: Name, page: Ranks) -> Page[Peer]:
    """People with the same interests as this one."""
    return page.of(network.similar(name, page.end))


@endpoint("/path")
def path(network: Opened, first: Name, second: Name) -> list[Step]:
    """The strongest chain of introductions. It is empty if there is none."""
    return network.path(first, second)


@endpoint("/team")
def team(
    network: Opened,
    topic: Topics,
    group: Group = "",
    since: Since = "",
    listed: bool = False,
    outsiders: bool = False,
) -> Team:
    """A few people who between them cover the topics."""
    return network.team(topic, group or None, since or None, listed, outsiders)


@endpoint("/timeline")
def timeline(network: Opened, name: Name, type: EntityType | None = None) -> list[Period]:
    """An entity's strongest ties, year by year."""
    return network.timeline(name, type)


@endpoint("/communities")
def communities(network: Opened, page: Paging, level: Literal["1", "2"] = "1") -> Page[Community]:
    """The communities of practice. Level 2 holds the parts of those at level 1."""
    return page.of(network.communities(level=int(level), limit=page.end))


@endpoint("/community")
def community(network: Opened, name: Name) -> Community:
    """The community with this id or label, or the home of the person with this name."""
    return network.community(name)


@endpoint("/status")
def status(network: Opened) -> Totals:
    """How much the network holds."""
    now = network.status()
    return Totals(now.documents, now.entities, now.relations, now.types)
