"""Office's zip packages, and the cells of an Excel workbook."""

import warnings
from io import BytesIO
from itertools import islice
from zipfile import ZipFile

from corder.base.errors import UnreadableError
from corder.crawler.readers.formats import LARGEST_UNPACKED

# Office wraps an encrypted file in an older container, with a stream of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")

Grid = list[list[str]]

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
