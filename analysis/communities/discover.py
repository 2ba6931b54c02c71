"""From the ties to described communities, and to their rows for Neo4j."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from corder.analysis.communities.description import Roles, Themes
from corder.analysis.communities.detection import affinity, second_level_labels, top_level_labels
from corder.analysis.communities.matrices import Matrix, Numbers, TieMatrices, groups
from corder.analysis.communities.records import (
    Community,
    Member,
    community_id,
)
from corder.base.settings import CommunitySettings
from corder.graph.rows import Links, Node, Scalar, in_columns

_COPIED = (
    *("label", "level", "rank", "size", "topics", "topic_ids"),
    *("organizations", "organization_ids", "projects", "project_ids"),
)


def discover(ties: TieMatrices, settings: CommunitySettings) -> list[Community]:
    """The communities of both levels. The same ties always give the same communities."""
    if not ties.people:
        return []
    graph = affinity(ties)
    top = top_level_labels(ties, graph, settings)
    if top.max() < 0:
        return []
    top_level = _describe(ties, graph, top, 1, defaultdict(str))
    parents = {member.id: whole.id for whole in top_level for member in whole.members}
    second = second_level_labels(graph, np.where(ties.is_member, top, -1), settings)
    parts = _describe(ties, graph, second, 2, parents)
    return [*top_level, *parts]


def _describe(
    ties: TieMatrices, graph: Matrix, labels: Numbers, level: int, parents: Mapping[str, str]
) -> Sequence[Community]:
    themes = Themes(ties, np.where(ties.is_member, labels, -1))
    roles = Roles(ties, graph, labels, themes.contributions)
    described: list[Community] = []
    titles: set[str] = set()
    found = list(enumerate(groups(labels)))
    found.sort(key=lambda pair: (-ties.is_member[pair[1]].sum(), -len(pair[1]), pair[1][0]))
    for rank, (group, people) in enumerate(found, 1):
        members = roles.members(people)
        topics, organizations, projects = (
            themes.subjects(group, type) for type in ("topic", "organization", "project")
        )
        titles.add(name := themes.label(group, members[0], titles))
        described.append(
            Community(
                id=community_id(level, members[0].id),
                label=name,
                level=level,
                rank=rank,
                size=len(members),
                parent=parents[members[0].id],
                members=members,
                visitors=roles.visitors(group),
                outsiders=roles.outsiders(people),
                topics=tuple(topic.name for topic in topics),
                topic_ids=tuple(topic.id for topic in topics),
                organizations=tuple(organization.name for organization in organizations),
                organization_ids=tuple(organization.id for organization in organizations),
                projects=tuple(project.name for project in projects),
                project_ids=tuple(project.id for project in projects),
                documents=themes.documents(group),
            )
        )
    return described


def as_nodes(communities: list[Community]) -> Iterator[Node]:
    parts: dict[str, list[str]] = {}
    for community in communities:
        parts.setdefault(community.parent, []).append(community.id)
    for community in communities:
        properties = {name: getattr(community, name) for name in _COPIED}
        properties["documents"] = tuple(document.title for document in community.documents)
        properties["document_ids"] = tuple(document.id for document in community.documents)
        people = sorted((*community.everyone, *community.visitors), key=lambda member: member.id)
        links = in_columns((("MEMBER_OF", m.id), _membership(m, community.level)) for m in people)
        if community.id in parts:
            links += (Links("PART_OF", tuple(sorted(parts[community.id])), {}),)
        yield Node(community.id, "Community", properties, links)


def _membership(member: Member, level: int) -> dict[str, Scalar]:
    return {
        "home": member.role in ("core", "peripheral"),
        "level": level,
        "role": member.role,
        "share": member.share,
        "centrality": member.centrality,
    }
