import re

import pytest
from msgspec.structs import replace
from openpyxl import Workbook

from corder.base.errors import CorderError
from corder.extract.resolution.lists import read_list
from corder.extract.resolution.records import ListedName

STAFF = (
    ListedName("person", "Zoë Brändel", ("Zoe", "@zb"), "https://lab.example/zoe", ("Optics",)),
    ListedName("person", "Bo Lund"),
)
ZOE = "Zoe|@zb,https://lab.example/zoe,Optics"
CLEAN = f"name,aliases,homepage,groups\nZoë Brändel,{ZOE}\nBo Lund,,,\n"


@pytest.fixture
def listed(tmp_path):
    def read(content, type="person", name="list.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_list(path, type)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        "sep=,\nStaff, by name,,,\n,,,\n" + CLEAN.replace("\n", "\n\n,,,\n"),
        f"```csv\n{CLEAN}```\n",
        "People,,,\n" + CLEAN.replace("name,aliases", " NAME ,Aliases"),
        CLEAN.replace("Bo Lund,,,", '"Lund, Bo"') + CLEAN,
        f"First Name,Last name,Alias,Website,Team\nZoë,Brändel,{ZOE}\nBo,Lund\n",
        f"Surname,Name,aliases,homepage,groups\nBrändel,Zoë,{ZOE}\nLund,Bo\n",
    ],
)
def test_a_table_as_people_save_it(listed, saved):
    assert listed(saved) == STAFF


@pytest.mark.parametrize(
    "saved",
    [
        "Ida Norvell\n\n  Bo Lund \n",
        "# Staff\n- Ida Norvell\n- Bo Lund",
        "Norvell, Ida\nLund, Bo\n",
        'Name\nNorvell, Ida\n"Lund, Bo"\n',
        "Staff in 2024\n\nname\nIda Norvell\nBo Lund\n",
        "Ida Norvell;;\nBo Lund;;\n",
    ],
)
def test_one_column(listed, saved):
    assert [entry.name for entry in listed(saved)] == ["Ida Norvell", "Bo Lund"]


def test_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["Our staff"], [], *(line.split(",") for line in CLEAN.splitlines())]:
        sheet.append([None, *row])
    book.save(tmp_path / "staff.xlsx")
    assert read_list(tmp_path / "staff.xlsx", "person") == STAFF


def test_a_topic_that_is_also_a_heading_does_not_hide_those_above_it(listed):
    names = ["optics", "lasers", "skill", "thin films"]
    assert [entry.name for entry in listed("\n".join(names), "topic")] == names


def test_a_company_keeps_its_comma_and_gains_its_ticker(listed):
    expected = ListedName("organization", "Kestel, Inc.")
    assert listed("Kestel, Inc.", "organization") == (expected,)
    table = 'Company,Ticker\n"Kestel, Inc.",KST'
    assert listed(table, "organization") == (replace(expected, aliases=("KST",)),)


def test_namesakes_stay_apart(listed):
    assert len(listed("name,homepage\nBo Lund,https://a.example\nBo Lund,https://b.example")) == 2


TAXONOMY = (
    ListedName("topic", "lasers", ("laser light",), broader=("optics", "physics")),
    ListedName("topic", "optics"),
    ListedName("topic", "physics"),
)
TURTLE = """@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <https://lab.example/> .
:all a s:ConceptScheme; s:prefLabel "Our topics" .
:a s:prefLabel "Laser"@de, "lasers"@en-GB; s:altLabel "laser light"; s:broader :b, :elsewhere .
:b s:prefLabel "optics" .
:c s:prefLabel "physics"; s:narrower :a ."""


def test_a_taxonomy_in_csv_turtle_and_rdf_xml(listed):
    from rdflib import Graph

    table = "topic,synonyms,broader\nlasers,laser light,optics\nlasers,,physics\noptics\nphysics"
    assert listed(table, "topic") == TAXONOMY
    assert listed(TURTLE, "topic", "a.ttl") == TAXONOMY
    assert listed(Graph().parse(data=TURTLE).serialize(format="xml"), "topic", "a.rdf") == TAXONOMY


def test_skos_xl_labels_count_as_plain_ones(listed):
    extended = re.sub(
        r's:(\w+Label) ("[\w ]+"(?:@en-GB)?)(?=[; ])', r"xl:\1 [ xl:literalForm \2 ]", TURTLE
    )
    assert extended.count("xl:literalForm") == 4
    prefix = "@prefix xl: <http://www.w3.org/2008/05/skos-xl#> ."
    assert listed(prefix + extended, "topic", "a.ttl") == TAXONOMY


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "name\n\n", "holds no names"),
        ("a.csv", "Ida Norvell,Optics\n", 'line 1: .*"name" column'),
        ("a.csv", "name,groups\nNorvell, Ida,Optics\n", "line 2: there are more cells"),
        ("a.txt", "Ida Norvell, Bo Lund\n", "line 1: .*several names"),
        ("a.txt", "Ida Norvell, Optics\nBo Lund, Lasers", "line 1: .*or columns"),
        ("a.txt", "x" * 9000, "line 1: a name is over"),
        ("a.csv", b"PK\3\4\0\0", "not a text file"),
        ("a.xls", "", "Save it as .csv or .xlsx"),
        ("a.xlsx", "name", "no Excel workbook"),
        ("a.ttl", "not turtle", "not valid RDF"),
    ],
    ids=range(10),
)
def test_bad_lists(listed, name, content, message):
    with pytest.raises(CorderError, match=f"{name}.*{message}"):
        listed(content, name=name)


def test_a_missing_list(tmp_path):
    with pytest.raises(CorderError, match="Check the path"):
        read_list(tmp_path / "nobody.csv", "person")
