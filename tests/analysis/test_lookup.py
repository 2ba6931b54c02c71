import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder import CorderError
from corder.analysis.name_matching import fits, typed_words
from corder.text.words import name_key
from tests.projects import corder, own_network, write_records


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Brändel", "Zoë Brändel"),
        ("Braendel", "Zoë Brändel"),
        ("Z. Brandel", "Zoë Brändel"),
        ("Brekke, T.", "Tomas Brekke"),
        ("Dr Tom Brekke", "Tomas Brekke"),
        ("Ida M. Norvell", "Ida Norvell"),
        ("Joost Meulen", "Joost van der Meulen"),
        ("Karim Elmasri", "Karim El-Masri"),
        ("Dufresne Marie-Claire", "Marie-Claire Dufresne"),
        ("Fisheries Cooperative", "Skarvik Fisheries Cooperative"),
        ("SFC", "Skarvik Fisheries Cooperative"),
        ("algal bloom", "harmful algal blooms"),
        ("Ingrid Norvell", None),
        ("T. Norvell", None),
        ("Ida Norvel", None),
    ],
)
def test_a_name_is_found_in_part_or_in_another_spelling_but_never_guessed(demo, typed, meant):
    if meant:
        assert demo.entity(typed).name == demo.browse(typed)[0].name == meant
    else:
        with pytest.raises(CorderError, match="Did you mean"):
            demo.entity(typed)


def test_a_command_says_what_it_took_a_name_for(demo):
    done = corder(demo.project.folder, "path", "Tom Brekke", "Aiko Tanemura")
    assert done.stderr == "Taking “Tom Brekke” for Tomas Brekke.\n"
    assert "pH sensors" in corder(demo.project.folder, "profile", "Brekke").stdout
    assert (
        demo.cypher("colleagues", {"person": "I. Norvell"}).rows[0]["colleague"] == "Tomas Brekke"
    )
    assert demo.community("blue carbon") == demo.community("Norvell")


def test_neither_of_two_colleagues_is_chosen_and_a_removal_needs_the_whole_name(tmp_path, database):
    names = ["Paul Fischer"] * 9 + ["Philipp Fischer", "Ida Norvell"]
    notes = [{"id": n, "authors": [name], "text": f"note {n}"} for n, name in enumerate(names)]
    with own_network(tmp_path / "lab") as lab:
        lab.build(write_records(tmp_path / "notes.jsonl", notes))
        with pytest.raises(CorderError, match=r"several.*“Paul Fischer”, “Philipp Fischer”"):
            lab.related("P. Fischer")
        for remove in (lab.curate.forget, lab.curate.ignore):
            with pytest.raises(CorderError, match="Did you mean “Ida Norvell”"):
                remove("Norvell")
        lab.curate.rename("Norvell", "Ida Berg")
        assert lab.entity("Berg").aliases == ("Ida Norvell",)


WORDS = st.lists(st.text("abeouüøBÄ", min_size=4, max_size=8), min_size=2, max_size=4)


@given(WORDS, st.sampled_from(["person", "organization"]))
def test_a_name_fits_itself_turned_round_and_in_its_last_word(words, type):
    key = name_key(" ".join(words))
    for typed in (" ".join(words), f"{words[-1]}, {' '.join(words[:-1])}", words[-1]):
        assert fits(typed_words(typed), key, type)
