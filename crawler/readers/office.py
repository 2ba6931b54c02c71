"""Office's zip packages with their parts and properties, and the cells of an Excel workbook."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from itertools import islice, takewhile
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring

from corder.base.errors import UnreadableError
from corder.crawler.documents import Block, Document
from corder.crawler.readers.authors import people_in_line, split_authors
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.formats import LARGEST_UNPACKED
from corder.crawler.readers.plain import title_of
from corder.text.cleaning import tidy

# Office wraps an encrypted file in an older container, with a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")

Grid = list[list[str]]

# Word writes up to about a thousand tags for a page.
_MOST_TAGS = 3_000_000
_TITLE_SLIDE = 5
"""Blocks."""
# Excel's own limit on rows, and far more columns than a list has.
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 256


def open_package(body: bytes) -> ZipFile:
    """The archive, checked for size. No part ever yields more bytes than it declares."""
    if not body.startswith(b"PK") and _ENCRYPTED in body:
        raise UnreadableError("password-protected")
    package = ZipFile(BytesIO(body))
    parts = (part for part in package.infolist() if part.filename.endswith((".xml", ".rels")))
    if sum(part.file_size for part in parts) > LARGEST_UNPACKED:
        raise UnreadableError("too large")
    return package


def part(package: ZipFile, name: str) -> Element:
    if name not in package.NameToInfo:
        return Element("absent")
    if not name.endswith((".xml", ".rels")) or (xml := package.read(name)).count(b"<") > _MOST_TAGS:
        raise UnreadableError("too large")
    return fromstring(xml)


def attribute(element: Element | None, name: str) -> str:
    """An attribute, by its local name: Strict and Transitional files differ in namespaces."""
    given = element.items() if element is not None else ()
    return next((value for key, value in given if key.endswith("}" + name)), "")


def targets(package: ZipFile, name: str) -> dict[str, str]:
    """What a part refers to, by the id of the reference."""
    folder, _, file = name.rpartition("/")
    relationships = part(package, f"{folder}/_rels/{file}.rels")
    return {link.get("Id", ""): link.get("Target", "") for link in relationships}


def office_document(
    markup: str, properties: Element, url: str, is_slides: bool = False
) -> Document:
    """The document with this HTML, and with Office's or OpenDocument's properties."""
    from corder.crawler.readers.html_blocks import blocks_of_markup

    def first(*names: str) -> str:
        return next(filter(None, (properties.findtext(f".//{{*}}{n}") for n in names)), "")

    blocks, stated = blocks_of_markup(markup, url), tidy(first("title"))
    # A presentation's stated title is mostly its template's.
    title = (title_of(blocks) or stated) if is_slides else (stated or title_of(blocks))
    return Document(
        blocks,
        title=title,
        date=sure_date(first("created", "creation-date")),
        authors=_presenters(blocks) if is_slides else (),
        metadata_authors=split_authors([first("initial-creator", "creator")]),
    )


def _presenters(blocks: Sequence[Block]) -> tuple[str, ...]:
    """The names that stand alone on a line under the first slide's title."""
    under = takewhile(lambda block: not block.level, blocks[1:_TITLE_SLIDE])
    lines = (line for block in under for line in block.text.split("\n"))
    return next(filter(None, map(people_in_line, lines)), ()) if blocks and blocks[0].level else ()


def sheets(body: bytes) -> list[Grid]:
    """The visible sheets, with each formula's last value."""
    try:
        open_package(body)
        with warnings.catch_warnings(action="ignore"):  # They concern styles and extensions.
            return _grids(body)
    except UnreadableError as error:
        raise UnreadableError(f"it is {error}. Save the sheet as CSV.") from error
    except Exception as error:
        raise UnreadableError("it is no Excel workbook. Save it again as .xlsx or CSV.") from error


def _grids(body: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    grids = []
    for sheet in load_workbook(BytesIO(body), read_only=True, data_only=True).worksheets:
        if sheet.sheet_state == "visible":
            # Some programs record a wrong size, which would hide rows.
            sheet.reset_dimensions()
            rows = islice(sheet.iter_rows(values_only=True), _MOST_ROWS)
            grids.append([[_text(cell) for cell in row[:_MOST_COLUMNS]] for row in rows])
    return grids


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)
