import csv

import pytest

from corder.analysis.terms import finder
from corder.analysis.terms.records import Category
from corder.base.errors import NotFoundError, UsageError
from corder.extract.keyphrases import tagging
from tests.analysis.terms.news import SETTINGS, copy_example, example, names, of_records, staged
from tests.projects import corder
from tests.sites import serve_folder


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    rule = '[[terms.categories]]\nname = "Mergers"\npattern = "merger"\n'
    return example(tmp_path_factory.mktemp("news"), rule)


def test_names_and_phrases_stay_whole_and_carry_their_type(news):
    found = {term.term: term for term in news.terms("Halden Motors")}
    assert {"Tern", "Ingrid Salberg", "battery pack"} <= set(list(found)[:6])
    assert found["Ingrid Salberg"].type == "person"
    assert found["battery pack"].type == "concept"
    for example_ in found["battery pack"].examples:
        assert example_.text[example_.start : example_.end] == "battery pack"
        assert example_.document.startswith("HLDN/")
    assert len(found["battery pack"].examples) == 3


def test_every_alias_counts(news):
    assert news.terms("HLDN") == news.terms("halden motors")
    sentences = [e.text for term in news.terms("Halden Motors", tau=0) for e in term.examples]
    assert any(sentence.startswith("HLDN makes") for sentence in sentences)


def test_aliases_units_dates_and_habits_are_left_out_unless_the_paper_is_asked(news):
    def words(method):
        return {
            w for name in names(news.terms("HLDN", None, method, limit=0)) for w in name.split()
        }

    noise = {"Halden", "euros", "Tuesday", "Tradewire", "NORBY", "shares"}
    assert noise <= words("paper")
    assert words("best").isdisjoint({*noise, "HLDN", "mln", "pct"})


def test_habits_are_found_when_all_the_news_is_about_one_company(tmp_path):
    goods = ["turbine", "crane", "tractor", "boiler", "ferry"]
    records = [
        {"text": f"OSLO (Nordwire) - Lumo sold the {good} for {n + 2} krs, and kept the patent."}
        for n, good in enumerate(goods)
    ]
    found = names(of_records(tmp_path, records, organizations=["Lumo"]).terms("Lumo"))
    assert found[0] == "patent"
    assert sorted(found[1:]) == sorted(goods)


def test_any_words_are_a_query(news):
    found = names(news.terms("Sorting Hubs"))
    assert "Orrin Freight" in found[:5]
    assert "sorting hub" not in found


def test_zeta_and_the_window_bound_the_vector(news):
    every = news.terms("HLDN", limit=0)
    assert news.terms("HLDN", zeta=every[4].score) == every[:4]
    assert len(news.terms("HLDN", epsilon=1, limit=0)) < len(every)


def test_a_companys_own_category_is_its_collection(news):
    assert news.categories() == [
        Category(*row) for row in [("HLDN", 5), ("VLTN", 4), ("ORRN", 3), ("Mergers", 0)]
    ]

    def folders(category):
        terms = news.terms("Voltane Energy", category, limit=0)
        return {e.document.partition("/")[0] for term in terms for e in term.examples}

    assert folders(None) == {"VLTN"}
    assert folders("hldn") == {"HLDN"}
    assert folders("*") == {"HLDN", "VLTN", "ORRN"}


def test_a_story_in_two_folders_is_in_both_categories(tmp_path):
    articles = copy_example(tmp_path) / "articles"
    (articles / "VLTN/deal.md").write_bytes((articles / "HLDN/supply-deal.md").read_bytes())
    assert staged(tmp_path, SETTINGS).categories(2) == [Category("HLDN", 5), Category("VLTN", 5)]


def test_categories_from_patterns_and_directory_pages(tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    pages = {
        "index": '<a href="energy.html">Power</a> <a href="legal-1.html">Courts</a>',
        "energy": '<title>Energy news</title><p>Latest: <a href="a.html#top">a story</a></p>',
        "a": "<p>Lumo sold the turbine.</p><p>It was cheap.</p>",
        "legal-1": "<p>Lumo lost the lawsuit.</p><p>It was long.</p>",
    }
    for name, body in pages.items():
        (site / f"{name}.html").write_text(body)
    rules = '{name = "Law", pattern = "/legal-"}, {name = "Power", listed_on = "/energy.html"}'
    with serve_folder(site) as address:
        network = staged(tmp_path, f'sources = ["{address}"]\n[terms]\ncategories = [{rules}]')
    assert names(network.terms("Lumo", "Law")) == ["lawsuit"]
    for category in ("Power", "Energy news", f"{address}energy.html"):
        assert names(network.terms("Lumo", category)) == ["turbine"]


@pytest.mark.parametrize(
    ("query", "category", "message"),
    [
        ("Haldon Motors", None, "Did you mean “Halden Motors”"),
        ("zeppelins", None, "No document's text mentions “zeppelins”"),
        ("HLDN", "HLDM", "no category “HLDM”. Did you mean “HLDN”"),
        ("HLDN", "Mergers", "holds no documents"),
        ("HLDN", "ORRN", "No document of the category “ORRN” mentions"),
    ],
)
def test_what_cannot_be_answered_gets_a_message(news, query, category, message):
    with pytest.raises(NotFoundError, match=message):
        news.terms(query, category)


def test_a_query_needs_a_word(news):
    with pytest.raises(UsageError):
        news.terms(' "? ')


def test_only_new_sentences_of_the_windows_are_tagged(tmp_path, monkeypatch):
    tagged, as_doc = [], tagging.as_doc

    def counting(english, words):
        tagged.append(" ".join(words))
        return as_doc(english, words)

    monkeypatch.setattr(tagging, "as_doc", counting)
    tracking = '[terms]\ntrack = ["HLDN"]\n'
    example(tmp_path, tracking)
    assert "The wider market was flat ." not in tagged
    tagged.clear()
    (tmp_path / "articles/HLDN/new.txt").write_text("It rained. Halden Motors sold a bus.")
    network = staged(tmp_path, SETTINGS + tracking)
    assert "bus" in names(network.terms("HLDN", limit=0))
    assert network.terms("HLDN", epsilon=0.5)
    assert tagged == ["Halden Motors sold a bus ."]


def test_tagging_a_sample_finds_the_same_leading_terms(news, monkeypatch):
    whole = names(news.terms("HLDN", limit=4))
    monkeypatch.setattr(finder, "SAMPLE_WORDS", 250)
    assert set(whole) <= set(names(news.terms("HLDN", limit=8)))


def test_the_command_prints_terms(news):
    done = corder(news.project.folder, "terms", "HLDN", "--limit", 3, "--format", "csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [(r["term"], float(r["score"])) for r in rows] == [
        (term.term, term.score) for term in news.terms("HLDN", limit=3)
    ]
    assert "tau" in corder(news.project.folder, "terms", "HLDN", "--tau", 3, code=2).stderr
