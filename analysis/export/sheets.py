"""A table as CSV or XLSX, in which text stays text."""

import csv
from itertools import chain
from pathlib import Path

from corder.analysis.export.columns import xml_text
from corder.analysis.export.tables import Table
from corder.base.errors import CorderError
from corder.base.spreadsheets import as_cell

_EXCEL_ROWS, _EXCEL_COLUMNS = 1_048_576, 16_384


def write_csv(table: Table, path: Path) -> None:
    # Without the byte-order mark, Excel garbles every accent.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(as_cell, table.header))
        for row in table.rows:
            cells: list[object] = [""] * len(table.header)
            for column, value in row:
                cells[column] = as_cell(value)
            writer.writerow(cells)


def write_xlsx(table: Table, path: Path) -> None:
    from openpyxl import Workbook

    _check_size(table)
    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = table.name, "B2"
    sheet.column_dimensions["A"].width = 28
    for number, row in enumerate(chain([enumerate(table.header)], table.rows), 1):
        for column, value in row:
            cell = sheet.cell(number, column + 1)
            cell.value = xml_text(value)  # type: ignore[assignment]
            if isinstance(value, str):
                cell.data_type = "s"
            if as_cell(value) != value:
                cell.quotePrefix = True
    book.save(path)


def _check_size(table: Table) -> None:
    if table.length >= _EXCEL_ROWS or len(table.header) > _EXCEL_COLUMNS:
        raise CorderError(
            f"This table has {table.length:,} rows and {len(table.header):,} columns, and a sheet "
            f"holds {_EXCEL_ROWS:,} by {_EXCEL_COLUMNS:,}. Write a .csv file, or choose less with "
            "--type, --min-strength or --community."
        )
