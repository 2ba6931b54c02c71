"""Whose work a topic is, through the profiles of a small invented site."""

import pytest

from tests.crawler.fixtures import write
from tests.projects import own_network

PEOPLE = ["Ida Norvell", "Tomas Brekke", "Wen Okafor", "Priya Raman", "Amara Diallo"]
TOPICS = ["kelp forests", "sonar mapping", "tidal energy", "ocean gliders", "sea ice"]
PAPER = "Brekke, Tomas, and Wen Okafor. 2021. “Kelp forests in winter.” Journal of Sea Ice 4: 1–9."


def post(title, author, year, text):
    return f"---\ntitle: {title}\nauthor: {author}\ndate: {year}-03-01\n---\n{text}\n"


SITE = {
    "a.md": post("Counting kelp forests", "Ida Norvell", 2019, "We dived in the kelp forests."),
    "b.md": post("Kelp forests again", "Ida Norvell", 2023, f"They have grown.\n\n{PAPER}"),
    "c.md": post("On sonar mapping", "Ida Norvell", 2024, "I have taken up sonar mapping."),
    "news.md": post(
        "March newsletter",
        "Priya Raman",
        2024,
        "There is a course on tidal energy. Much is said of tidal energy.\n\n"
        "Amara Diallo now flies ocean gliders. The canteen has run out of sea ice.",
    ),
    "papers.md": f"# Papers\n\n- {PAPER}\n",
}


@pytest.fixture
def lab(tmp_path, database):
    write(tmp_path, {"people.txt": "\n".join(PEOPLE), "topics.txt": "\n".join(TOPICS)})
    with own_network(tmp_path / "lab") as network:
        lists = {name: tmp_path / f"{name}.txt" for name in ("people", "topics")}
        network.build(write(tmp_path / "site", SITE), **lists)
        yield network


def known(lab, name):
    return {tie.name: tie.reason for tie in lab.profile(name).topics if tie.name in TOPICS}


def test_an_author_has_what_their_pages_are_about_year_by_year(lab):
    assert known(lab, "Ida Norvell") == {
        "kelp forests": "wrote 2 documents, latest 2023",
        "sonar mapping": "wrote 1 document, latest 2024",
    }
    years = [
        (year.year, one.name, one.id in year.new)
        for year in lab.profile("Ida Norvell").years
        for one in year.topics
        if one.name in TOPICS
    ]
    assert years == [
        (2019, "kelp forests", True),
        (2023, "kelp forests", False),
        (2024, "sonar mapping", True),
    ]


def test_a_paper_counts_once_by_its_title_and_not_its_venue(lab):
    assert known(lab, "Tomas Brekke") == {"kelp forests": "wrote 1 paper, latest 2021"}
    [colleague] = lab.profile("Tomas Brekke").people
    assert (colleague.name, colleague.reason) == ("Wen Okafor", "1 joint work, 2021")
    assert colleague.evidence[0].work == "Kelp forests in winter"


def test_cards_make_a_directory_and_references(tmp_path, database):
    card = "<h4>Tidal energy in narrow fjords</h4><p>Ida Norvell*, Oskar Lindqvist<p>Sea Ice 2020"
    people = "<p>Ida Norvell<br>since 2020<br>sonar mapping<br>Wen Okafor<br>ocean gliders</p>"
    site = {
        "publications.html": f"<h1>Publications</h1>{card}",
        "members.html": f"<h1>Members</h1>{people}",
    }
    write(tmp_path, {"topics.txt": "\n".join(TOPICS)})
    with own_network(tmp_path / "lab") as lab:
        lab.build(write(tmp_path / "site", site), topics=tmp_path / "topics.txt")
        assert {one.name for one in lab.entities("person") if one.member} == {
            "Ida Norvell",
            "Wen Okafor",
        }
        assert known(lab, "Ida Norvell") == {"tidal energy": "wrote 1 paper, latest 2020"}
        assert list(known(lab, "Wen Okafor")) == ["ocean gliders"]
        assert [tie.name for tie in lab.profile("Ida Norvell").people] == ["Oskar Lindqvist"]


def test_a_newsletter_is_the_work_of_those_it_names_and_not_of_its_editor(lab):
    assert known(lab, "Priya Raman") == {}
    assert list(known(lab, "Amara Diallo")) == ["ocean gliders"]


def test_a_topic_has_its_people_until_a_tie_is_marked_wrong(lab):
    assert [tie.name for tie in lab.profile("kelp forests").people] == PEOPLE[:3]
    lab.curate.unlink("Tomas Brekke", "kelp forests")
    assert known(lab, "Tomas Brekke") == {}
    assert len(lab.cypher("who-knows", {"topic": "kelp forests"}).rows) == 2
