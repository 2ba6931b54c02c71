import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corder.base.errors import CorderError, LargeDeletionError
from corder.base.files import LARGEST_FILE
from corder.base.workspace import open_workspace
from corder.crawler import store
from tests.crawler.fixtures import Collector, reasons, records, write


@pytest.fixture
def notes(tmp_path):
    return write(tmp_path / "notes", {f"{n}.txt": f"Note {n}" for n in range(6)})


def test_a_folder_gives_its_documents_and_lists_the_rest(collector, tmp_path):
    names = ["a.md", "sub dir/b.html", "people.txt", ".git/c.txt", "drafts/d.txt", "logo.png"]
    folder = write(collector.project.folder, dict.fromkeys(names, "Text"))
    (folder / "leak.txt").symlink_to(write(tmp_path, {"private.txt": "Secret"}) / "private.txt")
    (folder / "circle").symlink_to(folder)
    (folder / "dangling.txt").symlink_to(folder / "nothing")
    os.mkfifo(folder / "pipe.txt")
    with (folder / "huge.txt").open("wb") as huge:
        huge.truncate(LARGEST_FILE + 1)
    report = collector.run(".", own_files=[folder / "people.txt"], exclude=("/drafts/",))
    documents = collector.documents(".")
    assert documents.keys() == {"a.md", "sub dir/b.html"}
    assert documents["sub dir/b.html"].url == (folder / "sub dir/b.html").as_uri()
    assert reasons(report).keys() == {
        "logo.png",
        "leak.txt",
        "dangling.txt",
        "pipe.txt",
        "huge.txt",
    }
    assert reasons(report)["huge.txt"] == "larger than 50 MB"


def test_of_hidden_files_only_the_authors_of_a_blog_are_read(collector, notes):
    authors = "authors:\n  inorv:\n    name: Ida Norvell\n"
    write(notes, {"docs/.authors.yml": authors, "docs/.staff.yml": authors})
    collector.run(notes)
    assert [key for key in collector.documents(notes) if "/." in key] == ["docs/.authors.yml#inorv"]


def test_a_name_that_is_not_utf8_is_kept_with_escapes(collector, notes):
    (notes / os.fsdecode(b"zo\xeb.txt")).write_text("Zoe")
    collector.run(notes)
    assert "zo\\xeb.txt" in collector.documents(notes)


def test_unchanged_files_are_not_opened(collector, notes, trusted_times, monkeypatch):
    collector.run(notes)
    opened, path_open = [], Path.open
    write(notes, {"0.txt": "A longer note"})
    monkeypatch.setattr(Path, "open", lambda p, *a: opened.append(p.name) or path_open(p, *a))
    assert collector.run(notes).changed == 1
    assert opened == ["0.txt"]


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(collector, notes):
    collector.run(notes)
    before = (notes / "0.txt").stat()
    write(notes, {"0.txt": "Note X"})
    os.utime(notes / "0.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert collector.run(notes).changed == 1


def test_an_empty_or_missing_folder_deletes_nothing(collector, notes):
    collector.run(notes)
    shutil.rmtree(notes)
    with pytest.raises(CorderError, match="No such file"):
        collector.run(notes)
    notes.mkdir()
    with pytest.raises(CorderError, match="holds no documents"):
        collector.run(notes, confirm=True)
    assert len(collector.documents(notes)) == 6


def test_moved_files_are_no_loss_but_deleted_ones_are(collector, notes):
    collector.run(notes)
    for number in range(6):
        (notes / f"{number}.txt").rename(notes / f"{number}.md")
    assert collector.run(notes).removed == 6
    for number in range(4):
        (notes / f"{number}.md").unlink()
    with pytest.raises(LargeDeletionError, match="4 of the 6"):
        collector.run(notes)
    assert collector.run(notes, confirm=True).documents == 2


def test_a_broken_file_of_records_keeps_its_earlier_documents(collector, notes):
    collector.run(write(notes, {"all.jsonl": records(("a", "One"), ("b", "Two"))}))
    before = collector.documents(notes)
    report = collector.run(write(notes, {"all.jsonl": records(("a", "Edited")) + "{broken\n"}))
    assert "line 2" in reasons(report)["all.jsonl"]
    assert collector.documents(notes) == before


def test_one_failing_source_leaves_every_source_as_it_was(collector, notes, tmp_path):
    named = write(tmp_path, {"all.jsonl": records(("a", "One"))}) / "all.jsonl"
    collector.run(notes, named)
    before = collector.documents(notes), collector.documents(named)
    write(notes, {"0.txt": "Edited"})
    named.write_text(records(("a", "Edited")) + "{broken\n")
    with pytest.raises(CorderError, match=r"all\.jsonl: line 2"):
        collector.run(notes, named)
    assert (collector.documents(notes), collector.documents(named)) == before


def test_records_that_share_an_id_are_all_kept(collector, tmp_path):
    files = {
        "a.jsonl": records(("x", "One"), ("y", "Same")),
        "b.jsonl": records(("x", "Two"), ("y", "Same")),
    }
    folder = write(tmp_path / "records", files)
    assert collector.run(folder).documents == 3
    assert "y" in collector.documents(folder)
    report = collector.run(folder)
    assert (report.added, report.changed, report.removed) == (0, 0, 0)


def test_sources_with_the_same_keys_are_listed_and_removed_apart(collector, notes, tmp_path):
    others = write(tmp_path / "others", {"0.txt": "Another note"})
    collector.run(notes, others)
    with open_workspace(collector.project) as workspace:
        assert len(store.listing(workspace, [str(notes), str(others)])) == 7
        assert store.remove_source(workspace, str(notes)) == 6
        assert store.sources(workspace) == [str(others)]
    assert collector.documents(others)["0.txt"].body == b"Another note"
    assert collector.count("bodies") == 1


def test_a_full_disk_is_explained_and_loses_nothing(collector, notes, monkeypatch):
    collector.run(notes)
    before = collector.documents(notes)
    write(notes, {"0.txt": os.urandom(200_000).hex()})
    contents = store.contents

    def with_no_room(workspace, source):
        workspace.execute("PRAGMA max_page_count = 1")
        return contents(workspace, source)

    monkeypatch.setattr(store, "contents", with_no_room)
    with pytest.raises(CorderError, match="disk is full"):
        collector.run(notes)
    assert collector.documents(notes) == before


some_records = st.lists(st.tuples(st.sampled_from("xyz"), st.sampled_from("AB")), max_size=3)
edits = st.dictionaries(
    st.sampled_from(["a.jsonl", "b.jsonl", "c/d.txt"]), st.none() | some_records
)


@settings(max_examples=30)
@given(st.lists(edits, min_size=2, max_size=4))
def test_a_refresh_stores_what_a_first_run_would(trusted_times, history):
    with TemporaryDirectory() as name:
        folder = write(Path(name, "source"), {"always.txt": "Here"})
        refreshed, fresh = Collector(Path(name, "refreshed")), Collector(Path(name, "fresh"))
        for step, changes in enumerate(history, 1):
            for file, pairs in changes.items():
                write(folder, {file: records(*pairs or ())})
                os.utime(folder / file, (step, step))
                if pairs is None:
                    (folder / file).unlink()
            refreshed.run(folder, confirm=True)
        fresh.run(folder)
        assert refreshed.documents(folder) == fresh.documents(folder)
        assert refreshed.count("bodies") == fresh.count("documents")
