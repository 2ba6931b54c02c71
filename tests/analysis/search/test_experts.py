import pytest

from corder import CorderError
from corder.analysis.search.query import parse
from corder.analysis.search.retrieval import retrieve
from tests.projects import corder, corder_json, own_network, write_records


def surnames(network, query, **options):
    return [expert.name.split()[-1] for expert in network.experts(query, **options)]


def record(hit):
    return hit.address.partition("#")[2]


def marked(passage):
    return [passage.text[mark.start : mark.end] for mark in passage.marks]


@pytest.mark.parametrize("method", ["best", "corder", "cooccurrence"])
@pytest.mark.parametrize(
    ("query", "surname"),
    [
        ("C++", "Brekke"),
        ("C", "Raman"),
        ("c#", "Okafor"),
        (".NET", "Okafor"),
        ("I/O", "Ferrante"),
        ("i/o", "Ferrante"),
        ("__future__", "Ferrante"),
        ('"column', "Diallo"),
        ("NOT NULL", "Diallo"),
        ("columns-", "Diallo"),
        ("fast multipole methods", "Okafor"),
    ],
)
def test_words_are_searched_as_written_and_under_their_aliases(lab, query, surname, method):
    assert surnames(lab, query, method=method) == [surname]


def test_operators(lab):
    assert surnames(lab, "sea ice") == ["Ferrante", "Diallo"]
    assert surnames(lab, '"sea ice"') == ["Ferrante"]
    assert surnames(lab, "ice AND summer") == ["Diallo"]
    assert surnames(lab, "ice NOT pack drift") == ["Diallo"]
    assert surnames(lab, "summer NOT ice cream") == ["Diallo"]
    assert set(surnames(lab, "(C++ OR C#) AND writes")) == {"Brekke", "Okafor"}
    assert surnames(lab, "who knows about sea ice?") == surnames(lab, "sea ice")


def test_nearness_beats_a_byline_which_beats_a_distant_name(lab):
    assert surnames(lab, "lenses") == ["Norvell", "Raman", "Okafor"]


def test_a_page_under_a_homepage_is_its_owners(lab):
    first, second = lab.experts("holography")
    assert (first.name, second.name) == ("Ida Norvell", "Tomas Brekke")
    assert first.evidence[0].role == "subject"
    assert first.evidence[0].address == "https://lab.example/~ida/notes/"


def test_a_list_of_names_shares_its_match(lab):
    assert surnames(lab, "sonar", listed=True)[0] == "Okafor"


def test_the_form_as_typed_counts_most(lab):
    assert surnames(lab, "locale") == ["Brekke", "Diallo"]
    assert surnames(lab, "local") == ["Diallo", "Brekke"]


def test_evidence_marks_the_match_and_the_person(lab):
    norvell, raman, okafor = lab.experts("lenses")
    assert marked(norvell.evidence[0]) == ["Ida Norvell", "lenses"]
    assert [mark.entity for mark in norvell.evidence[0].marks] == [norvell.id, ""]
    assert (raman.evidence[0].role, marked(raman.evidence[0])) == ("author", ["lenses"])
    assert marked(okafor.evidence[0]) == ["lenses", "Wen Okafor"]
    assert " … " in okafor.evidence[0].text


def test_narrowing(lab):
    assert surnames(lab, "lenses", group="computing") == ["Raman", "Okafor"]
    assert surnames(lab, "lenses", since=2020) == ["Raman"]
    assert set(surnames(lab, "sonar", organization="Kestel Labs")) == {"Okafor", "Velkor"}
    with pytest.raises(CorderError, match="Computing, Optics"):
        lab.experts("lenses", group="Cooking")


def test_outsiders_are_marked_or_left_out(lab, database):
    lab.refresh(fetch=False)
    assert [row.name for row in lab.experts("sonar") if row.outsider] == ["Hana Velkor"]
    assert "Velkor" not in surnames(lab, "sonar", listed=True)
    assert [member.outsider for member in lab.team("lectured", outsiders=True).members] == [True]
    assert lab.team("lectured").uncovered == ("lectured",)


def test_too_many_pages_leave_room_for_the_people_asked_for(lab):
    with lab._stores._corpus() as corpus:
        brekke = corpus.entity(lab.entity("Tomas Brekke").id).number
        pages = retrieve(corpus, parse("sonar"), most=1, naming=[brekke])
        assert [page.key for page in corpus.infos(pages).values()] == ["crowd"]
        assert len(retrieve(corpus, parse("sonar"), most=2)) == 2


def test_documents_are_found_through_related_topics_unless_quoted(lab):
    found = [record(hit) for hit in lab.search("sea ice")]
    assert set(found[:2]) == {"ice", "ice2"} and "drift" in found
    assert {record(hit) for hit in lab.search('"sea ice"')} == {"ice", "ice2"}
    assert marked(lab.search("fast multipole method")[0].passage) == ["FMM"]
    assert "byline" in [record(hit) for hit in lab.search("Priya Raman", limit=0)]


@pytest.mark.parametrize("target", ["pack drift", "Wen Okafor", "Kestel Labs"])
def test_the_papers_methods_on_a_name_give_its_relation_strength_and_count(lab, database, target):
    lab.refresh(fetch=False)
    ties = lab.related(target, type="person", method="cooccurrence", limit=0)
    counted, weighed = (
        {row.id: row.score for row in lab.experts(f'"{target}"', method=method, limit=0)}
        for method in ("cooccurrence", "corder")
    )
    assert ties
    for tie in ties:
        assert (counted[tie.id], weighed[tie.id]) == pytest.approx((tie.cooccurrences, tie.score))


def test_the_demos_experts(demo):
    assert surnames(demo, "ocean acidification")[0] == "Norvell"
    assert surnames(demo, "harmful algal bloom")[0] == "Costigan"
    assert set(surnames(demo, "microplastics")[:2]) == {"Sedláková", "Villalba"}


def test_the_commands(lab):
    folder = lab.project.folder
    assert "*Priya Raman* studies" in corder(folder, "experts", "tides").stdout
    (row,) = corder_json(folder, "search", "tides")
    assert row["title"] == "<script>tides"
    missed = corder(folder, "experts", "multipoel", "--format", "json")
    assert missed.stdout.strip() == "[]"
    assert "“fast multipole method”" in missed.stderr


def test_a_forgotten_person_is_in_no_answer(tmp_path, database):
    records = [
        {
            "id": "a",
            "title": "Ida Norvell",
            "text": "Dr. Ida Norvell and Dr. Tomas Brekke grind lenses.",
        },
        {"id": "b", "authors": ["Ida Norvell"], "text": "Dr. Tomas Brekke thanks Dr. Priya Raman."},
    ]
    with own_network(tmp_path / "lab") as network:
        network.build(write_records(tmp_path / "notes.jsonl", records))
        assert "Brekke" in surnames(network, "Ida Norvell")
        network.curate.forget("Ida Norvell")
        for query in ("Ida Norvell", "norvell", "Ida", "Norvells", "lenses AND Norvell"):
            assert network.experts(query) == network.search(query) == []
            assert network.experts(query, method="corder") == []
        shown = repr(
            [network.experts("lenses"), network.search("lenses"), network.near_terms("Norvel")]
        )
        assert "Brekke" in shown and "Norvell" not in shown and "Ida" not in shown
