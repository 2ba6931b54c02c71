"""An invented organisation that keeps its records in front matter and data files."""

import io
import json
import shutil

import pytest
from openpyxl import Workbook

from tests.crawler.fixtures import write
from tests.neo4j import empty
from tests.projects import corder, corder_json, graph_contents, own_network


def workbook(*rows):
    book, packed = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(packed)
    return packed.getvalue()


def profile(name, job, text, more=""):
    given, family = name.split()
    return f"---\nforename: {given}\nsurname: {family}\nposition: {job}\n{more}---\n{text}\n"


PRIVATE = "salary: 61234\nhome_address: 9 Quayside Walk\nreach: +44 20 7946 0958\n"
SITE = {
    "_config.yml": "title: Norby Marine Lab\n",
    "index.md": "# Welcome\n\nThe Norby Marine Lab studies fjords. The NML team is small. "
    "At Norby Marine Lab we write Python and keep it on GitHub. Ask @dive-team or @sales-support.",
    "_people/norvell_i.md": profile(
        "Ida Norvell",
        "Head of Acoustics",
        "Ida builds hydrophones. She works with Wen Okafor on every cruise.",
        f"email: ida@norby.example\ngithub: inorv\ninstitute: Kestel University\n{PRIVATE}",
    ),
    "_people/brekke_t.md": profile(
        "Tomas Brekke", "Diver", "Tomas dives.", "skills: [kelp-restoration]\nwork: [tern]\n"
    ),
    "_people/okafor_w.md": profile("Wen Okafor", "Engineer", "Wen solders.", "work: [tern]\n"),
    "_people/raman_p.md": profile("Priya Raman", "Modeller", "Priya models tides."),
    "_people/diallo_a.md": profile("Amara Diallo", "Geneticist", "Amara reads genes."),
    "_projects/heron.md": "---\ntitle: Heronet\ncrew: [norvell_i, raman_p]\n---\nTidal turbines.",
    "_projects/tern.md": "---\ntitle: Ternwatch\n---\nCounting seabirds from drones.",
    "_posts/2024-05-01-nets.md": "---\ntitle: Nets\nauthor: Amara\n---\nOn ghost fishing. "
    "Thanks to @inorv. Read the book Lost Gear by Oskar Lindqvist on ghost fishing.",
    "_data/papers.json": json.dumps(
        {"papers": [{"title": "Herring otoliths", "journal": "Fish", "year": 2020, "authors": [
            {"name": "Amara Diallo"}, {"name": "Hana Velkor", "affiliation": "Halden Institute"},
        ]}]}
    ),
    "_data/grants.csv": "Grants of 2024\n\nname;who does it;summary\n"
    'Buoy renewal;"Priya Raman, Wen Okafor";Mooring design\nReef survey;Tomas Brekke;Coral\n',
    "_data/rota.xlsx": workbook(["Duty", "Looked after by"], ["Compressor care", "Tomas Brekke"]),
    "_data/menu.yml": "- {title: Lunch specials, url: /lunch}\n- {title: News, url: /news}\n",
}  # fmt: skip
STAFF = {"Ida Norvell", "Tomas Brekke", "Wen Okafor", "Priya Raman", "Amara Diallo"}


@pytest.fixture
def lab(tmp_path, database):
    with own_network(tmp_path / "lab") as network:
        network.build(write(tmp_path / "site", SITE))
        yield network


def pairs(network, type):
    found = network.cypher(f"MATCH (a)-[:{type}]->(b) RETURN a.name, coalesce(b.name, b.title)")
    return {tuple(row.values()) for row in found.rows}


def experts(network, query):
    return [expert.name for expert in network.experts(query)]


def test_records_give_people_their_subjects_whatever_the_fields_are_called(lab):
    assert {e.name: e.member for e in lab.entities("person")} == {
        **dict.fromkeys(STAFF, True),
        **dict.fromkeys(("Hana Velkor", "Oskar Lindqvist"), False),
    }
    assert experts(lab, "hydrophones")[0] == "Ida Norvell"
    assert experts(lab, "kelp restoration") == experts(lab, "compressor") == ["Tomas Brekke"]
    assert set(experts(lab, "tidal turbines")) == {"Ida Norvell", "Priya Raman"}
    assert set(experts(lab, "seabirds")) == {"Tomas Brekke", "Wen Okafor"}
    assert set(experts(lab, "mooring")) == {"Priya Raman", "Wen Okafor"}
    assert experts(lab, "otoliths") == ["Amara Diallo", "Hana Velkor"]
    assert experts(lab, "ghost fishing")[-1] == "Oskar Lindqvist"
    assert lab.entity("@inorv").name == "Ida Norvell"
    assert lab.search("lunch specials") == []


def test_private_fields_are_never_read(lab):
    assert not any(lab.search(word) for word in ("61234", "Quayside", "7946"))
    assert b"Quayside" not in repr(lab.cypher("MATCH (n) RETURN n").rows).encode()


