"""Communities as the rows that Neo4j holds, and back."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from corder.analysis.communities.records import (
    ROLES,
    Community,
    KeyDocument,
    Member,
    Person,
    Role,
)
from corder.cypher import statement
from corder.graph.connection import Connection
from corder.graph.difference import each_link, in_columns
from corder.graph.rows import Label, Links, Node, Scalar
from corder.graph.staging import Staging

_COPIED = (
    *("label", "level", "rank", "size", "topics", "topic_ids"),
    *("organizations", "organization_ids", "projects", "project_ids"),
)


def as_nodes(communities: list[Community]) -> Iterator[Node]:
    parts: dict[str, list[str]] = {}
    for community in communities:
        parts.setdefault(community.parent, []).append(community.id)
    for community in communities:
        properties = {name: getattr(community, name) for name in _COPIED}
        properties["documents"] = tuple(document.title for document in community.documents)
        properties["document_ids"] = tuple(document.id for document in community.documents)
        people = sorted((*community.members, *community.visitors), key=lambda member: member.id)
        links = in_columns((("MEMBER_OF", m.id), _membership(m, community.level)) for m in people)
        if community.id in parts:
            links += (Links("PART_OF", tuple(sorted(parts[community.id])), {}),)
        yield Node(community.id, "Community", properties, links)


def stored_people(staging: Staging) -> dict[str, Person]:
    nodes = [Node(node.id, node.label, node.properties) for node in staging.nodes("Person")]
    has_list = any(node.properties["listed"] for node in nodes)
    return {node.id: person(node, has_list) for node in nodes}


def stored_communities(staging: Staging, people: Mapping[str, Person]) -> list[Community]:
    """The communities of both levels, as they were last published."""
    nodes = list(staging.nodes("Community"))
    parents = {
        part: node.id
        for node in nodes
        for links in node.links
        if links.type == "PART_OF"
        for part in links.others
    }
    found = (_community(node, parents.get(node.id, ""), people, staging) for node in nodes)
    return sorted(found, key=lambda community: (community.level, community.rank))


def left_outside(people: Iterable[Person], communities: Iterable[Community]) -> list[Person]:
    """Those with no home, the organisation's own and the most often named first."""
    housed = {member.id for community in communities for member in community.members}
    outside = (person for person in people if person.id not in housed)
    return sorted(outside, key=lambda person: (person.outsider, -person.documents, person.id))


def held_rows(graph: Connection, label: Label) -> Iterator[Node]:
    """What Neo4j holds under a label, with the relationships that communities come from."""
    names = {
        "Person": ("RELATED_TO", "weight", "cooccurrences", "collaboration"),
        "Document": ("MENTIONED_IN", "count", "author", "subject"),
    }
    type, *columns = names.get(label, ("",))
    for row in graph.read(statement("community_rows"), label=label, type=type, columns=columns):
        others = tuple(other for other, _ in row["links"])
        values = zip(*(values for _, values in row["links"]), strict=True)
        links = Links(type, others, dict(zip(columns, values, strict=False)))
        yield Node(row["node"]["id"], label, row["node"], (links,))


def member_order(member: Member) -> tuple[object, ...]:
    return ROLES.index(member.role), member.outsider, -member.centrality, -member.share, member.id


def member(person: Person, role: Role, share: float, centrality: float) -> Member:
    known = (person.id, person.name, person.outsider, person.documents)
    return Member(*known, role, share, centrality)


def person(node: Node, has_list: bool) -> Person:
    known: Mapping[str, Any] = node.properties
    return Person(node.id, known["name"], has_list and not known["listed"], known["documents"])


def key_document(node: Node) -> KeyDocument:
    known: Mapping[str, Any] = node.properties
    return KeyDocument(node.id, known["title"], known["url"], known.get("date", ""))


def _membership(member: Member, level: int) -> dict[str, Scalar]:
    return {
        "home": member.role != "visitor",
        "level": level,
        "role": member.role,
        "share": member.share,
        "centrality": member.centrality,
    }


def _community(
    node: Node, parent: str, people: Mapping[str, Person], staging: Staging
) -> Community:
    known: Mapping[str, Any] = node.properties
    links: Iterable[tuple[tuple[str, str], Mapping[str, Any]]] = each_link(node.links)
    everyone = [
        member(people[id], link["role"], link["share"], link["centrality"])
        for (type, id), link in links
        if type == "MEMBER_OF"
    ]
    everyone.sort(key=member_order)
    return Community(
        id=node.id,
        parent=parent,
        members=tuple(m for m in everyone if m.role != "visitor"),
        visitors=tuple(m for m in everyone if m.role == "visitor"),
        documents=tuple(map(key_document, filter(None, map(staging.get, known["document_ids"])))),
        **{name: known[name] for name in _COPIED},
    )
