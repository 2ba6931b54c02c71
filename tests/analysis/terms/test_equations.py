import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corder.analysis.terms.equations import sentence_weights
from corder.analysis.terms.records import Window
from corder.base.errors import NotFoundError, UsageError
from corder.text.sentences import LONGEST_SENTENCE, sentence_spans
from tests.analysis.terms.news import of_records

NOUNS = ["engine", "factory", "lawsuit", "merger", "customer", "warehouse"]
QUERY = "airline"


def test_the_window_of_figure_2():
    holding = {1, 10, 20, 23, 24, 31, 39, 40, 41, 46, 50}
    weights = sentence_weights([j in holding for j in range(1, 51)], Window())
    runs = [(1, 3), (10, 12), (20, 26), (31, 33), (39, 43), (46, 48), (50, 50)]
    assert [j for j, weight in enumerate(weights, 1) if weight] == [
        j for first, last in runs for j in range(first, last + 1)
    ]
    assert weights[19:27] == [1, 0.5, 0.25, 1, 1, 0.5, 0.25, 0]


def naive_vector(documents, tau, epsilon, zeta):
    """Equations 7 to 13, read word for word. A document is a list of lists of nouns."""
    tf, outside = {}, []
    for document in documents:
        for j, sentence in enumerate(document):
            weight = max((tau ** (j - i) for i in range(j + 1) if QUERY in document[i]), default=0)
            if weight < epsilon:
                outside.append(sentence)
                continue
            for noun in sentence:
                tf[noun] = tf.get(noun, 0) + weight
    ptf = {noun: value / max(tf.values()) for noun, value in tf.items()}
    total = sum(map(len, documents))
    sigma = {
        noun: ptf[noun]
        / math.sqrt(sum(value**2 for value in ptf.values()))
        * math.log(total / (sum(noun in sentence for sentence in outside) + 1))
        for noun in ptf
    }
    return {noun: value for noun, value in sigma.items() if value > zeta}


documents = st.lists(
    st.lists(
        st.lists(st.sampled_from([*NOUNS, QUERY]), min_size=1, max_size=4), min_size=1, max_size=9
    ),
    min_size=1,
    max_size=4,
    unique_by=str,
)
options = st.tuples(st.floats(0, 1), st.floats(0.01, 1), st.floats(-0.1, 0.6))


@settings(max_examples=20)
@given(documents=documents, options=st.lists(options, min_size=2, max_size=2))
def test_the_papers_method_equals_a_naive_reading(tmp_path_factory, documents, options):
    def prose(document):
        return " ".join(f"We saw the {' and the '.join(nouns)}." for nouns in document)

    records = [{"text": prose(document), "category": "Travel"} for document in documents]
    network = of_records(tmp_path_factory.mktemp("news"), records)
    if not naive_vector(documents, 1, 1, -1):
        with pytest.raises(NotFoundError):
            network.terms(QUERY, "Travel", "paper")
        return
    for tau, epsilon, zeta in [(0.5, 0.2, 0), *options]:
        found = network.terms(QUERY, "Travel", "paper", tau, epsilon, zeta, limit=0)
        expected = naive_vector(documents, tau, epsilon, zeta)
        assert {term.term: term.score for term in found} == pytest.approx(expected)
        assert [term.score for term in found] == sorted((t.score for t in found), reverse=True)


@pytest.mark.parametrize("values", [(1.5, 0.2), (-1, 0.2), (0.5, 0), (math.nan, 0.2), (0.5, 2)])
def test_impossible_windows_are_refused(values):
    with pytest.raises(UsageError, match="Give a number"):
        Window(*values)


def test_sentences_end_only_where_they_do():
    sentences = [
        "Dr. Vell of Lumo Inc. said U.S. sales rose 3.5 pct.",
        '"Is that all?" asked J. R. Orr.',
        "He left Lumo Inc.",
        "The shares fell.",
        "eBay rose",
    ]
    text = " ".join(sentences) + "\nA heading"
    assert [text[a:b] for a, b in sentence_spans(text)] == [*sentences, "A heading"]


@given(st.lists(st.sampled_from(["a", "Word", ". ", " ", "\n", "x" * 700, "U.S. ", "?"])))
def test_sentences_cover_the_text_and_are_bounded(pieces):
    text = "".join(pieces)
    found = [text[a:b] for a, b in sentence_spans(text)]
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(sentence) <= LONGEST_SENTENCE for sentence in found)
