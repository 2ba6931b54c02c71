"""Downloads from a mirror on loopback, directly and through a proxy."""

import ssl
from hashlib import sha256
from stat import S_IMODE
from types import SimpleNamespace

import pytest
import trustme

from corder.base import downloader
from corder.base.downloads import Download, fetch
from corder.base.errors import CorderError
from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.tls import trusted_authorities
from tests.crawler.fixtures import Reply, scripted_site
from tests.mirrors import tunnelling_proxy
from tests.projects import corder, own_network, write_records

JAR = Download("pkg:maven/org.example/part@1.0", sha256(b"classes").hexdigest())
PATH = "/org/example/part/1.0/part-1.0.jar"


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The seconds that downloads would have slept."""
    asked = []
    monkeypatch.setattr(downloader, "time", SimpleNamespace(sleep=asked.append))
    return asked


@pytest.fixture
def download(tmp_path, monkeypatch):
    monkeypatch.setenv("CORDER_CACHE", str(tmp_path / "cache"))

    def run(mirror, crawl=""):
        project = Project(tmp_path)
        project.settings_file.write_text(f'[neo4j]\nmirror = "{mirror}"\n[crawl]\n{crawl}', "utf-8")
        return fetch("Neo4j", [JAR], Progress(), project)[0].read_bytes()

    return run


@pytest.fixture
def mirror():
    with scripted_site() as site:
        yield site


@pytest.fixture
def private_mirror(tmp_path):
    """It has TLS, by an authority whose certificate is in `ca.pem`."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "mirror.example").configure_cert(context)
    (tmp_path / "ca.pem").write_bytes(b"\xef\xbb\xbf" + authority.cert_pem.bytes())
    with scripted_site(tls=context) as site:
        site.pages = {PATH: b"classes"}
        yield site


def test_a_file_is_downloaded_once_and_other_accounts_can_share_it(download, mirror):
    mirror.pages = {PATH: b"classes"}
    assert download(mirror.url) == download(mirror.url) == b"classes"
    assert mirror.asked(PATH) == [200] and S_IMODE(JAR.path.stat().st_mode) == 0o644


@pytest.mark.parametrize(
    ("failure", "expected"),
    [
        (Reply(status=429, headers={"Retry-After": "7"}), [7, 7]),
        (Reply(status=503, headers={"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"}), [120, 120]),
        (Reply(status=502, headers={"Retry-After": "soon"}), [0.5, 1]),
        (Reply(b"cla", headers={"Content-Length": 7}), [0.5, 1]),
        (Reply(b"cla"), [0.5, 1]),
    ],
)
def test_a_passing_failure_is_waited_out(download, mirror, waits, failure, expected):
    replies = iter([failure, failure, b"classes"])
    mirror.pages = {PATH: lambda request: next(replies)}
    assert download(mirror.url) == b"classes" and waits == expected


@pytest.mark.parametrize(
    ("reply", "cause", "attempts"),
    [(Reply(b"other"), "SHA-256", 5), (Reply(status=429), "429", 5), (Reply(status=404), "404", 1)],
)
def test_a_failure_names_the_setting_and_leaves_nothing(download, mirror, reply, cause, attempts):
    mirror.pages = {PATH: reply}
    with pytest.raises(CorderError, match=rf"{cause}.*`mirror` under \[neo4j\]") as failure:
        download(f"http://ida:hunter2@{mirror.host}/")
    assert "hunter2" not in str(failure.value) and len(mirror.log) == attempts
    assert list(JAR.path.parent.iterdir()) == []


def test_a_private_authority_is_trusted_through_ca_file(download, private_mirror, waits):
    with pytest.raises(CorderError, match=r"not trusted.*`ca_file` under \[crawl\]"):
        download(private_mirror.url)
    assert waits == []
    assert download(private_mirror.url, 'ca_file = "ca.pem"') == b"classes"


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_the_systems_store_is_trusted(download, private_mirror, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, str(tmp_path / "ca.pem"))
    assert download(private_mirror.url) == b"classes"


def test_a_system_whose_store_is_no_file_still_has_authorities(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "none.pem"))
    monkeypatch.delenv("REQUESTS_CA_BUNDLE", raising=False)
    assert trusted_authorities(None).count(b"BEGIN CERTIFICATE") > 50


@pytest.mark.parametrize("by_setting", [True, False])
def test_a_proxy_is_used(download, private_mirror, monkeypatch, by_setting):
    """The proxy leads to the mirror, so its name is never looked up."""
    with tunnelling_proxy(private_mirror.url) as (proxy, log), tunnelling_proxy() as (refusing, _):
        monkeypatch.setenv("https_proxy", refusing if by_setting else proxy)
        crawl = f'ca_file = "ca.pem"\nproxy = "{proxy if by_setting else ""}"'
        assert download("https://mirror.example/", crawl) == b"classes"
    assert log == ["mirror.example:443"]


def test_a_proxy_that_refuses_is_named(download):
    with tunnelling_proxy() as (proxy, _), pytest.raises(CorderError, match="the proxy refused"):
        download("https://mirror.example/", f'proxy = "{proxy}"')


def test_builds_and_terms_ask_the_mirror_for_the_model(tmp_path, database, mirror, monkeypatch):
    settings = f'[spacy]\nmirror = "{mirror.url}channel/"'
    with own_network(tmp_path, settings) as network:
        notes = [{"id": "a", "text": "Dr. Ida Norvell studies kelp forests."}]
        network.build(write_records(tmp_path / "notes.jsonl", notes))
    monkeypatch.setenv("CORDER_CACHE", str(tmp_path / "cache"))
    write_records(tmp_path / "more.jsonl", [{"id": "b", "text": "She works on buoy testing."}])
    for words in (["terms", "Ida Norvell"], ["build", tmp_path / "more.jsonl"]):
        assert "`mirror` under [spacy]" in corder(tmp_path, *words, code=1).stderr
    assert {path.rpartition("/")[0] for path, _ in mirror.log} == {"/channel/noarch"}
