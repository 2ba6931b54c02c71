"""Both passes on small sites, with the real tagger."""

import msgspec
import pytest
import spacy

from corder.base.errors import CorderError
from corder.base.settings import NamePatterns
from corder.extract.ner.gazetteer import Gazetteer
from corder.extract.resolution.records import ListedName
from tests.extract.ner.little_sites import LittleSite, html, page


def test_the_ways_to_write_one_name_are_one_person():
    site = LittleSite(
        "We visited Ida Norvell's lab and met Ida Norvell’s student.",
        "The talk was given by Dr. Ida Norvell.",
        "Norvell, Ida",
        "IDA NORVELL",
    )
    assert site.counts("person") == {"Ida Norvell": 5}


def test_an_initial_goes_by_its_page():
    site = LittleSite(
        "Maria Velkor leads the group.",
        "Mario Velkor joined in May. The report is by M. Velkor.",
        "The report is by M. Velkor.",
    )
    assert site.counts("person") == {"Maria Velkor": 1, "Mario Velkor": 2}


def test_numbered_projects_stay_apart():
    site = LittleSite("Project Heron 2 ended in May, and Project Heron 3 began.")
    assert site.counts("project") == {"Project Heron 2": 1, "Project Heron 3": 1}


def test_a_name_is_known_without_its_label():
    site = LittleSite(
        "Project Heron uses Veldhaven Subsea Ltd.", "We moved Heron to Veldhaven Subsea."
    )
    assert site.names_on(1) == site.names_on(0)
    assert len(site.names_on(1)) == 2


def test_a_surname_of_several_words_resolves_on_its_page():
    site = LittleSite(
        "Joost van der Meulen and Karim El-Masri sailed. Van der Meulen and El-Masri said so."
    )
    assert site.counts("person") == {"Joost van der Meulen": 2, "Karim El-Masri": 2}


def test_a_defined_acronym_is_its_organization():
    site = LittleSite(
        "She works at the Norby Institute of Marine Biology (NIMB).", "NIMB has a new boat."
    )
    assert site.counts("organization") == {"Norby Institute of Marine Biology": 3}


def test_two_universities_stay_apart():
    site = LittleSite("The University of Norby and the University of Kestel share a boat.")
    assert site.counts("organization") == {"University of Norby": 1, "University of Kestel": 1}


def test_a_name_has_one_type_everywhere():
    site = LittleSite(*["She works at Kestel Labs."] * 9, "Thanks to Kestel Labs, who said hello.")
    assert site.counts("organization") == {"Kestel Labs": 10}
    assert not site.counts("person")


def test_software_and_venues_are_no_organizations():
    site = LittleSite(
        "We store it using Quorbase. The Quorbase library is fast, and Quorbase 2.1 is faster.",
        "It appeared at the International Conference on Marine Optics (ICMO). ICMO is yearly.",
    )
    assert not site.counts("organization")
    assert site.counts("project") == {"Quorbase": 3}


def test_an_affiliation_is_an_organization():
    site = LittleSite("Tomas Brekke (NORCE) and Priya Raman (NORCE) wrote it.")
    assert site.counts("organization") == {"NORCE": 2}


def test_a_link_to_a_profile_makes_common_words_a_person():
    site = LittleSite(
        html('<p>See <a href="/people/rain/">Summer Rain</a>.</p>'), "Ask Summer Rain."
    )
    assert site.counts("person") == {"Summer Rain": 2}


def test_a_project_is_named_by_its_own_page():
    own = html("<h1>Clear Water: sensors for fjords</h1>", "https://lab.example/projects/water/")
    site = LittleSite(own, "She leads Clear Water, and likes clear water.")
    assert site.counts("project") == {"Clear Water": 2}
    assert site.names_on(0, "subject") == ["Clear Water"]


def test_references_give_people_family_name_first():
    site = LittleSite(
        "Okafor, Wen, Lucia Ferrante, and Priya Raman. 2021. “Tides.” Marine Letters 3.",
        "Brekke, T., Raman, P., & Norvell, I. (2019). Waves. Marine Letters, 1.",
    )
    assert site.names_on(0) == ["Wen Okafor", "Lucia Ferrante", "Priya Raman"]
    assert len(site.counts("person")) == 5


def test_handles_are_people_and_join_their_names():
    site = LittleSite(
        html('<p>By <a href="https://github.com/tidepool7">Ida Norvell</a>.</p>'),
        "Tomas Brekke (@fjordfox) and Priya Raman met.",
        "Thanks to @tidepool7, @fjordfox, @priyaraman and @quillon9.",
        "Ask @mergebot or @lab/editors.",
    )
    assert site.names_on(2) == ["Ida Norvell", "Tomas Brekke", "Priya Raman", "@quillon9"]
    assert site.names_on(3) == []


def test_addresses_and_phone_numbers_are_never_names():
    authors = ("ida.norvell@lab.example", "Tel +47 555 01 234", "admin")
    site = LittleSite(
        page("Write to Ida.Norvell@Kestel.example or call 555 0100.", authors=authors)
    )
    assert site.mentions == [[]]


