from itertools import permutations

import pytest

from corder import CorderError
from tests.analysis.export import readers
from tests.projects import corder

IDA, TOPIC = "person:ida-norvell", "topic:ocean-acidification"


@pytest.fixture(scope="module")
def stored(demo):
    rows = demo.cypher("MATCH (a)-[r:RELATED_TO]->(b) RETURN a.id, b.id, r.weight").rows
    return {(row["a.id"], row["b.id"]): row["r.weight"] for row in rows}


@pytest.mark.parametrize("suffix", readers.GRAPHS)
def test_a_graph_file_holds_what_neo4j_holds(demo, stored, tmp_path, suffix):
    names, pairs = readers.GRAPHS[suffix](demo.export(tmp_path / f"network.{suffix}"))
    assert names == {entity.id: entity.name for entity in demo.entities()}
    assert pairs == stored.keys()


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_tables_hold_what_neo4j_holds(demo, stored, tmp_path, suffix):
    ties = readers.sheet(demo.export(tmp_path / f"ties.{suffix}", table="ties"))
    assert {(t["source"], t["target"]): float(t["weight"]) for t in ties} == pytest.approx(stored)
    entities = readers.sheet(demo.export(tmp_path / f"entities.{suffix}", table="entities"))
    assert {row["id"]: int(row["mentions"]) for row in entities} == {
        entity.id: entity.mentions for entity in demo.entities()
    }


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_matrix_holds_relation_strengths(demo, tmp_path, suffix):
    rows = readers.sheet(demo.export(tmp_path / f"matrix.{suffix}", type="topic", table="matrix"))
    matrix = {row.pop("person"): row for row in rows}
    assert matrix.keys() == {person.name for person in demo.entities("person")}
    assert matrix["Ida Norvell"].keys() <= {topic.name for topic in demo.entities("topic")}
    for tie in demo.related("Ida Norvell", type="topic"):
        assert float(matrix["Ida Norvell"][tie.name]) == pytest.approx(tie.score)


def test_vosviewer_gets_clusters_and_each_pair_once(demo, stored, tmp_path):
    network = readers.vosviewer(demo.export(tmp_path / "map.json"))
    items = {item["label"]: item for item in network["items"]}
    clusters = {cluster["cluster"]: cluster["label"] for cluster in network["clusters"]}
    assert clusters[items["Ida Norvell"]["cluster"]] == demo.community("Ida Norvell").label
    assert len(network["links"]) == len(set(map(frozenset, stored)))
    ends = {items[name]["id"] for name in ("Ida Norvell", "ocean acidification")}
    (link,) = (x for x in network["links"] if {x["source_id"], x["target_id"]} == ends)
    assert link["strength"] == max(stored[pair] for pair in permutations((IDA, TOPIC)))


def test_gephi_gets_a_place_and_a_communitys_colour_for_each(demo, tmp_path):
    gexf, graphml = demo.export(tmp_path / "map.gexf"), demo.export(tmp_path / "map.graphml")
    looks = {}
    for node in readers.elements(gexf, "node"):
        (colour,), (at,) = map(node.getElementsByTagName, ("viz:color", "viz:position"))
        looks[node.getAttribute("id")] = (
            *map(colour.getAttribute, "rgb"),
            *map(at.getAttribute, "xy"),
        )
    for node in readers.elements(graphml, "node"):
        assert tuple(map(readers.graphml_data(node).get, "rgbxy")) == looks[node.getAttribute("id")]
    assert len({look[3:] for look in looks.values()}) == len(looks)
    assert f"#{bytes(map(int, looks[IDA][:3])).hex()}" == demo.layout().places[IDA].colour
    assert looks[TOPIC][:3] == looks[IDA][:3] != looks["person:wen-okafor"][:3]


def test_networkx_gets_the_network_and_its_filters(demo, stored):
    whole = demo.to_networkx()
    assert {(a, b): weight for a, b, weight in whole.edges(data="weight")} == stored
    strong = demo.to_networkx(["person", "topic"], min_strength=0.2, community="Ida Norvell")
    people = {id for id, type in strong.nodes(data="type") if type == "person"}
    assert people == {member.id for member in demo.community("Ida Norvell").members}
    assert {type for _, type in strong.nodes(data="type")} == {"person", "topic"}
    assert min(strength for *_, strength in strong.edges(data="strength")) >= 0.2
    assert strong.has_edge(IDA, TOPIC)
    assert "topic:stock-assessment" in whole.nodes - strong.nodes
    assert strong.nodes[TOPIC] == whole.nodes[TOPIC]


def test_the_command_writes_the_same_bytes(demo, tmp_path):
    options = ("--type", "person", "--type", "project", "--min-strength", 0.01)
    corder(demo.project.folder, "export", tmp_path / "A.GEXF", *options)
    again = demo.export(tmp_path / "b.gexf", ["person", "project"], 0.01)
    assert (tmp_path / "A.GEXF").read_bytes() == again.read_bytes()


@pytest.mark.parametrize(
    ("file", "options", "message"),
    [
        ("network.png", {}, "End it in one of .graphml"),
        ("network.gexf", {"table": "matrix"}, "goes with"),
        ("missing/network.csv", {}, "a folder that exists"),
        ("network.csv", {"type": "people"}, "one of person, .*, or a list of those"),
        ("network.csv", {"min_strength": float("nan")}, "not nan"),
        ("network.csv", {"community": "Nobody"}, "Nobody"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(demo, tmp_path, file, options, message):
    with pytest.raises(CorderError, match=message):
        demo.export(tmp_path / file, **options)
    assert not list(tmp_path.iterdir())
