import pytest

from corder.extract.page import Page, Words
from corder.extract.tagger.candidates import MOST_WORDS, PaddedWords, find_candidates


def candidates(text):
    words = Words.of(Page(key="page", text=text, blocks=()))
    pairs = find_candidates(PaddedWords.of(words)).runs
    return {text[words.starts[first] : words.ends[last]] for first, last in pairs}


@pytest.mark.parametrize(
    "name",
    ["van der Waals", "Ban Ki-moon", "Fenn & Orr", "St. Olaf College", "Heron 2", "eBay", "An Le"],
)
def test_a_name_is_a_candidate(name):
    assert name in candidates(f"we asked {name} about it")


@pytest.mark.parametrize("between", ["\n", "; ", ". ", " (", " met "])
def test_no_candidate_crosses(between):
    assert candidates(f"Norvell{between}Brekke") == {"Norvell", "Brekke"}


def test_plain_sentences_cost_nothing():
    assert candidates("The tide rose by 3 feet. It fell again.") == set()


def test_candidates_are_of_bounded_length():
    found = candidates("van der " + "Word " * 50)
    assert max(len(name.split()) for name in found) == MOST_WORDS


def test_a_repeated_phrase_is_scored_only_a_few_times():
    def scored(times):
        page = Page(key="page", text="we thank Ida Norvell\n" * times, blocks=())
        return len(find_candidates(PaddedWords.of(Words.of(page))).runs)

    assert scored(1) < scored(5) == scored(500)
