"""PDF files. Paragraphs, headings and running heads are told from the places and sizes of lines."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from threading import Lock

import pypdfium2 as pdfium
from msgspec import Struct

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Block, Document, Fetched
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.plain import paragraphs, title_of
from corder.text.cleaning import tidy

MOST_PAGES = 10_000

_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
# PDFium joins a word that was hyphenated at a line's end, and leaves one of these in it.
_HYPHENATION = re.compile("[\x02\ufffe](?=(.?))")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_FILE_NAME = re.compile(r"^Microsoft \w+ - |\.[a-z]{3,4}$|^untitled", re.IGNORECASE)
# PDFium is not thread-safe, and a cluster's worker may have several threads.
_pdfium_lock = Lock()


class _Line(Struct, frozen=True):
    text: str
    height: float
    first_baseline: float
    last_baseline: float
    """Lower than the first where hyphenation joined several lines."""


def read_document(fetched: Fetched) -> Document:
    with _pdfium_lock, closing(_open(fetched.body)) as pdf:
        pages = list(_pages(pdf))
        if not any(pages):
            raise UnreadableError("scanned" if _opens_with_picture(pdf) else "no text")
        metadata = pdf.get_metadata_dict()
    blocks = tuple(_blocks(pages))
    title = tidy(metadata["Title"])
    return Document(
        blocks,
        title=title if title and not _FILE_NAME.search(title) else title_of(blocks),
        date=sure_date(metadata["CreationDate"].removeprefix("D:")[:8]),
        metadata_authors=split_authors([metadata["Author"]]),
    )


def _open(body: bytes) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(body)
    except pdfium.PdfiumError as error:
        reason = "password-protected" if error.err_code in _LOCKED else "broken"
        raise UnreadableError(reason) from error


def _opens_with_picture(pdf: pdfium.PdfDocument) -> bool:
    return any(pdf[0].get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]))


def _pages(pdf: pdfium.PdfDocument) -> Iterator[list[_Line]]:
    characters = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            text = page.get_textpage()
            characters += text.count_chars()
            if characters > LARGEST_FILE or len(pdf) > MOST_PAGES:
                raise UnreadableError("too large")
            yield list(_lines(text))


def _lines(page: pdfium.PdfTextPage) -> Iterator[_Line]:
    at = 0
    for raw in page.get_text_range().split("\r\n"):
        joined = _HYPHENATION.sub(lambda found: "-" if found[1].isupper() else "", raw)
        if text := tidy(joined.translate(_LIGATURES)):
            first = _box(page, at + len(raw) - len(raw.lstrip()))
            last = _box(page, at + _units(raw.rstrip()) - 1)
            # A bullet or a footnote's number at one end is smaller than the line.
            yield _Line(text, max(first[1], last[1]), first[0], last[0])
        at += _units(raw) + 2


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _box(page: pdfium.PdfTextPage, at: int) -> tuple[float, float]:
    """The foot and the height of the character at this place in the page's text."""
    index = pdfium.raw.FPDFText_GetCharIndexFromTextIndex(page, at)
    if not 0 <= index < page.count_chars():
        return 0.0, 0.0
    _, bottom, _, top = page.get_charbox(index, loose=True)
    return bottom, round(top - bottom, 1)


def _blocks(pages: list[list[_Line]]) -> Iterator[Block]:
    running = _running_heads(pages)
    lines = [line for page in pages for line in _without_edges(page, running)]
    heights: Counter[float] = Counter()
    for line in lines:
        heights[line.height] += len(line.text)
    usual = max(heights, key=heights.__getitem__, default=0.0)
    for group in _paragraphs(lines):
        text = "\n".join(line.text for line in group)
        if group[0].height > 1.15 * usual and len(text) <= 200:
            yield Block(_heading(group), "heading", 1 if group[0].height > 1.5 * usual else 2)
        else:
            yield from paragraphs(text)
    yield from (Block(text, margin=True) for wording, text in running.items() if wording)


def _heading(lines: list[_Line]) -> str:
    """A heading's text. Long lines were wrapped, but short ones may be authors and stay apart."""
    return "".join(line.text + (" " if len(line.text) > 30 else "\n") for line in lines)[:-1]


def _running_heads(pages: list[list[_Line]]) -> dict[str, str]:
    """The lines that top or end most pages, by their wording without numbers."""
    edges = [{_wording(line): line.text for line in page[:1] + page[-1:]} for page in pages]
    counts = Counter(wording for page in edges for wording in page)
    often = max(3, len(pages) // 3)
    return {key: text for page in edges for key, text in page.items() if counts[key] >= often}


def _wording(line: _Line) -> str:
    """A line's words and size, which tells a title from the running head that repeats it."""
    words = re.sub(r"\d+", "", line.text).strip()
    return words and f"{line.height:.0f} {words}"


def _without_edges(page: list[_Line], running: dict[str, str]) -> Iterator[_Line]:
    for at, line in enumerate(page):
        if at not in (0, len(page) - 1) or not (line.text.isdigit() or _wording(line) in running):
            yield line


def _paragraphs(lines: list[_Line]) -> list[list[_Line]]:
    groups: list[list[_Line]] = []
    for line in lines:
        if not groups or _parts(groups[-1][-1], line):
            groups.append([])
        groups[-1].append(line)
    return groups


def _parts(above: _Line, below: _Line) -> bool:
    """Whether a paragraph ends between two lines."""
    if max(above.height, below.height) > 1.15 * min(above.height, below.height):
        return not below.text[0].islower()
    drop = above.last_baseline - below.first_baseline
    if 0 < drop < 1.6 * below.height:
        return False
    # After a gap, or in a new column or page, only a sentence in full flow goes on.
    flowing = len(above.text) > 40 and (above.text[-1].isalpha() or above.text[-1] == ",")
    return not flowing
