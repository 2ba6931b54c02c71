import os
import random
import subprocess
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from corder.analysis.communities.detection import affinity
from corder.analysis.communities.matrices import largest
from corder.analysis.communities.records import left_outside
from corder.analysis.report.layout import lay_out
from tests.analysis.communities.planted import (
    document,
    found_in,
    members,
    person,
    planted,
    ties_of,
    topic,
    with_pages,
)

ALGORITHMS = ["leiden", "louvain"]
KEYS = [f"p{number}" for number in range(16)]
WEIGHTS = st.sampled_from([0.01, 0.5, 1.0, 1.0, 40.0])


@st.composite
def networks(draw):
    keys = KEYS[: draw(st.integers(0, len(KEYS)))]
    nodes = [topic(key) for key in "abcd"]
    for key in keys:
        colleagues = draw(st.dictionaries(st.sampled_from(keys), WEIGHTS, max_size=3))
        colleagues.pop(key, None)
        topics = draw(st.dictionaries(st.sampled_from("abcd"), WEIGHTS, max_size=2))
        nodes.append(person(key, colleagues, topics, member=draw(st.integers(0, 3)) > 0))
    return with_pages(nodes)


def clique(keys, weight=1.0):
    return [person(key, {other: weight for other in keys if other != key}) for key in keys]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_planted_teams_are_found_and_named_for_their_own_topics(algorithm):
    found = found_in(planted(teams=6, size=12), algorithm=algorithm)
    assert members(found) == {frozenset(f"t{t}p{n}" for n in range(12)) for t in range(6)}
    for community in found[:6]:
        team = community.members[0].id.removeprefix("person:t")[0]
        assert set(community.topics[:3]) == {f"alpha{team}", f"beta{team}", f"gamma{team}"}
        assert "everything" not in community.label.lower()


def test_a_topic_of_half_the_documents_still_names_the_community_that_wrote_them():
    found = found_in(planted(teams=2, size=40))
    assert [len(community.topics) for community in found if community.level == 1] == [3, 3]


def test_people_who_never_meet_are_joined_by_their_topics():
    nodes = [person(f"{t}{n}", topics={t: 1.0 + n}) for t in "ab" for n in range(4)]
    found = found_in(with_pages([*nodes, topic("a"), topic("b")]))
    assert members(found) == {frozenset(f"{t}{n}" for n in range(4)) for t in "ab"}


def test_one_team_is_one_community_and_a_pair_is_none():
    nodes = with_pages([*clique("abcde"), *clique("xy"), person("z")])
    found = found_in(nodes)
    assert members(found) == members(found, level=2) == {frozenset("abcde")}
    assert found[0].label == "Around A"
    assert [one.name for one in left_outside(ties_of(nodes).people, found)] == ["X", "Y", "Z"]


def test_a_close_pair_with_one_weak_tie_is_not_left_outside():
    pair = [person("x", {"y": 50.0, "a": 0.1}), person("y", {"x": 50.0})]
    assert members(found_in(with_pages([*clique("abcd"), *pair]))) == {frozenset("abcdxy")}


def test_a_go_between_has_one_home_and_visits_the_other():
    between = person("m", {"a": 3.0, "b": 3.0, "c": 3.0, "w": 1.0, "x": 1.0})
    found = found_in(with_pages([*clique("abcd"), *clique("wxyz"), between]))
    assert members(found) == {frozenset("abcdm"), frozenset("wxyz")}
    assert [[visitor.name for visitor in c.visitors] for c in found[:2]] == [[], ["M"]]


def test_outsiders_stand_apart_and_make_no_community():
    def team(members):
        return with_pages(
            [
                person(k, dict.fromkeys({*"abcdef"} - {k}, 1.0), member=k in members)
                for k in "abcdef"
            ]
        )

    whole = found_in(team("def"))[0]
    assert (whole.id, whole.size) == ("community:1:d", 3)
    assert [m.role for m in whole.everyone] == ["core", "core", "peripheral", *["outsider"] * 3]
    assert found_in(team("ef")) == []


def test_those_who_share_only_schedules_are_no_community():
    speakers = [f"s{number}" for number in range(20)]
    nodes = [*map(person, speakers), document("monday", speakers), document("tuesday", speakers)]
    assert members(found_in([*with_pages(clique("abcd")), *nodes])) == {frozenset("abcd")}


