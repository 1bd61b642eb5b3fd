"""Finds the table in a spreadsheet, whatever its separator and whatever stands around it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.writing import folded, words_of

KIND_HEADINGS = ("kind", "name", "unit", "piece", "creature", "unitname", "title", "designation", "model")
BACK_WORDS = ("back", "reduced", "reverse", "flipped", "flip", "depleted")
_SEPARATORS = ",;\t|"
MOST_CELLS = 500_000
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


class Sheet(NamedTuple):
    """A heading, and the rows under it that are not empty. All are of one length."""

    heading: Row
    rows: list[Row]

    def place_of(self, titles: Iterable[str]) -> int | None:
        """The column with the first of these headings that it has."""
        own = list(map(folded, self.heading.cells))
        return next((own.index(title) for title in titles if title in own), None)


def tidy_row(line: int, cells: Iterable[str]) -> Row:
    return Row(line, [" ".join(cell.replace("\u200b", "").replace("\ufeff", "").split()) for cell in cells])


def csv_rows(text: str) -> list[Row]:
    """The rows that are not empty."""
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
    return rows


def find_table(rows: list[Row], job: Job) -> Sheet:
    place = _heading_place(rows)
    width = max(column for row in rows[place:] for column, cell in enumerate(row.cells, 1) if cell)
    if width * len(rows) > MOST_CELLS:
        raise Unreadable(f"the table has {len(rows):,} rows and {width:,} columns. The limit is {MOST_CELLS:,} cells")
    heading, *body = (Row(row.line, row.cells[:width] + [""] * (width - len(row.cells))) for row in rows[place:])
    if not body:
        raise Unreadable(f"there are no rows under the heading ({heading.shown[:80]})")
    above = rows[:place]
    if above and any(folded(cell) in BACK_WORDS for cell in above[-1].cells[1:]):
        heading = _under_spans(above.pop(), heading)
    for row in above:
        job.leave_out("what stands above the heading", row.shown)
    return Sheet(heading, body)


def _under_spans(spans: Row, heading: Row) -> Row:
    """A heading in two rows, where `Back` stands over columns that the front has too."""
    cells, span = list[str](), ""
    for place, title in enumerate(heading.cells):
        span = "".join(spans.cells[place : place + 1]) or span
        is_back = folded(span) in BACK_WORDS and words_of(title) and title in cells
        cells.append(f"{span} {title}" if is_back else title)
    return Row(heading.line, cells)


def _rows(text: str, separator: str) -> tuple[list[Row], str | None]:
    """The rows that are not empty, and what stopped the reading."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=separator != " ")
    rows, line = list[Row](), 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                return rows, None if cells == [_END] else f"line {line}: a quotation mark is never closed"
            row = tidy_row(line, cells)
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
