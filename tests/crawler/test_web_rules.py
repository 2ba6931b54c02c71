"""The crawler's rules, without a server."""

import gzip
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.base.settings import CrawlSettings
from corder.base.urls import address_of, normalise, resolve
from corder.crawler.readers.privacy import directives
from corder.crawler.web.fetcher import Pace, seconds_until
from corder.crawler.web.frontier import Traps
from corder.crawler.web.guards import privacy_of
from corder.crawler.web.markup import read_markup, read_sitemap
from corder.crawler.web.robots import Robots
from corder.crawler.web.scope import Scope

LAB = "https://lab.example"


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("HTTPS://ida:pw@LAB.example:443", f"{LAB}/"),
        (" ../a b/index.html#top\n", f"{LAB}/a%20b/index.html"),
        ("/%7eida/%c3%ab?utm_source=x&id=3&fbclid=y", f"{LAB}/~ida/%C3%AB?id=3"),
        (f"{LAB}/team/%2e%2e/hr/", f"{LAB}/hr/"),
        ("?page=2", f"{LAB}/team/ida?page=2"),
        ("cv;jsessionid=1A", f"{LAB}/team/cv"),
        ("./?C=M;O=A", f"{LAB}/team/"),
        ("//bücher.example/myindex.html", "https://xn--bcher-kva.example/myindex.html"),
        ("mailto:ida@lab.example", None),
        ("http://lab.example:port/", None),
    ],
)
def test_links_get_one_spelling(link, address):
    assert resolve(f"{LAB}/team/ida?tab=1", link) == address


pieces = [
    "/",
    "..",
    ".",
    "a",
    "%2e",
    "%",
    "%41",
    "index.html",
    "?",
    "&",
    "utm_x",
    "#",
    "é",
    " ",
    ":",
]


@given(st.lists(st.sampled_from(pieces)).map("".join) | st.text())
def test_a_normal_address_stays_as_it_is(link):
    address = resolve(f"{LAB}/team/", link)
    if address:
        assert address_of(address) == address
        assert normalise(normalise(address)) == normalise(address)


@pytest.mark.parametrize(
    ("address", "key"),
    [
        (f"{LAB}/a/index.html", f"{LAB}/a/"),
        (f"{LAB}/index.htm;jsessionid=1?p=/index.html", f"{LAB}/?p=/index.html"),
        (f"{LAB}/index.html/a", f"{LAB}/index.html/a"),
        (f"{LAB}/myindex.html", f"{LAB}/myindex.html"),
        ("http://index.html", "http://index.html/"),
    ],
)
def test_a_key_has_no_final_index_html(address, key):
    assert normalise(address) == key


def test_addresses_rank_from_public_to_link_local():
    ranks = [
        ["8.8.8.8", "2600::1"],
        ["10.1.2.3", "100.64.0.1", "fd00::1", "::ffff:192.168.0.1"],
        ["127.0.0.1", "0.0.0.0", "::1", "::ffff:127.0.0.1"],
        ["169.254.0.1", "fe80::1"],
    ]
    assert [set(map(privacy_of, alike)) for alike in ranks] == [{0}, {1}, {2}, {3}]


@pytest.mark.parametrize(
    ("url", "covered"),
    [
        (f"{LAB}/optics", True),
        ("http://www.lab.example/optics/team", True),
        (f"{LAB}/optics-old/", False),
        (f"{LAB}:8443/optics/", False),
        ("https://wiki.lab.example/optics/", False),
        ("https://a.partner.example:8443/", True),
        ("https://notpartner.example/", False),
    ],
)
def test_scope(url, covered):
    scope = Scope(f"{LAB}/optics/about.html", [], CrawlSettings(hosts=("*.Partner.example",)))
    assert scope.covers(url) == covered


@pytest.mark.parametrize("start", [b"", b"\xef", b"\xef\xbb", b"\xef\xbb\xbf", b"# \xe9t\xe9\r"])
def test_robots_rules_survive_stray_bytes(start):
    robots = Robots(start + b"User-agent: *\nDisallow: /hr/")
    assert (robots.allows(f"{LAB}/hr/pay"), robots.allows(f"{LAB}/")) == (False, True)


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("NOINDEX, nofollow", {"noindex", "nofollow"}),
        ("otherbot: noindex, nofollow", set()),
        ("otherbot: nofollow, corder: noindex", {"noindex"}),
        ("max-image-preview: none, noindex", {"noindex"}),
    ],
)
def test_directives_for_other_crawlers_are_not_ours(value, words):
    assert directives([value]) == words


@pytest.mark.parametrize(
    "body",
    [
        f"\ufeff{LAB}/a?b&copy=1\r\nnot an address\r\n",
        f"<s:urlset><s:url><s:loc>\n {LAB}/a?b&copy=1 </s:loc></s:url>",
        f"<urlset><loc><![CDATA[{LAB}/a?b&copy=1]]></loc><image:loc>{LAB}/i</image:loc></urlset>",
    ],
)
@pytest.mark.parametrize("encode", [bytes, gzip.compress])
def test_sitemaps_in_every_form(body, encode):
    assert read_sitemap(f"{LAB}/map", encode(body.encode())).pages == (f"{LAB}/a?b&copy=1",)


def test_a_sitemap_index_may_lack_loc_elements():
    index = f"<sitemapindex><sitemap>{LAB}/a</sitemap><sitemap> <loc>/b</loc></sitemap>"
    assert read_sitemap(f"{LAB}/map", index.encode()).sitemaps == (f"{LAB}/a", f"{LAB}/b")


def test_only_a_prompt_refresh_outside_noscript_is_a_redirect():
    def moved(html):
        return read_markup(html.encode(), "", f"{LAB}/").moved_to

    refresh = '<meta http-equiv="refresh" content="{};url=/next">'
    assert moved(refresh.format(0)) == f"{LAB}/next"
    assert moved(refresh.format(900)) is None
    assert moved(f"<noscript>{refresh.format(0)}</noscript>") is None


def test_a_login_box_in_the_margin_does_not_make_a_login_page():
    form = '<form><input type="password"></form>'
    assert read_markup(form.encode(), "", LAB).is_login
    assert not read_markup(f"<p>Ida Norvell</p><aside>{form}</aside>".encode(), "", LAB).is_login


def test_combinations_of_filters_are_bounded():
    traps = Traps(seen=set())
    links = [f"{LAB}/find?a=1&b=2&c={number}" for number in range(1500)]
    assert sum(not traps.bars(f"{LAB}/find?a=1", link) for link in links) == 1000
    assert not traps.bars(f"{LAB}/", links[-1])


def test_a_slower_server_is_asked_less_often():
    pace = Pace(delay=0)
    assert pace.gap == 0
    for _ in range(10):
        pace.answered(2.0)
    assert pace.gap == pytest.approx(1, abs=0.05)


def test_a_host_is_given_up_only_after_many_failures_in_a_row():
    pace = Pace(delay=0)
    for _ in range(100):
        pace.failed()
        pace.answered(0.1)
    assert not pace.given_up
    for _ in range(30):
        pace.failed()
    assert pace.given_up


def test_retry_after_may_be_a_date():
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    assert seconds_until(soon) == pytest.approx(3600, abs=60)
    assert seconds_until("soon") is None
