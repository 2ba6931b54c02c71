"""A forgotten person is in no answer and no derived store, and everyone else is as before."""

import sqlite3
from contextlib import closing, suppress
from datetime import date

import msgspec
import pytest
import zstandard

from corder import CorderError, Network
from tests.crawler.fixtures import write
from tests.projects import corder, own_network

PAGES = {
    "people/priyanka.md": "# Priyanka Quarnell\n\nPriyanka joined in May. Priyanka runs "
    "the QuarnellLab with Dr. Tomas Brekke. See [her CV](PriyankaQuarnellCV.pdf).",
    "news/priyanka-quarnell-prize.md": "Dr. Tomas Brekke thanked P. Quarnell and "
    "Quarnell, Priyanka for the Quarnell-Wilkinson prize. Dr. Priyanka Shah came too.",
    "news/typo.md": "Dr. Priyanka Quarnle met Dr. Tomas Brekke at Kestel Labs.",
    "news/others.md": "Dr. Priyanka Shah wrote to Dr. Paul Fischer. Priyanka was glad.",
    "news/fischer.md": "Dr. Philipp Fischer spoke. Then P. Fischer left. Fischer was tired.",
}
STAFF = "name,groups\nPriyanka Quarnell,Ecology\nTomas Brekke,Priyanka Quarnell's team\n"


def built(network, tmp_path):
    write(tmp_path / "site", PAGES)
    write(tmp_path, {"staff.csv": STAFF})
    network.build(tmp_path / "site", people=tmp_path / "staff.csv")
    return network


@pytest.fixture
def lab(tmp_path, database):
    with own_network(tmp_path / "lab") as network:
        yield built(network, tmp_path)


