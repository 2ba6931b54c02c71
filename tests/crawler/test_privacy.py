"""Private stays private: it is skipped, listed, and leaves if it was stored."""

from io import BytesIO

import pytest
from warcio.warcwriter import WARCWriter

from corder.base.errors import LargeDeletionError
from corder.crawler import staging
from corder.crawler.documents import Fetched
from corder.crawler.readers.formats import media_type_of
from corder.crawler.readers.privacy import privacy_mark
from corder.crawler.sources.walk import OWNER_ONLY
from tests.crawler.fixtures import page, reasons, typed, write
from tests.crawler.readers.test_containers import capture

pytestmark = pytest.mark.usefixtures("trusted_times")

DRAFT = "---\ndraft: true\n---\nA secret"
NOINDEX = page("A secret", head='<meta name="robots" content="noindex">')


def mark(name, text):
    return privacy_mark(Fetched(name, media_type_of(name), text.encode()))


def warc(pages):
    writer = WARCWriter(archive := BytesIO(), gzip=False)
    for url, text in pages.items():
        payload = BytesIO(text.encode())
        writer.write_record(
            writer.create_warc_record(url, "resource", payload, len(text), "text/html")
        )
    return archive.getvalue()


def set_modes(folder, files, subfolders):
    for path in folder.rglob("*"):
        path.chmod(subfolders if path.is_dir() else files)
    return folder


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", DRAFT),
        ("a.md", "\ufeff---\r\ntitle: [broken\r\nPublished: False # for now\r\n---\r\n"),
        ("a.md", "+++\ntitle = 'A'\ndraft = true\n+++\n"),
        ("a.md", "+++\n[extra]\nunlisted = true\n+++\n"),
        ("a.md", "---\nparams:\n  private: 'yes'\n---\n"),
        ("a.md", '{\n  "title": "A",\n  "draft": true\n}\nText'),
        ("a.md", "Title: A\nStatus: draft\n\nText"),
        ("a.md", "---\nrobots: noindex, nofollow\n---\n"),
        ("a.mdx", "---\nnoindex: true\n---\n"),
        ("a.html", "---\npublished: false\n---\n<p>Text"),
        ("a.html", "<META CONTENT='none' NAME=corder>"),
        ("a.rst", "Title\n=====\n\n:status: hidden\n\nText"),
    ],
)
def test_marks_of_privacy_are_found(name, text):
    assert mark(name, text).startswith("marked")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "---\ndraft: false\npublished: 2024-01-01\nstatus: active\n---\ndraft: true"),
        ("a.md", "---\n# draft: true\nrepository:\n  private: true\n---\n"),
        ("a.md", "+++\n[repository]\nprivate = true\n+++\n"),
        ("a.md", "Write this:\n\n---\ndraft: true\n---\n"),
        ("a.html", '<!-- <meta name="robots" content="noindex"> --><p>noindex'),
        ("a.html", '<meta name="otherbot" content="noindex">'),
    ],
)
def test_lookalikes_are_public(name, text):
    assert mark(name, text) == ""


def test_what_is_private_in_a_folder_is_skipped_and_listed_on_every_run(collector, tmp_path):
    secrets = ["_drafts/a.md", ".hr/pay.txt", "mine.txt", "mine/a.txt", "old/a.txt"]
    archive = warc({"http://lab.example/": page("Home"), "http://lab.example/x": NOINDEX})
    files = {"open.md": "Open", "draft.md": DRAFT, "noindex.html": NOINDEX, "a.warc": archive}
    folder = write(tmp_path / "site", files | dict.fromkeys(secrets, "A secret"))
    set_modes(folder, 0o644, 0o755)
    (folder / "mine.txt").chmod(0o600)
    (folder / "mine").chmod(0o700)
    for number, secret in enumerate(secrets):
        (folder / f"link{number}.txt").symlink_to(folder / secret)
    for _ in range(2):
        report = collector.run(folder, exclude=("/old/",))
        assert collector.documents(folder).keys() == {"open.md", "http://lab.example/"}
        assert reasons(report) == {
            "draft.md": "marked draft: true",
            "_drafts/": "in a _drafts folder",
            **dict.fromkeys(["noindex.html", "http://lab.example/x"], "marked noindex"),
            **dict.fromkeys(["link0.txt", "link1.txt"], "a link to something hidden"),
            **dict.fromkeys(["mine.txt", "mine/", "link2.txt", "link3.txt"], OWNER_ONLY),
            "link4.txt": "a link to an excluded file",
        }


def test_a_draft_on_a_site_is_skipped_too(site, collector):
    site.pages = {"/": page("Home", "/a.md"), "/a.md": typed(DRAFT, "text/markdown")}
    for _ in range(2):
        assert reasons(collector.run(site.url), site) == {"/a.md": "marked draft: true"}
    assert collector.paths(site) == {"/"}


def test_an_owner_only_source_is_read_and_one_stray_file_does_not_empty_it(collector, tmp_path):
    files = {"a.txt": "A", "b/c.txt": "C", "b/d.txt": "D", "logo.png": ""}
    folder = set_modes(write(tmp_path / "mine", files), 0o600, 0o700)
    (folder / "logo.png").chmod(0o644)
    assert collector.run(folder).documents == 3
    (write(folder, {"stray.txt": "Open"}) / "stray.txt").chmod(0o644)
    with pytest.raises(LargeDeletionError):
        collector.run(folder)


def test_documents_that_become_private_leave_without_confirmation(collector, tmp_path):
    folder = write(tmp_path / "site", {f"{n}.md": f"Note {n}" for n in range(8)})
    collector.run(set_modes(folder, 0o644, 0o755))
    for number in range(5):
        (folder / f"{number}.md").chmod(0o600)
    assert collector.run(folder).removed == 5
    assert collector.run(write(folder, {f"{n}.md": DRAFT for n in range(5, 8)})).documents == 0
    assert collector.count("bodies") == 0


def test_a_draft_stored_under_earlier_rules_leaves_although_unchanged(
    collector, tmp_path, monkeypatch
):
    folder = write(tmp_path / "site", {"open.md": "Open", "draft.md": DRAFT})
    with monkeypatch.context() as earlier:
        earlier.setattr("corder.crawler.sources.folder._RULES", 1)
        earlier.setattr(staging, "privacy_mark", lambda fetched: "")
        assert collector.run(folder).documents == 2
    assert collector.run(folder).removed == 1


def test_private_records_are_skipped_and_listed(collector, tmp_path):
    lines = '{"id": "a", "text": "Open", "draft": false}\n{"id": "b", "text": "X", "draft": true}\n'
    table = "id,text,Status,Published\nc,Open,live,2024\nd,X,Private,\ne,X,,FALSE\n"
    folder = write(tmp_path / "site", {"a.jsonl": lines, "b.csv": table})
    assert reasons(collector.run(folder)) == {
        "b": "marked draft: true",
        "d": "marked status: private",
        "e": "marked published: false",
    }
    assert collector.documents(folder).keys() == {"a", "c"}


def test_an_archived_header_keeps_a_page_private(collector, tmp_path):
    private = "Content-Type: text/html\r\nX-Robots-Tag: noindex"
    folder = write(
        tmp_path, {"a/a.warc": capture("a", b"Open") + capture("b", b"X", headers=private)}
    )
    assert list(reasons(collector.run(folder / "a")).values()) == ["marked noindex"]
