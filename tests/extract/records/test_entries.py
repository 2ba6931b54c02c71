"""Nothing joins two sibling entries, in whatever markup they come."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.documents import Block, Document
from corder.extract.fragments import Mention, mention_rows, reach
from corder.extract.page import Words, make_page
from corder.extract.references import parse_reference
from tests.crawler.fixtures import write
from tests.crawler.office import docx, lines, paragraph, pdf
from tests.projects import own_network

PAIRS = [("Ida Norvell", "sonar mapping"), ("Tomas Brekke", "kelp forests")]


def each(pattern):
    return [pattern.format(name=name, topic=topic) for name, topic in PAIRS]


def joined(pattern):
    return "".join(each(pattern))


def word_table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def merged(value):
    return f"<w:tcPr><w:vMerge w:val='{value}'/></w:tcPr>"


FILES = {
    "list.html": "<ul>" + joined("<li>{name} got a grant for {topic}.") + "</ul>",
    "table.html": "<table>" + joined("<tr><td>{name}<td>{topic}") + "</table>",
    "spans.html": "<table>" + joined("<tr><td rowspan=2>{name}<td>10:00<tr><td>{topic}"),
    "cards.html": joined('<div class="card"><h3>{name}</h3><p>All about {topic}.</p></div>'),
    "list.md": joined("- {name} got a grant for\n  - {topic}\n"),
    "talks.md": "# Day\n" + joined("## A talk\nSpeaker: {name}\n\nWe show {topic}.\n\n"),
    "team.md": "# Our team\n" + joined("## {name}\nWrites about {topic}.\n\n"),
    "references.txt": joined("{name} (2021). New ways into {topic}. Nature 3.\n\n"),
    "list.docx": docx("".join(paragraph(text, "<w:numPr/>") for text in each("{name}: {topic}"))),
    "spans.docx": docx(
        word_table(
            *(
                row
                for name, topic in PAIRS
                for row in (
                    (merged("restart") + paragraph(name), paragraph("11:00")),
                    (merged("continue") + paragraph(""), paragraph(topic)),
                )
            )
        )
    ),
    "list.pdf": pdf(lines(700, *each("[1] {name} got a grant for {topic}."))),
}


@pytest.fixture
def lab(tmp_path, database):
    write(tmp_path, {"people.txt": joined("{name}\n"), "topics.txt": joined("{topic}\n")})
    lists = {"people": tmp_path / "people.txt", "topics": tmp_path / "topics.txt"}

    def build(files):
        network.build(write(tmp_path / "site", files), **lists)
        return network

    with own_network(tmp_path / "lab", "[relations]\nfragment = 'document'") as network:
        yield build


def test_each_person_keeps_to_their_own_entry(lab):
    network = lab(FILES)
    for name, topic in PAIRS:
        assert [tie.name for tie in network.related(name)] == [topic]
        assert network.why(name, topic, limit=0).cooccurrences == len(FILES)
        [expert] = network.experts(topic)
        assert (expert.name, expert.documents) == (name, len(FILES))
    assert network.path("Ida Norvell", "Tomas Brekke") == []


def test_a_heading_reaches_into_each_entry_but_a_team_not_into_a_members_own(lab):
    team = "# Kelp forests\n## Members\n- Ida Norvell, sonar mapping\n- Tomas Brekke, diver\n"
    network = lab({"projects/kelp.md": team})
    assert {one.name for one in network.experts("kelp forests")} == {name for name, _ in PAIRS}
    assert [one.name for one in network.experts("sonar mapping")] == ["Ida Norvell"]
    assert not network.why("Tomas Brekke", "sonar mapping").cooccurrences


def test_a_reference_has_its_own_year_and_its_venue_is_nobodys_subject(lab):
    references = (
        "- Norvell, I., and T. Brekke (2015). Early sonar mapping of fjords. Kelp Forests 3.\n"
        "- Brekke, T. (2024). Late sonar mapping of fjords. Nature 3.\n"
    )
    network = lab({"papers.md": references})
    assert network.experts("kelp forests") == []
    [recent] = network.experts("sonar mapping", since=2020)
    assert (recent.name, recent.evidence[0].date) == ("Tomas Brekke", "2024")
    assert [period.year for period in network.timeline("Tomas Brekke")] == [2015, 2024]
    [work] = network.why("Ida Norvell", "Tomas Brekke").stated
    assert (work.type, work.people, work.passage.date) == ("WORKED_WITH", 2, "2015")


@pytest.mark.parametrize(
    "text",
    [
        "Norvell, I., & Brekke, T. (2021). Sonar in deep fjords. Nature, 12(3), 1-9.",
        "Norvell, Ida, and Tomas Brekke. 2021. “Sonar in deep fjords.” Nature 12: 1-9.",
        '[4] I. Norvell and T. Brekke, "Sonar in deep fjords," in Nature, vol. 12, 2021.',
        "Norvell I, Brekke T. Sonar in deep fjords. Nature. 2021;12(3):1-9.",
        "Sonar in deep fjords\nIda Norvell, Tomas Brekke\nNature, 2021",
    ],
    ids=["APA", "Chicago", "IEEE", "Vancouver", "title first"],
)
def test_a_reference_gives_its_authors_title_and_year(text):
    found = parse_reference(text)
    assert (text[slice(*found.title)], found.year) == ("Sonar in deep fjords", 2021)
    assert all(name in text[slice(*found.authors)] for name in ("Norvell", "Brekke"))
    assert "Nature" in text[found.venue :]


@pytest.mark.parametrize(
    "text",
    [
        "Ida Norvell and Tomas Brekke joined us in 2021. They map fjords.",
        "In 2021, Ida Norvell wrote “Sonar in deep fjords”.",
        "Copyright 2021 Norby Institute. All rights reserved.",
    ],
)
def test_a_sentence_with_a_year_is_no_reference(text):
    assert parse_reference(text) is None


@given(st.lists(st.lists(st.integers(1, 3), max_size=3).map(tuple), min_size=1, max_size=8))
def test_two_mentions_reach_each_other_just_if_one_entry_holds_the_other(paths):
    paths = sorted(paths)
    page = make_page("a", Document(tuple(Block("Ida", entry=path) for path in paths)))
    found = [Mention("person:ida", "Ida", "text", b.start, b.end) for b in page.blocks]
    rows = mention_rows(Words.of(page), found, {"person:ida": (1, 0)})
    assert reach(rows[:, None], rows).tolist() == [
        [one[: len(other)] == other[: len(one)] for other in paths] for one in paths
    ]
