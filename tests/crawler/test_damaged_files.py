"""A file that is half copied, emptied or unmounted keeps its stored documents."""

import errno
import os
import shutil
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.crawler.fixtures import reasons, records, word, write
from tests.crawler.readers.test_containers import capture

pytestmark = pytest.mark.usefixtures("trusted_times")


def docx(text):
    with ZipFile(packed := BytesIO(), "w") as package:
        package.writestr("word/document.xml", f"<t>{text}</t>")
    return packed.getvalue()


def files(edition):
    texts = [f"Note {word(n)} of the {edition} edition" for n in range(5)]
    mails = (
        f"From ida Mon Jan  1 10:00:00 2024\nMessage-ID: <m{n}>\n\n{text}\n\n"
        for n, text in enumerate(texts)
    )
    return {
        "a.docx": docx(texts[0]),
        "a.pdf": f"%PDF-1.4\n{texts[0]}\n%%EOF\n".encode(),
        "a.html": f"<html><body><p>{texts[0]}</p></body></html>".encode(),
        "a.md": f"{texts[0]}, and {texts[1]}.\n".encode(),
        "a.jsonl": records(*((f"j{n}", text) for n, text in enumerate(texts))).encode(),
        "a.csv": "".join(["id,text\n", *(f"c{n},{t}\n" for n, t in enumerate(texts))]).encode(),
        "a.mbox": "".join(mails).encode(),
    }


@pytest.fixture
def notes(tmp_path, collector):
    folder = write(tmp_path / "notes", files("first") | {"always.txt": "Here", "logo.png": ""})
    collector.run(folder)
    return folder


@pytest.mark.parametrize(
    "damage",
    [
        lambda body: b"",
        lambda body: body[: len(body) // 2],
        lambda body: body[: len(body) * 3 // 4],
        lambda body: body[: len(body) // 2].ljust(len(body), b"\0"),
    ],
    ids=["emptied", "half", "three quarters", "unfilled"],
)
def test_damaged_files_stay_and_are_read_again_once_whole(collector, notes, damage):
    before = collector.documents(notes)
    write(notes, {name: damage(body) for name, body in files("first").items()})
    report = collector.run(notes)
    assert collector.documents(notes) == before
    assert all("earlier version stays" in reasons(report)[name] for name in files("first"))
    assert report.failure.startswith("19 of the 20 documents")
    report = collector.run(write(notes, files("second")))
    assert (report.changed, report.failure, report.warnings) == (19, "", ())


def test_ordinary_deletions_are_not_taken_for_damage(collector, notes):
    first = files("first")
    edits = {
        "a.md": "Note a of the first edition\n",
        "a.csv": first["a.csv"].rsplit(b"\n", 2)[0],
        "a.jsonl": b"",
        "moved.jsonl": first["a.jsonl"],
    }
    report = collector.run(write(notes, edits))
    assert (report.removed, report.kept) == (1, 0)


def test_emptied_and_broken_files_go_once_confirmed(collector, notes):
    write(notes, {"a.jsonl": "{broken\n", "a.csv": "id,text\n", "a.md": ""})
    assert collector.run(notes).kept == 11
    report = collector.run(notes, confirm=True)
    assert (report.removed, report.changed, report.kept) == (10, 1, 0)
    assert collector.run(notes).warnings == ()


def test_an_empty_subfolder_is_a_failure_and_a_deleted_one_is_not(collector, notes):
    collector.run(write(notes, {"share/a.txt": "One", "share/deep/b.txt": "Two"}))
    shutil.rmtree(notes / "share")
    (notes / "share").mkdir()
    report = collector.run(notes)
    assert report.removed == 0 and "as if unmounted" in report.failure
    (notes / "share").rmdir()
    assert collector.run(notes).removed == 2


def test_a_subfolder_may_be_emptied_by_moving_its_files(collector, notes):
    collector.run(write(notes, {"inbox/b.txt": "One"}))
    (notes / "inbox/b.txt").rename(notes / "b.txt")
    report = collector.run(notes)
    assert (report.removed, report.kept) == (1, 0)


def test_a_subfolder_that_cannot_be_listed_stays(collector, notes, monkeypatch):
    def scandir(path, listing=os.scandir):
        if str(path).endswith("share"):
            raise OSError(errno.ESTALE, "Stale file handle")
        return listing(path)

    collector.run(write(notes, {"share/b.txt": "One"}))
    monkeypatch.setattr(os, "scandir", scandir)
    report = collector.run(notes)
    assert (report.removed, report.kept) == (0, 1)


def test_a_capture_that_turns_bad_leaves_the_stored_page(collector, tmp_path):
    folder = write(tmp_path / "site", {"a.warc": capture("a", b"<p>The whole page")})
    collector.run(folder)
    cut = capture("a", b"<p>The", headers="Content-Type: text/html\r\nContent-Length: 17")
    report = collector.run(write(folder, {"a.warc": cut}))
    assert [page.body for page in collector.documents(folder).values()] == [b"<p>The whole page"]
    assert "the earlier version stays" in report.skipped[0].reason