def holders(folder, word):
    """The files that hold a word, and the tables that hold it compressed."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    found = {path.name for path in files if word in path.read_bytes().lower()}
    for path in (path for path in files if path.suffix == ".sqlite"):
        with closing(sqlite3.connect(path)) as store:
            for (table,) in store.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
                for value in (
                    cell for row in store.execute(f"SELECT * FROM {table}") for cell in row
                ):
                    with suppress(TypeError, zstandard.ZstdError):
                        value = zstandard.decompress(value)
                    if word.decode() in repr(value).lower():
                        found.add(table)
    return found


def test_only_the_sources_and_the_suppression_list_keep_the_name(tmp_path):
    with Network(tmp_path / "lab") as lab, Network(tmp_path / "lab") as other:
        try:
            built(lab, tmp_path)
            lab.cypher(
                "MATCH (p:Person) SET p.office = 'B12', p.about = p.id + ' is here'", write=True
            )
            lab.cypher("CREATE USER colleague SET PASSWORD 'a long secret'", write=True)
            lab.save_ratings("kelp", "Sam", {"Priyanka Quarnell": 2, "Tomas Brekke": 1})
            lab.save_corrections("Tomas Brekke", "person", ["Priyanka Shah"], ["Priyanka Quarnell"])
            lab.curate.rename("Priyanka Quarnell", "Priyanka Quarnell-Berg")
            with pytest.raises(CorderError):
                lab.curate.ignore("Priyanka Quarnell's dog")
            assert other.related("Tomas Brekke")
            assert {"page_texts", "curation.toml", "corder.log"} < holders(
                tmp_path / "lab", b"quarnell"
            )
            store = lab.project.home / "neo4j"
            assert holders(store, b"quarnell")

            lab.curate.forget("Priyanka Quarnell")
            with pytest.raises(CorderError):
                lab.curate.forget("Priyanka Quarnell")

            kept = {"workspace.sqlite", "documents", "origins", "bodies", "suppression.toml"}
            assert holders(lab.project.folder, b"quarnell") == kept
            offices = other.cypher("MATCH (p:Person) RETURN DISTINCT p.office AS office").rows
            assert offices == [{"office": "B12"}]
            assert "colleague" in repr(lab.cypher("SHOW USERS").rows)
            assert "Tomas Brekke" in (lab.project.folder / "ratings.csv").read_text()
            assert lab.groups() == ["xxxxxxxx xxxxxxxx's team"]
        finally:
            lab.db.stop()


def test_nobody_else_changes_and_no_first_name_takes_her_place(lab):
    before, gone = lab.entities(), lab.entity("Priyanka Quarnell")
    said = corder(lab.project.folder, "curate", "forget", "Priyanka Quarnell").stderr
    assert said.index("May be them too: Priyanka Quarnle") < said.index("Done")
    assert lab.entities() == [one for one in before if "Quarnell" not in one.name]
    assert lab.changes() == []
    answers = lab.mentions(), lab.status(), lab.changes(date(2000, 1, 1)), lab.search("May prize")
    assert b"quarnell" not in msgspec.json.encode(answers).lower()
    assert "Priyanka" not in repr(lab.search("joined"))
    with pytest.raises(CorderError, match="No entity"):
        lab.entity(gone.id)
    lab.curate.undo()
    assert lab.entities() == before


def test_a_namesake_keeps_the_initial_and_the_surname(lab):
    philipp = lab.entity("Philipp Fischer")
    lab.curate.forget("Paul Fischer")
    assert lab.entity("Philipp Fischer") == philipp and philipp.mentions == 3
    assert [one.name for one in lab.experts("Philipp Fischer")] == ["Philipp Fischer"]


def test_a_preview_changes_nothing(lab):
    said = corder(lab.project.folder, "curate", "forget", "--preview", "Priyanka Quarnell").stderr
    assert "Priyanka Quarnle" in said and "Shah" not in said
    assert lab.curate.decisions() == ()


def test_spellings_and_handles_that_the_site_first_writes_later_go_too(lab, tmp_path):
    lab.curate.forget("Paul Fischer")
    before = lab.entities()
    later = "Dr. Paul Quentin Fischer and [Paul Fischer](https://github.com/zorbit)."
    write(tmp_path / "site", {"a.md": later, "b.md": "We thank @zorbit."})
    lab.refresh()
    assert lab.entities() == before
    assert holders(lab.project.folder, b"zorbit") == {"bodies", "suppression.toml"}
    assert holders(lab.project.folder, b"quentin") == {"bodies", "suppression.toml"}


def test_a_hand_written_decision_covers_earlier_merges_and_is_sealed(lab):
    lab.project.curation_file.write_text(
        '[[decision]]\naction = "merge"\nname = "Priyanka Quarnle"\ninto = "Priyanka Quarnell"\n\n'
        '# She asked.\n[[decision]]\naction = "forget"\nname = "Quarnell, Priyanka"\n'
    )
    lab.refresh(fetch=False)
    assert [one.name for one in lab.browse("Priyanka")] == ["Priyanka Shah"]
    text = lab.project.curation_file.read_text()
    assert "Priyanka" not in text and "# She asked." in text


def test_an_excluded_page_stays_out_when_its_address_is_redacted(lab):
    with lab.project.settings_file.open("a") as settings:
        settings.write('\n[documents]\nexclude = ["quarnell-prize"]\n')
    documents = lab.refresh(fetch=False).documents
    lab.curate.forget("Priyanka Quarnell")
    assert lab.status().documents == documents == len(PAGES) - 1


def test_of_two_listed_people_with_one_name_only_one_is_forgotten(tmp_path, database):
    write(tmp_path / "site", {f"{x}.md": f"Wen Okafor teaches {x}." for x in ("optics", "tides")})
    write(tmp_path, {"staff.csv": "name,homepage\nWen Okafor,optics.md\nWen Okafor,tides.md\n"})
    with own_network(tmp_path / "lab") as lab:
        lab.build(tmp_path / "site", people=tmp_path / "staff.csv")
        optics, tides = lab.entities("person")
        lab.curate.forget(optics.id)
        assert lab.entities("person") == [tides]
        assert "Okafor" not in repr(lab.search("optics")) and "Okafor" in repr(lab.search("tides"))
