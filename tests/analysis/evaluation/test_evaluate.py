import shutil

import pytest

from corder import CorderError, Network
from tests.projects import corder

CLEAN = """query,name,relevance
harmful algal blooms,Niamh Costigan,1
harmful algal blooms,Wen Okafor,0
ocean acidification,Ida Norvell,1
ocean acidification,Nemo Unheard,1
"""


@pytest.fixture
def file(tmp_path):
    def write(text, name="judged.csv", encoding="utf-8"):
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture
def copy(demo, tmp_path):
    """The demo's workspace in a folder that may be written to."""
    shutil.copytree(
        demo.project.home,
        tmp_path / "copy" / ".corder",
        ignore=lambda _, names: [n for n in names if ".sqlite" not in n],
    )
    return Network(tmp_path / "copy")


def figures(evaluation, method):
    return {row.measure: row.value for row in evaluation.figures if row.method == method}


def test_someone_unknown_counts_as_missed(demo, file):
    result = demo.evaluate(file(CLEAN))
    assert (result.kind, result.lists, result.unknown) == ("judgements", 2, ("Nemo Unheard",))
    assert figures(result, "best")["map"] == 0.75
    assert {row.method for row in result.figures} == {"best", "corder", "cooccurrence"}


def test_files_as_people_save_them_give_the_same(demo, file):
    clean = demo.evaluate(file(CLEAN))
    messy = "Our survey\n\n" + CLEAN.replace(",", ";").replace(";1", ";Yes").replace(
        "query", "Topic"
    )
    messy = messy.replace("blooms;Wen", "Blooms.;Wen")
    assert demo.evaluate(file(messy, encoding="utf-16")) == clean
    qrels = "7 0 Niamh_Costigan 1\n7 0 Wen_Okafor 0\n8\t0\tIda Norvell\t1\n8 0 Nemo_Unheard 1\n"
    queries = file("7\tharmful algal blooms\n8 ocean acidification\n", "queries.tsv")
    assert demo.evaluate(file(qrels), queries=queries).figures == clean.figures


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("7 0 Ida_Norvell 1", "file of queries"),
        ("query,name,rating\nice,Ida Norvell,5", "line 2.*-2 to 2"),
        ("query,name\n,Ida Norvell", "line 2: the query is missing"),
        ("name\nIda Norvell", "“query” column"),
        ("subject,type,name,rank\nIda Norvell,animal,cod,1", "no type"),
        ("Dear all", "line 1"),
        ("query,name\n", "no judgements"),
    ],
)
def test_a_bad_file_names_its_fault(demo, file, text, message):
    with pytest.raises(CorderError, match=message):
        demo.evaluate(file(text))


def test_a_run_is_ordered_by_score_and_set_beside_our_methods(demo, file):
    lines = (
        "ocean_acidification Q0 Ida_Norvell 1 5 hits\nocean_acidification Q0 Wen_Okafor 2 9 hits"
    )
    run = file(lines, "hits.run")
    assert figures(demo.evaluate(file(CLEAN), [run]), "hits")["map"] == (0 + 0.25) / 2
    table = corder(demo.project.folder, "evaluate", file(CLEAN), "--run", run).stdout
    assert table.split()[:5] == ["measure", "best", "corder", "cooccurrence", "hits"]
    with pytest.raises(CorderError, match="none of the questions"):
        demo.evaluate(file(CLEAN), [file("cod Q0 Ida_Norvell 1 5 hits", "other.run")])


def test_saved_ratings_are_evaluated_and_a_raters_last_word_counts(copy):
    query = "ocean acidification"
    offered = copy.experts_to_rate(query, "a")
    assert set(offered) == set(copy.experts_to_rate(query, "b"))
    assert offered != copy.experts_to_rate(query, "b")
    copy.save_ratings(query, "=a", {"Ida Norvell": -2, "Tomas Brekke": 1, "Wen Okafor": None})
    path = copy.save_ratings(query, "b", {"Tomas Brekke": 0})
    assert figures(copy.evaluate(path), "best")["spearman"] == pytest.approx(-1)
    assert "'=a" in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(",", ";"), encoding="utf-8")
    copy.save_ratings(query, "=a", {"Ida Norvell": 2})
    assert figures(copy.evaluate(path), "best")["spearman"] == pytest.approx(1)
    assert copy.project.outputs() == [path]


def test_another_file_of_the_same_name_is_left_alone(copy):
    (path := copy.project.folder / "ratings.csv").write_text("film,stars\n", encoding="utf-8")
    with pytest.raises(CorderError, match="nothing was added"):
        copy.save_ratings("ice", "a", {"Ida Norvell": 1})
    assert path.read_text(encoding="utf-8") == "film,stars\n"


def test_saved_corrections_give_the_papers_figures(demo, copy):
    first, second = (row.id for row in demo.related("Ida Norvell", type="topic", limit=2))
    path = copy.save_corrections("Ida Norvell", "topic", [second, first, "knots", "sails"])
    found = figures(copy.evaluate(path, depth=3), "corder")
    assert (found["precision"], found["recall"], found["spearman"]) == pytest.approx(
        (2 / 3, 1 / 2, -1)
    )
