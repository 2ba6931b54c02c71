import csv
import re
from zipfile import ZipFile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from corder import CorderError
from corder.analysis.export import graphs, tables
from corder.analysis.export.excerpt import Edge, Excerpt, Vertex
from corder.analysis.export.graphs import write_vosviewer
from corder.analysis.export.tables import write_csv, write_xlsx
from corder.analysis.export.turtle import TurtleWriter
from corder.analysis.report.layout import Place
from corder.base.entities import Entity
from tests.analysis.export import readers
from tests.projects import own_network, write_records

COMPANY, FORMULA = 'Fenn & Orr "North" A/S', "=HYPERLINK(1) Marlow"
PEOPLE = ("Ida Norvell", "Wen Okafor", "Eve <script>alert(1)</script> Lind", FORMULA)
TOPICS = ("kelp forests", "sonar mapping", "C++")
SUFFIXES = (*readers.GRAPHS, "json", "csv", "xlsx")


@settings(max_examples=25)
@given(name=st.text(min_size=1).map(lambda text: f"{text}z"))
@example(name="Form\ffeed\x00\uffff\r\n]]> \\u0022")
@example(name=COMPANY)
@example(name=FORMULA)
@example(name="@home")
@example(name="#N/A")
def test_any_name_reads_back(tmp_path_factory, name):
    folder, id = tmp_path_factory.mktemp("export"), 'topic:c++ <#/">'
    entity = Entity(id, name, "topic", aliases=(name, "other"))
    vertex = Vertex(entity, 1, 1, Place(0.0, 0.0, "#102030", ""), False, None)
    part = Excerpt({id: vertex}, [Edge(id, id, 2.0, 1e-7, 1)])
    in_xml = re.sub("[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", name)
    for write, read, expected in [
        (graphs.write_graphml, readers.graphml, in_xml),
        (graphs.write_gexf, readers.gexf, in_xml),
        (lambda part, path: TurtleWriter(part, "urn:x#").write(path), readers.turtle, name),
    ]:
        write(part, folder / "file")
        assert read(folder / "file") == ({id: expected}, {(id, id)})
    write_vosviewer(part, folder / "file")
    assert readers.vosviewer(folder / "file")["items"][0]["label"] == name
    write_xlsx(tables.entities_table(part), folder / "file.xlsx")
    assert readers.sheet(folder / "file.xlsx")[0]["name"] == in_xml
    assert b"<f>" not in ZipFile(folder / "file.xlsx").read("xl/worksheets/sheet1.xml")
    write_csv(tables.entities_table(part), folder / "file.csv")
    cell = readers.sheet(folder / "file.csv")[0]["name"]
    assert cell in (name, f"'{name}")
    assert not cell.lstrip().startswith(("=", "@", "+", "-"))


def test_a_table_too_wide_for_excel_is_refused(tmp_path):
    with pytest.raises(CorderError, match=r"Write a \.csv file"):
        write_xlsx(tables.Table("matrix", ["x"] * 16_385, 0, ()), tmp_path / "wide.xlsx")


def write_list(path, names):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([name] for name in ("name", *names))
    return path


@pytest.fixture
def lab(tmp_path, database):
    text = f"We worked with {COMPANY} on {', and then on '.join(TOPICS)}."
    notes = [
        {"id": name, "authors": [name, PEOPLE[0]], "text": f"{n}: {text}"}
        for n, name in enumerate(PEOPLE)
    ]
    with own_network(tmp_path / "lab", "[relations]\nkeep = 1") as network:
        network.build(
            write_records(tmp_path / "notes.jsonl", notes),
            people=write_list(tmp_path / "people.csv", (*PEOPLE, "Nora Quill")),
            organizations=write_list(tmp_path / "organizations.csv", [COMPANY]),
            topics=write_list(tmp_path / "topics.csv", TOPICS),
        )
        yield network


def test_a_whole_project(lab, tmp_path):
    names = {entity.id: entity.name for entity in lab.entities()}
    assert {COMPANY, "Nora Quill", *PEOPLE, *TOPICS} <= set(names.values())
    for suffix, read in readers.GRAPHS.items():
        assert read(lab.export(tmp_path / f"network.{suffix}"))[0] == names

    # One topic a person is stored, and the matrix has all three.
    assert len(lab.to_networkx(["person", "topic"])["person:ida-norvell"]) == 2
    matrix = {row["person"]: row for row in readers.sheet(lab.export(tmp_path / "matrix.xlsx"))}
    assert all(matrix[FORMULA][name] > 0 for name in (*TOPICS, COMPANY))
    assert not any(matrix["Nora Quill"][topic] for topic in TOPICS)

    with pytest.raises(CorderError, match="built from"):
        lab.export(tmp_path / "people.csv")
    assert len(readers.sheet(tmp_path / "people.csv")) == len(PEOPLE) + 1

    lab.curate.forget("Wen Okafor")
    for suffix in SUFFIXES:
        path = lab.export(tmp_path / f"after.{suffix}")
        content = str(readers.sheet(path)) if suffix == "xlsx" else path.read_text("utf-8")
        assert "norvell" in content.lower()
        assert "okafor" not in content.lower()
