"""What the user's lists and decisions do to the mentions."""

import pytest

from corder.extract.curation.decisions import Ignore, Merge, Rename, Retype, Split
from corder.extract.resolution.records import ListedName
from tests.extract.ner.little_sites import LittleSite, page

PAGES = (
    "Ida Norvell met Tomas Brekke at Kestel Labs. Norvell said that she liked it.",
    "Thanks to @idanorvell, to I. Norvell, and to Dr. Norvell.",
    page("a note.", authors=("Norvell, Ida",), title="Ida Norvell"),
)


def curated(*decisions):
    return LittleSite(*PAGES, decisions=decisions)


def test_without_decisions_every_form_is_one_person():
    assert curated().counts("person") == {"Ida Norvell": 5, "Tomas Brekke": 1}


@pytest.mark.parametrize("to", ["organization", "project", "topic"])
def test_a_retyped_person_keeps_their_short_names_and_bylines(to):
    site = curated(Retype("Ida Norvell", to))
    assert site.counts(to)["Ida Norvell"] == 5
    assert site.counts(to, "author") == {"Ida Norvell": 1}


def test_an_ignored_topic_neither_takes_others_along_nor_leaves_them_its_words():
    topics = ["checkpointing", "multilevel checkpointing", "lossy compression", "compression"]
    site = LittleSite(
        "We use checkpointing, multilevel checkpointing, lossy compression and compression.",
        listed=[ListedName("topic", topic) for topic in topics],
        decisions=[Ignore("checkpointing"), Ignore("lossy compression")],
    )
    assert site.counts("topic") == {"multilevel checkpointing": 1, "compression": 1}


def test_a_chosen_name_is_matched_only_where_no_other_name_is():
    site = LittleSite(
        "We use sonar, tide models, tide gauges and buoys.",
        listed=[ListedName("topic", topic) for topic in ("sonar", "tide models", "gauges")],
        decisions=[Rename("sonar", "tide gauges"), Rename("tide models", "buoys")],
    )
    assert site.counts("topic") == {"tide gauges": 1, "gauges": 1, "buoys": 2}


def test_a_spelling_can_be_split_off_however_little_it_differs():
    pages = ("Rob Ross spoke.", "Rob Ross wrote.", page("A note.", authors=("Ross, Rob",)))
    site = LittleSite(*pages, decisions=[Split("Ross, Rob", "Rob Ross")])
    assert site.counts("person") == {"Rob Ross": 2}
    assert site.counts("person", "author") == {"Ross, Rob": 1}


def test_a_shared_initial_is_the_merged_persons_and_never_an_ignored_ones_namesakes():
    pages = ("Maria Velkor spoke. M. Velkor left.", "Mario Velkor spoke.", "Ask M. Velkor.")
    merged = LittleSite(*pages, decisions=[Merge("Mario Velkor", "Maria Velkor")])
    assert merged.counts("person") == {"Maria Velkor": 4}
    ignored = LittleSite(*pages, decisions=[Ignore("Maria Velkor")])
    assert ignored.counts("person") == {"Mario Velkor": 1}


def test_an_ignored_name_leaves_the_others():
    assert curated(Ignore("Kestel Labs")).names_on(0) == [
        "Ida Norvell",
        "Tomas Brekke",
        "Ida Norvell",
    ]


def test_a_retyped_name_keeps_its_mentions():
    site = curated(Retype("Kestel Labs", "project"))
    assert (site.counts("project"), site.counts("organization")) == ({"Kestel Labs": 1}, {})


def test_a_merged_name_is_matched_even_if_it_was_never_recognised():
    site = LittleSite(
        "Ida Norvell is known as the harbour master.",
        decisions=[Merge("harbour master", "Ida Norvell")],
    )
    assert site.counts("person") == {"Ida Norvell": 2}


def test_listed_namesakes_stay_two():
    listed = [
        ListedName("person", "Wen Okafor", homepage=f"https://lab.example/{group}/wen")
        for group in ("optics", "tides")
    ]
    site = LittleSite(
        *(page("Wen Okafor teaches.", url=f"{row.homepage}/courses") for row in listed),
        "Wen Okafor teaches.",
        listed=listed,
    )
    homepages = [{site.model.entities[m.entity].homepage for m in found} for found in site.mentions]
    assert homepages == [{listed[0].homepage}, {listed[1].homepage}, set()]
