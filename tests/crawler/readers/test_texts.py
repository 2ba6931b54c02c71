import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Fetched
from corder.crawler.readers.formats import media_type_of
from corder.crawler.readers.plain import paragraphs
from corder.crawler.readers.read import read
from corder.text.words import split_words


def file(name, text, encoding="utf-8", **more):
    return read(Fetched(name, media_type_of(name), text.encode(encoding), **more))


def texts(document):
    return [block.text for block in document.blocks]


@pytest.mark.parametrize(
    ("name", "served_as", "expected"),
    [
        ("Notes.MD", "", "text/markdown"),
        ("what?#1.pdf", "", "application/pdf"),
        ("https://x.example/a.pdf?v=2", "application/octet-stream", "application/pdf"),
        ("https://x.example/a.pdf", 'Text/HTML; Charset="Latin1"', "text/html; charset=latin1"),
        ("https://x.example/a.md", "text/plain", "text/markdown"),
        ("https://x.example/LICENSE", "text/plain", "text/plain"),
        ("crawl.warc.gz", "", "application/warc"),
        ("index.html.pt-br", "", "text/html"),
        ("index.html.gz", "", None),
        ("https://x.example/a.html", "image/png", None),
        ("photo.jpg", "", None),
    ],
)
def test_media_types(name, served_as, expected):
    assert media_type_of(name, served_as) == expected


def test_a_file_over_the_limit_is_refused():
    with pytest.raises(UnreadableError, match="too large"):
        read(Fetched("a.txt", "text/plain", b" " * (LARGEST_FILE + 1)))


def test_a_long_file_is_read():
    assert len(texts(file("a.txt", "Ida Norvell " * 100_000))[0]) == 1_199_999


@pytest.mark.parametrize(
    "front",
    [
        "---\ntitle: Optics\nauthor: Ida Norvell and Bo Lund\ndate: 2020-05-03 10:00\n---\n",
        "---\nTitle: Optics\nauthors:\n- name: Ida Norvell\n- Bo Lund\ndate: May 3, 2020\n...\n",
        "+++\ntitle = 'Optics'\nauthors = ['Ida Norvell', 'Bo Lund']\ndate = 2020-05-03\n+++\n",
        "+++\ntitle = 'Optics'\npath = 'blog/2020/05/03/optics'\n+++\nBy Ida Norvell, Bo Lund\n",
    ],
)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_front_matter(front, encoding, end):
    document = file("a.md", f"{front}\nWe thank Mia\nOrr.".replace("\n", end), encoding)
    assert (document.title, document.date) == ("Optics", "2020-05-03")
    assert document.authors == ("Ida Norvell", "Bo Lund")
    assert (document.blocks[0].text, document.blocks[0].kind) == ("Optics", "heading")
    assert texts(document)[-1] == "We thank Mia Orr."


def test_markdown_structure():
    text = "---\ntitle: Staff\n---\n# Staff\n\n|Name|Skill|\n|-|-|\n|Ida|`C++`|\n\n    code\n"
    kinds = [(block.text, block.kind) for block in file("a.md", text).blocks]
    assert kinds == [
        ("Staff", "heading"),
        ("Name\nSkill", "row"),
        ("Ida\nC++", "row"),
        ("code", "code"),
    ]


def test_quarto_loses_its_fences_and_code_and_keeps_raw_html():
    source = (
        "::: {.grid}\nIda dives.\n:::\n\n```{=html}\n<p>Bo sails.</p>\n```\n\n```{r}\nx <- 1\n```\n"
    )
    blocks = file("team.Rmd", source).blocks
    assert [block.text for block in blocks if block.kind != "code"] == ["Ida dives.", "Bo sails."]


def test_prose_between_rules_is_no_front_matter():
    assert texts(file("a.md", "---\nIda Norvell\n\n---\nText")) == ["Ida Norvell", "Text"]


def test_front_matter_with_an_unquoted_colon_is_read_as_meant():
    document = file("a.md", "---\ntitle: Optics: a primer\nauthor: Ida Norvell\n---\nText")
    assert (document.title, document.authors) == ("Optics: a primer", ("Ida Norvell",))


def test_broken_front_matter_is_named():
    with pytest.raises(UnreadableError, match="broken front matter"):
        file("a.md", "+++\ntitle = \n+++\nText")


def test_a_page_has_no_date_rather_than_a_guessed_or_a_future_one():
    assert file("a.md", "---\ndate: 01/02/2024\n---\nText").date == ""
    assert file("2024-02-01-a.md", "---\ndate: 01/02/2024\n---\nText").date == "2024-02-01"
    assert file("2024-02-01-a.md", "Text", first_fetched="2024-01-31").date == ""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We thank Ida\nNorvell for this.", ["We thank Ida Norvell for this."]),
        ("Ida Norvell\nBo Lund\r\nMia Orr", ["Ida Norvell\nBo Lund\nMia Orr"]),
        ("Optics Group\nIda Norvell leads it.", ["Optics Group\nIda Norvell leads it."]),
        ("One.\n \nTwo:\n- Ida\n- Bo", ["One.", "Two:", "- Ida", "- Bo"]),
        ("Staff\n=====\nIda", ["Staff", "Ida"]),
    ],
)
def test_line_ends_in_plain_text(text, expected):
    assert texts(file("a.txt", text)) == expected


@given(st.integers(30, 100))
def test_wrapped_prose_is_joined_at_any_width(width):
    prose = "The lab of Ida Norvell works with Bo Lund on the optics of thin films. " * 4
    assert texts(file("a.txt", textwrap.fill(prose, width))) == [prose.strip()]


@given(st.text("abAB1é_-=*#.+ \t\n\r", max_size=80))
def test_plain_text_keeps_its_words(text):
    assert split_words("\n".join(block.text for block in paragraphs(text))) == split_words(text)


def test_substitutions_cannot_multiply():
    chain = "".join(f".. |a{n}| replace:: {f'|a{n + 1}| ' * 10}\n" for n in range(9))
    source = f"{chain}.. |a9| replace:: *Ida Norvell*\n\n|a0|\n\nAsk |a9|."
    assert texts(file("a.rst", source))[-1] == "Ask Ida Norvell."


def test_restructured_text(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("Secret")
    source = f"""\
        Optics
        ======

        :Author: Ida Norvell
        :Date: 2020-05-03

        Call :func:`~bend` as :ref:`Bo
        Lund <bo>` does.

        .. seealso:: Thin films

        .. include:: {secret}

        .. code-block:: python
           :linenos:

           bend()
        """
    document = file("a.rst", textwrap.dedent(source))
    assert (document.title, document.date) == ("Optics", "2020-05-03")
    assert document.authors == ("Ida Norvell",)
    prose = [block.text for block in document.blocks if block.kind != "code"]
    assert prose[-2:] == ["Call bend as Bo Lund does.", "Thin films"]
    assert "Secret" not in str(document)
