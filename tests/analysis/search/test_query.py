import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.analysis.search.query import And, Or, Phrase, Plain, parse
from corder.analysis.search.retrieval import first_day
from corder.analysis.search.wording import with_operators
from corder.base.errors import UsageError


def plain(text):
    return Plain(tuple(text.split()))


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("sea ice", plain("sea ice")),
        ("“sea ice”", Phrase(("sea", "ice"), is_quoted=True)),
        ('"sea ice" buoys', And((Phrase(("sea", "ice"), is_quoted=True), plain("buoys")))),
        ("x OR y AND z", Or((plain("x"), And((plain("y"), plain("z")))))),
        ("(x OR y) NOT z", And((Or((plain("x"), plain("y"))),), (plain("z"),))),
        ("NOT z AND x", And((plain("x"),), (plain("z"),))),
        ("open() AND read()", And((plain("open"), plain("read")))),
        ("cats and dogs", plain("cats and dogs")),
        ("i/o .net", plain("I/O .NET")),
    ],
)
def test_the_language(text, query):
    assert parse(text) == query


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"sea ice', "sea ice"),
        ("(sea ice", "sea ice"),
        ("NOT NULL", "NOT NULL"),
        ("x OR", "x OR"),
        ("x-", "x"),
        ("(" * 500 + "x" + ")" * 500, "x"),
    ],
    ids=range(6),
)
def test_what_does_not_parse_is_plain_words(text, words):
    assert parse(text) == plain(words)


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("who knows about theory of mind", "theory of mind"),
        ("Who can help me with contact tracing?", "contact tracing"),
        ("I need advice on user experience. Whom should I ask?", "user experience"),
        ("looking for an expert in expert systems", "expert systems"),
        ("experts on sonar", "sonar"),
        ("knowledge management", "knowledge management"),
        ("people with disabilities", "people with disabilities"),
        ("Phase I trials", "Phase I trials"),
        ("who knows", "knows"),
    ],
)
def test_a_question_is_read_for_its_subject(question, subject):
    assert parse(question).whole() == Phrase(tuple(subject.split()))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("compression -lossy codecs", "compression codecs NOT (lossy)"),
        ("compression but not lossy", "compression NOT lossy"),
        ('"git commit -m" hooks', '"git commit -m" hooks'),
        ("sea-ice at -20", "sea-ice at -20"),
        ("my certificate is not verified", "my certificate is not verified"),
        ("who says tests not docs?", "who says tests not docs?"),
    ],
)
def test_everyday_ways_to_rule_a_word_out(typed, meant):
    assert with_operators(typed) == meant


def test_capitals_keep_a_small_word():
    assert plain("IT in schools").singles() == [Phrase(("IT",)), Phrase(("schools",))]


def test_an_endless_query_is_refused():
    with pytest.raises(UsageError, match="64 words"):
        parse("word " * 65)


def test_since_takes_a_year_a_month_or_a_day_and_guesses_nothing():
    assert [first_day(x) for x in (2024, "2024-06", "2024/6/3")] == [
        "2024-01-01",
        "2024-06-01",
        "2024-06-03",
    ]
    for doubtful in ("01/02/2024", "2024-13", "soon", ""):
        with pytest.raises(UsageError):
            first_day(doubtful)


PIECES = [
    "sonar",
    "ice",
    "Ida Norvell",
    "Amara Diallo",
    "AND",
    "OR",
    "NOT",
    "NEAR",
    "head:",
    *'()"*^-+{} ',
]


@given(st.lists(st.sampled_from(PIECES) | st.text(st.characters(), max_size=3), max_size=8))
def test_no_text_breaks_a_search_and_every_answer_has_evidence(lab, pieces):
    text = " ".join(pieces)
    passages = [hit.passage for hit in lab.search(text)]
    for method in ("best", "corder"):
        experts = lab.experts(text, method=method)
        assert all(expert.evidence and expert.score > 0 for expert in experts)
        passages += [passage for expert in experts for passage in expert.evidence]
    for passage in passages:
        edges = [edge for mark in passage.marks for edge in (mark.start, mark.end)]
        assert [0, *edges, len(passage.text)] == sorted([0, *edges, len(passage.text)])
    assert len(lab.near_terms(text)) <= 5
