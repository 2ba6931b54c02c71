"""A page goes only on evidence that it is gone."""

import time

import pytest

from corder.base.errors import CorderError, LargeDeletionError
from tests.crawler.fixtures import Reply, page, reasons, redirect, typed, word

LOGIN = page('Sign in <input type="password">')


def counts(report):
    return report.added, report.changed, report.removed


def stall(_request):
    time.sleep(4)
    return page("Too late")


@pytest.fixture
def lab(site, collector):
    """Eight pages, collected once."""
    site.pages = {f"/{word(n)}": page(f"About {word(n)}") for n in range(7)}
    site.pages["/"] = page("Home", *site.pages)
    collector.run(site.url)
    site.log.clear()
    return site


def test_a_refresh_weighs_the_evidence_for_each_page(site, other_site, collector):
    stay = ["/team", "/people", "/slow", "/locked", "/sso", "/members", "/loop", "/blank"]
    go = ["/missing", "/gone", "/hidden", "/barred", "/excluded", "/renamed"]
    site.pages = {path: page(f"About {path[1:]}") for path in [*stay, *go, "/lab", "/people/ida"]}
    site.pages["/people"] = page("People", "/people/ida")
    site.pages["/"] = page("Home", *stay, *go, "/lab", "/late")
    collector.run(site.url)
    before = collector.documents(site.url)
    site.pages |= {
        "/lab": page("A changed lab"),
        "/late": page("Linked before it was there"),
        "/people": Reply(status=500),
        "/people/ida": page("Ida has news"),
        "/slow": stall,
        "/locked": Reply(status=403),
        "/sso": redirect(other_site.url),
        "/members": redirect("/login"),
        "/login": LOGIN,
        "/loop": redirect("/loop", 301),
        "/blank": "",
        "/missing": Reply(status=404),
        "/gone": Reply(status=410),
        "/hidden": Reply(site.pages["/hidden"], headers={"X-Robots-Tag": "noindex"}),
        "/robots.txt": typed("User-agent: corder\nDisallow: /barred", "text/plain"),
        "/renamed": redirect("/new-name"),
        "/new-name": site.pages["/renamed"],
    }
    report = collector.run(site.url, exclude=("/excluded",), timeout=1.5)
    after = collector.documents(site.url)
    assert collector.paths(site) == {"/", *stay, "/lab", "/people/ida", "/late", "/new-name"}
    assert all(after[site.url + path[1:]] == before[site.url + path[1:]] for path in stay)
    assert site.asked("/") == site.asked("/team") == [200, 304]
    assert b"changed" in after[f"{site.url}lab"].body
    assert b"news" in after[f"{site.url}people/ida"].body
    assert counts(report) == (2, 2, 6)
    assert reasons(report, site)["/slow"] == "no answer in time (the earlier version stays)"


def test_pages_beyond_the_page_limit_stay(lab, collector):
    lab.etags = False
    report = collector.run(lab.url, max_pages=3)
    assert [path for path, status in sorted(lab.log) if status == 200] == ["/", "/a", "/b"]
    assert (report.documents, counts(report)) == (8, (0, 0, 0))
    assert "page limit" in report.notes[0]


def test_no_outage_changes_what_is_stored(lab, collector):
    before, pages, lab.pages = collector.documents(lab.url), lab.pages, {}
    outages = [
        (Reply(status=404), "HTTP 404"),
        (LOGIN, "a login page"),
        (lambda r: page(f"{r.path} is down, ticket {time.time_ns()}"), "one and the same page"),
        (lambda r: page("Soon") if r.path == "/down" else redirect("/down"), "one and the same"),
    ]
    for lab.otherwise, cause in outages:
        with pytest.raises(CorderError, match=cause) as failure:
            collector.run(lab.url, confirm=True)
        assert failure.value.exit_code == 1
        assert collector.documents(lab.url) == before
    lab.pages, lab.otherwise = pages, Reply(status=404)
    assert counts(collector.run(lab.url)) == (0, 0, 0)


def test_a_large_loss_waits_for_confirmation(lab, collector):
    before = collector.documents(lab.url)
    lab.pages |= {"/a": Reply(status=404), "/b": Reply(status=404)}
    lab.pages["/"] = page("Home", "/a", "/b", "/f", "/g")
    with pytest.raises(LargeDeletionError, match=r"5 of the 8 .* `confirm_deletions`"):
        collector.run(lab.url)
    assert collector.documents(lab.url) == before
    assert counts(collector.run(lab.url, confirm=True)) == (0, 1, 5)


def test_a_site_may_shrink_to_its_front_page(site, collector):
    site.pages = {"/": page("Home", "/old"), "/old": page("Old")}
    collector.run(site.url)
    site.pages = {"/": page("A new home")}
    assert counts(collector.run(site.url)) == (0, 1, 1)


def test_last_modified_is_a_validator_too(site, collector):
    date = "Wed, 01 Jan 2025 00:00:00 GMT"

    def dated(request):
        status = 304 if request.headers["If-Modified-Since"] == date else 200
        return Reply(page("Home") if status == 200 else "", status, {"Last-Modified": date})

    site.etags, site.pages = False, {"/": dated}
    collector.run(site.url)
    assert collector.run(site.url).documents == 1
    assert site.asked("/") == [200, 304]
