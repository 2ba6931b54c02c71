import math

import pytest

from corder import CorderError
from tests.projects import corder, corder_json


def test_the_terms_of_each_tie_add_up_to_its_stored_weight(demo):
    stored = demo.cypher(
        "MATCH (:Person {name: 'Tomas Brekke'})-[tie:RELATED_TO]->(other) "
        "RETURN other.id AS id, tie.weight AS weight, tie.cooccurrences AS shared"
    ).rows
    assert len(stored) > 20
    for tie in stored:
        why = demo.why("Tomas Brekke", tie["id"], limit=0)
        assert len(why.contributions) == why.cooccurrences == tie["shared"]
        assert sum(row.weight for row in why.contributions) == pytest.approx(tie["weight"])
        for row in why.contributions:
            counts = (1 + math.log2(row.first_mentions)) * (1 + math.log2(row.second_mentions))
            assert row.strength == pytest.approx(row.relevance * counts / row.distance)


def test_why_quotes_where_the_two_stand_closest(demo):
    why = demo.why("Ida Norvell", "ocean acidification", limit=1)
    (row,) = why.contributions
    assert {mark.entity for mark in row.passage.marks} == {why.first_id, why.second_id}
    assert why.score == pytest.approx(demo.related("Ida Norvell", type="topic")[0].score)
    met = {row.id for row in demo.related("Femi Adeyemo", method="cooccurrence", limit=0)}
    unmet = next(topic.id for topic in demo.entities("topic") if topic.id not in met)
    assert demo.why("Femi Adeyemo", unmet).contributions == ()
    with pytest.raises(CorderError, match="two entities"):
        demo.why("Ida Norvell", "Norvell, Ida")


@pytest.mark.parametrize("method", ["corder", "cooccurrence"])
def test_related_to_several_starts_with_what_they_share(demo, method):
    both = ("Ida Norvell", "Wen Okafor")
    rows = demo.related(both, type="person", method=method, limit=0)
    assert (rows[0].name, rows[0].via) == ("Tomas Brekke", both)
    assert not {row.name for row in rows} & set(both)


def test_more_hops_reach_further_and_say_through_what(demo):
    near = {row.id for row in demo.related("harmful algal blooms", limit=0)}
    far = demo.related("harmful algal blooms", hops=2, limit=0)
    assert near < {row.id for row in far}
    assert all(bool(row.via) == (row.id not in near) for row in far)
    assert far[0].name == "Niamh Costigan"
    assert sum(row.score for row in far) < 1


def test_a_path_goes_through_colleagues_and_not_through_the_staff_list(demo):
    steps = demo.path("Henrik Solvang", "Samuel Osei")
    assert "Amara Diallo" in [step.name for step in steps]
    assert all(step.closeness > 0.1 for step in steps[1:])
    assert [step.name for step in demo.path("Ida Norvell", "Ida Norvell")] == ["Ida Norvell"]
    assert demo.path("microplastics", "Wen Okafor")[0].type == "topic"


def test_similar_finds_someone_with_the_same_interest_whom_they_have_not_met(demo):
    peers = demo.similar("Hana Sedláková", limit=0)
    strangers = [peer for peer in peers if not peer.works_with]
    stranger = {peer.name: peer for peer in strangers[:2]}["Andrés Villalba"]
    assert stranger.interests[0] == "microplastics"
    assert peers[0].works_with
    back = {peer.name: peer.score for peer in demo.similar("Andrés Villalba", limit=0)}
    assert back["Hana Sedláková"] == pytest.approx(stranger.score)


def test_a_team_covers_each_topic_once_and_names_what_it_cannot(demo):
    topics = ["ocean acidification", "harmful algal blooms", "gliders", "basket weaving"]
    team = demo.team(topics)
    assert sorted(topic for one in team.members for topic in one.topics) == sorted(topics[:3])
    assert team.uncovered == ("basket weaving",)
    assert "Niamh Costigan" in [member.name for member in team.members]
    assert all(len(member.evidence) == len(member.topics) for member in team.members)
    assert demo.team("basket weaving").members == ()


def test_the_commands(demo):
    folder, pair = demo.project.folder, ("Ida Norvell", "Tomas Brekke")
    rows = corder_json(folder, "why", *pair, "--limit", 0)
    assert sum(row["weight"] for row in rows) == pytest.approx(demo.why(*pair).weight)
    assert "*Ida Norvell*" in corder(folder, "why", *pair).stdout
    assert "Tomas Brekke" in corder(folder, "path", *pair).stdout
    assert "works_with" in corder(folder, "similar", pair[0]).stdout
    assert "via" in corder(folder, "related", *pair).stdout
    assert "“zzz”" in corder(folder, "team", "gliders", "zzz").stderr
