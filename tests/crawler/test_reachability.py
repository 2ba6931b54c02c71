"""A page that a complete crawl no longer reaches goes, as it would in a clean build."""

import random

import pytest

from corder.crawler.web.stale_pages import UNREACHED
from tests.crawler.fixtures import Collector, Reply, feed, page, reasons, redirect, sitemap, word

NOINDEX = '<meta name="robots" content="noindex">'
FAILURE = Reply(status=501)


def test_an_unlinked_page_goes_although_one_link_never_works(site, collector):
    site.pages = {
        "/": page("Home", "/ida", "/bo", "/broken"),
        "/ida": page("Ida"),
        "/bo": page("Bo"),
        "/broken": FAILURE,
        "/sitemap.xml": Reply(status=403),
    }
    collector.run(site.url)
    site.pages |= {"/": page("Home", "/ida", "/broken"), "/bo": page("Bo", "/cv"), "/cv": "CV"}
    report = collector.run(site.url)
    assert collector.paths(site) == {"/", "/ida"}
    assert reasons(report, site)["/bo"] == UNREACHED


def test_a_newly_broken_link_delays_the_removal_by_one_run(site, collector):
    site.pages = {"/": page("Home", "/bo"), "/bo": page("Bo"), "/new": FAILURE}
    collector.run(site.url)
    site.pages["/"] = page("Home", "/new")
    assert f"because {site.url}new could not be read" in collector.run(site.url).warnings[0]
    assert collector.run(site.url).removed == 1


@pytest.mark.parametrize(
    ("path", "working", "failing"),
    [
        ("/hub", page("Our people", "/ida"), FAILURE),
        ("/hub", page("Our people", "/ida"), page("A database error")),
        ("/hub", page("Our people", "/ida", head=NOINDEX), FAILURE),
        ("/hub", redirect("/ida"), redirect("/broken")),
        ("/sitemap.xml", sitemap("/ida"), FAILURE),
        ("/sitemap.xml", sitemap("/ida"), page("Back soon")),
        ("/sitemap.xml", sitemap("/", "/ida"), sitemap("/", "/ida")[:35]),
    ],
    ids=["page", "error page", "noindex", "redirect", "sitemap", "no sitemap", "cut sitemap"],
)
def test_a_page_stays_while_the_way_to_it_fails(site, collector, path, working, failing):
    site.pages = {"/": page("Home", "/hub"), "/ida": page("Ida"), "/broken": FAILURE, path: working}
    collector.run(site.url)
    site.pages[path] = failing
    for _ in range(2):
        assert path in reasons(collector.run(site.url), site)
        assert "/ida" in collector.paths(site)


def test_pages_stay_after_a_crawl_that_met_the_depth_limit(site, collector):
    site.pages = {"/": page("Home", "/a"), "/a": page("A", "/b"), "/b": page("B")}
    collector.run(site.url)
    site.pages["/a"] = page("A", "/c")
    assert collector.run(site.url, max_depth=1).removed == 0


def test_pages_outlast_a_feed_that_the_site_links_to(site, collector):
    site.pages = {
        "/": page("Home", "/feed.xml"),
        "/feed.xml": feed(f"{site.url}old"),
        "/old": page("Old", "/slides"),
        "/slides": page("Slides"),
    }
    collector.run(site.url)
    site.pages["/feed.xml"] = feed()
    for _ in range(2):
        assert collector.run(site.url).documents == 3


@pytest.mark.parametrize("seed", range(2))
def test_a_refresh_loses_nothing_to_failures_and_then_equals_a_first_run(site, tmp_path, seed):
    rng = random.Random(seed)
    paths = [f"/{word(n)}/" for n in range(30)]

    def random_page(path):
        links = [link + rng.choice(["", "index.html"]) for link in rng.sample(paths, 2)]
        usual = page(f"About {path[1:]} {word(rng.randrange(999))}", *links)
        rarer = [page("Hidden", *links, head=NOINDEX), redirect(links[0], 301), Reply(status=404)]
        return rng.choice([usual] * 12 + rarer)

    def edit(count):
        site.pages |= {path: random_page(path) for path in rng.sample(paths, count)}
        site.pages["/"] = page("Home", *rng.sample(paths, 3))
        site.pages["/sitemap.xml"] = sitemap(*rng.sample(paths, 2))

    refreshed = Collector(tmp_path / "refreshed")
    edit(len(paths))
    refreshed.run(site.url)
    for step in range(2):
        before, healthy = refreshed.documents(site.url), dict(site.pages)
        site.pages |= dict.fromkeys(rng.sample([*paths, "/sitemap.xml"], 10), FAILURE)
        refreshed.run(site.url)
        assert refreshed.documents(site.url) == before
        site.pages = healthy
        edit(10)
        refreshed.run(site.url, confirm=True)
        fresh = Collector(tmp_path / f"fresh{step}")
        fresh.run(site.url)
        assert refreshed.documents(site.url) == fresh.documents(site.url)
