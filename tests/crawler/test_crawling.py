"""One crawl of a site that holds every awkward thing, and what it did about each."""

import gzip
from types import SimpleNamespace

import pytest

from corder.base.files import LARGEST_FILE
from corder.crawler.readers import formats
from tests.crawler.fixtures import (
    Collector,
    Reply,
    page,
    reasons,
    redirect,
    scripted_site,
    sitemap,
    typed,
    word,
)

ROBOTS = (
    b"\xef\xbb\xbfUser-agent: *\n# Zo\xeb wrote this\nDisallow: /hr/\n"
    b"Sitemap: /map.xml?p=2\nSitemap: /index.xml\n"
)
FOUND_INDIRECTLY = [
    "/mapped?a=1&b=2",
    "/zipped",
    "/via-noindex",
    "/deep/leaf",
    "/arrived",
    "/framed",
    "/zo%C3%AB",
]
CANONICAL = '<link rel="canonical" href="/">'


def behind_cookie(request):
    if request.headers["Cookie"] == "seen=1":
        return page("Staff")
    return redirect("/staff", **{"Set-Cookie": "seen=1"})


def made_up(request):
    path, _, query = request.path.partition("?")
    if path.startswith("/maze/"):
        return page("A maze", "more/", "less/")
    if path.startswith("/echo/"):
        return page(f"Echo {word(len(path))}", "again/")
    if path == "/events":
        year = int(query.removeprefix("y="))
        return page(f"No events in {year}", f"?y={year + 1}", f"?y={year - 1}")
    if path.startswith("/hop/"):
        return redirect(f"/hop/{int(path[5:]) + 1}")
    return Reply(status=404)


def awkward_pages(site, other, secret):
    bomb = gzip.compress(bytes(LARGEST_FILE + 1), 1)
    linked = {
        "/hr/pay": page("Pay"),
        "/go-excluded": redirect("/private/plans"),
        "/go-barred": redirect("/hr/reviews"),
        "/go-away": redirect(other.url),
        "/go-file": redirect(secret.as_uri()),
        "/staff": behind_cookie,
        "/loop": redirect("/pool", 301),
        "/first": page("First", head=CANONICAL),
        "/second": page("Second", head=CANONICAL),
        "/a": redirect("/a/", 301),
        "/a/": page("A"),
        "/bucket/index.html": page("Only under its full name"),
        "/noindex": page("Hidden", "/via-noindex", head='<meta name="ROBOTS" content="noindex">'),
        "/nofollow": page("End", "/unfollowed", head='<meta name="corder" content="nofollow">'),
        "/tagged": Reply(page("Tagged", "/unfollowed"), headers={"X-Robots-Tag": "none"}),
        "/for-others": Reply(page("Ours"), headers={"X-Robots-Tag": "otherbot: noindex"}),
        "/based": page("Based", "leaf", head='<base href="/deep/">'),
        "/moved": page("Moved", head="<meta http-equiv=Refresh content=\"0; URL='/arrived'\">"),
        "/frames": '<frameset><frame src="/framed"></frameset>',
        "/latin": typed(page("Zoë", "/zoë").encode("cp1252"), "text/html; charset=windows-1252"),
        "/paper.pdf": typed(b"%PDF-1.4", "application/octet-stream"),
        "/download?id=1": typed(b"PK", formats.DOCX),
        "/video": typed(bytes(500_000), "video/mp4"),
        "/data.csv": typed("text\nhello\n", "text/csv"),
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/huge": Reply("x", headers={"Content-Length": LARGEST_FILE + 1}),
        "/cut": Reply("<p>Half a", headers={"Content-Length": 500}),
        "/_sources/first.rst.txt": typed("First", "text/plain"),
        "/series/1": page("Part b", "2"),
    }
    odd = ["http://[todo", secret.as_uri(), f"file://{site.host}{secret}", "/" + "x" * 9000]
    copies = ["/a/index.html", "/a/?utm_source=x", "/a/#top", "/b/../%61/"]
    unlisted = ["/maze/", "/echo/", "/events?y=2020", "/hop/0", "/photo.jpg", "/logout", other.url]
    zipped = gzip.compress(gzip.compress(sitemap(f"{site.url}zipped").encode()))
    return linked | {
        "/": page(
            '<a rel="external NoFollow" href="/unfollowed"></a>', *odd, *linked, *copies, *unlisted
        ),
        "/robots.txt": typed(ROBOTS, "text/plain"),
        "/map.xml?p=2": sitemap(f"{site.url}mapped?a=1&amp;b=2", other.url, "/hr/mapped"),
        "/index.xml": typed(sitemap("/map.gz", "/index.xml", root="sitemapindex"), "text/xml"),
        "/map.gz": typed(zipped, "application/gzip", **{"Content-Encoding": "gzip"}),
        "/pool": redirect("/loop", 301),
        **{f"/series/{n}": page(f"Part {word(n)}", str(n + 1)) for n in range(2, 31)},
        **{path: page(f"Found {word(number)}") for number, path in enumerate(FOUND_INDIRECTLY)},
    }


