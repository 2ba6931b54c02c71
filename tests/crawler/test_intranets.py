"""Logins, private certificate authorities and proxies."""

import base64
import ssl

import msgspec
import pytest
import trustme

from corder.base.errors import CorderError
from corder.base.settings import CrawlSettings, Login
from tests.crawler.fixtures import Reply, page, redirect, scripted_site

SECRETS = {"USER": "ida", "PASSWORD": "sésame-41", "COOKIE": "id=crumb-42", "TOKEN": "token-43"}


def test_secrets_go_only_to_their_own_host_and_are_not_stored(
    site, other_site, collector, monkeypatch, capfd
):
    for name, value in SECRETS.items():
        monkeypatch.setenv(f"LAB_{name}", value)
    login = Login(site.host, "LAB_USER", "LAB_PASSWORD", "LAB_COOKIE", {"X-Token": "LAB_TOKEN"})
    site.pages = {
        "/": Reply(page("Home", "/out"), headers={"Set-Cookie": "earned=1"}),
        "/out": redirect(other_site.url),
    }
    other_site.pages = {"/": page("Partner")}
    assert collector.run(site.url, logins=(login,), hosts=(other_site.host,)).documents == 2

    basic = base64.b64encode("ida:sésame-41".encode()).decode()
    sent = {(h["Authorization"], h["X-Token"], h["Cookie"]) for h in site.headers}
    assert sent == {
        (f"Basic {basic}", "token-43", c) for c in ("id=crumb-42", "earned=1; id=crumb-42")
    }
    assert not any(h["Authorization"] or h["X-Token"] or h["Cookie"] for h in other_site.headers)
    written = b"".join(file.read_bytes() for file in collector.project.home.iterdir())
    written += "".join(capfd.readouterr()).encode()
    assert not any(text.encode() in written for text in (basic, "sésame", "crumb", "token-43"))


def test_a_missing_secret_is_named_before_any_request(site, collector):
    with pytest.raises(CorderError, match="environment variable LAB_UNSET"):
        collector.run(site.url, logins=(Login(site.host, cookie_env="LAB_UNSET"),))
    assert site.log == []


def test_a_password_in_a_source_is_refused_and_not_repeated(site, collector):
    with pytest.raises(CorderError, match=r"crawl\.logins") as failure:
        collector.run(f"http://ida:hunter2@{site.host}/")
    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"hosts": ["https://lab.example/"]}, "no scheme or path"),
        ({"logins": [{"host": "lab.example", "user_env": "USER"}]}, "go together"),
        ({"logins": [{"host": "lab.example", "cookie_env": "id=1"}]}, "not their values"),
        ({"proxy": "http://ida:secret@proxy.example"}, "HTTPS_PROXY"),
    ],
)
def test_mistaken_settings_are_explained(table, message):
    with pytest.raises(msgspec.ValidationError, match=message):
        msgspec.convert(table, CrawlSettings)


def test_a_move_to_https_is_followed_once_its_authority_is_trusted(site, collector, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with scripted_site(tls=context) as secure:
        site.otherwise = lambda request: redirect(secure.url + request.path[1:], 301)
        secure.pages = {"/": page("Home", f"{site.url}team"), "/team": page("Team")}
        with pytest.raises(CorderError, match="certificate is not trusted"):
            collector.run(site.url)
        assert secure.log == []
        collector.run(site.url, ca_file="../ca.pem")
    assert collector.documents(site.url).keys() == {secure.url, f"{secure.url}team"}


def test_a_file_without_certificates_is_refused(site, collector, tmp_path):
    (tmp_path / "ca.pem").write_text("Not a certificate")
    with pytest.raises(CorderError, match="PEM file"):
        collector.run(site.url, ca_file=str(tmp_path / "ca.pem"))


def test_a_move_to_www_is_followed_through_a_proxy(site, collector):
    """The proxy answers for both names itself, so neither is looked up."""
    bare, www = "http://lab.example/", "http://www.lab.example/"
    site.pages = {
        bare: redirect(www, 301),
        www: page("Home", f"{bare}team", "https://lab.example/team"),
        f"{www}team": page("Team"),
    }
    collector.run(bare, proxy=site.url)
    assert collector.documents(bare).keys() == {www, f"{www}team"}


def test_a_proxy_from_the_environment_is_not_asked_for_loopback(
    site, other_site, collector, monkeypatch
):
    monkeypatch.setenv("http_proxy", other_site.url)
    site.pages = {"/": page("Home", "http://lab.example/")}
    other_site.pages = {"http://lab.example/": page("Lab")}
    assert collector.run(site.url, hosts=("lab.example",)).documents == 2
    assert all(path.startswith("http://lab.example/") for path, _ in other_site.log)
