"""Names, links and the reader's place, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.corder.web.visitors import signed
from tests.crawler.fixtures import write
from tests.projects import own_network

ON_A_LINE = """line => {
    const path = line.lastElementChild, point = path.getPointAtLength(path.getTotalLength() * 0.2);
    const { x, y } = point.matrixTransform(path.getScreenCTM());
    return [x, y];
}"""
ENDS_UNDER = "([x, y]) => document.elementFromPoint(x, y).closest('a').dataset.ends"


def heading(tab):
    return expect(tab.get_by_role("heading", level=1))


def test_a_profile_gives_reasons_and_each_leads_to_that_many_works(tab, explorer, demo):
    tab.goto(signed(explorer, "person/tomas-brekke"))
    for part in ("Knows about", "Works with", "Projects", "Over the years"):
        expect(tab.get_by_role("heading", name=part, exact=True, level=2)).to_be_visible()
    topics = tab.locator("#stated-topics li")
    assert topics.count() == topics.filter(has=tab.locator("blockquote mark")).count() > 2
    topics.first.locator(".reason").click()
    expect(tab.locator("#stated li")).to_have_count(demo.profile("Tomas Brekke").topics[0].count)
    assert "relation strength" not in tab.inner_text("main")


def test_a_source_with_no_live_address_opens_as_text_at_its_passage(tab, explorer):
    tab.goto(signed(explorer, "person/hana-sedlakova"))
    tab.locator("#stated-topics blockquote a").first.click()
    heading(tab).to_have_text("Hana Sedláková")
    expect(tab.locator("#here")).to_contain_text("Her main subject is microplastics")


def test_every_link_of_these_pages_leads_somewhere(tab, explorer, client):
    links = set()
    for page in ("", "map", "person/ida-norvell", "project/heron", "community/1:ida-norvell"):
        tab.goto(signed(explorer, page))
        links.update(tab.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))"))
    inside = sorted({link.partition("#")[0] for link in links} - {""})
    assert len(inside) > 100 and all(link.startswith("/") for link in inside)
    assert [link for link in inside if not client.get(link, follow_redirects=True).is_success] == []


def test_a_communitys_size_is_the_same_on_the_map_its_card_and_its_page(tab, explorer, demo):
    tab.goto(signed(explorer, "map"))
    for whole in demo.communities():
        colour = tab.locator(f".discs a[href$='{whole.id[10:]}'] circle").get_attribute("fill")
        expect(tab.locator(f".dots [stroke='{colour}']")).to_have_count(whole.size)
        expect(tab.locator(".card", has_text=whole.label)).to_contain_text(f"{whole.size} people")
    tab.locator(".titles a tspan").first.click()
    expect(tab.locator(".kicker")).to_contain_text(f"{demo.communities()[0].size} people")
    assert not re.search("peripheral|visitor", tab.inner_text("main"), re.IGNORECASE)


@pytest.mark.parametrize("typed", ["Joost Meulen", "J. van der Meulen"])
def test_the_map_finds_a_part_of_a_name_and_back_keeps_its_view(tab, explorer, typed):
    tab.goto(signed(explorer, "map"))
    tab.get_by_label("Find a person").fill(typed)
    expect(tab.locator("output")).to_contain_text("Joost van der Meulen")
    view = tab.locator(".picture").get_attribute("viewBox")
    tab.locator(".names a tspan", has_text="Meulen").click()
    heading(tab).to_have_text("Joost van der Meulen")
    tab.go_back()
    expect(tab.locator(".picture")).to_have_attribute("viewBox", view)


def test_each_line_of_a_map_opens_its_own_tie(tab, explorer):
    tab.goto(signed(explorer, "person/ida-norvell"))
    tab.locator(".around").scroll_into_view_if_needed()
    opened = []
    for line in tab.locator("[data-ends]").element_handles():
        tab.mouse.move(*(point := line.evaluate(ON_A_LINE)))
        # A name or a dot may lie over a line.
        if ends := tab.evaluate(ENDS_UNDER, point):
            opened.append(ends == line.get_attribute("data-ends"))
    assert len(opened) > 15 and all(opened)


def test_did_you_mean_is_a_link_that_asks_again(tab, explorer):
    tab.goto(signed(explorer, "introduce?first=Braendel&second=Wen Okafo"))
    tab.get_by_role("alert").get_by_role("link", name="Wen Okafor").click()
    expect(tab.locator(".chain h2").first).to_have_text("Zoë Brändel")
    tab.goto(signed(explorer, "find?name=Norvel"))
    tab.get_by_role("alert").get_by_role("link", name="Ida Norvell").click()
    heading(tab).to_have_text("Ida Norvell")


def test_show_more_and_back_keep_the_readers_place(tab, explorer):
    tab.goto(signed(explorer, "search?q=fjord&show=documents"))
    tab.get_by_role("link", name="Show more").click()
    expect(tab.locator("#row-11")).to_be_in_viewport()

    tab.goto(signed(explorer, "person/ida-norvell"))
    tab.locator("#topics summary").click()
    last = tab.locator("#topics details li").last
    last.get_by_role("link").first.click()
    tab.wait_for_url("**/topic/*")
    tab.go_back()
    expect(last).to_be_in_viewport()


def test_filters_outlast_a_change_of_tab_and_keep_to_our_people(tab, tmp_path, database):
    note = "---\ndate: 2024-01-01\n---\nIda Norvell and Dr. Oskar Lindqvist study kelp forests."
    write(tmp_path, {"site/a.md": note, "us.txt": "Ida Norvell"})
    with own_network(tmp_path / "lab") as lab:
        lab.build(tmp_path / "site", people=tmp_path / "us.txt")
        with lab.serve(port=0) as explorer:
            tab.goto(signed(explorer, "search?q=kelp&since=2020"))
            expect(tab.locator(".results > li")).to_have_count(2)
            tab.get_by_label("Our people only").check()
            for name in ("Documents", "Experts"):
                with tab.expect_navigation():
                    tab.get_by_role("button", name="Search").click()
                tab.get_by_role("link", name=name, exact=True).click()
            expect(tab.locator(".results h2")).to_have_text(["Ida Norvell"])
            expect(tab.get_by_label("Since")).to_have_value("2020")
            tab.goto(signed(explorer, "browse?own=yes"))
            expect(tab.locator(".directory a")).to_have_text(["Ida Norvell"])


def test_a_mistyped_address_is_explained_and_signing_out_closes_the_explorer(tab, explorer):
    tab.goto(signed(explorer, "why?first=Ida Norvell"))
    heading(tab).to_have_text("This address is incomplete or mistyped")
    expect(tab.get_by_role("alert")).to_have_text("“second” is missing.")
    tab.get_by_role("button", name="Sign out").click()
    heading(tab).to_have_text("Sign in")
    assert tab.goto(f"{explorer.base_url}map").status == 401
