import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.extract.resolution.redaction import Redactor
from corder.text.words import split_words

FORMS = ("Ida Norvell", "Zoë Brändel", "@photon", "Sean O'Dare")


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Ida Norvell’s lab", "xxx xxxxxxx’s lab"),
        ("NORVELL, IDA and Tom", "xxxxxxx, xxx and Tom"),
        ("by I. Norvell; Norvell said", "by x. xxxxxxx; xxxxxxx said"),
        ("Ida M. Norvell", "xxx x. xxxxxxx"),
        ("/people/ida-norvell/ida_norvell2.pdf", "/people/xxx-xxxxxxx/xxx_xxxxxxx2.pdf"),
        ("/~inorvell/IdaNorvell", "/~xxxxxxxx/xxxxxxxxxx"),
        ("?q=Ida%20Norvell", "?q=xxx%20xxxxxxx"),
        ("/Zo%C3%AB_Br%C3%A4ndel/", "/xxxxxxxx_xxxxxxxxxxxx/"),
        ("zoe-braendel, Zoë Brändel", "xxx-xxxxxxxx, xxx xxxxxxx"),
        ("thanks @photon, O’Dare", "thanks @xxxxxx, x’xxxx"),
        ("Ida Brekke of Norvellia does photonics", "Ida Brekke of Norvellia does photonics"),
    ],
)
def test_mask(text, masked):
    assert Redactor(tuple(FORMS))(text) == masked


def test_nobody_to_mask():
    assert Redactor(())("Ida Norvell") == "Ida Norvell"


@given(st.text(max_size=20), st.sampled_from(FORMS), st.text(max_size=20))
def test_masking_keeps_the_length_and_the_words(before, form, after):
    text = f"{before} {form} {after}"
    masked = Redactor(tuple(FORMS))(text)
    assert form not in masked
    assert len(masked) == len(text)
    assert len(split_words(masked)) == len(split_words(text))


@given(st.text(max_size=30), st.lists(st.text(max_size=10), max_size=3))
def test_any_name_can_be_masked(text, forms):
    assert len(Redactor(tuple(forms))(text)) == len(text)
