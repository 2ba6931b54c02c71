"""PDF files. Paragraphs, headings and running heads are told from the places and sizes of lines."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from threading import Lock

import pypdfium2 as pdfium

from corder.base.errors import UnreadableError
from corder.base.files import LARGEST_FILE
from corder.crawler.documents import Block, Document, Fetched
from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.pdf_lines import Line, PageLines
from corder.crawler.readers.plain import paragraphs, title_of
from corder.text.cleaning import tidy

MOST_PAGES = 10_000

_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
_FILE_NAME = re.compile(r"^Microsoft \w+ - |\.[a-z]{3,4}$|^untitled", re.IGNORECASE)
# PDFium is not thread-safe, and a cluster's worker may have several threads.
_pdfium_lock = Lock()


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


def _pages(pdf: pdfium.PdfDocument) -> Iterator[list[Line]]:
    characters = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as page:
            text = page.get_textpage()
            characters += text.count_chars()
            if characters > LARGEST_FILE or len(pdf) > MOST_PAGES:
                raise UnreadableError("too large")
            yield PageLines(text).lines()


def _blocks(pages: list[list[Line]]) -> Iterator[Block]:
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


def _heading(lines: list[Line]) -> str:
    """A heading's text. Long lines were wrapped, but short ones may be authors and stay apart."""
    return "".join(line.text + (" " if len(line.text) > 30 else "\n") for line in lines)[:-1]


def _running_heads(pages: list[list[Line]]) -> dict[str, str]:
    """The lines that top or end most pages, by their wording without numbers."""
    edges = [{_wording(line): line.text for line in page[:1] + page[-1:]} for page in pages]
    counts = Counter(wording for page in edges for wording in page)
    often = max(3, len(pages) // 3)
    return {key: text for page in edges for key, text in page.items() if counts[key] >= often}


def _wording(line: Line) -> str:
    """A line's words and size, which tells a title from the running head that repeats it."""
    words = re.sub(r"\d+", "", line.text).strip()
    return words and f"{line.height:.0f} {words}"


def _without_edges(page: list[Line], running: dict[str, str]) -> Iterator[Line]:
    for at, line in enumerate(page):
        if at not in (0, len(page) - 1) or not (line.text.isdigit() or _wording(line) in running):
            yield line


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    groups: list[list[Line]] = []
    for line in lines:
        if not groups or _parts(groups[-1][-1], line):
            groups.append([])
        groups[-1].append(line)
    return groups


def _parts(above: Line, below: Line) -> bool:
    """Whether a paragraph ends between two lines."""
    if max(above.height, below.height) > 1.15 * min(above.height, below.height):
        return not below.text[0].islower()
    drop = above.last_baseline - below.first_baseline
    if 0 < drop < 1.6 * below.height:
        return False
    # After a gap, or in a new column or page, only a sentence in full flow goes on.
    flowing = len(above.text) > 40 and (above.text[-1].isalpha() or above.text[-1] == ",")
    return not flowing
