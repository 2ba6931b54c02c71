"""Decisions and feedback, on a project of the test's own."""

import csv
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from playwright.sync_api import expect

from corder import Network
from corder.base.progress import Progress
from corder.web.rendering import address
from tests.corder.web.visitors import HOSTILE, NOTES, client_of, signed
from tests.projects import own_network, write_records


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_two_names_are_merged_from_the_queue_and_the_merge_is_undone(tab, lab, editable):
    tab.goto(signed(editable, "review"))
    pair = tab.locator(".pair", has_text="Mario Velkor")
    expect(pair.locator("blockquote")).to_have_count(2)
    pair.get_by_role("button", name="Merge as Maria Velkor").click()
    expect(tab.get_by_role("status")).to_contain_text("Maria Velkor has 2 mentions in 2 documents")
    assert "Mario Velkor" in lab.project.curation_file.read_text("utf-8")
    tab.goto(signed(editable, "person/mario-velkor"))
    assert tab.url.endswith("/person/maria-velkor")
    expect(tab.locator("#people li")).to_have_count(2)
    tab.go_back()
    tab.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(tab.get_by_role("status")).to_contain_text('Undone: Merge "Mario Velkor"')
    expect(pair).to_be_visible()
    assert lab.curate.decisions() == ()


def test_a_double_click_makes_one_decision(tab, lab, editable):
    tab.goto(signed(editable, "review"))
    button = tab.get_by_role("button", name="Merge as Maria Velkor")
    button.dblclick(delay=30)
    expect(tab.get_by_role("status")).to_contain_text("Done")
    assert list(map(str, lab.curate.decisions())) == ['merge "Mario Velkor" into "Maria Velkor"']


def test_a_form_that_is_sent_twice_is_carried_out_once(lab, editable):
    form = {"name": "person:ida-norvell", "once": "abc"}
    with client_of(editable) as client, ThreadPoolExecutor() as pool:
        sent = [pool.submit(client.post, "/curate/ignore", data=form) for _ in range(2)]
        assert len({answer.result().headers["location"] for answer in sent}) == 1
    assert len(lab.curate.decisions()) == 1


@pytest.mark.parametrize("page", ["Mario Velkor", "Maria Velkor"])
def test_a_form_from_before_someone_elses_merge_is_refused(tab, lab, editable, page):
    tab.goto(signed(editable, f"edit?name={page}"))
    lab.curate.merge("Mario Velkor", "Maria Velkor")
    tab.get_by_role("button", name="Ignore").click()
    expect(tab.get_by_role("heading")).to_have_text("Nothing was changed")
    expect(tab.get_by_role("alert")).to_contain_text("now the person Maria Velkor")
    assert len(lab.curate.decisions()) == 1


def test_several_are_ignored_at_once_and_every_decision_is_listed(tab, lab, editable):
    for number in range(11):
        lab.curate.rename("Ida Norvell", f"Ida the {number}th")
    tab.goto(signed(editable, "browse"))
    for name in ("Maria Velkor", "Mario Velkor"):
        tab.get_by_label(f"Tick {name}").check()
    tab.get_by_role("button", name="Ignore the ticked ones").click()
    expect(tab.get_by_role("status").locator("p")).to_have_count(2)
    expect(tab.locator(".directory")).not_to_contain_text("Velkor")
    tab.get_by_role("link", name="Decisions").click()
    expect(tab.locator(".decisions li")).to_have_count(13)
    tab.get_by_role("button", name='Undo: Ignore "Maria Velkor"').click()
    expect(tab.locator(".decisions li")).to_have_count(12)
    assert [one.name for one in lab.browse("Velkor")] == ["Maria Velkor"]


def test_forgetting_shows_near_spellings_first_and_can_be_undone(tab, lab, editable):
    lab.curate.rename("Maria Velkor", "Maria K. Velkor")
    tab.goto(signed(editable, "edit?name=Maria Velkor"))
    tab.get_by_role("link", name="Forget").click()
    expect(tab.locator(".look-alike strong")).to_have_text(["Mario Velkor"])
    tab.get_by_label("I am sure").check()
    tab.get_by_role("button", name="Forget").click()
    expect(tab.get_by_role("status")).to_contain_text("Forget a person")
    expect(tab.locator(".decisions li")).to_have_count(2)
    assert "Maria" not in tab.content()
    assert [one.name for one in lab.browse("Velkor")] == ["Mario Velkor"]
    tab.get_by_role("status").get_by_role("button", name="Undo").click()
    expect(tab.locator(".decisions li")).to_contain_text("Maria K. Velkor")


