import pytest

from corder.base.errors import UnreadableError
from corder.crawler.documents import Fetched
from corder.crawler.readers import formats
from corder.crawler.readers.read import read
from tests.crawler.office import TRANSITIONAL, docx, lines, paragraph, pdf, run

STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"


def kinds(media_type, body):
    return [(block.text, block.kind) for block in read(Fetched("a", media_type, body)).blocks]


def test_a_pdf_has_headings_paragraphs_and_whole_names():
    prose = ("These thin films were grown in the lab of Ida", "Norvell, who studies their spec-")
    body = pdf(
        lines(750, "Optics", size=20)
        + lines(700, *prose, "troscopy.")
        + lines(600, "Bo Lund", "Mia Orr")
    )
    joined = f"{prose[0]} Norvell, who studies their spectroscopy."
    assert kinds(formats.PDF, body) == [
        ("Optics", "heading"),
        (joined, "text"),
        ("Bo Lund\nMia Orr", "text"),
    ]
    document = read(Fetched("a", formats.PDF, body))
    assert (document.title, document.date) == ("Optics", "2020-05-03")
    assert (document.authors, document.metadata_authors) == ((), ("Webb Master",))


def test_a_name_is_joined_across_pages_and_running_heads_are_margin():
    texts = ("The films were grown in the laboratory of Ida", "Norvell last year.", "The end.")
    pages = (
        lines(780, "Kestel Labs") + lines(700, text) + lines(30, number)
        for number, text in enumerate(texts, 1)
    )
    blocks = read(Fetched("a", formats.PDF, pdf(*pages))).blocks
    assert [(block.text, block.margin) for block in blocks] == [
        (f"{texts[0]} {texts[1]}", False),
        ("The end.", False),
        ("Kestel Labs", True),
    ]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (pdf(lines(700, "Secret"), trailer=LOCK), "password-protected"),
        (pdf("BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"), "scanned"),
        (pdf(""), "no text"),
        (b"%PDF-1.4 and nothing more", "broken"),
    ],
    ids=["locked", "scanned", "blank", "broken"],
)
def test_unreadable_pdfs(body, reason):
    with pytest.raises(UnreadableError, match=f"^{reason}$"):
        kinds(formats.PDF, body)


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
def test_a_word_document(namespace):
    box = f"<w:txbxContent>{paragraph('In a box')}</w:txbxContent>"
    body = docx(
        paragraph("Optics", '<w:pStyle w:val="Kop1"/>')
        + f"<w:p>{run('Ida Nor')}<w:del>{run('man')}</w:del>{run('vell &lt;b&gt;')}</w:p>"
        + paragraph("Lasers", "<w:numPr/>")
        + f"<w:tbl><w:tr><w:tc>{paragraph('Bo')}</w:tc><w:tc>{paragraph('C')}</w:tc></w:tr></w:tbl>"
        + f"<w:p><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:p>",
        namespace,
        styles='<w:style w:styleId="Kop1"><w:name w:val="heading 1"/></w:style>',
        footnotes=paragraph("A note"),
    )
    assert kinds(formats.DOCX, body) == [
        ("Optics", "heading"),
        ("Ida Norvell <b>", "text"),
        ("Lasers", "item"),
        ("Bo\nC", "row"),
        ("In a box", "text"),
        ("A note", "text"),
    ]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (
            lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"),
            "password-protected",
        ),
        (lambda: docx(paragraph("Cut"))[:-30], "broken"),
        (lambda: docx(" " * formats.LARGEST_UNPACKED), "too large"),
        (lambda: docx("<w:p/>" * 15_000_000), "too large"),
        (lambda: docx("<w:p>" * 5000 + "</w:p>" * 5000), "nested too deep"),
    ],
)
def test_unreadable_word_documents(make, reason):
    with pytest.raises(UnreadableError, match=f"^{reason}$"):
        kinds(formats.DOCX, make())


def test_a_pdfs_columns_are_read_one_after_the_other():
    def row(top, left, right):
        return f"BT /F 10 Tf 50 {top} Td ({left}) Tj 270 0 Td ({right}) Tj ET\n"

    rows = (
        row(
            700 - 12 * at,
            f"the left column has its line {at}",
            f"the right column has its line {at}",
        )
        for at in range(5)
    )
    text = " ".join(text for text, _ in kinds(formats.PDF, pdf("".join(rows))))
    assert text.rindex("left") < text.index("right")


def test_a_pdfs_accents_join_their_letters_and_superscripts_leave_names():
    accent = lines(700, r"Ren\302e Lund grows films")
    raised = "BT /F 10 Tf 50 600 Td (Ida Norvell) Tj /F 6 Tf 4 Ts (a) Tj ET"
    found = [text for text, _ in kinds(formats.PDF, pdf(accent + raised))]
    assert found == ["René Lund grows films", "Ida Norvell"]
