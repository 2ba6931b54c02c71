"""A project that version 0.1.0 stored is whole in this one.

That version's own code, taken from the repository's history, makes the project. Only the public
API is used, and nothing here may be loosened to let a change pass.
"""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from corder import Network
from tests.crawler.fixtures import write

RELEASE = "a8d8d9a"
PACKAGES = ("analysis", "crawler", "cypher", "extract", "graph")

SETTINGS = """
[topics]
discover = false

[lists]
people = "people.txt"
organizations = "organizations.txt"
"""
FILES = {
    "corder.toml": SETTINGS,
    "people.txt": "Ida Norvell\nTomas Brekke\nTom Breck\nMaria Velkor\nMario Velkor\nPriya Raman",
    "organizations.txt": "Norby Institute\nHeron Works\nOpen Day Office",
    "pages/sonar.md": "# Sonar\n\nIda Norvell maps the fjord with Tomas Brekke at Norby Institute.",
    "pages/kelp.md": "# Kelp\n\nMaria Velkor and Mario Velkor count kelp for Heron Works.",
    "pages/day.md": "# A day\n\nTom Breck and Priya Raman met Ida Norvell at the Open Day Office.",
    "pages/leaver.md": "# Farewell\n\nDr. Jonas Eklund thanked Ida Norvell. Dr. Jonas Eklund left.",
}
ADD = """
    MATCH (ida:Person {name: 'Ida Norvell'})-[tie:RELATED_TO]->(tomas {name: 'Tomas Brekke'})
    MATCH (jonas:Person {name: 'Jonas Eklund'}), (page:Document {title: 'Sonar'})
    SET ida.office = 'B12', ida:Mentor, tie.checked = date('2024-02-29'), page.reviewed = true,
        jonas.office = 'C3'
    CREATE (ida)-[:MENTORS {since: 2020}]->(tomas), (:Room {number: 101})-[:HOUSES]->(jonas)
    WITH ida, jonas MATCH (maria:Person {name: 'Maria Velkor'})
    SET ida += {title: 'Boss', user_title: 'Dr', member: 'gold'}, jonas.email = 'jonas@home.example'
    CREATE (ida)-[:WORKED_WITH {on: 'sonar'}]->(maria)
"""
LIVE = """
    MATCH (:Mentor {name: 'Ida Norvell', office: 'B12'})-[tie:RELATED_TO]->({name: 'Tomas Brekke'})
    MATCH (:Mentor)-[:MENTORS {since: 2020}]->({name: 'Tomas Brekke'})
    MATCH (page:Document {reviewed: true}), (room:Room)
    RETURN tie.checked AS checked, page.title AS page, room.number AS room
"""
SAVED = "MATCH (:Room)-[:HOUSES]->(p:Person) RETURN p.name AS name, p.office AS office"

STORE = """
import json, pathlib, sys
import corder
from corder.extract.curation import Term

folder, add = pathlib.Path(sys.argv[1]), sys.argv[2]
with corder.Network(folder) as lab:
    lab.build(folder / "pages")
    lab.cypher(add, write=True)
    retired = lab.entity("Tom Breck").id
    lab.curate.merge("Tom Breck", "Tomas Brekke")
    lab.curate.split("Maria Velkor", "Mario Velkor")
    lab.curate.rename("Norby Institute", "Norby Marine Institute")
    lab.curate.retype("Heron Works", "project")
    lab.curate.ignore("Open Day Office")
    lab.curate.forget("Priya Raman")
    lab.curate.decide(Term("Norby Marine Institute", "fjord", "reject"))
    (folder / "pages" / "leaver.md").unlink()
    lab.refresh(confirm_deletions=True)
    facts = {"code": corder.__file__, "retired": retired, "runs": len(lab.status().runs)}
    print(json.dumps(facts))
"""


