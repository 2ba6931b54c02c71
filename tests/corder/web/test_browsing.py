"""What a visitor does, in Chromium. The `tab` fixture fails a test whose page leaves loopback."""

import re

import pytest
from playwright.sync_api import expect

from tests.corder.web.visitors import signed
from tests.crawler.fixtures import write
from tests.projects import own_network
from tests.sites import serve_folder

PAGES = [
    "",
    "map",
    "browse?type=topic",
    "search?q=microplastics",
    "search?q=microplastics&show=documents",
    "search?q=who knows about toxic algee?&since=2020",
    "evidence?name=Tomas Brekke&q=gliders",
    "person/ida-norvell",
    "why?first=Ida Norvell&second=Tomas Brekke",
    "introduce?first=Ida Norvell&second=Wen Okafor",
    "team?topics=microplastics%0Agliders",
    "review",
    "edit?name=Ida Norvell",
    "rate?q=microplastics&rater=me",
    "correct?name=Ida Norvell",
    "api",
    "find?name=microplastics",
    "find?name=Heron",
    "community/1:ida-norvell",
]


@pytest.fixture(autouse=True)
def no_complaints(tab):
    """Chromium tells the console of whatever the content security policy blocks."""
    complaints = []
    tab.on("pageerror", lambda error: complaints.append(error.message))
    tab.on("console", lambda said: said.type == "error" and complaints.append(said.text))
    yield
    assert complaints == []


def heading(tab):
    return expect(tab.get_by_role("heading", level=1))


def test_from_a_search_to_a_person_to_the_evidence_for_a_tie(tab, explorer):
    tab.goto(explorer.url)
    tab.get_by_role("combobox", name="Search").fill("harmful algal blooms")
    tab.keyboard.press("Enter")
    first = tab.locator(".results > li").first
    expect(first.locator("mark", has_text=re.compile("algal", re.IGNORECASE)).first).to_be_visible()
    first.get_by_role("link", name="Niamh Costigan", exact=True).first.click()
    heading(tab).to_have_text("Niamh Costigan")
    expect(tab.locator("#documents li").first).to_be_visible()
    tab.get_by_role("link", name=re.compile("Why harmful algal bloom", re.IGNORECASE)).click()
    heading(tab).to_contain_text("Niamh Costigan and")
    expect(tab.locator("blockquote mark", has_text="Costigan").first).to_be_visible()


def test_suggestions_are_chosen_by_keyboard(tab, explorer):
    tab.goto(explorer.url)
    tab.keyboard.type("brand")
    expect(tab.get_by_role("option").first).to_have_text("Zoë Brändel")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    heading(tab).to_have_text("Zoë Brändel")


def test_the_map_is_zoomed_and_searched(tab, explorer):
    tab.goto(signed(explorer, "map"))
    picture = tab.locator(".picture")
    whole = picture.get_attribute("viewBox")
    tab.get_by_role("button", name="Zoom in").click()
    expect(picture).not_to_have_attribute("viewBox", whole)
    tab.keyboard.press("0")
    expect(picture).to_have_attribute("viewBox", whole.replace(" ", ","))
    tab.get_by_label("Find a person").fill("sedlakova")
    expect(tab.locator(".found")).to_have_count(1)
    tab.keyboard.press("Enter")
    heading(tab).to_have_text("Hana Sedláková")


def test_a_dot_of_the_neighbourhood_lights_its_ties_and_opens_its_page(tab, explorer):
    tab.goto(signed(explorer, "person/ida-norvell?map=person"))
    dot = tab.locator(".dots a").nth(1)
    name = dot.text_content()
    dot.hover()
    assert 0 < tab.locator(".lit").count() < tab.locator("[data-ends]").count()
    dot.click()
    heading(tab).to_have_text(name)


def test_every_page_fits_a_phone_in_the_dark(tab, explorer):
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.emulate_media(color_scheme="dark")
    for page in PAGES:
        assert tab.goto(signed(explorer, page)).ok, page
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, page
    expect(tab.locator("body")).to_have_css("background-color", "rgb(21, 25, 30)")


def test_forms_work_without_scripts(chromium, explorer):
    with chromium.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(signed(explorer, "introduce"))
        page.get_by_label("From").fill("Ida Norvell")
        page.get_by_label("To", exact=True).fill("Wen Okafor")
        page.get_by_role("button", name="Find the chain").click()
        expect(page.locator(".chain h2").last).to_have_text("Wen Okafor")


def test_a_question_shows_its_reading_reasons_and_all_the_evidence(tab, explorer):
    tab.goto(signed(explorer, "search?q=who knows about toxic algae?"))
    expect(tab.locator(".reading a").first).to_have_text(re.compile("harmful algal bloom"))
    first = tab.locator(".results > li").first
    expect(first.locator(".reason")).to_contain_text("Wrote 1 paper")
    first.get_by_role("link", name=re.compile("All evidence")).click()
    heading(tab).to_contain_text("Niamh Costigan on")
    assert tab.locator("blockquote").count() >= 3


def test_a_source_opens_at_its_passage(tab, tmp_path, database):
    filler = "".join(f"<p>Paragraph {number} says little.</p>" for number in range(200))
    passage = (
        "<p id=it>It's known that Dr. Ida Norvell grinds <b>half-inch</b> lenses, 2.5 a day.</p>"
    )
    site = write(tmp_path / "site", {"index.html": f"<title>Notes</title>{filler}{passage}"})
    with serve_folder(site) as address, own_network(tmp_path / "lab") as network:
        network.build(address)
        with network.serve(port=0) as explorer:
            tab.route("**/favicon.ico", lambda route: route.fulfill(status=204))
            tab.goto(signed(explorer, "search?q=lenses"))
            tab.get_by_role("link", name="Notes").click()
            expect(tab.locator("#it")).to_be_in_viewport()
