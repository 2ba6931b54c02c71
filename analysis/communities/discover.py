"""From the stored ties to described communities."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from corder.analysis.communities.affinity import affinity
from corder.analysis.communities.matrices import Matrix, Numbers, groups
from corder.analysis.communities.members import Roles
from corder.analysis.communities.partition import second_level, top_level
from corder.analysis.communities.records import Community, community_id
from corder.analysis.communities.themes import Themes
from corder.analysis.communities.ties import Ties
from corder.base.settings.reporting import CommunitySettings


def discover(ties: Ties, settings: CommunitySettings) -> list[Community]:
    """The communities of both levels. The same ties always give the same communities."""
    if not ties.people:
        return []
    graph = affinity(ties)
    top = top_level(graph, settings)
    if top.max() < 0:
        return []
    wholes = _describe(ties, graph, top, 1, defaultdict(str))
    parents = {member.id: whole.id for whole in wholes for member in whole.members}
    parts = _describe(ties, graph, second_level(graph, top, settings), 2, parents)
    return [*wholes, *parts]


def _describe(
    ties: Ties, graph: Matrix, homes: Numbers, level: int, parents: Mapping[str, str]
) -> Sequence[Community]:
    roles, themes = Roles(ties, graph, homes), Themes(ties, homes)
    described: list[Community] = []
    labels: set[str] = set()
    found = list(enumerate(groups(homes)))
    found.sort(key=lambda pair: (-ties.insiders[pair[1]].sum(), -len(pair[1]), pair[1][0]))
    for rank, (group, people) in enumerate(found, 1):
        members = roles.members(people)
        topics, organizations, projects = (
            themes.subjects(group, type) for type in ("topic", "organization", "project")
        )
        labels.add(name := themes.label(group, members[0], labels))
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
