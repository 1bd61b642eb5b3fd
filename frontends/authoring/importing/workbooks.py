"""Reads the sheets of an Excel workbook as rows of text."""

import io
import warnings
import zipfile

import openpyxl

from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.importing.sheets import MOST_CELLS, Row, tidy_row

_MOST_UNPACKED = 50_000_000


def read_workbook(data: bytes, job: Job) -> dict[str, list[Row]]:
    """The visible sheets that are not empty, by name."""
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _MOST_UNPACKED:
        raise Unreadable(f"it unpacks to more than the limit of {_MOST_UNPACKED:,} bytes")
    try:
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            results, formulas = _cells(data, as_results=True), _cells(data, as_results=False)
    except Unreadable:
        raise
    except Exception as error:  # openpyxl lets through whatever its parts raise.
        raise Unreadable(f"this workbook is damaged ({error}). Save it again from the spreadsheet") from None
    sheets = {}
    for name, table in results.items():
        for line, (cells, written) in enumerate(zip(table, formulas[name], strict=True), 1):
            if any(cell is None and str(formula).startswith("=") for cell, formula in zip(cells, written, strict=True)):
                job.leave_out("formulas that have no result stored", f"{name}, line {line}")
        rows = (tidy_row(line, map(_text, cells)) for line, cells in enumerate(table, 1))
        sheets[name] = [row for row in rows if row.filled]
    if not any(sheets.values()):
        raise Unreadable("the workbook is empty")
    return {name: rows for name, rows in sheets.items() if rows}


def _cells(data: bytes, as_results: bool) -> dict[str, list[tuple[object, ...]]]:
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=as_results)
    sheets: dict[str, list[tuple[object, ...]]] = {}
    for sheet in (sheet for sheet in book.worksheets if sheet.sheet_state == "visible"):
        sheet.reset_dimensions()  # Some programs store a wrong size.
        rows = sheets[sheet.title] = []
        count = 0
        for cells in sheet.iter_rows(values_only=True):
            rows.append(cells)
            count += len(cells)
            if count > MOST_CELLS:
                raise Unreadable(f"the sheet {sheet.title} has too many cells. The limit is {MOST_CELLS:,}")
    return sheets


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.15g}"
    return str(value)
