"""An answer that only looks like a page is a failed fetch, and much failure fails the run."""

import pytest

from tests.crawler.fixtures import Reply, page, reasons, redirect, typed, unframed, word

PATHS = [f"/{word(n)}" for n in range(10, 22)]
LOGIN = page('Sign in <input type="password">')


def templated(path, content, head="", footer="Norby Marine Institute, Harbour Road"):
    name = f"Dr {path[1:]}"
    return (
        f"<html><head><title>{name}</title>{head}</head><body><div><a href='/'>Home</a></div>"
        f"<div>{name}</div><h1>{name}</h1><div>{content}</div><div>{footer}</div></body></html>"
    )


def profile(path, **template):
    text = f"<p>She studies {path[1:]} in the fjords.</p><p>Her boat is the {path[1:]} tern.</p>"
    return templated(path, text, **template)


@pytest.fixture
def lab(site, collector):
    site.pages = {path: profile(path) for path in PATHS}
    site.pages["/"] = templated("/", "".join(f"<a href='{p}'>{p[1:]}</a>" for p in PATHS))
    collector.run(site.url)
    return site


def changed(collector, site, before):
    after = collector.documents(site.url)
    return {key.replace(site.url, "/") for key in before if after.get(key) != before[key]}


def test_pages_cut_short_without_a_length_stay_and_whole_ones_update(site, collector):
    whole = {
        "/closed": page("Ida Norvell and Bo Lund"),
        "/edited": page("Ida Norvell and Cy Lund"),
        "/bare": "<p>Ida Norvell</p><p>Bo Lund</p>\n",
        "/a.txt": "Ida Norvell\nBo Lund\n",
        "/a.pdf": "%PDF-1.4 one two\n%%EOF\n",
    }

    def serve(bodies):
        kinds = {"/a.txt": "text/plain", "/a.pdf": "application/pdf"}
        site.pages = {p: unframed(body, kinds.get(p, "text/html")) for p, body in bodies.items()}
        site.pages["/"] = unframed(page("Home", *whole))
        return collector.run(site.url)

    assert serve(whole).added == 6
    before = collector.documents(site.url)
    cut = {path: body[:-20] or body[:5] for path, body in whole.items()}
    report = serve(cut | {"/edited": page("An edit that arrives in part")[:-20]})
    assert collector.documents(site.url) == before
    assert set(reasons(report).values()) == {"cut short (the earlier version stays)"}
    assert report.failure.startswith("5 of the 6 documents")
    edits = {path: body.replace("Ida", "Eva").replace("one", "1") for path, body in whole.items()}
    report = serve(edits | {"/a.txt": "Ida Norvell\n"})
    assert (report.changed, report.kept, report.failure) == (5, 0, "")


def test_a_page_that_first_came_cut_is_fetched_again(site, collector):
    site.etags = False

    def reply(request, length):
        if request.headers["If-None-Match"]:
            return Reply(status=304)
        return Reply(page("Ida Norvell")[:length], headers={"ETag": '"1"', "Content-Length": None})

    for length in (30, None):
        site.pages["/"] = lambda request, length=length: reply(request, length)
        collector.run(site.url)
    assert b"Ida Norvell" in collector.documents(site.url)[site.url].body


def test_error_pages_with_status_200_are_failed_fetches(lab, collector):
    before = collector.documents(lab.url)
    errors = [
        *[lambda path: page(f"Datenbank nicht erreichbar, Vorgang {len(path)}")] * 2,
        *[lambda path: templated(path, f"Inhalt für {path} fehlt")] * 2,
        *[lambda path: templated(path, "")] * 2,
        lambda path: templated(path, "Error establishing a database connection"),
        lambda path: templated(path, "Database error", head="<meta name=robots content=noindex>"),
        lambda path: typed('{"error": true}', "application/json"),
    ]
    lab.pages |= {path: error(path) for path, error in zip(PATHS, errors, strict=False)}
    lab.pages[PATHS[-1]] = templated(PATHS[-1], "She now works on error correction.")
    for _ in range(2):
        report = collector.run(lab.url)
        assert changed(collector, lab, before) == {PATHS[-1]}
        assert report.failure.startswith("9 of the 13 documents")
    assert collector.run(lab.url, confirm=True).kept == 0
    assert changed(collector, lab, before) == {*PATHS[:9], PATHS[-1]}


def test_the_same_edit_on_many_pages_is_no_error_page(lab, collector):
    lab.pages |= {path: profile(path, footer="Please try again later") for path in PATHS[:6]}
    lab.pages |= {path: profile(path).replace("Her boat", "Our boat") for path in PATHS[6:9]}
    for path in PATHS[9:]:
        lab.pages[path] = profile(path).replace(f"Her boat is the {path[1:]} tern.", "She left.")
    report = collector.run(lab.url)
    assert (report.changed, report.kept) == (12, 0)


@pytest.mark.parametrize(
    "outage",
    [
        Reply(status=500),
        redirect("/account"),
        redirect("/continue"),
        redirect("/barred?next=1"),
    ],
    ids=["error", "login form", "login button", "barred login"],
)
def test_an_outage_on_all_but_one_page_fails_the_run_and_loses_nothing(lab, collector, outage):
    before = collector.documents(lab.url)
    lab.pages |= dict.fromkeys(PATHS, outage) | {
        "/account": LOGIN,
        "/continue": page("Continue with your account"),
        "/robots.txt": typed("User-agent: *\nDisallow: /barred", "text/plain"),
    }
    assert collector.run(lab.url).failure.startswith("12 of the 13 documents")
    assert changed(collector, lab, before) == set()


def test_a_few_failures_warn_and_only_refusals_go_when_confirmed(lab, collector):
    lab.pages |= {PATHS[0]: Reply(status=403), PATHS[1]: Reply(status=501)}
    report = collector.run(lab.url)
    assert not report.failure and "--confirm-deletions" in report.warnings[0]
    collector.run(lab.url, confirm=True)
    assert collector.paths(lab) == {"/", *PATHS[1:]}


def test_links_that_never_worked_neither_fail_nor_warn(site, collector):
    site.pages, site.otherwise = {"/": page("Home", *PATHS)}, Reply(status=403)
    for _ in range(2):
        report = collector.run(site.url)
        assert (len(report.skipped), report.failure, report.warnings) == (12, "", ())


def test_a_failing_homepage_only_warns(site, collector, tmp_path):
    (tmp_path / "note.txt").write_text("A note")
    homes = {"homepages": [site.url + path[1:] for path in PATHS[:3]], "hosts": (site.host,)}
    site.pages = {path: profile(path) for path in PATHS}
    collector.run(tmp_path / "note.txt", **homes)
    site.pages = dict.fromkeys(PATHS, Reply(status=403))
    report = collector.run(tmp_path / "note.txt", **homes)
    assert (report.kept, report.failure) == (3, "")


def test_a_deeply_nested_page_is_skipped(site, collector):
    site.pages = {"/": page("Home", "/deep"), "/deep": "<div>" * 200_000}
    assert reasons(collector.run(site.url), site) == {"/deep": "nested too deep"}


def test_a_page_that_swells_to_gigabytes_does_not_end_the_crawl(site, collector):
    # Each paragraph gets a copy of every element that was left open.
    swelling = "<p>" + "".join(f"<b id={n}>" for n in range(4000)) + "<p>x" * 4000
    site.pages = {"/": page("Home", "/a", "/b"), "/a": swelling, "/b": page("Fine")}
    assert reasons(collector.run(site.url), site) == {"/a": "needs too much memory"}
    assert collector.paths(site) == {"/", "/b"}