@pytest.mark.parametrize(
    "author", ["boats", "Ed Page", "李明", "jyn514", "Carol Hall", "Dame Ndiaye"]
)
def test_an_author_is_a_person_however_odd(author):
    site = LittleSite(page("a short note on boats.", authors=(author,)))
    assert sum(site.counts("person", "author").values()) == 1
    assert not site.counts("person")


@pytest.mark.parametrize(
    "author", ["The Optics Team", "Kestel Labs", "The Norby Project Developers"]
)
def test_a_team_is_no_person_even_as_an_author(author):
    assert not LittleSite(page("a note.", authors=(author,))).counts("person", "author")


@pytest.mark.parametrize(
    ("author", "name"),
    [("Prof. Dr. Gen Li", "Gen Li"), ("Sen. Okafor", "Okafor"), ("Ida Hale (NORCE)", "Ida Hale")],
)
def test_a_byline_loses_its_titles_and_nothing_else(author, name):
    assert LittleSite(page("a note.", authors=(author,))).names_on(0, "author") == [name]


def test_metadata_counts_for_someone_named_elsewhere_but_not_on_most_pages():
    site = LittleSite(
        page("Ida Norvell and Tomas Brekke wrote this."),
        page("a note.", metadata_authors=("Ida Norvell",)),
        page("a note.", metadata_authors=("Wen Okafor",)),
        *[page("a note.", metadata_authors=("Tomas Brekke",))] * 4,
    )
    assert site.counts("person", "author") == {"Ida Norvell": 1}


@pytest.mark.parametrize("written", ["zoe brandel", "BRÄNDEL, ZOË", "Brandel Zoe", "Z. Brändel"])
def test_a_listed_person_is_found_in_any_case_order_or_accents(written):
    site = LittleSite(f"and then {written} left", listed=[ListedName("person", "Zoë Brändel")])
    assert site.counts("person") == {"Zoë Brändel": 1}


def test_a_list_overrules_the_evidence():
    listed = [ListedName("project", "Kestel Labs"), ListedName("project", "Go")]
    site = LittleSite("She works at Kestel Labs, in Go, and will go on.", listed=listed)
    assert site.counts("project") == {"Kestel Labs": 1, "Go": 1}


def test_a_listed_topic_is_found_in_either_number():
    listed = [ListedName("topic", name) for name in ("sensor network", "batteries", "GPU")]
    site = LittleSite("Our sensor networks use one battery and two GPUs.", listed=listed)
    assert site.counts("topic") == {"sensor network": 1, "batteries": 1, "GPU": 1}


def test_a_staff_list_may_put_family_names_first():
    site = LittleSite(
        "Brekke, Tomas\n\nFerrante, Lucia\nOptics\n\nOslo, Norway\n\nALTER TABLE, DROP TABLE"
    )
    assert site.counts("person") == {"Tomas Brekke": 1, "Lucia Ferrante": 1}


def test_patterns_add_names():
    patterns = NamePatterns(project=(r"grant (nx-\d+)",))
    site = LittleSite("It is paid by grant nx-41.", "We extend nx-41.", patterns=patterns)
    assert site.counts("project") == {"nx-41": 2}


def test_a_broken_pattern_is_refused():
    with pytest.raises(ValueError, match="not a regular expression"):
        NamePatterns(person=("(",))


def test_a_higher_threshold_finds_fewer_names():
    text = "Ida Norvell of Kestel Labs met Brekke and Quorin at Velmar, with Tidewater."
    sizes = [len(LittleSite(text, threshold=bar).mentions[0]) for bar in (0.05, 0.5, 1)]
    assert sizes == sorted(sizes, reverse=True)
    assert sizes[0] > sizes[-1]


def test_a_spacy_pipeline_can_be_the_recogniser(tmp_path):
    pipeline = spacy.blank("de")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Wasserwerk Nord"}])
    pipeline.to_disk(tmp_path)
    site = LittleSite("Hallo.\n\nIda Norvell mag das Wasserwerk Nord.", recogniser=str(tmp_path))
    assert site.names_on(0) == ["Wasserwerk Nord"]


def test_a_missing_pipeline_is_named():
    with pytest.raises(CorderError, match="xx_missing"):
        LittleSite("Ida Norvell", recogniser="xx_missing")


def test_the_model_ignores_the_order_of_pages_and_survives_packing():
    pages = ["Ida Norvell (NORCE) uses Quorbase 2.1.", "Ask @idanorvell.", "Tomas Brekke said so."]
    model = LittleSite(*pages).model
    packed = msgspec.msgpack.encode(LittleSite(*reversed(pages)).model.gazetteer)
    assert packed == msgspec.msgpack.encode(model.gazetteer)
    assert msgspec.msgpack.decode(packed, type=Gazetteer) == model.gazetteer


def test_a_page_without_names_gives_none():
    assert LittleSite("Closed today.", "").mentions == [[], []]


def test_two_full_names_around_a_comma_stay_two_people():
    site = LittleSite(
        "Dr. Ida Norvell met Dr. Tomas Brekke.",
        page("A note.", authors=("Ida Norvell, Tomas Brekke",)),
    )
    assert {(e.name, e.aliases) for e in site.model.entities.values()} == {
        ("Ida Norvell", ()),
        ("Tomas Brekke", ()),
    }
