import subprocess
import sys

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


def test_several_names_are_decided_together_or_not_at_all(lab):
    with pytest.raises(CorderError, match="Nobody Known"):
        lab.curate.ignore(["Ida Norvell", "Nobody Known"])
    corder(lab.project.folder, "curate", "merge", "Mario Velkor", "Priya Raman", "Maria Velkor")
    assert {"Mario Velkor", "Priya Raman"} <= set(lab.entity("Maria Velkor").aliases)
    assert len(lab.curate.undo()) == 2 and lab.curate.decisions() == ()


def test_a_merge_into_a_new_name_outlasts_the_rename(lab):
    lab.curate.rename("Maria Velkor", "Maria Berg")
    lab.curate.merge("Mario Velkor", "Maria Berg")
    lab.curate.undo(1)
    assert lab.entity("Mario Velkor").name == "Maria Velkor"
    assert lab.entity("person:maria-berg").name == "Maria Velkor"


def test_a_decision_that_would_not_do_as_asked_is_refused(lab):
    lab.curate.retype("Mario Velkor", "topic")
    lab.curate.merge("Priya Raman", "Ida Norvell")
    for decide, cause in [
        (lambda: lab.curate.merge("Ida Norvell", "Mario Velkor"), "retype the wrong one"),
        (lambda: lab.curate.merge("Priya Raman", "Ida Norvell"), "one entity already"),
        (lambda: lab.curate.rename("Ida Norvell", " Ida  Norvell"), "called Ida Norvell already"),
        (lambda: lab.curate.rename("Ida Norvell", "?"), "Expected a name"),
        (lambda: lab.curate.retype("Mario Velkor", "topic"), "a topic already"),
        (lambda: lab.curate.split("Maria Velkor"), "Name the alias"),
        (lambda: lab.curate.forget("Mario Velkor"), "only people"),
        (lambda: lab.curate.ignore("person:priya-raman"), "now the person Ida Norvell"),
        (lambda: lab.curate.ignore([]), "at least one"),
        (lambda: lab.curate.undo(3), "from 1 to 2"),
    ]:
        with pytest.raises(CorderError, match=cause):
            decide()
    assert len(lab.curate.decisions()) == 2


KILLED = """
import os, sys
from corder import Network
from corder.pipeline import network

def killing(step):
    def call(*arguments, **named):
        step(*arguments, **named)
        os._exit(9)
    return call

owner = network.CurationFile if sys.argv[2] == "save" else network
setattr(owner, sys.argv[2], killing(getattr(owner, sys.argv[2])))
Network(sys.argv[1]).curate.rename("Ida Norvell", "Ida Berg")
"""


@pytest.mark.parametrize("after", ["stage_network", "publish", "save"])
def test_a_killed_decision_is_applied_whole_or_not_recorded(lab, after):
    lab.cypher("MATCH (p {name: 'Ida Norvell'}) SET p.office = 'B12'", write=True)
    command = [sys.executable, "-c", KILLED, str(lab.project.folder), after]
    assert subprocess.run(command, check=False).returncode == 9
    name = "Ida Berg" if lab.curate.decisions() else "Ida Norvell"
    assert (name == "Ida Berg") == (after == "save")
    assert lab.entity("Ida Norvell").name == name
    assert lab.cypher("MATCH (p {office: 'B12'}) RETURN p.name AS n").rows == [{"n": name}]


def test_a_decision_that_cannot_be_applied_is_not_recorded(lab, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", "")
    with pytest.raises(CorderError, match="NEO4J_URI"):
        lab.curate.ignore("Ida Norvell")
    assert lab.curate.decisions() == ()
