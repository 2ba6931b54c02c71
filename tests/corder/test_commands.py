"""The commands, as whole processes."""

import csv
import io

import pytest

from corder import CorderError, Network
from tests.projects import corder, corder_json, own_network, write_records


@pytest.fixture
def folder(demo):
    return demo.project.folder


def test_the_demo_knows_who_knows_what(demo):
    assert demo.status().documents >= 40
    assert demo.related("Ida Norvell", type="topic")[0].name == "ocean acidification"
    assert demo.related("harmful algal blooms", type="person")[0].name == "Niamh Costigan"
    assert "Oskar Lindqvist" not in {person.name for person in demo.entities("person")}


def test_related_is_grouped_by_type_and_ranked_within_it(folder):
    rows = corder_json(folder, "related", "Norvell, Ida", "--limit", 12)
    order = ["person", "organization", "project", "topic"]
    assert len(rows) == 12 and {row["type"] for row in rows} == set(order)
    assert rows == sorted(rows, key=lambda row: (order.index(row["type"]), -row["score"]))


def test_the_baseline_counts_and_agrees_on_scores(demo):
    counted = demo.related("Ida Norvell", type="person", method="cooccurrence", limit=0)
    assert counted == sorted(counted, key=lambda row: -row.cooccurrences)
    assert set(demo.related("Ida Norvell", type="person", limit=0)) <= set(counted)


def test_cypher_reads_with_parameters_and_refuses_to_write(folder):
    statement = "MATCH (p:Person {name: $name}) RETURN p.name AS name, '=1+1' AS formula"
    out = corder(folder, "cypher", statement, "-p", "name=Zoë Brändel", "--format", "csv").stdout
    assert list(csv.DictReader(io.StringIO(out))) == [{"name": "Zoë Brändel", "formula": "'=1+1"}]
    assert "--write" in corder(folder, "cypher", "CREATE (:Mine)", code=1).stderr


def test_status_counts_what_neo4j_holds(demo, folder):
    status = corder_json(folder, "status")
    counts = demo.cypher(
        "RETURN COUNT { (:Entity) } AS e, COUNT { ()-[:RELATED_TO]->() } AS r"
    ).rows
    assert counts == [{"e": status["entities"], "r": status["relations"]}]
    assert status["last_run"]["outcome"] == "done"


def test_mentions_add_up_to_an_entitys_count(demo):
    ida = demo.entity("ida norvell")
    mentions = [mention for mention in demo.mentions() if mention.entity == ida.id]
    assert len(mentions) == ida.mentions
    assert mentions[0] in demo.mentions(mentions[0].document)


def test_a_timeline_shows_topics_moving(demo):
    first, *_, last = demo.timeline("Amara Diallo")
    assert "stock assessment" in first.names and "stock assessment" not in last.names[:2]
    assert first.year < last.year


def test_a_near_miss_lists_the_likely_names(folder):
    assert "“Ida Norvell”" in corder(folder, "related", "Ida Norvel", code=1).stderr


def test_wrong_usage_has_its_own_exit_code(folder):
    corder(folder, "entities", "--type", "planet", code=2)
    corder(folder, "refresh", "--every", "often", code=2)


def test_the_demo_refuses_a_project_with_other_sources(tmp_path):
    (tmp_path / "corder.toml").write_text('sources = ["notes"]')
    assert "sources of its own" in corder(tmp_path, "demo", code=1).stderr


def test_questions_before_a_build_say_what_to_do_and_leave_nothing(tmp_path):
    for question in (Network.entities, Network.refresh, Network.changes):
        with pytest.raises(CorderError, match=r"Network\.build"):
            question(Network(tmp_path))
    assert Network(tmp_path).status().documents == 0
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("source", "message"),
    [("missing", "no file or folder"), ("empty", "no documents"), ("broken.jsonl", "line 2")],
)
def test_a_bad_source_leaves_no_project_behind(tmp_path, source, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.jsonl").write_text('{"text": "fine"}\n{"text": oops}\n')
    assert message in corder(tmp_path / "lab", "build", tmp_path / source, code=1).stderr
    assert list((tmp_path / "lab").glob("*")) == []


def test_a_text_without_names_is_a_valid_empty_network(tmp_path, database):
    (tmp_path / "note.txt").write_text("Closed today.")
    own_network(tmp_path / "lab")
    assert "empty" in corder(tmp_path / "lab", "build", tmp_path / "note.txt").stderr
    assert corder_json(tmp_path / "lab", "entities") == []


def test_a_wrong_password_leaves_the_project_as_it_was(tmp_path, database, monkeypatch):
    notes = write_records(tmp_path / "notes.jsonl", [{"text": "Ida Norvell met Tomas Brekke."}])
    monkeypatch.setenv("NEO4J_PASSWORD", "not the password")
    with pytest.raises(CorderError, match="NEO4J_PASSWORD"):
        Network(tmp_path / "lab").build(notes, own_server=True)
    assert list((tmp_path / "lab").glob("*")) == []


def test_a_huge_file_among_small_ones_is_read(tmp_path, database):
    (site := tmp_path / "site").mkdir()
    (site / "huge.txt").write_text("Then Ida Norvell thanked Tomas Brekke for the data. " * 22_000)
    (site / "small.txt").write_text("Closed today.")
    with own_network(tmp_path / "lab") as network:
        assert network.build(site).documents == 2
        assert network.entity("Ida Norvell").mentions == 22_000