@pytest.fixture(scope="module")
def crawl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crawl")
    secret = folder / "secret.html"
    secret.write_text("Secret")
    with scripted_site() as site, scripted_site() as other:
        site.pages, site.otherwise = awkward_pages(site, other, secret), made_up
        collector = Collector(folder / "project")
        report = collector.run(site.url, exclude=("/private/",), contact="web@lab.example")
    return SimpleNamespace(
        site=site,
        other=other,
        notes="\n".join(report.notes),
        skipped=reasons(report, site),
        stored=collector.paths(site),
        documents=collector.documents(site.url),
    )


def test_robots_rules_hold_for_links_redirects_and_sitemaps(crawl):
    assert not [path for path, _ in crawl.site.log if path.startswith("/hr/")]
    assert crawl.skipped["/hr/pay"] == "barred by robots.txt"


def test_nothing_outside_the_scope_is_requested_or_read(crawl):
    assert crawl.other.log == []
    assert crawl.site.asked("/private/plans") == []
    assert "outside the source" in crawl.skipped["/go-away"]
    assert all(fetched.body != b"Secret" for fetched in crawl.documents.values())


def test_every_request_says_who_asks(crawl):
    (agent,) = {headers["User-Agent"] for headers in crawl.site.headers}
    assert agent.startswith("corder/")
    assert agent.endswith("(+web@lab.example)")


def test_a_page_behind_a_cookie_is_read_once(crawl):
    assert crawl.site.asked("/staff") == [302, 200]
    assert "/staff" in crawl.stored


@pytest.mark.parametrize("path", ["/loop", "/hop/0"])
def test_endless_redirects_end(crawl, path):
    assert crawl.skipped[path] == "redirects without end"


@pytest.mark.parametrize(("trap", "most"), [("/maze/", 3), ("/echo/", 4), ("/events", 25)])
def test_traps_are_cut_off(crawl, trap, most):
    assert 1 <= sum(path.startswith(trap) for path, _ in crawl.site.log) <= most


def test_traps_are_reported_and_a_real_series_is_not_one(crawl):
    assert "ever deeper copies" in crawl.notes
    assert "/events?y=" in crawl.notes
    assert "/series/30" in crawl.stored


def test_sitemaps_are_read_however_they_are_served(crawl):
    assert {"/mapped?a=1&b=2", "/zipped"} <= crawl.stored


def test_a_shared_canonical_address_merges_nothing(crawl):
    assert {"/", "/first", "/second"} <= crawl.stored


def test_spellings_of_one_address_are_fetched_once(crawl):
    assert [path for path, status in crawl.site.log if path[:3] == "/a/"] == ["/a/"]
    assert {path for path in crawl.stored if path == "/a" or path[:3] == "/a/"} == {"/a/"}
    assert "/bucket/" in crawl.stored


def test_directives_of_pages_are_obeyed(crawl):
    assert crawl.skipped["/noindex"] == crawl.skipped["/tagged"] == "marked noindex"
    assert {"/via-noindex", "/nofollow", "/for-others"} <= crawl.stored
    assert {"/noindex", "/tagged"}.isdisjoint(crawl.stored)
    assert crawl.site.asked("/unfollowed") == []


def test_base_refresh_frames_and_legacy_encodings_lead_on(crawl):
    assert {"/deep/leaf", "/arrived", "/framed", "/zo%C3%AB"} <= crawl.stored
    assert "/moved" not in crawl.stored


def test_linked_documents_get_their_media_types(crawl):
    kinds = {key.removeprefix(crawl.site.url): d.media_type for key, d in crawl.documents.items()}
    assert kinds["paper.pdf"] == formats.PDF
    assert kinds["download?id=1"] == formats.DOCX
    assert kinds["latin"] == "text/html; charset=windows-1252"


@pytest.mark.parametrize("path", ["/photo.jpg", "/_sources/first.rst.txt", "/logout"])
def test_useless_addresses_are_not_requested(crawl, path):
    assert crawl.site.asked(path) == []


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/video", "not a kind of file"),
        ("/data.csv", "only if named as a source"),
        ("/bomb", "larger than 50 MB"),
        ("/huge", "larger than 50 MB"),
        ("/cut", "cut short"),
    ],
)
def test_what_cannot_be_read_is_listed_with_its_reason(crawl, path, reason):
    assert reason in crawl.skipped[path]
    assert path not in crawl.stored
