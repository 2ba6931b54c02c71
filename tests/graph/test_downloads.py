from hashlib import sha256

import pytest

from corder.base.downloads import Download, fetch
from corder.base.errors import CorderError
from corder.base.progress import Progress
from tests.sites import serve_folder

JAR = Download("pkg:maven/org.example/part@1.0", sha256(b"classes").hexdigest())


@pytest.fixture
def published(tmp_path, monkeypatch):
    monkeypatch.setenv("CORDER_CACHE", str(tmp_path / "cache"))
    path = tmp_path / "org" / "example" / "part" / "1.0" / "part-1.0.jar"
    path.parent.mkdir(parents=True)
    return path


def test_a_file_is_downloaded_once(tmp_path, published):
    published.write_bytes(b"classes")
    with serve_folder(tmp_path) as mirror:
        fetch("Neo4j", [JAR], Progress(), mirror)
        published.unlink()
        (path,) = fetch("Neo4j", [JAR], Progress(), mirror)
    assert path.read_bytes() == b"classes"


@pytest.mark.parametrize(("content", "message"), [(b"other", "SHA-256"), (None, "Cannot download")])
def test_a_failure_is_explained_and_leaves_nothing(tmp_path, published, content, message):
    if content:
        published.write_bytes(content)
    with serve_folder(tmp_path) as mirror, pytest.raises(CorderError, match=message):
        fetch("Neo4j", [JAR], Progress(), mirror)
    assert list(JAR.path.parent.iterdir()) == []
