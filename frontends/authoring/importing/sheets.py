"""Finds the table in a spreadsheet's CSV, whatever its separator and whatever stands around it."""

import csv
import io
import re
from collections import Counter
from typing import NamedTuple

from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.writing import folded

KIND_HEADINGS = ("kind", "name", "unit", "piece", "creature", "unitname")
_SEPARATORS = ",;\t|"
_MOST_CELLS = 500_000
_END = "\uffff\uffff"  # A last line of our own, which an open quotation would swallow.


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def shown(self) -> str:
        return f"line {self.line}: {', '.join(self.filled)}"


def read_sheet(text: str, job: Job) -> tuple[Row, list[Row]]:
    """The heading, and the rows under it that are not empty. All are of one length."""
    if "\0" in text:
        raise Unreadable("this is not a text file. In the spreadsheet, choose Save As and then CSV")
    declared = re.match(r'"?sep=(.)"?[^\S\n]*\n', text, re.IGNORECASE)
    separators = _SEPARATORS
    if declared:
        text, separators = "\n" + text[declared.end() :], declared[1]
    readings = [_rows(text, separator) for separator in separators]
    rows, fault = max(readings, key=lambda reading: _regularity(reading[0]))
    if fault or not rows:
        raise Unreadable(fault or "the file is empty")
    place = _heading_place(rows)
    for row in rows[:place]:
        job.leave_out("what stands above the heading", row.shown)
    width = max(column for row in rows[place:] for column, cell in enumerate(row.cells, 1) if cell)
    if width * len(rows) > _MOST_CELLS:
        raise Unreadable(f"the table has {len(rows):,} rows and {width:,} columns. The limit is {_MOST_CELLS:,} cells")
    heading, *body = (Row(row.line, row.cells[:width] + [""] * (width - len(row.cells))) for row in rows[place:])
    if not body:
        raise Unreadable(f"there are no rows under the heading ({heading.shown[:80]})")
    return heading, body


def _rows(text: str, separator: str) -> tuple[list[Row], str | None]:
    """The rows that are not empty, and what stopped the reading."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=separator != " ")
    rows, line = list[Row](), 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                return rows, None if cells == [_END] else f"line {line}: a quotation mark is never closed"
            row = Row(line, [" ".join(cell.replace("\u200b", "").replace("\ufeff", "").split()) for cell in cells])
            if row.filled:
                rows.append(row)
            line = reader.line_num + 1
    except csv.Error as error:
        return rows, f"line {line}: {error}"
    return rows, None


def _regularity(rows: list[Row]) -> tuple[int, int]:
    """How many rows share a length above one. The right separator gives the most."""
    lengths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return lengths.total() + max(lengths.values(), default=0), max(lengths, default=0)


def _heading_place(rows: list[Row]) -> int:
    """A title fills fewer cells than the table is wide, and a heading holds no bare numbers."""
    widest = max(len(row.filled) for row in rows)
    wide = [place for place, row in enumerate(rows) if len(row.filled) * 2 > widest]
    worded = [place for place in wide if not any(re.fullmatch(r"[-+]?[0-9.,]+", cell) for cell in rows[place].filled)]
    named = [place for place in wide if any(folded(cell) in KIND_HEADINGS for cell in rows[place].filled)]
    if named and named[0] <= wide[0] + 5:
        return named[0]
    if worded[:1] != wide[:1] and not (worded and len(rows[wide[0]].filled) < len(rows[worded[0]].filled)):
        raise Unreadable(f"line {rows[wide[0]].line}: the table needs a heading above this row, such as kind,attack")
    # Of the rows of words at the top, the fullest.
    top = [place for count, place in enumerate(worded[:5]) if place - worded[0] == count]
    return max(top, key=lambda place: len(rows[place].filled))