def test_a_topic_marked_wrong_leaves_the_page_and_the_ranking(tab, lab, editable, tmp_path):
    (tmp_path / "topics.txt").write_text("kelp forests\n", "utf-8")
    lab.build(topics=tmp_path / "topics.txt")

    def is_tied():
        tab.goto(signed(editable, "person/ida-norvell"))
        on_page = "kelp forests" in tab.locator("#topics").inner_text()
        assert on_page == ("Ida Norvell" in [one.name for one in lab.experts("Kelp forest")])
        assert on_page == ("Ida Norvell" in [one.name for one in lab.related("kelp forests")])
        return on_page

    for is_wrong in (True, False):
        assert is_tied() == is_wrong
        tab.goto(signed(editable, "correct?name=Ida Norvell"))
        tab.get_by_label("kelp forests is wrong").set_checked(is_wrong)
        tab.get_by_role("button", name="Save this list").click()
        expect(tab.get_by_role("status")).to_contain_text("saved")
        expect(tab.get_by_label("kelp forests is wrong")).to_be_checked(checked=is_wrong)
    assert is_tied() and lab.curate.decisions() == ()


def test_ratings_take_the_name_on_the_form_and_outlast_someone_who_left(tab, lab, editable):
    tab.goto(signed(editable, "rate?q=kelp forests&rater=Sam"))
    for name in ("Tomas Brekke", "Ida Norvell"):
        tab.get_by_role("radiogroup", name=name).get_by_role("radio", name="2", exact=True).check()
    tab.get_by_label("Your name").fill("Samira")
    lab.curate.ignore("Ida Norvell")
    tab.get_by_role("button", name="Save ratings").click()
    expect(tab.get_by_role("status")).to_contain_text("Not saved: 1")
    rows = rows_of(lab.project.folder / "ratings.csv")
    assert [(row["rater"], row["name"]) for row in rows] == [("Samira", "Tomas Brekke")]


def test_ratings_and_corrections_are_saved_for_evaluate(tab, lab, editable):
    tab.goto(signed(editable, "search?q=kelp forests"))
    tab.get_by_role("link", name="Rate these experts").click()
    tab.get_by_label("Your name").fill("Sam")
    tab.keyboard.press("Enter")
    for name, choice in {"Tomas Brekke": "2", "Ida Norvell": "−2", "Priya Raman": "know"}.items():
        rating = tab.get_by_role("radiogroup", name=name)
        rating.get_by_role("radio", name=choice, exact=choice != "know").check()
    tab.get_by_role("button", name="Save ratings").click()
    expect(tab.get_by_role("status")).to_contain_text("saved")
    expect(tab.get_by_role("radio", checked=True)).to_have_count(3)
    ratings = lab.project.folder / "ratings.csv"
    assert {row["name"]: row["rating"] for row in rows_of(ratings)} == {
        "Tomas Brekke": "2",
        "Ida Norvell": "-2",
        "Priya Raman": "don't know",
    }
    evaluation = lab.evaluate(ratings)
    assert (evaluation.kind, evaluation.lists) == ("ratings", 1) and evaluation.figures

    tab.goto(signed(editable, "correct?name=Ida Norvell&type=person"))
    first, second = tab.locator(".entry").all_text_contents()
    tab.get_by_label(f"{first} is wrong").check()
    tab.get_by_role("combobox", name="A missing person").first.fill("Nobody Known")
    for _ in range(2):
        tab.locator(".ordering li:has([name=entry-3])").get_by_role("button", name="up").click()
    tab.get_by_role("button", name="Save this list").click()
    expect(tab.get_by_role("status")).to_contain_text("saved")
    expect(tab.get_by_role("combobox", name="A missing person").first).to_have_value("Nobody Known")
    with tab.expect_navigation():
        tab.get_by_role("button", name="Save this list").click()
    corrections = lab.project.folder / "corrections.csv"
    assert len(rows_of(corrections)) == 3
    ranks = {row["name"]: row["rank"] for row in rows_of(corrections)}
    assert ranks == {"Nobody Known": "1", second: "2", first: ""}
    assert lab.evaluate(corrections).kind == "corrections"


