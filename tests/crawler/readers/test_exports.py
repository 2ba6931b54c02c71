"""Bibliographies, slides, notebooks, wikis, chat and zip files, from a file to its documents."""

import json

import pytest

from corder.base.errors import CorderError, UnreadableError
from corder.crawler.readers.read import read
from corder.crawler.sources import archive
from tests.crawler.fixtures import reasons, write
from tests.crawler.office import zipped

TITLE = "Thin films in the cold"
WORKS = {
    "a.bib": r"""@string{jo = "Optics"}
        @Article{k, Author = {Norvell, Ida and M{\"u}ller, Bj{\o}rn}, year = 2021, journal = jo,
        title = {Thin {films} in the cold}, keywords = {thin films, cryogenics},
        doi = {10.1234/5}}""",
    "a.ris": f"TY  - JOUR\nTI  - {TITLE}\nAU  - Norvell, Ida\nAU  - Müller, Bjørn\nPY  - 2021\n"
    "KW  - thin films\nKW  - cryogenics\nDO  - 10.1234/5\nER  - \n",
    "csl.json": json.dumps(
        [
            {
                "type": "article-journal",
                "title": TITLE,
                "author": [
                    {"family": "Norvell", "given": "Ida"},
                    {"family": "Müller", "given": "Bjørn"},
                ],
                "issued": {"date-parts": [[2021, 3]]},
                "keyword": "thin films, cryogenics",
                "DOI": "10.1234/5",
            }
        ]
    ),
    "zotero.csv": "Item Type,Publication Year,Author,Title,DOI,Manual Tags\n"
    f'journalArticle,2021,"Norvell, Ida; Müller, Bjørn",{TITLE},10.1234/5,thin films; cryogenics\n',
    "scopus.csv": "Authors,Author full names,Title,Year,DOI,Author Keywords,EID\n"
    f'Norvell I.; Müller B.,"Norvell, Ida (57); Müller, Bjørn (58)",{TITLE},2021,10.1234/5,'
    "thin films; cryogenics,2-s2,one cell more\n",
    "savedrecs.txt": "PT\tAU\tAF\tTI\tDE\tPY\tDI\n"
    f"J\tNorvell, I; Müller, B\tNorvell, Ida; Müller, Bjørn\t{TITLE}\tthin films; cryogenics\t"
    "2021\t10.1234/5\n",
}


@pytest.fixture
def documents(collector, tmp_path):
    def of(files, source=""):
        path = write(tmp_path / "files", files) / source
        of.skipped = reasons(collector.run(path))
        found = []
        for key, fetched in sorted(collector.documents(path).items()):
            try:
                found.append(read(fetched))
            except UnreadableError as error:
                of.skipped[key] = str(error)
        return found

    return of


def texts(document):
    return [block.text for block in document.blocks]


@pytest.mark.parametrize("name", WORKS)
def test_every_bibliography_gives_the_same_work(documents, name):
    [work] = documents({name: WORKS[name]})
    assert (work.title, work.date, work.medium) == (TITLE, "2021-01-01", "publication")
    assert work.authors == ("Norvell, Ida", "Müller, Bjørn")
    assert work.fields[0].values == ("thin films", "cryogenics")
    assert work.url == "https://doi.org/10.1234/5"


def test_a_broken_entry_or_file_is_skipped_with_its_reason(documents):
    broken = {"b.ris": "TY  - JOUR\nTI  - Cut", "c.pptx": "PK", "d.odt": "no", "e.ipynb": "{"}
    found = documents({"a.bib": "@article{bad, title = {Open\n" + WORKS["a.bib"], **broken})
    assert [work.title for work in found] == [TITLE]
    assert "Check its braces" in documents.skipped.pop("a.bib#line-1")
    assert "ER" in documents.skipped.pop("b.ris")
    assert documents.skipped == dict.fromkeys(("c.pptx", "d.odt", "e.ipynb"), "broken")


def slide(*shapes, attributes=""):
    drawn = (
        f'<sp><nvSpPr><nvPr><ph type="{kind}"/></nvPr></nvSpPr>'
        f"<txBody><p><r><t>{text}</t></r></p></txBody></sp>"
        for kind, text in shapes
    )
    return f'<sld xmlns="urn:p" {attributes}>{"".join(drawn)}</sld>'


def links(*targets):
    listed = (f'<Relationship Id="r{at}" Target="{target}"/>' for at, target in enumerate(targets))
    return f"<Relationships>{''.join(listed)}</Relationships>"


def test_slides_are_read_in_order_with_notes_and_without_hidden_ones(documents):
    order = "".join(f'<sldId r:id="r{at}"/>' for at in (1, 0, 2))
    deck = {
        "ppt/presentation.xml": f'<p xmlns="p" xmlns:r="r"><sldIdLst>{order}</sldIdLst></p>',
        "ppt/_rels/presentation.xml.rels": links("slides/a.xml", "slides/b.xml", "slides/c.xml"),
        "ppt/slides/b.xml": slide(("subTitle", "Ida Norvell"), ("ctrTitle", "Cold films")),
        "ppt/slides/a.xml": slide(("title", "Results"), ("sldNum", "2")),
        "ppt/slides/_rels/a.xml.rels": links("../notesSlides/notesSlide1.xml"),
        "ppt/notesSlides/notesSlide1.xml": slide(("body", "Thank the workshop")),
        "ppt/slides/c.xml": slide(("title", "Salaries"), attributes='show="0"'),
    }
    [talk] = documents({"talk.pptx": zipped(deck)})
    assert texts(talk) == ["Cold films", "Ida Norvell", "Results", "Thank the workshop"]
    assert talk.authors == ("Ida Norvell",)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        (
            "a.odt",
            '<text><h t:outline-level="1">Cold films</h>'
            "<p>They<s/>crack<annotation><p>Really?</p></annotation></p></text>",
        ),
        (
            "a.odp",
            '<presentation><page><frame t:class="title"><p>Cold films</p></frame>'
            "<notes><p>They crack</p></notes></page></presentation>",
        ),
    ],
)
def test_open_documents(documents, name, body):
    content = f'<d xmlns="urn:o" xmlns:t="urn:t"><body>{body}</body></d>'
    [document] = documents({name: zipped({"content.xml": content})})
    assert (document.title, texts(document)) == ("Cold films", ["Cold films", "They crack"])


