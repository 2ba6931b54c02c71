from datetime import date

import msgspec
import pytest

from corder import CorderError
from tests.projects import corder, corder_json, graph_contents, own_network, write_records

NOTES = [
    {
        "id": "ida-norvell",
        "title": "A visit by Ida Norvell",
        "text": "Dr. Ida Norvell met Tomas Brekke.",
    },
    {"id": "b", "text": "Dr. Tomas Brekke thanked Dr. Maria Velkor and Norvell, Ida."},
    {"id": "c", "text": "Dr. Mario Velkor wrote to Dr. Priya Raman."},
    {
        "id": "d",
        "authors": ["Priya Ramann"],
        "text": "A note for Dr. Priya Raman and Dr. Tom Brekke.",
    },
]


@pytest.fixture
def lab(tmp_path, database):
    with own_network(tmp_path / "lab") as network:
        network.build(write_records(tmp_path / "notes.jsonl", NOTES))
        yield network


def names(network, type="person"):
    return {entity.name for entity in network.entities(type)}


def test_a_merge_keeps_the_old_id_and_the_users_own_properties(lab):
    mario = lab.entity("Mario Velkor").id
    lab.cypher("MATCH (p:Person {id: $id}) SET p.office = 'B12'", {"id": mario}, write=True)
    corder(lab.project.folder, "curate", "merge", "Mario Velkor", "Maria Velkor")
    assert lab.entity(mario).name == "Maria Velkor"
    assert lab.cypher("MATCH (p {office: 'B12'}) RETURN p.name AS n").rows == [
        {"n": "Maria Velkor"}
    ]
    assert "Priya Raman" in {row.name for row in lab.related("Maria Velkor")}
    lab.curate.undo()
    assert {"Maria Velkor", "Mario Velkor"} <= names(lab)


def test_decisions_take_effect_at_once_and_survive_a_rebuild(lab, database):
    lab.curate.rename("Ida Norvell", "Ida Norvell-Berg")
    lab.curate.retype("Mario Velkor", "organization")
    lab.curate.ignore("Maria Velkor")
    assert "Ida Norvell-Berg" in names(lab) and names(lab, "organization") == {"Mario Velkor"}
    assert not {"Maria Velkor", "Mario Velkor"} & names(lab)
    decided = graph_contents(database)
    for file in lab.project.home.glob("cache.sqlite*"):
        file.unlink()
    lab.refresh()
    assert graph_contents(database) == decided
    assert len(corder_json(lab.project.folder, "curate", "list")) == 3


def test_a_settled_pair_leaves_the_review_queue(lab):
    first, *rest = lab.curate.review()
    assert all(first.score >= pair.score for pair in rest)
    lab.curate.split(first.first_id, first.second_id)
    assert first not in lab.curate.review()


def test_a_forgotten_person_appears_nowhere(lab, database):
    id = lab.entity("Ida Norvell").id
    lab.curate.forget("Ida Norvell")

    answers = (lab.entities(), lab.mentions(), lab.status(), lab.changes(date(2000, 1, 1)))
    everything = f"{msgspec.json.encode(answers)}{graph_contents(database)}".lower()
    assert "norvell" not in everything and "brekke" in everything
    with pytest.raises(CorderError, match="No entity"):
        lab.entity(id)


def test_a_decision_that_cannot_be_applied_is_not_recorded(lab, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "")
    with pytest.raises(CorderError, match="NEO4J_URI"):
        lab.curate.ignore("Ida Norvell")
    assert lab.curate.decisions() == ()
