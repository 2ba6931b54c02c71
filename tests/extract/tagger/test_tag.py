from importlib.resources import files
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.documents import Span
from corder.extract.page import Page, Words
from corder.extract.tagger.network import shipped_classifier
from corder.extract.tagger.tag import LEAST_CHANCE, tag

KINDS = ("person", "organization", "location", "other")

PARTS = ["Ida", "Norvell", "University", "of", "van", "J", "The", "3", "C++", "Zoë", "李", "and"]
GAPS = [" ", " ", ", ", ". ", "-", "\n", " (", "’s ", "\ud800", ""]
texts = st.text() | st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(GAPS))).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)


def guesses(text, spans=()):
    return tag(Words.of(Page(key="page", text=text, blocks=(), spans=spans)))


def names(text, kind, spans=()):
    return [
        text[guess.start : guess.end]
        for guess in guesses(text, spans)
        if getattr(guess, kind) == max(getattr(guess, other) for other in KINDS)
    ]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("The notes were edited by A. M. Kuchling last year.", ["A. M. Kuchling"]),
        ("We thank J.-P. Roy and Guido van Rossum.", ["J.-P. Roy", "Guido van Rossum"]),
        ("Siobhan O'Leary met Anne-Marie Velkor.", ["Siobhan O'Leary", "Anne-Marie Velkor"]),
        ("He works in Dr. Ida Norvell’s lab.", ["Ida Norvell"]),
        ("Professor Tomas Brekke teaches optics.", ["Tomas Brekke"]),
        ("Ida Norvell\nTomas Brekke\nOpening Hours", ["Ida Norvell", "Tomas Brekke"]),
        ("Priya Raman, Wen Okafor, Hongyang Sun", ["Priya Raman", "Wen Okafor", "Hongyang Sun"]),
        ("The change was written by Ed Page.", ["Ed Page"]),
        ("Zoë Brändel and Łukasz Wiśniewski spoke.", ["Zoë Brändel", "Łukasz Wiśniewski"]),
        ("Norvell, I., & Brekke, T. (2019). Tides.", ["Norvell, I", "Brekke, T"]),
        ("Closed today.", []),
    ],
)
def test_people_are_found_whole_and_bare(text, people):
    assert names(text, "person") == people


@pytest.mark.parametrize(
    ("text", "organizations"),
    [
        ("She is at the University of Norby at Kestel.", ["University of Norby at Kestel"]),
        ("Ida Norvell (Norby Institute of Marine Biology)", ["Norby Institute of Marine Biology"]),
        ("Kestel Labs and Fenn Systems Ltd paid for it.", ["Kestel Labs", "Fenn Systems Ltd"]),
    ],
)
def test_organizations_are_found_whole(text, organizations):
    assert names(text, "organization") == organizations


@pytest.mark.parametrize(
    "text",
    [
        "The service runs on Kubernetes and stores its JSON in MariaDB.",
        "It appeared at the International Conference on Coastal Modelling.",
        "We apply a Kalman filter to each track.",
    ],
)
def test_software_venues_and_methods_are_neither_people_nor_organizations(text):
    assert names(text, "other")
    assert names(text, "person") + names(text, "organization") == []


def test_inline_code_is_no_name():
    text = "Ask Ida Norvell or Tomas Brekke."
    assert names(text, "person", spans=(Span(4, 15, "code"),)) == ["Tomas Brekke"]


def test_a_long_list_loses_no_one():
    people = ["Ida Norvell", "Tomas Brekke", "Lucia Ferrante"] * 700
    assert names(", ".join(people), "person") == people


def test_every_repeat_of_a_name_is_reported():
    text = "We thank Ida Norvell and Tomas Brekke for the data.\n" * 20
    assert names(text, "person") == ["Ida Norvell", "Tomas Brekke"] * 20


def test_a_page_does_not_depend_on_those_before_it():
    text = "Lucia Ferrante left Kestel Labs."
    shipped_classifier.cache_clear()
    alone = guesses(text)
    shipped_classifier.cache_clear()
    guesses("Kestel is a town that Ferrante has never left.")
    assert guesses(text) == alone != []


@given(texts)
def test_guesses_are_whole_words_in_order_on_one_line(text):
    words = Words.of(Page(key="page", text=text, blocks=()))
    found = tag(words)
    assert all(a.end <= b.start for a, b in pairwise(found))
    for guess in found:
        chances = [getattr(guess, kind) for kind in KINDS]
        assert guess.start in words.starts
        assert guess.end in words.ends
        assert "\n" not in text[guess.start : guess.end]
        assert min(chances) >= 0
        assert LEAST_CHANCE - 1e-5 < sum(chances) < 1 + 1e-5


def test_the_weights_stay_under_ten_megabytes():
    assert len(files("corder.extract.tagger").joinpath("weights.npz").read_bytes()) < 10_000_000