def test_a_notebook_gives_its_prose_and_libraries_but_no_code_or_output(documents):
    cells = [
        {"cell_type": "markdown", "source": ["# Cold films\n", "They crack."]},
        {"cell_type": "code", "source": "import scipy\nkey = 'x1'", "outputs": [{"text": "x2"}]},
    ]
    notebook = {"cells": cells, "metadata": {"authors": [{"name": "Ida Norvell"}]}}
    [document] = documents({"a.ipynb": json.dumps(notebook)})
    assert texts(document) == ["Cold films", "They crack.", "scipy"]
    assert document.authors == ("Ida Norvell",)


def test_a_wiki_page_has_its_last_text_and_its_editors(documents):
    def page(title, namespace, *revisions):
        edits = "".join(
            f"<revision><timestamp>2022-05-01T10:00:00Z</timestamp>"
            f"<contributor><username>{name}</username></contributor><text>{text}</text></revision>"
            for name, text in revisions
        )
        return f"<page><title>{title}</title><ns>{namespace}</ns>{edits}</page>"

    text = "We grow '''thin''' [[Film|films]] in the {{cite}}cold room"
    edits = ("Ida Norvell", text), ("Bo Lund", f"{text}."), ("Tidybot", f"{text}.[[Category:Lab]]")
    pages = page("Cold films", 0, *edits), page("Talk:Cold films", 1, ("Bo Lund", "Why?"))
    base = "<siteinfo><base>https://wiki.example/w/Main_Page</base></siteinfo>"
    [article] = documents(
        {"dump.xml": f'<mediawiki xmlns="urn:w">{base}{"".join(pages)}</mediawiki>'}
    )
    assert texts(article) == ["Cold films", "We grow thin films in the cold room."]
    assert (article.authors, article.reviewers) == (("Ida Norvell",), ("Bo Lund",))
    assert (article.url, article.categories) == ("https://wiki.example/w/Cold_films", ("Lab",))


def test_a_confluence_page_has_its_creator_and_editor(documents):
    page = """<span id="title-text">Optics : Cold films</span><div id="content">
        <div class="page-metadata">Created by <span class="author">Ida Norvell (Unlicensed)</span>,
        last modified by <span class="editor">Bo Lund</span> on Mar 04, 2021</div>
        <div id="main-content"><p>They crack.</p></div></div><div id="footer">Generated</div>"""
    [document] = documents({"1.html": page})
    assert (texts(document), document.date) == (["Cold films", "They crack."], "2021-03-04")
    assert (document.authors, document.reviewers) == (("Ida Norvell",), ("Bo Lund",))


def day(text, **more):
    return json.dumps(
        [{"type": "message", "user": "U1", "ts": "1650000000.01", "text": text, **more}]
    )


SLACK = {
    "users.json": json.dumps(
        [{"id": "U1", "real_name": "Ida Norvell"}, {"id": "U2", "real_name": "Bo Lund"}]
    ),
    "channels.json": json.dumps(
        [{"id": "C1", "name": "optics"}, {"name": "pay", "is_private": True}]
    ),
    "groups.json": json.dumps([{"name": "board"}]),
    "optics/2022-04-15.json": day("<@U2> films &amp; <https://a.example|mirrors> crack :sob:"),
    "optics/2022-04-16.json": day("the nightly build has passed", bot_id="B1"),
    **{
        f"{name}/2022-04-15.json": day("this is not for everyone")
        for name in ("pay", "board", "D01")
    },
}


@pytest.mark.parametrize("source", ["", "slack.zip"])
def test_only_slacks_public_channels_are_read(documents, source):
    [message] = documents({source: zipped(SLACK)} if source else SLACK, source)
    assert texts(message) == ["#optics", "Bo Lund films & mirrors crack"]
    assert (message.authors, message.date) == (("Ida Norvell",), "2022-04-15")
    assert message.url == "https://slack.com/archives/C1/p165000000001"


def test_messages_without_the_list_of_channels_are_not_read(documents):
    files = {"a.md": "Films", "board/2022-04-15.json": SLACK["board/2022-04-15.json"]}
    assert [texts(document) for document in documents(files)] == [["Films"]]
    assert "may be private" in documents.skipped["board/2022-04-15.json"]


def test_a_zip_file_is_read_as_a_folder_and_never_unpacked(documents, tmp_path):
    files = {"a/b.md": "Films", "__MACOSX/a/._b.md": "x", ".git/c.md": "x", "d.zip": "PK"}
    assert [texts(one) for one in documents({"all.zip": zipped(files)}, "all.zip")] == [["Films"]]
    assert list(documents.skipped) == ["d.zip"]
    assert not list(tmp_path.rglob("b.md"))


def test_a_zip_file_that_swells_or_is_cut_is_refused(documents, monkeypatch):
    monkeypatch.setattr(archive, "LARGEST_UNPACKED", 1000)
    body = zipped({"a.txt": "x" * 2000})
    with pytest.raises(CorderError, match="unpack it and give the folder"):
        documents({"a.zip": body}, "a.zip")
    with pytest.raises(CorderError, match="no whole zip file"):
        documents({"b.zip": body[:-30]}, "b.zip")
