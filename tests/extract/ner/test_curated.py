"""What the user's lists and decisions do to the mentions."""

from corder.extract.resolution.curation import Curation, Forget, Ignore, Merge, Retype
from corder.extract.resolution.records import ListedName
from tests.extract.ner.little_sites import LittleSite, page

PAGES = (
    "Ida Norvell met Tomas Brekke at Kestel Labs. Norvell said that she liked it.",
    "Thanks to @idanorvell, to I. Norvell, and to Dr. Norvell.",
    page("a note.", authors=("Norvell, Ida",), title="Ida Norvell"),
)


def curated(*decisions):
    return LittleSite(*PAGES, curation=Curation(decisions))


def test_without_decisions_every_form_is_one_person():
    assert curated().counts("person") == {"Ida Norvell": 5, "Tomas Brekke": 1}


def test_a_forgotten_person_is_mentioned_under_no_form_and_in_no_role():
    site = curated(Forget("Ida Norvell"))
    assert site.names_on(0) == ["Tomas Brekke", "Kestel Labs"]
    assert site.mentions[1:] == [[], []]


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
        curation=Curation((Merge("harbour master", "Ida Norvell"),)),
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
