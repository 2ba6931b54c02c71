"""The cells of an Excel workbook."""

import warnings
from io import BytesIO
from itertools import islice

from openpyxl import load_workbook

from corder.crawler.documents import UnreadableError
from corder.crawler.readers.office import open_package

Grid = list[list[str]]

# Excel's own limit on rows, and far more columns than a list has.
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 256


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
