import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.documents import Block, Document, Span
from corder.extract.curation.decisions import Forget
from corder.extract.curation.redaction import Redactor
from corder.text.words import split_words

FORMS = ("Ida Norvell", "Zoë Brändel", "Sean O'Dare", "王小明")
EVERYONE = Redactor((Forget(FORMS[0], ("@photon",)), *map(Forget, FORMS[1:])))


def redacted(marked):
    """A text with its brackets taken out, and the same with what was in them blanked."""
    pieces = marked.replace("]", "[").split("[")
    blank = "".join(
        "".join("x" if c.isalnum() and at % 2 else c for c in piece)
        for at, piece in enumerate(pieces)
    )
    return "".join(pieces), blank


@pytest.mark.parametrize(
    "marked",
    [
        "[Ida Norvell]’s lab",
        "[NORVELL, IDA] and Tom",
        "by [I. Norvell]; [Norvell] said; [Norvell, I. M.], 2020",
        "[Ida M. Norvell]",
        "/people/[ida-norvell]/[ida_norvell]2.pdf",
        "/~[inorvell]/[IdaNorvell] and [ida.norvell]@lab.example",
        "[IdaNorvellCV].pdf, [idanorvellcv].pdf, [NorvellLab], [norvelllab].example",
        "the [Norvell]-Wilkinson prize",
        "?q=[Ida]%20[Norvell]",
        "[zoe-braendel], [Zoë Brändel]",
        "thanks @[photon], [O’Dare] and github.com/[photon]",
        "我们感谢[王小明]的帮助",
        "[Ida Norvell] is new. [Ida] joined in May, and we thank [Ida].",
        "[Ida Norvell] met Ida Brekke and Tom Norvell.",
        "Ida Brekke of Norvellia does photonics, one photon at a time. Ida likes it.",
    ],
)
def test_what_is_blanked(marked):
    text, blank = redacted(marked)
    assert EVERYONE(text) == blank


@pytest.mark.parametrize(
    ("person", "marked"),
    [
        (Forget("Yves Robert"), "[Yves Robert] and Robert Underwood thank Yves Dupont."),
        (Forget("Yves Robert"), "Robert Underwood spoke. Robert said that he was glad."),
        (Forget("Alice Green"), "[Alice Green] makes green hydrogen. Green hydrogen is dear."),
        (Forget("Alice Green"), "[Alice Green] is here. [Green] said so, in the [Green] Lab."),
        (Forget("Alice Green"), "Thanks to Alice. Green fuels, a green future and The Green Deal."),
        (Forget("Alice Green"), "[Alice Green]: /people/[green]/, /news/green-hydrogen"),
        (Forget("Mark Tern"), "[Mark Tern] counts terns. [Mark] studies the tern. Mark the date."),
        (Forget("Paul Fischer"), "[Paul Fischer] wrote [FischerEtAl], and not Fischerei."),
        (Forget("Mira Taufer", ("Taufer Mira",)), "See code.example/[TauferLab]/. Mira is a star."),
        (Forget("Tony van Oolen"), "[Anthony Oolen] left. Van [Oolen] is missed."),
        (Forget("Will Power"), "[Will Power] has will power. Will you come?"),
        (Forget("Chen Wang"), "[Chen Wang], Cheng Wang, Chen Wangchuk and Li Wang"),
        (Forget("Wei Li", namesakes=("Li Wei",)), "[Wei Li], [Li, Wei] and Li Wei"),
        (Forget("Paul Fischer", namesakes=("Philipp Fischer",)), "[P. Fischer] wrote it."),
        (
            Forget("Paul Fischer", namesakes=("Philipp Fischer",)),
            "Philipp Fischer, or P. Fischer, met [Paul Fischer]. Ask [Fischer].",
        ),
        (
            Forget("Maria Velkor", namesakes=("Mario Velkor",)),
            "Mario Velkor leads the Velkor Lab. Velkor said so at /people/mario-velkor.",
        ),
        (Forget("Anna Heron", unrelated=("Heron",)), "[Anna Heron] works on Heron."),
    ],
)
def test_namesakes_and_ordinary_words_stay(person, marked):
    text, blank = redacted(marked)
    assert Redactor((person,))(text) == blank


def test_percent_encoded_letters_are_blanked_whole():
    assert EVERYONE("/Zo%C3%AB_Br%C3%A4ndel/") == "/xxxxxxxx_xxxxxxxxxxxx/"


def test_a_document_is_one_text_and_loses_the_links_from_their_name():
    links = (Span(0, 3, "link", "https://code.example/quark"), Span(12, 15, "link", "/tom"))
    document = Document((Block("Ida lectures Tom.", spans=links),), title="Ida Norvell")
    key, shown = EVERYONE.document("people/ida.html", document)
    assert (key, shown.title) == ("people/xxx.html", "xxx xxxxxxx")
    assert shown.blocks == (Block("xxx lectures Tom.", spans=links[1:]),)


def test_a_homepage_is_theirs_even_beside_someone_of_the_same_name():
    redact = Redactor((Forget("Wen Li", homepage="lab.example/optics", namesakes=("Wen Li",)),))
    document = Document((Block("Wen Li teaches. Ask Wen."),))
    assert redact.document("lab.example/tides", document)[1] is document
    assert (
        redact.document("lab.example/optics/a", document)[1].blocks[0].text
        == "xxx xx teaches. Ask xxx."
    )


def test_nobody_to_blank():
    assert Redactor(())("Ida Norvell") == "Ida Norvell"


@given(st.text(max_size=20), st.sampled_from(FORMS), st.text(max_size=20))
def test_blanking_keeps_the_length_and_the_words(before, form, after):
    text = f"{before} {form} {after}"
    blank = EVERYONE(text)
    assert form not in blank
    assert len(blank) == len(text)
    assert len(split_words(blank)) == len(split_words(text))


@given(st.text(max_size=30), st.lists(st.text(max_size=10), min_size=1, max_size=3))
def test_any_name_can_be_blanked(text, forms):
    person = Forget(forms[0], tuple(forms[1:2]), namesakes=tuple(forms[2:]))
    whole = " ".join([text, *forms])
    assert len(Redactor((person,))(whole)) == len(whole)
