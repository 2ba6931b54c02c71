import csv

import pyromark
import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from corder import CorderError
from corder.analysis.report.rendering import environment
from tests.projects import own_network, write_records

HOSTILE = "Eve <img src=x onerror=alert(1)> | *Marlow*"
TITLE = "</title><script>alert(1)</script> [here](javascript:alert(1))"
TEAMS = {
    "sonar mapping": ["Wen Okafor", "Aiko Tanemura", HOSTILE, "Rafael Monteiro"],
    "kelp forests": ["Ida Norvell", "Tomas Brekke", "Femi Adeyemo", "Mateo Quiroga"],
}
CITED = "Oskar Lindqvist"


def notes(teams):
    return [
        {
            "id": f"{topic} {number}",
            "url": "javascript:alert(1)"
            if number % 2
            else f'https://lab.example/{number}"({topic})',
            "title": f"{TITLE} {number}",
            "authors": [name, people[number - 1]],
            "text": f"this is note {number} on the work that we did in {topic} over the last year, "
            f"as <b>suggested</b> by Dr. {CITED}.",
        }
        for topic, people in teams.items()
        for number, name in enumerate(people)
    ]


@pytest.fixture
def lab(tmp_path, database):
    people = tmp_path / "people.csv"
    with people.open("w", newline="", encoding="utf-8") as file:
        names = [name for team in TEAMS.values() for name in team]
        csv.writer(file).writerows([name] for name in ("name", *names, "Nora Quill"))
    topics = tmp_path / "topics.txt"
    topics.write_text("\n".join(TEAMS), encoding="utf-8")
    with own_network(tmp_path / "lab") as network:
        records = write_records(tmp_path / "notes.jsonl", notes(TEAMS))
        network.build(records, people=people, topics=topics)
        yield network


def as_html(markdown):
    return pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)


def test_hostile_names_and_titles_stay_text_in_every_format(lab, tab, tmp_path):
    for person in (None, HOSTILE):
        markdown = lab.report(tmp_path / "report.md", person).read_text("utf-8")
        (tmp_path / "from-markdown.html").write_text(as_html(markdown), encoding="utf-8-sig")
        for page in (lab.report(tmp_path / "report.html", person), tmp_path / "from-markdown.html"):
            tab.goto(page.as_uri())
            assert tab.locator("script, img, b").count() == 0
            assert HOSTILE in tab.inner_text("body") and TITLE in tab.inner_text("body")
            links = tab.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
            assert links and all(link.startswith(("#", "https://lab.example/")) for link in links)


def test_outsiders_are_marked_or_left_out_and_the_unplaced_are_listed(lab):
    page = LexborHTMLParser(lab.report(outsiders=True).read_text("utf-8"))
    assert f"Outsiders{CITED}" in page.css_first("#communities").text()
    assert CITED not in page.css_first("#map").text() + page.css_first(".heat").text()
    assert "Nora Quill" in page.css_first("#outside").text()
    assert [person.name for person in lab.outside_communities()] == ["Nora Quill"]
    assert "Outsiders" not in lab.report().read_text("utf-8")
    assert [community.size for community in lab.communities(listed=True)] == [4, 4]
    assert "No document names them" in lab.report(person="Nora Quill").read_text("utf-8")
    with pytest.raises(CorderError, match="Nora Quill is in no community"):
        lab.community("Nora Quill")

    (lab.project.folder / "report.html").write_text("The user's own.")
    with pytest.raises(CorderError, match="not one of corder's reports"):
        lab.report()
    assert (lab.project.folder / "report.html").read_text() == "The user's own."


def test_the_next_report_tells_what_changed_and_nothing_of_the_forgotten(lab, tmp_path):
    joined = {**TEAMS, "kelp forests": [*TEAMS["kelp forests"], "Nora Quill", "Priya Raman"]}
    write_records(tmp_path / "notes.jsonl", notes(joined))
    lab.refresh()
    assert "Priya Raman" not in lab.report().read_text("utf-8")
    page = LexborHTMLParser(lab.report(outsiders=True).read_text("utf-8"))
    changes = page.css_first("#changes").text()
    assert "New peoplePriya Raman" in changes and "Nora Quill" in changes
    centre = lab.community("Ida Norvell").members[0]
    lab.curate.forget(centre.name)
    surname = centre.name.split()[-1].lower()
    assert surname not in lab.report().read_text("utf-8").lower()
    assert surname not in str(lab.cypher("MATCH (c:Community) RETURN c").rows).lower()


def test_an_empty_network_gives_a_report_that_says_so(tmp_path, database):
    with own_network(tmp_path / "lab", '[report]\nfile = "out.md"\ntitle = "Kestel"') as network:
        network.build(write_records(tmp_path / "notes.jsonl", [{"text": "Closed today."}]))
        assert network.communities() == network.communities("louvain") == []
        assert network.report() == tmp_path / "lab" / "out.md"
        for page in (network.report(), network.report(tmp_path / "empty.html")):
            text = page.read_text("utf-8")
            assert "Kestel" in text and "No communities were found" in text


ROW = environment("md").from_string("| a | b |\n|---|---|\n| {{ text }} | b |\n\n- {{ text }}\n")


@given(st.text("a1 \n\t\\`*_[]()<>|&~#$!-+=.:;/\"'", min_size=1).filter(str.strip))
def test_any_text_reads_back_from_markdown_as_it_was(text):
    text = " ".join(text.split())
    page = LexborHTMLParser(as_html(ROW.render(text=text)))
    assert [node.text() for node in page.css("td, li")] == [text, "b", text]
    assert not page.css("td *, li *")
