"""What users change in Neo4j shows in every answer."""

import csv

import pytest

from tests.corder.web.visitors import client_of
from tests.projects import corder_json

TIE = "MATCH (:Person {name: 'Ida Norvell'})-[tie]-(:Person {name: 'Tomas Brekke'})"


def test_an_edited_weight_shows_everywhere_at_once(lab, tmp_path):
    def colleagues():
        asked = {"name": "Ida Norvell", "type": "person"}
        return [row["name"] for row in client.get("/api/related", params=asked).json()["items"]]

    with lab.serve(port=0) as explorer, client_of(explorer) as client:
        assert colleagues() == ["Priya Raman", "Tomas Brekke"]
        before = client.get("/person/ida-norvell").text.partition('id="people"')[2]
        lab.cypher(f"{TIE} SET tie.weight = 4321.0, tie.collaboration = 9.0", write=True)
        assert colleagues() == ["Tomas Brekke", "Priya Raman"]
        after = client.get("/person/ida-norvell").text.partition('id="people"')[2]
    assert before.index("Priya Raman") < before.index("Tomas Brekke")
    assert after.index("Tomas Brekke") < after.index("Priya Raman")
    assert corder_json(lab.project.folder, "related", "Ida Norvell")[0]["name"] == "Tomas Brekke"
    profile = lab.report(tmp_path / "ida.md", person="Ida Norvell").read_text("utf-8")
    assert "## Works with\n\n- Tomas Brekke" in profile
    with lab.export(tmp_path / "ties.csv").open(encoding="utf-8-sig") as file:
        assert max(float(row["weight"]) for row in csv.DictReader(file)) == 4321


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (n:Person {name: 'Tomas Brekke'}) DETACH DELETE n",
        "MATCH (n:Topic) DETACH DELETE n",
        "MATCH (n:Document) DETACH DELETE n",
        "MATCH (n:Community) DETACH DELETE n",
        "MATCH ()-[tie:RELATED_TO]->() SET tie.weight = 2",
        "MATCH ()-[tie:RELATED_TO]->() SET tie.weight = 0",
        "MATCH ()-[tie:RELATED_TO]->() SET tie.weight = 'high'",
        "MATCH ()-[tie:RELATED_TO]->() REMOVE tie.weight",
        "MATCH ()-[tie:KNOWS_ABOUT|WORKED_WITH]->() DELETE tie",
        "MATCH ()-[tie:KNOWS_ABOUT|WORKED_WITH]->() REMOVE tie.weight, tie.source",
        "MATCH (a:Person), (b:Topic) CREATE (a)-[:RELATED_TO]->(b), (:Person {name: 'Theirs'})",
    ],
)
def test_other_edits_break_no_answer(lab, edit, tmp_path):
    lab.cypher(edit, write=True)
    with lab.serve(port=0) as explorer, client_of(explorer) as client:
        for page in ("/", "/map", "/person/ida-norvell", "/team?topics=kelp"):
            assert client.get(page).is_success, page
    assert "Ida Norvell" in lab.report(tmp_path / "a.html", "Ida Norvell").read_text("utf-8")
    assert "Ida Norvell" in lab.export(tmp_path / "network.gexf").read_text("utf-8")
    assert lab.report(tmp_path / "report.html").stat().st_size
