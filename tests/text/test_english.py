import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.extract.keyphrases.phrases import phrase_key
from corder.text.acronyms import is_acronym, long_form
from corder.text.inflection import plural, singular
from corder.text.sentences import sentence_spans
from corder.text.words import TOKEN, split_words

NOUNS = "cache movie study batch box class glider index metric niche process topic virus"


@pytest.mark.parametrize("noun", NOUNS.split())
def test_a_noun_and_its_plural_have_one_key(noun):
    many = noun + "es" if noun.endswith("s") else plural(noun)
    assert many != noun == singular(many) == singular(noun)
    assert phrase_key(f"Low-cost {many}") == phrase_key(f"low cost {noun}")


def test_acronyms():
    assert all(map(is_acronym, ["GPUs", "PyPI", "iOS", "R&D"]))
    assert not any(map(is_acronym, ["Python", "A", "GitHub", "SEA ICE"]))
    assert long_form("FMM", "a parallel fast multipole method") == "fast multipole method"
    assert long_form("FMM", "a slow method") == ""


def test_titles_initials_and_numbers_end_no_sentence():
    sentences = ["Dr. I. M. Norvell paid 3.5 crowns.", "“Why?”", "She left the U.S.", "It rained"]
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text("aB. !\n“"))
def test_sentences_are_in_order_and_lose_no_word(text):
    spans = list(sentence_spans(text))
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert [word for a, b in spans for word in split_words(text[a:b])] == split_words(text)


@given(st.text("abI/OC+#.'-& 1"))
def test_tokens_cover_all_but_the_spaces(text):
    assert "".join(TOKEN.findall(text)) == text.replace(" ", "")
