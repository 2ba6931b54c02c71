"""A refresh must give exactly what a clean build of the same documents gives."""

import random
import shutil
from datetime import date
from pathlib import Path

import pytest

from corder import CorderError, demo
from corder.crawler import store
from corder.pipeline.run import exclusive
from tests.crawler.fixtures import page, scripted_site, write
from tests.neo4j import OWN_SERVER, empty
from tests.projects import corder, corder_json, graph_contents, own_network, write_records
from tests.random_site import RandomSite

NOTES = [
    {"id": "a", "date": "2020-01-05", "text": "Dr. Ida Norvell thanked Tomas Brekke."},
    {"id": "b", "date": "2024-03-01", "text": "Dr. Ida Norvell wrote to Priya Raman."},
    {"id": "c", "text": "Priya Raman met Tomas Brekke again."},
]
SETTINGS = [
    "",
    "[relations]\nkeep = 2",
    "[relations]\nfragment = 'block'\nhalf_life = 2",
    "[relations]\nthreshold = 0\nrelevance = [{pattern = '1', weight = 3}]",
    "[documents]\nexclude = ['2.html']\nsince = 2021-01-01",
    "[names]\nthreshold = 0.9\npatterns = {project = ['Tern \\d']}",
]


@pytest.fixture
def lab(tmp_path, database):
    with own_network(tmp_path / "lab") as network:
        network.build(write_records(tmp_path / "notes.jsonl", NOTES))
        yield network


def vectors(network):
    with network._stores._corpus() as corpus:
        entities = corpus.contexts("person", "topic", "project")
        return corpus.passages.rows.tobytes(), entities.names, entities.vectors.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_refreshes_equal_a_clean_build(tmp_path, database, seed):
    rng = random.Random(seed)
    site = RandomSite(tmp_path / "site", rng, pages=24)
    with own_network(tmp_path / "lab") as network:
        network.build(site.folder)
        for step in range(6):
            site.change(rng.randint(1, 5))
            if step % 2 == 0:
                chosen = f'sources = ["{site.folder.as_posix()}"]\n{rng.choice(SETTINGS)}\n'
                network.project.settings_file.write_text(chosen + OWN_SERVER)
            network.refresh(confirm_deletions=True)
        refreshed = graph_contents(database), network.entities(), network.mentions()
        by_meaning = vectors(network)
    empty(database)
    with own_network(tmp_path / "clean") as clean:
        shutil.copy(network.project.settings_file, clean.project.settings_file)
        clean.build()
        assert refreshed == (graph_contents(database), clean.entities(), clean.mentions())
        assert by_meaning == vectors(clean)
    assert len(refreshed[0][1]) > 100


def test_a_future_date_counts_once_it_has_come(tmp_path, database, monkeypatch):
    talk = "Dr. Ida Norvell will thank Dr. Tomas Brekke."
    files = {
        "talk.md": f"---\ndate: 2024-06-01\n---\n{talk}",
        "2090-01-01-far.md": f"Later: {talk}",
    }
    folder = write(tmp_path / "notes", files)
    dated = "MATCH (d:Document) WHERE d.date IS NOT NULL RETURN count(d) AS n"
    with scripted_site() as site, own_network(tmp_path / "lab") as network:
        site.pages["/"] = page(f"Soon: {talk}", head='<meta name="date" content="2024-07-01">')
        for day, expected in [("2024-05-01", 0), ("2024-05-31", 0), ("2024-06-01", 1)]:
            with monkeypatch.context() as earlier:
                earlier.setattr(store, "today", day.__str__)
                network.build(folder, site.url)
            assert database.read(dated)[0]["n"] == expected
        assert any(network.refresh().written.values())
        assert site.asked("/") == [200, 304, 304, 304]
        refreshed = graph_contents(database)
        empty(database)
        with own_network(tmp_path / "clean") as clean:
            clean.build(folder, site.url)
    assert refreshed == graph_contents(database)
    assert database.read(dated)[0]["n"] == 2


