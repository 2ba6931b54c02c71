import csv
import io

import pytest

from corder import CorderError
from corder.analysis.communities.discover import discover
from corder.analysis.communities.matrices import graph_ties
from tests.projects import corder, corder_json

GROUPS = {
    "ocean acidification": "Norvell Brekke Brändel Sedláková Adeyemo Quiroga",
    "sonar mapping": "Okafor Meulen Tanemura Aasland Monteiro Whitlock",
    "environmental DNA": "Ferrante Diallo El-Masri Costigan Dufresne Solvang",
    "ocean modelling": "Raman Eklund Villalba Zhou Wrona Osei",
}


def surnames(community):
    """Of those who are named more than once."""
    return frozenset(
        member.name.split()[-1] for member in community.members if member.documents > 1
    )


@pytest.mark.parametrize("algorithm", ["leiden", "louvain"])
def test_the_four_groups_are_found_with_their_topics(demo, algorithm):
    found = {surnames(community): community for community in demo.communities(algorithm)}
    assert found.keys() == {frozenset(names.split()) for names in GROUPS.values()}
    for topic, names in GROUPS.items():
        assert topic in found[frozenset(names.split())].topics


def test_a_community_has_its_project_its_page_and_its_visitor(demo):
    robotics = demo.community("Wen Okafor")
    assert "DeepChart" in robotics.projects
    assert "Marine Robotics Group" in [document.title for document in robotics.documents]
    assert robotics.visitors[0].name == "Tomas Brekke"


def test_what_is_stored_is_what_the_network_in_neo4j_gives(demo):
    ties = demo._stores.from_graph(lambda _, graph: graph_ties(graph))
    stored = demo.communities() + demo.communities(level=2)
    assert discover(ties, demo.settings.communities) == stored


def test_cypher_tells_homes_from_visits_and_parts_from_wholes(demo):
    homes = demo.cypher(
        """MATCH (p:Person)-[:MEMBER_OF {home: true, level: 2}]->(:Community)-[:PART_OF]->(c)
        MATCH (p)-[:MEMBER_OF {home: true}]->(c)
        RETURN c.id AS id, c.label AS label, c.size AS size, count(p) AS people"""
    )
    expected = {(c.id, c.label, c.size, c.size) for c in demo.communities()}
    assert {tuple(row.values()) for row in homes.rows} == expected
    visits = demo.cypher(
        """MATCH (:Person {name: 'Amara Diallo'})-[:MEMBER_OF {home: false, level: 1}]->(c)
        RETURN c.id AS id"""
    )
    assert visits.rows == [{"id": demo.community("Priya Raman").id}]


def test_a_community_is_found_by_id_label_member_or_an_id_it_might_have_had(demo):
    chemistry = demo.community("Ida Norvell")
    former = demo.entity("Mateo Quiroga").id.replace("person:", "community:1:")
    for name in (chemistry.id, chemistry.label.upper(), former):
        assert demo.community(name) == chemistry
    assert demo.community("Ida Norvell", level=2).parent == chemistry.id
    with pytest.raises(CorderError, match="No person is called"):
        demo.community("community:1:nobody")


def test_everyone_has_a_place_on_the_map(demo):
    assert demo.layout().places.keys() == {person.id for person in demo.entities("person")}


def test_the_command_lists_them_and_refuses_an_impossible_resolution(demo):
    folder = demo.project.folder
    rows = corder_json(folder, "communities", "--limit", 2)
    assert [row["id"] for row in rows] == [c.id for c in demo.communities(limit=2)]
    assert {"id", "name"} <= rows[0]["members"][0].keys()
    table = csv.DictReader(io.StringIO(corder(folder, "communities", "--format", "csv").stdout))
    assert next(table)["members"].split("|") == [member["name"] for member in rows[0]["members"]]
    assert "above 0" in corder(folder, "communities", "--resolution", "0", code=2).stderr
    assert "not nan" in corder(folder, "communities", "--resolution", "nan", code=2).stderr
