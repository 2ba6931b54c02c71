"""Where a crawl starts, how far it reaches, and how fast it asks."""

import socket
import time
from itertools import pairwise

import pytest

from corder.base.errors import CorderError
from tests.crawler.fixtures import Reply, feed, page, redirect, typed, word
from tests.sites import serve_folder


def test_a_failing_robots_file_bars_the_site(site, collector):
    site.pages = {"/": page("Home"), "/robots.txt": Reply(status=503)}
    with pytest.raises(CorderError, match=r"robots\.txt answers HTTP 503"):
        collector.run(site.url)
    assert site.asked("/") == []


def test_an_unreachable_site_fails_with_the_cause(collector):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(CorderError, match=r"Cannot crawl .*connection was refused"):
            collector.run(f"http://127.0.0.1:{deaf.getsockname()[1]}/")


def test_a_start_that_leaves_the_site_names_its_target(site, other_site, collector):
    site.pages = {"/": redirect(other_site.url)}
    with pytest.raises(CorderError, match=f"redirects to {other_site.url}"):
        collector.run(site.url)
    assert other_site.log == []


def test_a_source_covers_its_folder_and_homepages_cover_theirs(site, other_site, collector):
    site.pages = {
        "/lab": redirect("/lab/", 301),
        "/lab/": page("Lab", "team", "/", "/laboratory", f"{other_site.url}partner"),
        "/lab/team": page("Team"),
        "/~ida": page("Ida", "/~ida/cv", "/~idalia"),
        "/~ida/cv": page("CV"),
    }
    other_site.pages = {
        "/partner": page("Partner", "/more"),
        "/more": page("More"),
        "/~bo/": page("Bo", "talks", "/~cy/"),
        "/~bo/talks": page("Talks"),
    }
    homepages = [f"{site.url}~ida", f"{site.url}~left", f"{other_site.url}~bo/", "http://["]
    source = f"{site.url}lab"
    collector.run(source, homepages=homepages)
    ours = {f"{site.url}{path}" for path in ("lab/", "lab/team", "~ida", "~ida/cv")}
    assert collector.documents(source).keys() == ours
    assert other_site.log == site.asked("/") == site.asked("/laboratory") == []

    collector.run(source, homepages=homepages, hosts=(other_site.host,))
    theirs = {f"{other_site.url}{path}" for path in ("partner", "more", "~bo/", "~bo/talks")}
    assert collector.documents(source).keys() == ours | theirs
    assert site.asked("/~idalia") == other_site.asked("/~cy/") == []


def test_a_folder_source_can_have_homepages(site, collector, tmp_path):
    (tmp_path / "note.txt").write_text("A note")
    site.pages = {"/~ida": page("Ida")}
    source = tmp_path / "note.txt"
    collector.run(source, homepages=[f"{site.url}~ida"], hosts=("127.0.0.1",))
    assert collector.documents(source).keys() == {"note.txt", f"{site.url}~ida"}
    assert collector.run(source).removed == 1


def test_listings_of_nested_folders_are_no_trap(collector, tmp_path):
    names = ["2016/05/05/post.html", "2016/06/01/post.html", "lab/lab/team/ida.html"]
    for name in names:
        (tmp_path / "site" / name).parent.mkdir(parents=True)
        (tmp_path / "site" / name).write_text(page("Hello"))
    with serve_folder(tmp_path / "site") as url:
        assert collector.run(url).notes == ()
    assert collector.documents(url).keys() >= {url + name for name in names}


def test_include_patterns_and_the_depth_limit(site, collector):
    site.pages = {f"/people/{n}": page(word(n), str(n + 1)) for n in range(1, 5)}
    site.pages["/"] = page("Home", "/people/1", "/news")
    report = collector.run(site.url, include=("/people/",), max_depth=2)
    assert collector.paths(site) == {"/people/1", "/people/2"}
    assert site.asked("/news") == []
    assert "crawl.max_depth" in report.notes[0]


def test_crawl_delay_and_retry_after_are_obeyed(site, collector):
    times = {}

    def note_time(request):
        first = request.path not in times
        times[request.path if first else "again"] = time.monotonic()
        if first and request.path == "/busy":
            return Reply(status=429, headers={"Retry-After": "2"})
        return page(request.path[1:], "/one", "/two", "/busy")

    site.otherwise = note_time
    site.pages["/robots.txt"] = typed("User-agent: *\nCrawl-delay: 0.4", "text/plain")
    collector.run(site.url)
    assert collector.paths(site) == {"/", "/one", "/two", "/busy"}
    moments = sorted(times.values())
    assert moments[-1] - moments[0] >= 0.4 * (len(moments) - 2) + 1.5
    assert dict(pairwise(moments))[times["/busy"]] - times["/busy"] >= 2


def test_a_host_that_asks_for_a_long_wait_is_left_alone(site, collector):
    site.pages = {
        "/": page("Home", "/busy"),
        "/busy": Reply(status=503, headers={"Retry-After": "86400"}),
    }
    report = collector.run(site.url)
    assert site.asked("/busy") == [503]
    assert "asked us to wait 86,400 s" in report.notes[0]


def test_a_feed_gives_its_pages_or_else_its_entries_and_they_outlast_it(
    site, other_site, collector
):
    source, post, away = f"{site.url}feed.xml", f"{site.url}post", f"{other_site.url}story"
    site.pages = {"/feed.xml": feed(post, away), "/post": page("In full"), "/new": page("New")}
    collector.run(source)
    bodies = {fetched.url: fetched.body for fetched in collector.documents(source).values()}
    assert bodies.keys() == {post, away}
    assert b"In full" in bodies[post]
    assert b"In short" in bodies[away]
    assert other_site.log == []

    site.pages["/feed.xml"] = feed(f"{site.url}new")
    report = collector.run(source)
    assert (report.documents, report.added, report.removed) == (3, 1, 0)


def test_an_address_may_name_records_or_a_sitemap(site, collector):
    site.pages = {
        "/all.jsonl": typed('{"id": "a", "text": "One"}\n{"id": "b", "text": "Two"}', "text/plain"),
        "/map.xml": typed(f"<urlset><url><loc>{site.url}p</loc></url></urlset>", "text/xml"),
        "/p": page("Mapped"),
    }
    collector.run(f"{site.url}all.jsonl", f"{site.url}map.xml")
    assert collector.documents(f"{site.url}all.jsonl").keys() == {"a", "b"}
    assert collector.documents(f"{site.url}map.xml").keys() == {f"{site.url}p"}