def released_code(folder):
    """A folder for PYTHONPATH, which holds the release as the package `corder`."""
    command = ["git", "archive", "--format=zip", RELEASE, "src/corder", *PACKAGES]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, check=False)
    assert done.returncode == 0, f"This needs the history: git fetch --unshallow\n{done.stderr}"
    zipfile.ZipFile(io.BytesIO(done.stdout)).extractall(folder)
    for package in PACKAGES:
        (folder / package).rename(folder / "src" / "corder" / package)
    return folder / "src"


@pytest.fixture
def stored(tmp_path):
    """The project, with the server that the release left running, and what the release saw."""
    folder, code = tmp_path / "lab", released_code(tmp_path / "release")
    (folder / "pages").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_text(f"{text}\n", encoding="utf-8")
    with Network(folder) as lab:
        try:
            command = [sys.executable, "-P", "-c", STORE, str(folder), ADD]
            environment = {**os.environ, "PYTHONPATH": str(code)}
            facts = json.loads(subprocess.check_output(command, env=environment))
            assert Path(facts["code"]).is_relative_to(code)
            yield lab, facts
        finally:
            lab.db.stop()


def assert_whole(lab, facts):
    assert lab.cypher(LIVE).rows == [{"checked": "2024-02-29", "page": "Sonar", "room": 101}]
    types = {entity.name: entity.type for entity in lab.entities()}
    people = {name for name, type in types.items() if type == "person"} - {"Jonas Eklund"}
    assert people == {"Ida Norvell", "Tomas Brekke", "Maria Velkor", "Mario Velkor"}
    assert (types["Norby Marine Institute"], types["Heron Works"]) == ("organization", "project")
    assert "Open Day Office" not in types
    assert lab.entity(facts["retired"]).name == "Tomas Brekke"
    assert len(lab.curate.decisions()) == 7
    assert "Priya" not in repr(lab.cypher("MATCH (n) RETURN n").rows)
    assert {row["n"] for row in lab.cypher("MATCH (e:Entity) RETURN e.name AS n").rows} == {*types}


def test_a_project_of_the_first_release_is_whole(stored):
    lab, facts = stored
    assert lab.db.status().running
    assert_whole(lab, facts)
    assert lab.status().documents == 3
    assert len(lab.status().runs) >= facts["runs"]

    # The first stop copies the additions, so from then on they outlast the store.
    lab.db.stop()
    assert not lab.db.status().running
    shutil.rmtree(lab.project.home / "neo4j" / "data")
    lab.db.start()
    lab.refresh(fetch=False)
    assert_whole(lab, facts)
    assert lab.cypher(SAVED).rows == []

    leaver = "pages/leaver.md"
    (lab.project.folder / leaver).write_text(FILES[leaver], encoding="utf-8")
    lab.refresh()
    assert_whole(lab, facts)
    assert lab.cypher(SAVED).rows == [{"name": "Jonas Eklund", "office": "C3"}]


def test_a_users_own_names_that_are_now_corders_are_kept_under_others(stored):
    lab, _ = stored
    warnings = " ".join(lab.refresh(fetch=False).warnings)
    assert all(name in warnings for name in ("user_title_2", "user_member", "USER_WORKED_WITH"))
    kept = """
        MATCH (ida:Person {name: 'Ida Norvell'})-[own:USER_WORKED_WITH]->(other)
        RETURN ida.user_title, ida.user_title_2, ida.user_member, ida.member, own.on, other.name
    """
    [row] = lab.cypher(kept).rows
    assert list(row.values()) == ["Dr", "Boss", "gold", True, "sonar", "Maria Velkor"]
    assert lab.refresh(fetch=False).warnings == ()
    write(lab.project.folder, {"pages/leaver.md": FILES["pages/leaver.md"]})
    lab.refresh()
    saved = lab.cypher("MATCH (p:Person {name: 'Jonas Eklund'}) RETURN p.user_email AS email").rows
    assert saved == [{"email": "jonas@home.example"}]