def test_typed_ties_and_their_evidence(lab):
    assert pairs(lab, "WORKED_WITH") == {
        ("Ida Norvell", "Priya Raman"),
        ("Ida Norvell", "Wen Okafor"),
        ("Tomas Brekke", "Wen Okafor"),
        ("Priya Raman", "Wen Okafor"),
        ("Amara Diallo", "Hana Velkor"),
    }
    assert pairs(lab, "AFFILIATED_WITH") == {
        ("Ida Norvell", "Kestel University"),
        ("Hana Velkor", "Halden Institute"),
    }
    assert pairs(lab, "WORKS_ON") >= {("Priya Raman", "Heronet"), ("Wen Okafor", "Ternwatch")}
    assert ("Amara Diallo", "Nets") in pairs(lab, "AUTHORED")
    for first, second, type, title in [
        ("Priya Raman", "Ida Norvell", "WORKED_WITH", "Heronet"),
        ("Kestel University", "Ida Norvell", "AFFILIATED_WITH", "Ida Norvell"),
        ("Wen Okafor", "Ternwatch", "WORKS_ON", "Ternwatch"),
        ("Amara Diallo", "_posts/2024-05-01-nets.md", "AUTHORED", "Nets"),
    ]:
        assert (type, title) in {(s.type, s.passage.title) for s in lab.why(first, second).stated}
    assert "WORKED_WITH" in corder(lab.project.folder, "why", "Ida Norvell", "Priya Raman").stdout
    chain = [(step.name, step.works) for step in lab.path("Tomas Brekke", "Ida Norvell")]
    assert chain == [("Tomas Brekke", None), ("Wen Okafor", 1), ("Ida Norvell", 1)]
    found = lab.experts("otoliths", organization="Halden Institute")
    assert [expert.name for expert in found] == ["Hana Velkor"]
    card = lab.card("Ida Norvell")
    assert (card.title, card.email) == ("Head of Acoustics", "ida@norby.example")


def test_the_organisation_is_one_entity_and_its_tools_are_no_projects(lab):
    [own] = lab.cypher("MATCH (o {own: true}) RETURN o.name AS name, o.mentions AS mentions").rows
    assert own["name"] == "Norby Marine Lab" and own["mentions"] >= 2
    projects = {project.name for project in lab.entities("project")}
    assert projects == {"Heronet", "Ternwatch", "Buoy renewal", "Reef survey"}


def test_exports_teams_and_reports_have_outsiders_only_on_request(lab, tmp_path):
    def people(**options):
        graph = lab.to_networkx("person", **options)
        return {name for _, name in graph.nodes(data="name")}

    assert people() == STAFF < people(outsiders=True)
    for table in ("entities", "ties", "matrix"):
        assert "Velkor" not in lab.export(tmp_path / "a.csv", table=table).read_text("utf-8")
    corder(lab.project.folder, "export", tmp_path / "a.csv", "--outsiders")
    assert "Velkor" in (tmp_path / "a.csv").read_text("utf-8")
    assert "Velkor" not in lab.report(person="Amara Diallo").read_text("utf-8")
    assert "Velkor" in lab.report(person="Amara Diallo", outsiders=True).read_text("utf-8")


def test_status_shows_the_fields_and_a_setting_corrects_them(lab):
    fields = corder_json(lab.project.folder, "status")["fields"]
    kinds = {use["field"]: (use["kind"], use["by"]) for use in fields}
    assert (kinds["crew"], kinds["salary"]) == (("people", "values"), ("private", "name"))
    assert "crew (by its values)" in corder(lab.project.folder, "status").stdout
    with lab.project.settings_file.open("a") as file:
        file.write('\n[[fields]]\nfield = "Crew"\nholds = "reviewers"\nfiles = "_projects/*"\n')
    lab.refresh()
    assert ("Ida Norvell", "Priya Raman") not in pairs(lab, "WORKED_WITH")


def test_two_profiles_under_one_name_are_two_people(lab, tmp_path):
    twin = profile("Priya Raman", "Accountant", "Priya keeps the ledgers.")
    write(tmp_path / "site", {"_people/raman_p2.md": twin})
    lab.refresh()
    [accountant], turbines = lab.experts("ledgers"), lab.experts("turbines")
    assert accountant.name == "Priya Raman" and accountant.id not in {one.id for one in turbines}
    assert "Priya Raman" in {one.name for one in turbines}


def test_a_forgotten_person_does_not_come_back_by_their_id(lab):
    lab.curate.forget("Ida Norvell")
    assert {e.name for e in lab.entities("person") if e.member} == STAFF - {"Ida Norvell"}
    stored = repr(lab.cypher("MATCH (n) RETURN n").rows).lower()
    assert not any(word in stored for word in ("norvell", "inorv", "ida@"))
    assert experts(lab, "turbines") == ["Priya Raman"]


def test_refreshes_of_records_equal_a_clean_build(lab, tmp_path, database):
    site = tmp_path / "site"
    for files in [
        {"_people/raman_p.md": profile("Priya Ramanathan", "Professor", "", "work: [tern]\n")},
        {"_people/velkor.md": profile("Hana Velkor", "Visitor", "Hana ages fish.")},
        {"_projects/heron.md": "---\ntitle: Heronet\ncrew: [velkor, raman_p]\n---\nTurbines."},
        {"_config.yml": "title: Kestel University\n"},
    ]:
        write(site, files)
        lab.refresh()
    (site / "_people" / "brekke_t.md").unlink()
    lab.refresh()
    refreshed = graph_contents(database), lab.entities(), lab.mentions()
    assert ("Hana Velkor", "Priya Ramanathan") in pairs(lab, "WORKED_WITH")
    empty(database)
    with own_network(tmp_path / "clean") as clean:
        shutil.copy(lab.project.settings_file, clean.project.settings_file)
        clean.build()
        assert refreshed == (graph_contents(database), clean.entities(), clean.mentions())