def test_crawled_text_and_names_stay_text(tab, lab, editable):
    lab.curate.rename("Ida Norvell", "Ida <b>Norvell</b>")
    id = lab.entity("Ida <b>Norvell</b>").id
    for page in (
        f"documents?name={id}",
        f"why?first={id}&second=Tomas Brekke",
        "search?q=kelp&show=documents",
        f"search?q={HOSTILE}",
        "person/tomas-brekke",
    ):
        tab.goto(signed(editable, page))
        expect(tab.locator("main")).to_contain_text("<script>document.title")
        assert tab.locator("main :is(script, img, b), [href^='javascript' i]").count() == 0
        assert tab.title() != "ran"
    expect(tab.get_by_role("link", name="Thanks")).to_have_attribute("href", NOTES[1]["url"])
    tab.get_by_role("combobox", name="Search").fill("ida")
    expect(tab.get_by_role("option")).to_have_text("Ida <b>Norvell</b>")


def test_rename_retype_ignore_and_forget(lab, editable):
    with client_of(editable) as client:

        def decide(action, name, **fields):
            form = {"name": lab.entity(name).id, **fields}
            return client.post(f"/curate/{action}", data=form, follow_redirects=True)

        assert "<h1>Ida Berg</h1>" in decide("rename", "Ida Norvell", to="Ida Berg").text
        assert decide("retype", "Mario Velkor", to="project").url.path.startswith("/project/")
        assert decide("ignore", "Maria Velkor").is_success
        assert decide("merge", "Priya Raman", into="Nobody Known").status_code == 404
        assert decide("forget", "Ida Berg").status_code == 422
        assert decide("forget", "Ida Berg", sure="yes").is_success
        stale = client.post("/curate/undo", data={"key": "one that has been undone"})
        assert stale.status_code == 409
        assert {person.name for person in lab.entities("person")} == {"Tomas Brekke", "Priya Raman"}
        assert len(lab.curate.decisions()) == 4
        for page in (
            "/decisions",
            "/search?q=kelp",
            "/person/tomas-brekke",
            "/map",
            "/api/entities",
        ):
            text = client.get(page).raise_for_status().text
            assert "Norvell" not in text and "Berg" not in text, page


def test_a_list_of_people_brings_groups_and_outsiders(tab, lab, editable, tmp_path):
    staff = tmp_path / "staff.csv"
    staff.write_text("name,groups\nIda Norvell,Chemistry\nTomas Brekke,Ecology\n", "utf-8")
    lab.build(people=staff)
    tab.goto(signed(editable, "search?q=kelp"))
    expect(tab.locator(".results h2", has_text="Priya Raman")).to_contain_text("outsider")
    tab.get_by_label("Group").select_option("Ecology")
    tab.get_by_role("button", name="Search").click()
    expect(tab.locator(".results h2")).to_have_text(["Tomas Brekke"])


class PausingToPublish(Progress):
    def __init__(self):
        self.reached, self.resume = Event(), Event()

    def task(self, label, total=None):
        if "Neo4j" in label and not self.reached.is_set():
            self.reached.set()
            self.resume.wait(120)
        return super().task(label, total)


def test_the_last_network_is_shown_during_a_refresh_and_the_new_one_after(lab, editable, tmp_path):
    news = {"id": "e", "text": "Dr. Priya Raman taught Dr. Jonas Eklund about kelp forests."}
    write_records(tmp_path / "notes.jsonl", [*NOTES, news])
    pages = ["/person/priya-raman", "/search?q=kelp", "/api/related?name=Priya Raman", "/browse"]
    pause = PausingToPublish()
    with (
        client_of(editable) as client,
        Network(lab.project.folder, pause) as other,
        ThreadPoolExecutor() as pool,
    ):

        def shown():
            return [client.get(page).raise_for_status().text for page in pages]

        before = shown()
        refresh = pool.submit(other.refresh)
        try:
            assert pause.reached.wait(120)
            assert shown() == before
            assert client.post("/curate/ignore", data={"name": "Priya Raman"}).status_code == 409
        finally:
            pause.resume.set()
        while not refresh.done():
            shown()
        refresh.result()
        assert all("Jonas Eklund" in text for text in shown())
        assert not any("Jonas Eklund" in text for text in before)


@pytest.mark.parametrize("text", ["It rained all day.", "Dr. Ida Norvell was out all day."])
def test_a_network_with_next_to_nothing_in_it_has_its_pages(tmp_path, database, text):
    with own_network(tmp_path / "lab") as network:
        network.build(write_records(tmp_path / "notes.jsonl", [{"text": text}]))
        pages = ["/", "/map", "/browse", "/review", "/search?q=day", "/team?topics=day"]
        pages += [address(entity.id) for entity in network.entities()]
        with network.serve(port=0) as explorer, client_of(explorer) as client:
            assert [page for page in pages if not client.get(page).is_success] == []
            assert "There are no communities" in client.get("/map").text