def test_nothing_is_written_or_said_when_nothing_changed(lab):
    assert not any(corder_json(lab.project.folder, "refresh")["written"].values())
    done = corder(lab.project.folder, "refresh")
    assert done.stdout == done.stderr == ""
    assert lab.changes() == []


def test_changes_tell_who_came_and_went(lab, tmp_path):
    newcomer = {"id": "b", "text": "Dr. Ida Norvell wrote to Lucia Ferrante."}
    write_records(tmp_path / "notes.jsonl", [NOTES[0], newcomer, {"id": "c", "text": "Closed."}])
    lab.refresh()
    assert {(c.change, c.kind, frozenset({c.name, c.other} - {""})) for c in lab.changes()} == {
        ("added", "person", frozenset({"Lucia Ferrante"})),
        ("removed", "person", frozenset({"Priya Raman"})),
        ("added", "tie", frozenset({"Ida Norvell", "Lucia Ferrante"})),
    }
    assert "Priya Raman" not in {change.name for change in lab.changes(since=date(2000, 1, 1))}


def test_a_lost_graph_is_republished_and_a_lost_cache_rebuilt(lab, database, tmp_path):
    whole, people = graph_contents(database), lab.entities()
    (tmp_path / "notes.jsonl").unlink()
    empty(database)
    with pytest.raises(CorderError, match=r"Network\.refresh"):
        lab.related("Ida Norvell")
    lab.refresh(fetch=False)
    assert graph_contents(database) == whole
    for file in lab.project.home.glob("cache.sqlite*"):
        file.unlink()
    assert lab.entities() == people
    assert graph_contents(database) == whole


def test_a_source_can_be_removed_on_purpose(lab, tmp_path):
    more = write_records(tmp_path / "more.jsonl", [{"id": "a", "text": "Ask Dr. Lucia Ferrante."}])
    assert lab.build(more).documents == 4
    assert lab.remove(tmp_path / "notes.jsonl").documents == 1
    assert [entity.name for entity in lab.entities()] == ["Lucia Ferrante"]


def test_copies_count_once(lab, tmp_path):
    write_records(tmp_path / "notes.jsonl", [*NOTES, NOTES[0] | {"id": "copy"}])
    summary = lab.refresh()
    assert (summary.documents, summary.skipped[0].keys) == (3, ("copy",))


def test_a_large_deletion_waits_for_confirmation(tmp_path, database):
    site = RandomSite(tmp_path / "site", random.Random(1), pages=40)
    own_network(tmp_path / "lab").build(site.folder)
    for file in sorted(site.folder.iterdir())[5:]:
        file.unlink()
    assert "--confirm-deletions" in corder(tmp_path / "lab", "refresh", code=4).stderr
    status = corder_json(tmp_path / "lab", "status")
    assert (status["documents"], status["last_run"]["outcome"]) == (40, "failed")
    assert corder_json(tmp_path / "lab", "refresh", "--confirm-deletions")["documents"] == 5


def test_a_second_run_says_who_holds_the_lock(lab):
    with exclusive(lab.project, "build"):
        assert "`corder build` (process" in corder(lab.project.folder, "refresh", code=3).stderr
        assert lab.related("Ida Norvell")


def test_the_same_pages_give_the_same_entities_wherever_they_are(tmp_path, database):
    found = []
    for place in ("here", "there"):
        empty(database)
        site = shutil.copytree(Path(demo.__file__).with_name("site") / "pages", tmp_path / place)
        with own_network(tmp_path / f"{place}-lab") as network:
            network.build(site)
            found.append(network.entities())
    assert found[0] == found[1]


def test_status_shows_what_the_last_fetch_skipped_after_a_run_without_one(tmp_path, database):
    site = write(tmp_path / "site", {"note.md": "Ida Norvell dives.", "logo.png": "x"})
    with own_network(tmp_path / "lab") as network:
        skipped = network.build(site).skipped
        network.refresh(fetch=False)
        assert network.status().skipped == skipped != ()
