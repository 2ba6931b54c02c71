from collections import Counter

import pytest

from corder import CorderError
from corder.cypher.library import ENTITY_PARAMETERS, queries
from tests.projects import corder, corder_json

CHEMISTS = {
    *("Ida Norvell", "Tomas Brekke", "Zoë Brändel"),
    *("Hana Sedláková", "Femi Adeyemo", "Mateo Quiroga"),
}


def column(rows, name):
    return [row[name] for row in rows]


def along(path):
    nodes = (node["properties"] for node in path["nodes"])
    return [node.get("name") or node["label"] for node in nodes]


def chemistry(demo):
    return demo.community("Ida Norvell").label


def census(rows, demo):
    counts = {row["kind"]: row["nodes"] for row in rows}
    assert counts["Person"] == len(demo.entities("person"))
    assert counts["Document"] == demo.status().documents


def affiliations(rows, demo):
    for row in rows:
        stated = demo.profile(row["organization"], 0).people
        assert row["people"] == len(stated) and {*row["first_ten"]} <= {tie.name for tie in stated}
    assert rows


def authors(rows, demo):
    assert rows[0]["documents"] >= rows[1]["documents"] > 0
    assert demo.why(rows[0]["person"], rows[0]["url"]).stated[0].type == "AUTHORED"


def examples(rows, demo):
    for query in queries().values():
        if "tracked" not in query.summary and query.name != "outside-communities":
            given = {name: rows[0].get(name, usual) for name, usual in query.parameters.items()}
            assert demo.cypher(query.text, given).rows, query.name


def joint_work(rows, demo):
    assert rows[0]["works"] == len(demo.why(*along(rows[0]["path"]), limit=0).stated)


def knows_about(rows, demo):
    assert rows[0]["topic"] == "ocean acidification"
    assert rows[0]["works"] == len(demo.why("Ida Norvell", "ocean acidification", limit=0).stated)


def teams(rows, demo):
    assert "Aiko Tanemura" in {row["project"]: row["team"] for row in rows}["DeepChart"]


def who_knows(rows, demo):
    assert rows[0]["person"] == "Ida Norvell" and all(column(rows, "evidence"))


def brokers(rows, demo):
    found = {row["person"]: row for row in rows}
    assert found["Tomas Brekke"]["home"] == chemistry(demo)
    assert found["Tomas Brekke"]["visits"] == [demo.community("Wen Okafor").label]
    assert "Amara Diallo" in found


def colleagues(rows, demo):
    assert rows[0]["colleague"] == "Tomas Brekke"
    assert set(column(rows, "colleague")) == CHEMISTS - {"Ida Norvell"} | {"Wen Okafor"}


def communities(rows, demo):
    assert [(row["community"], row["size"], row["core"]) for row in rows] == [
        (c.label, c.size, [m.name for m in core]) for c, core in cores(demo)
    ]


def cores(demo):
    for found in demo.communities():
        core = (member for member in found.members if member.role == "core")
        yield found, sorted(core, key=lambda member: (-member.centrality, member.id))


def community(rows, demo):
    assert {along(row["path"])[0] for row in rows if row["role"] != "visitor"} == CHEMISTS


def community_map(rows, demo):
    assert {tuple(along(row["path"])) for row in rows} == {
        (m.name, c.label) for c in demo.communities() for m in (*c.members, *c.visitors)
    }


def contacts(rows, demo):
    found = {row["organization"]: row["contacts"] for row in rows}
    assert "Lucia Ferrante" in found["Skarvik Fisheries Cooperative"]


def documents(rows, demo):
    assert rows[0]["url"].endswith("tomas-brekke.html")
    assert len(rows) == demo.entity("Tomas Brekke").documents


def experts(rows, demo):
    related = demo.related("ocean acidification", type="person", limit=20)
    assert rows[0]["person"] == "Ida Norvell"
    assert {row["person"]: row["strength"] for row in rows} == pytest.approx(
        {tie.name: tie.score for tie in related}
    )


def find(rows, demo):
    assert "ocean gliders" in column(rows, "name")
    assert demo.cypher("find", {"text": "BRÄND"}).rows[0]["name"] == "Zoë Brändel"


