"""Lines up what is written in columns: tables, legends and drawn grids."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from scnc.dsl.diagnostics import display_width

CELL = re.compile(r"[^\s\u200b\ufeff]+")
# One long cell must not stretch every other, or a small file could become a huge one.
_WIDEST_GRID_CELL, _WIDEST_COLUMN = 12, 120


def pad(text: str, width: int) -> str:
    return text + " " * (width - display_width(text))


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [
        max((width for width in map(display_width, column) if width <= _WIDEST_COLUMN), default=0)
        for column in zip_longest(*rows, fillvalue="")
    ]


def table_lines(rows: Sequence[Sequence[str] | None]) -> list[str]:
    """None stands for a rule, such as the one that Markdown draws under a heading."""
    widths = _widths([row for row in rows if row is not None])
    rule = "|" + "".join("-" * (width + 2) + "|" for width in widths)
    return [rule if row is None else _table_row(row, widths) for row in rows]


def _table_row(cells: Sequence[str], widths: Sequence[int]) -> str:
    return "|" + "".join(f" {cell} |" for cell in map(pad, cells, widths))


def grid_rows(text: str) -> list[list[str]]:
    return [cells for line in text.split("\n") if (cells := CELL.findall(line))]


def legend_lines(rows: Sequence[Sequence[str]]) -> list[str]:
    pairs = [[" ".join(row[place : place + 2]) for place in range(0, len(row), 2)] for row in rows]
    widths = _widths(pairs)
    return ["   ".join(map(pad, row, widths)).rstrip(" ") for row in pairs]


def grid_lines(rows: Sequence[Sequence[str]], shifted: int | None, numeric: bool) -> list[str]:
    """Rows whose parity is `shifted` are drawn half a cell to the right, as they lie on a pointy map."""
    width = min(_WIDEST_GRID_CELL, max((display_width(cell) for row in rows for cell in row), default=0))
    half_a_cell = " " * ((width + 1) // 2)
    lines = []
    for number, row in enumerate(rows):
        cells = [cell.rjust(width) if numeric else pad(cell, width) for cell in row]
        indent = half_a_cell if number % 2 == shifted else ""
        lines.append(indent + " ".join(cells).rstrip(" "))
    return lines
