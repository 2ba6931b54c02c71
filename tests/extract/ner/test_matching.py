"""Matching under lexicons written by hand, so that no model takes part."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corder.extract.matching import Matcher
from corder.extract.ner.gazetteer import (
    Casing,
    Form,
    Gazetteer,
    Homepage,
    Rank,
    ShortName,
    changed_phrases,
)
from corder.text.words import split_words, stem
from tests.extract.ner.little_sites import html, page

IDA, TOMAS, OTHER_IDA = "person:ida", "person:tomas", "person:other-ida"
LABS, OPTICS = "organization:labs", "topic:optics"


def form(text, *entities, casing=Casing.CAPITALS, rank=Rank.NAME):
    return Form(text, entities, casing, rank)


def topic(text):
    return form(text, f"topic:{text}", casing=Casing.ANY, rank=Rank.TOPIC)


def short(*names, ordinary=False):
    return tuple(ShortName(name, ordinary) for name in names)


def found(words, *forms, role="text", **gazetteer):
    words = page(words) if isinstance(words, str) else words
    mentions = Matcher(Gazetteer(forms, **gazetteer)).find(words)
    return [(m.text, m.entity) for m in mentions if m.role == role]


@pytest.mark.parametrize("written", ["Zoë Brändel", "Zoe Brandel", "ZOË BRÄNDEL", "Zoë-Brändel"])
def test_a_name_matches_in_capitals_and_without_accents(written):
    assert found(f"Ask {written}’s lab.", form("Zoë Brändel", IDA)) == [(written, IDA)]


@pytest.mark.parametrize("text", ["ed page", "Ed\nPage", "Ed. Page", "Ed, Page", "Ed (Page)"])
def test_a_name_does_not_match_in_lower_case_or_across_a_break(text):
    assert found(text, form("Ed Page", IDA)) == []


def test_initials_match_with_or_without_stops():
    assert len(found("J.R. Hale, J R Hale and J. R. Hale", form("J. R. Hale", IDA))) == 3


def test_an_acronym_matches_only_in_capitals():
    assert found("A cat, a Cat and CAT.", form("CAT", LABS, casing=Casing.EXACT)) == [("CAT", LABS)]


def test_symbols_are_part_of_a_name():
    forms = [topic("C++"), topic("C#"), topic(".NET")]
    assert [text for text, _ in found("C, C++, C#, net and .NET", *forms)] == ["C++", "C#", ".NET"]


def test_names_beat_topics_and_longer_names_beat_shorter():
    forms = [topic("quantum optics"), form("Optics Labs", LABS), form("Optics", IDA)]
    assert found("Quantum Optics Labs", *forms) == [("Optics Labs", LABS)]


def test_a_listed_name_beats_a_longer_learnt_one():
    forms = [form("Ida Norvell", IDA, rank=Rank.DECIDED), form("Ida Norvell Labs", LABS)]
    assert found("Ida Norvell Labs", *forms) == [("Ida Norvell", IDA)]


def test_nothing_matches_inside_an_ignored_form():
    forms = [form("Norvell Optics", rank=Rank.DECIDED), topic("optics"), form("Ida Norvell", IDA)]
    short_names = {IDA: short("Norvell")}
    assert found("Ida Norvell left. Norvell Optics", *forms, short_names=short_names) == [
        ("Ida Norvell", IDA)
    ]


def test_nothing_matches_in_code_or_in_addresses():
    words = html(
        "<p><code>optics</code> optics@lab.example ida@optics.example www.lab.example/optics "
        "https://lab.example/optics and optics.</p>"
    )
    assert found(words, topic("optics")) == [("optics", OPTICS)]


def test_an_ordinary_word_is_a_handle_only_after_an_at_sign():
    boats = form("@boats", IDA, casing=Casing.MARKED)
    assert found("Thanks, @boats, for the boats.", boats) == [("@boats", IDA)]


def test_a_bare_name_resolves_only_on_the_page_of_its_bearer():
    gazetteer = {"short_names": {IDA: short("Ida", "Norvell")}}
    ida = form("Ida Norvell", IDA)
    text = "Ida Norvell spoke. Norvell said so, and we thank Ida. Anna Norvell did not."
    assert found(text, ida, **gazetteer) == [("Ida Norvell", IDA), ("Norvell", IDA), ("Ida", IDA)]
    assert found("Norvell said so.", ida, **gazetteer) == []


def test_a_surname_that_two_people_on_the_page_share_is_left():
    forms = [form("Ida Norvell", IDA), form("Tomas Norvell", TOMAS)]
    short_names = {IDA: short("Norvell"), TOMAS: short("Norvell")}
    text = "Ida Norvell met Tomas Norvell, and Norvell left."
    assert len(found(text, *forms, short_names=short_names)) == 2


def test_an_ordinary_surname_does_not_resolve_where_any_word_has_a_capital():
    text = "Ed Page wrote. Page numbers and the Page Table vex Page."
    mentions = found(text, form("Ed Page", IDA), short_names={IDA: short("Page", ordinary=True)})
    assert mentions == [("Ed Page", IDA), ("Page", IDA)]


def test_an_ambiguous_initial_goes_by_its_page_or_is_left():
    forms = [form("Maria Velkor", IDA), form("Mario Velkor", TOMAS), form("M. Velkor", IDA, TOMAS)]
    assert found("Mario Velkor. By M. Velkor", *forms)[1] == ("M. Velkor", TOMAS)
    assert found("By M. Velkor", *forms) == []
    assert len(found("Maria Velkor, Mario Velkor and M. Velkor", *forms)) == 2


HOMES = (
    Homepage(IDA, "https://lab.example/~ida/", ("Optics",)),
    Homepage(OTHER_IDA, "https://lab.example/~ida2", ("Marine Biology",)),
    Homepage(TOMAS, "", ("Optics",)),
)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (page("Ida Norvell", url="http://www.lab.example/~ida/talks/1.html"), [IDA]),
        (page("Ida Norvell", url="https://lab.example/~ida2/index.html"), [OTHER_IDA]),
        (html('<p>Ask <a href="/~ida2/">Ida Norvell</a> today.</p>'), [OTHER_IDA]),
        (page("Ida Norvell, of marine biology"), [OTHER_IDA]),
        (page("Ida Norvell and Tomas Brekke"), [IDA, TOMAS]),
        (page("Ida Norvell", url="https://lab.example/~ida3"), []),
    ],
)
def test_namesakes_are_told_apart_by_homepage_and_company(words, meant):
    forms = [form("Ida Norvell", IDA, OTHER_IDA), form("Tomas Brekke", TOMAS)]
    assert [entity for _, entity in found(words, *forms, homepages=HOMES)] == meant


def test_subjects_come_from_the_title_the_main_heading_and_the_homepage():
    forms = [form("Ida Norvell", IDA), form("Kestel Labs", LABS), topic("optics")]
    markup = "<title>Ida Norvell | Kestel Labs</title><h1>Optics</h1><p>At Kestel Labs.</p>"
    words = html(markup, "https://lab.example/~ida2/a")
    for role, wanted in [("owner", [OTHER_IDA]), ("subject", [IDA, OPTICS])]:
        assert [entity for _, entity in found(words, *forms, role=role, homepages=HOMES)] == wanted


def test_an_author_counts_once_and_a_webmaster_not_at_all():
    forms = [form("Ida Norvell", IDA), form("Tomas Brekke", TOMAS)]
    words = page(authors=("Dr. Ida Norvell",), metadata_authors=("ida norvell", "Tomas Brekke"))
    assert found(words, *forms, role="author", webmasters=("Tomas Brekke",)) == [
        ("Ida Norvell", IDA)
    ]


WORDS = ["Ida", "IDA", "Norvell", "Norvéll", "M", "optics", "Optics", "lens", "lenses", "C++"]
GAPS = [" ", " ", " ", ", ", ". ", "-", "\n", " @", "’s "]
ENTITIES = [IDA, TOMAS, OTHER_IDA, LABS, OPTICS]


def phrases(longest):
    pieces = st.tuples(st.sampled_from(GAPS), st.sampled_from(WORDS)).map("".join)
    first, rest = st.sampled_from(WORDS), st.lists(pieces, max_size=longest - 1).map("".join)
    return st.tuples(first, rest).map("".join)


forms = st.builds(
    Form,
    phrases(2),
    st.lists(st.sampled_from(ENTITIES), max_size=2, unique=True).map(tuple),
    st.sampled_from(Casing),
    st.sampled_from(Rank),
)
short_names = st.dictionaries(
    st.sampled_from(ENTITIES[:3]), st.tuples(st.builds(ShortName, phrases(2)))
)
few = st.lists(phrases(2), max_size=1).map(tuple)
pages = st.builds(page, phrases(8), title=phrases(2), authors=few, metadata_authors=few)


def holds(words, phrase):
    def terms(text):
        return f" {' '.join(map(stem, split_words(text)))} "

    one = words.page
    parts = (one.text, one.title, *one.authors, *one.metadata_authors)
    return any(terms(phrase) in terms(part) for part in parts)


@settings(max_examples=200)
@given(st.lists(forms, max_size=8), st.data(), st.lists(pages, min_size=5, max_size=5))
def test_a_page_without_a_changed_phrase_keeps_its_mentions(common, data, site):
    kept = data.draw(short_names)
    old, new = (
        Gazetteer(
            tuple(common + data.draw(st.lists(forms, max_size=1))),
            kept | data.draw(st.just({}) | short_names),
            HOMES,
            data.draw(few),
        )
        for _ in range(2)
    )
    changed = changed_phrases(old, new)
    for words in site:
        if not any(holds(words, phrase) for phrase in changed):
            assert Matcher(old).find(words) == Matcher(new).find(words)


def test_changed_homepages_change_any_page_and_equal_lexicons_none():
    gazetteer = Gazetteer((form("Ida Norvell", IDA),), homepages=HOMES)
    assert changed_phrases(gazetteer, gazetteer) == set()
    assert changed_phrases(gazetteer, Gazetteer(gazetteer.forms)) is None


@given(st.lists(forms, max_size=8), short_names, pages)
def test_mentions_are_in_order_apart_and_true_to_the_text(some, names, words):
    mentions = [m for m in Matcher(Gazetteer(tuple(some), names)).find(words) if m.role == "text"]
    edges = [edge for mention in mentions for edge in (mention.start, mention.end)]
    assert edges == sorted(edges)
    assert all(words.page.text[m.start : m.end] == m.text for m in mentions)


def test_only_a_listed_name_of_several_words_matches_in_code():
    words = html("<p><code>Ida Norvell</code>, <code>Tomas Brekke</code>, <code>Labs</code></p>")
    listed = [form("Ida Norvell", IDA, rank=Rank.DECIDED), form("Labs", LABS, rank=Rank.DECIDED)]
    assert found(words, *listed, form("Tomas Brekke", TOMAS)) == [("Ida Norvell", IDA)]
