"""Questions in other words than the site's, what is said of how they were read, and reasons."""

import pytest

from tests.analysis.terms.news import staged
from tests.crawler.fixtures import write
from tests.projects import corder, corder_json

SITE = {
    "people/ida.md": "---\nname: Ida Norvell\n---\nIda works in neuroscience. She records from "
    "neurons in the cortex, to learn how memories form.",
    "people/tomas.md": "---\nname: Tomas Brekke\n---\nTomas works on lossy compression, which "
    "shrinks large data files to a tenth of their size.",
    "people/priya.md": "---\nname: Priya Raman\n---\nPriya writes on the history of the lab's "
    "software, and on lossless compression.",
    "people/wen.md": "---\nname: Wen Marin\n---\nWen applies machine learning to sonar images.",
    "people/amara.md": "---\nname: Amara Diallo\n---\nAmara keeps the accounts.",
    "projects/heron.md": "---\ntitle: Heron\nlead: Amara Diallo\nmembers: [Wen Marin]\n---\n"
    "We build tidal turbines.",
    "projects/tern.md": "# Tern\n\n## Head\n\n- Amara Diallo\n\n## Members\n\n- Priya Raman\n\n"
    "## Aims\n\nQuieter blades for tidal turbines.",
    "projects/skua.md": "# Skua\n\n## Team\n\n- Wen Marin\n- Priya Raman (lead)\n\n"
    "## Aims\n\nCounting puffins.",
    "papers.md": "# Papers\n\n"
    "- Brekke, T. (2019). Lossy compression of climate data. Nature 3.\n"
    "- Brekke, T. (2025). Error bounds in lossy compression. Science 4.\n",
    "news/old.md": "---\ndate: 2015-02-01\nauthor: Ida Norvell\n---\nNotes on holography.",
    "news/new.md": "---\ndate: 2024-02-01\nauthor: Wen Marin\n---\nA holography course opens.",
    "undated.md": "Priya Raman owns a holography bench.",
    "a.md": "# Spring\n\nAmara Diallo will run the yearly workshop on origami in the hall.",
    "b.md": "# Autumn\n\nAmara Diallo will run the yearly workshop on origami in the main hall.",
    "c.md": "# Winter\n\nAmara Diallo shows her origami cranes to visitors.",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("questions")
    write(folder / "site", SITE)
    (folder / "topics.csv").write_text("name\nlossy compression\nmachine learning\nneuroscience\n")
    return staged(folder, 'sources = ["site"]\n[lists]\ntopics = "topics.csv"\n')


def names(lab, query, **options):
    return [expert.name for expert in lab.experts(query, **options)]


@pytest.mark.parametrize(
    ("question", "expert", "topic"),
    [
        ("brain research", "Ida Norvell", "neuroscience"),
        ("who can help me make my output files smaller?", "Tomas Brekke", "lossy compression"),
        ("Who builds AI that classifies pictures?", "Wen Marin", "machine learning"),
    ],
)
def test_a_question_finds_the_site_s_own_words_for_it(lab, question, expert, topic):
    assert names(lab, question)[0] == expert
    assert lab.interpret(question).topics[0].name == topic
    assert expert.split()[0].lower() in lab.search(question)[0].address


@pytest.mark.parametrize("query", ['"brain research"', "brain AND research", "brain OR mind"])
def test_quotes_and_operators_stay_exact(lab, query):
    assert lab.experts(query) == lab.search(query) == []


@pytest.mark.parametrize("subject", ["medieval history", "marine", "tax law", "xqzzy vrrk"])
def test_one_stray_word_names_nobody(lab, subject):
    assert names(lab, subject) == []


def test_nobody_knows_comes_with_the_nearest_subjects(lab):
    read = lab.interpret("medieval history")
    assert (read.is_known, read.unmatched, read.topics) == (False, ("medieval",), ())
    assert read.nearest[0].name in lab.near_terms("medieval history")


def test_a_slip_is_corrected_but_no_real_or_quoted_word(lab):
    assert names(lab, "lossy compresion") == names(lab, "lossy compression")
    [correction] = lab.interpret("machine lerning").corrections
    assert (correction.typed, correction.meant) == ("lerning", "learning")
    assert not lab.interpret("lousy").corrections
    assert names(lab, '"lossy compresion"') == []


@pytest.mark.parametrize("query", ["compression -lossy", "compression not lossy"])
def test_a_word_is_ruled_out_as_people_type_it(lab, query):
    assert names(lab, query) == ["Priya Raman"]
    assert lab.interpret(query).excluded == ("lossy",)


def test_a_date_says_what_it_left_out(lab):
    assert names(lab, "holography", since=2020) == ["Wen Marin"]
    read = lab.interpret("holography", since=2020)
    assert (read.older, read.undated) == (1, 1)


def test_reasons_count_roles_and_a_lead_comes_first(lab):
    first, *others = lab.experts("tidal turbines")
    assert (first.name, first.reason) == ("Amara Diallo", "leads 2 projects")
    assert {one.reason for one in others} == {"works on 1 project"}
    assert [(one.name, one.reason) for one in lab.experts("puffins")] == [
        ("Priya Raman", "leads 1 project"),
        ("Wen Marin", "works on 1 project"),
    ]
    assert lab.experts("lossy compression")[0].reason == (
        "wrote 2 papers, has it on 1 page about them, latest 2025"
    )


def test_passages_are_distinct_and_all_of_them_can_be_had(lab):
    [expert] = lab.experts("origami")
    assert (expert.documents, len(expert.evidence)) == (3, 2)
    assert len(lab.evidence("Amara Diallo", "origami")) == 3
    assert {one.date for one in lab.evidence("Tomas Brekke", "lossy compression")} == {
        *("", "2019", "2025")
    }
    assert lab.evidence("Ida Norvell", "origami") == []


def test_the_commands_say_how_they_read_a_question(lab):
    folder = lab.project.folder
    asked = corder(folder, "experts", "lossy compresion", "--since", "2020")
    assert "Tomas Brekke – wrote 1 paper, latest 2025" in asked.stdout
    assert "Read “compresion” as “compression”" in asked.stderr
    assert "undated" in asked.stderr
    assert len(corder_json(folder, "evidence", "Amara Diallo", "origami")) == 3


def test_a_team_takes_each_topic_of_a_line_and_leaves_an_absent_one(demo):
    for line in ("microplastics, ocean gliders", "microplastics ocean gliders"):
        team = demo.team([line, "medieval history"])
        assert [one.topics for one in team.members] == [("microplastics",), ("ocean gliders",)]
        assert team.uncovered == ("medieval history",)