def test_a_label_needs_the_work_of_several_members():
    others = {key: dict.fromkeys({*"abcd"} - {key}, 1.0) for key in "abcd"}
    topics = {"a": {"hobby": 9.0}, "b": {"kelp": 0.5}, "c": {"kelp": 0.5}, "d": {}}
    nodes = [topic("hobby"), topic("kelp"), *(person(k, others[k], topics[k]) for k in "abcd")]
    assert found_in(with_pages(nodes))[0].label == "Kelp"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_higher_resolution_gives_smaller_communities(algorithm):
    nodes = planted(teams=8, size=10, strays=6)
    low, high = (found_in(nodes, algorithm=algorithm, resolution=r) for r in (1, 12))
    assert len(members(low)) == 8
    assert members(high) != members(low)
    assert all(any(part <= team for team in members(low)) for part in members(high))


@given(networks(), st.sampled_from(ALGORITHMS))
def test_communities_are_connected_nested_and_lose_nobody(nodes, algorithm):
    found, ties = found_in(nodes, algorithm=algorithm), ties_of(nodes)
    top_level = {c.id: {member.id for member in c.members} for c in found if c.level == 1}
    outside = left_outside(ties.people, found)
    for level in (1, 2):
        housed = [member for c in found if c.level == level for member in c.everyone]
        wanted = (p.id for p in ties.people if level == 1 or not p.outsider)
        given = (p.id for p in (*housed, *outside) if level == 1 or not p.outsider)
        assert Counter(given) == Counter(wanted)
    graph = networkx.from_scipy_sparse_array(affinity(ties)) if found else None
    rows = {known.id: row for row, known in enumerate(ties.people)}
    for community in found:
        ids = {member.id for member in community.members}
        assert community.size == len(ids) and not any(m.outsider for m in community.members)
        if not community.parent:
            assert networkx.is_connected(graph.subgraph(rows[m.id] for m in community.everyone))
        assert ids <= top_level[community.parent or community.id]
        assert ids.isdisjoint(visitor.id for visitor in community.visitors)
        assert community.members[0].role == "core"
    assert len({(c.level, c.label) for c in found}) == len({c.id for c in found}) == len(found)


@given(networks(), st.randoms(use_true_random=False), st.sampled_from(ALGORITHMS))
def test_the_order_of_nodes_and_links_changes_nothing(nodes, rng, algorithm):
    assert found_in(shuffled(nodes, rng), algorithm=algorithm) == found_in(
        nodes, algorithm=algorithm
    )


def shuffled(nodes, rng):
    def reordered(links):
        order = rng.sample(range(len(links.others)), len(links.others))
        columns = {name: tuple(row[at] for at in order) for name, row in links.properties.items()}
        return type(links)(links.type, tuple(links.others[at] for at in order), columns)

    nodes = [type(n)(n.id, n.label, n.properties, tuple(map(reordered, n.links))) for n in nodes]
    return rng.sample(nodes, len(nodes))


def test_another_process_with_another_hash_seed_finds_the_same():
    script = (
        "from tests.analysis.communities.planted import *; print(found_in(planted(9, 30, 4, 9)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONHASHSEED": "4711"},
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.strip() == str(found_in(shuffled(planted(9, 30, 4, 9), random.Random(1))))


def test_a_topic_that_everyone_shares_does_not_link_every_pair():
    nodes = [topic("a"), *(person(f"p{n}", topics={"a": 1.0}) for n in range(1000))]
    assert affinity(ties_of(nodes)).nnz <= 20 * 1000


@given(st.lists(st.lists(st.integers(0, 3), min_size=6, max_size=6), min_size=1), st.integers(1, 6))
def test_the_largest_entries_are_kept_and_the_lower_column_wins(rows, count):
    kept = largest(sparse.csr_array(np.array(rows, float)), count).toarray()
    for row, result in zip(rows, kept.tolist(), strict=True):
        best = sorted(range(6), key=lambda column: -row[column])[:count]
        assert result == [value * (column in best) for column, value in enumerate(row)]


@pytest.mark.parametrize(
    ("teams", "size", "outside"), [(0, 0, 3), (1, 4, 0), (5, 8, 9), (70, 12, 200)]
)
def test_the_layout_seats_everyone_in_their_own_disc_and_nothing_overlaps(teams, size, outside):
    found = found_in(planted(teams, size))
    layout = lay_out(found, [f"person:x{number}" for number in range(outside)])
    assert len(layout.places) == teams * size + outside
    discs = {disc.community: (complex(disc.x, disc.y), disc.radius) for disc in layout.discs}
    for (one, radius), (other, reach) in combinations(discs.values(), 2):
        assert abs(one - other) > radius + reach
    points = np.array([complex(place.x, place.y) for place in layout.places.values()])
    assert np.sum(np.abs(points[:, None] - points) < 0.8) == len(points)
    for id, (centre, radius) in discs.items():
        inside = [place.community == id for place in layout.places.values()]
        assert (np.abs(points - centre) < radius).tolist() == inside
