"""The communities that Neo4j holds."""

from msgspec.structs import replace

from corder.analysis.communities.records import (
    LEVELS,
    Community,
    Person,
    as_people,
    left_outside,
    member_order,
    parse_community_id,
)
from corder.analysis.lookup import find_person
from corder.base.errors import Advice, NotFoundError, UsageError
from corder.base.settings import HIGHEST_RESOLUTION, Algorithm, CommunitySettings
from corder.graph.reader import Graph
from corder.store.corpus import Corpus
from corder.text.words import name_key


def stored_people(graph: Graph) -> list[Person]:
    return graph.memo("people", lambda: as_people(graph.nodes("Person")))


def stored_communities(graph: Graph) -> list[Community]:
    """The communities of both levels, in order of rank."""

    def read() -> list[Community]:
        found = graph.rows("communities", Community)
        peopled = (each for each in map(_by_role, found) if each.members)
        return sorted(peopled, key=lambda each: (each.level, each.rank))

    return graph.memo("communities", read)


def communities(
    graph: Graph,
    usual: CommunitySettings,
    algorithm: Algorithm | None,
    resolution: float | None,
    level: int,
    listed: bool,
) -> list[Community]:
    """The communities of one level. With other than the usual settings, they are found anew."""
    _check_level(level)
    if resolution is not None and not 0 < resolution <= HIGHEST_RESOLUTION:
        raise UsageError(f"Give a resolution above 0 and up to {HIGHEST_RESOLUTION}, such as 2.")
    wanted = CommunitySettings(algorithm or usual.algorithm, resolution or usual.resolution)
    found = stored_communities(graph) if wanted == usual else _detected(graph, wanted)
    chosen = [community for community in found if community.level == level]
    return [replace(community, outsiders=()) for community in chosen] if listed else chosen


def find_community(corpus: Corpus, graph: Graph, name: str, level: int = 1) -> Community:
    """The community with this id, label or member, or with these words in its label."""
    _check_level(level)
    known = stored_communities(graph)
    for community in sorted(known, key=lambda community: community.level != level):
        if name.strip().casefold() in (community.id, community.label.casefold()):
            return community
    level, name = parse_community_id(name.strip()) or (level, name)
    try:
        person = find_person(corpus, name)
    except NotFoundError:
        part = f" {name_key(name)} "
        alike = [c for c in known if c.level == level and part in f" {name_key(c.label)} "]
        if len(alike) != 1:
            raise
        return alike[0]
    for community in known:
        if community.level == level and any(m.id == person.id for m in community.everyone):
            return community
    advice = Advice("{} lists them.", "communities")
    raise NotFoundError(f"{person.name} is in no community.", advice)


def outside_communities(graph: Graph, listed: bool = False) -> list[Person]:
    people = left_outside(stored_people(graph), stored_communities(graph))
    return [person for person in people if not (listed and person.outsider)]


def _detected(graph: Graph, settings: CommunitySettings) -> list[Community]:
    # These import SciPy, which listing the stored communities need not wait for.
    from corder.analysis.communities.discover import discover
    from corder.analysis.communities.matrices import graph_ties

    return discover(graph_ties(graph), settings)


def _by_role(community: Community) -> Community:
    """The community with visitors and outsiders set apart, whom Neo4j gives among its members."""
    everyone = sorted(community.members, key=member_order)
    members = tuple(m for m in everyone if m.role in ("core", "peripheral"))
    return replace(
        community,
        members=members,
        visitors=tuple(m for m in everyone if m.role == "visitor"),
        outsiders=tuple(m for m in everyone if m.role == "outsider"),
    )


def _check_level(level: int) -> None:
    if level not in LEVELS:
        raise UsageError(f"“{level}” is not a level. Choose from 1, 2.")