def introductions(rows, demo):
    first, between, last = along(rows[0]["path"])
    assert (first, last) == ("Ida Norvell", "Aiko Tanemura")
    assert between in ("Tomas Brekke", "Wen Okafor")


def neighbourhood(rows, demo):
    assert len(rows) == 20
    assert along(rows[0]["path"]) == ["Tomas Brekke", "Ida Norvell"]


def outside_communities(rows, demo):
    assert set(column(rows, "person")) == {person.name for person in demo.outside_communities()}


def profile(rows, demo):
    strongest = {row["type"]: row["strongest"][0] for row in rows}
    assert (strongest["person"], strongest["topic"]) == ("Tomas Brekke", "ocean acidification")


def shared_interests(rows, demo):
    assert "ocean gliders" in column(rows, "interest")
    pair = {"person": "Hana Sedláková", "other": "Andrés Villalba"}
    assert demo.cypher("shared-interests", pair).rows[0]["interest"] == "microplastics"


def sole_experts(rows, demo):
    holders = {row["topic"]: row["person"] for row in rows}
    assert holders["harmful algal blooms"] == "Niamh Costigan"
    assert "ocean acidification" not in holders


def sources(rows, demo):
    assert {"Publications", "Marine Robotics Group"} < set(column(rows, "title"))
    assert "Tomas Brekke" not in column(rows, "title")


def strangers(rows, demo):
    assert (rows[0]["first"], rows[0]["second"]) == ("Andrés Villalba", "Hana Sedláková")
    assert rows[0]["topics"][0] == "microplastics"


def topic_map(rows, demo):
    assert along(rows[0]["expert"]) == ["ocean acidification", "Ida Norvell"]
    assert along(rows[0]["home"]) == ["Ida Norvell", chemistry(demo)]


def years(rows, demo):
    dates = (document.date for document in demo.documents("Tomas Brekke", limit=0))
    counts = Counter(int(date[:4]) for date in dates if date)
    assert [(row["year"], row["documents"]) for row in rows] == sorted(counts.items()) != []


def company_terms(rows, demo):
    assert rows == [], "the demo tracks no company"


shared_terms = company_terms


def operators(plan):
    yield plan["operatorType"]
    for child in plan.get("children", ()):
        yield from operators(child)


@pytest.mark.parametrize("name", queries())
def test_each_query_answers_rightly_as_written_and_by_name(demo, name):
    query = demo.query(name)
    rows = demo.cypher(query.text, query.parameters).rows
    globals()[name.replace("-", "_")](rows, demo)
    assert demo.cypher(name, query.parameters).rows == rows


@pytest.mark.parametrize("name", queries())
def test_each_query_starts_from_an_index(demo, name):
    query = demo.query(name)
    with demo._stores.connection().session() as session:
        plan = session.run(f"EXPLAIN {query.text}", query.parameters).consume().plan
    scans = [operator for operator in operators(plan) if "Scan" in operator]
    if query.parameters.keys() & ENTITY_PARAMETERS.keys():
        assert scans == []
    else:
        assert all("Label" in scan or "RelationshipType" in scan for scan in scans)


def test_the_command_lists_shows_and_runs_queries(demo, tmp_path):
    listed = {row["name"]: row for row in corder_json(tmp_path, "cypher")}
    assert len(listed) >= 15
    assert listed["experts"]["parameters"] == ["topic", "most"]
    assert corder(tmp_path, "cypher", "experts", "--show").stdout == demo.query("experts").text
    words = ("cypher", "neighbourhood", "-p", "entity=brekke, tomas", "-p", "most=1")
    lines = corder(demo.project.folder, *words).stdout.splitlines()
    assert len(lines) == 3
    assert lines[2].startswith("Tomas Brekke > Ida Norvell")


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("expert", {}, "Did you mean “experts”"),
        ("experts", {}, 'needs topic.*-p topic="ocean acidification"'),
        ("experts", {"name": "x"}, "no parameter “name”"),
        ("strangers", {"most": "many"}, "whole number"),
        ("strangers", {"most": -1}, "whole number"),
        ("profile", {"person": "Ida Norvel"}, "Did you mean “Ida Norvell”"),
    ],
)
def test_mistakes_are_explained(demo, name, parameters, message):
    with pytest.raises(CorderError, match=message):
        demo.cypher(name, parameters)
