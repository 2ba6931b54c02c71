"""Addresses, robots.txt, sitemaps and feeds, as their specifications have them."""

import gzip
import os

import pytest

from corder.base.errors import CorderError
from corder.base.settings import Login
from corder.base.workspace import open_workspace
from tests.crawler.fixtures import Reply, feed, page, reasons, redirect, sitemap, typed


def robots(rules):
    return typed(f"User-agent: *\n{rules}", "text/plain")


def test_index_html_is_requested_as_written_and_stored_without(site, collector):
    site.pages = {
        "/": redirect("/index.html"),
        "/index.html": page("Home", "/a/index.html", "/b/", "/c/index.html", "/p/index.html"),
        "/a/index.html": page("A"),
        "/b/": page("Moved", head='<meta http-equiv="refresh" content="0;url=index.html">'),
        "/b/index.html": page("B"),
        "/c/": page("Only under its folder's name"),
        "/p/": page("Barred"),
        "/robots.txt": robots("Disallow: /p/index.html"),
    }
    for _ in range(2):
        assert reasons(collector.run(site.url), site) == {"/p/": "barred by robots.txt"}
        assert collector.paths(site) == {"/", "/a/", "/b/", "/c/"}
    assert site.asked("/a/index.html") == site.asked("/b/index.html") == [200, 304]
    assert site.asked("/a/") == site.asked("/p/") == site.asked("/p/index.html") == []


def test_pages_stored_by_the_first_release_are_fetched_once_in_full(site, collector):
    site.pages = {"/": page("Home")}
    collector.run(site.url)
    with open_workspace(collector.project) as workspace:
        workspace.execute("DELETE FROM origins WHERE name = ''")
    assert collector.run(site.url).changed == collector.run(site.url).changed == 0
    assert site.asked("/") == [200, 200, 304]


def test_robots_txt_is_followed_to_another_host_without_credentials(
    site, other_site, collector, monkeypatch
):
    monkeypatch.setenv("LAB_COOKIE", "id=1")
    logins = tuple(Login(host, cookie_env="LAB_COOKIE") for host in (site.host, other_site.host))
    site.pages = {
        "/": page("Home", "/hr/pay"),
        "/robots.txt": redirect(f"{other_site.url}1", **{"Set-Cookie": "earned=1"}),
    }
    other_site.pages = {f"/{n}": redirect(f"/{n + 1}", **{"Set-Cookie": "a=1"}) for n in range(5)}
    other_site.pages["/5"] = robots("Disallow: /hr/")
    report = collector.run(site.url, logins=logins)
    assert reasons(report, site) == {"/hr/pay": "barred by robots.txt"}
    assert [headers["Cookie"] for headers in other_site.headers] == [None] * 5


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_public_robots_txt_cannot_lead_to_loopback(site, other_site, collector, name):
    """The proxy answers for the public name itself, and would be asked for the target too."""
    target = other_site.url.replace("127.0.0.1", name)
    site.pages = {"http://lab.example/robots.txt": redirect(target)}
    with pytest.raises(CorderError, match="more private network"):
        collector.run("http://lab.example/", proxy=site.url)
    assert len(site.log) == 1 and other_site.log == []


def test_a_sitemap_in_any_form_can_be_a_source(site, collector):
    large = sitemap("/p") + f"<!-- {os.urandom(150_000).hex()} -->"
    site.pages = {
        "/sitemap.xml.gz": typed(gzip.compress(large.encode()), "application/gzip"),
        "/sitemap.txt": typed(f"{site.url}p\n", "text/plain"),
        "/p": page("Mapped"),
    }
    sources = [f"{site.url}sitemap.xml.gz", f"{site.url}sitemap.txt"]
    collector.run(*sources)
    assert [list(collector.documents(source)) for source in sources] == [[f"{site.url}p"]] * 2


def test_a_feed_serves_as_a_sitemap_and_a_failing_sitemap_is_reported(site, collector):
    site.pages = {
        "/": page("Home"),
        "/robots.txt": robots("Sitemap: /feed\nSitemap: /map.xml"),
        "/feed": feed(f"{site.url}post"),
        "/map.xml": Reply(status=503),
        "/post": page("A post"),
    }
    assert "HTTP 503" in reasons(collector.run(site.url), site)["/map.xml"]
    assert collector.paths(site) == {"/", "/post"}


def test_relative_atom_links_are_resolved(site, collector):
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><title>News</title>
        <entry><id>three</id><title>With no link</title></entry>
        <entry><id>1</id><title>One</title><link href="one"/></entry>
        <entry xml:base="2024/"><id>2</id><title>Two</title><link href="two"/></entry>
        </feed>"""
    site.pages = {
        "/news/feed": typed(atom, "application/atom+xml"),
        "/news/one": page("One"),
        "/news/2024/two": page("Two"),
    }
    collector.run(source := f"{site.url}news/feed")
    pages = {f"{site.url}news/one", f"{site.url}news/2024/two"}
    assert collector.documents(source).keys() == {*pages, "three"}
