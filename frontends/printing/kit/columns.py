"""Text in two columns, and an estimate of the room that it takes, since a page without scripts cannot measure it."""

import html
import math
import re
from collections.abc import Iterator

from scnc.dsl.diagnostics import display_width
from scnc.frontends.printing.rulebook.page import tag

SIZES = [size / 4 for size in range(44, 29, -1)]  # In points, from the largest.
_POINT, _COLUMN = 25.4 / 72, 88.0  # In millimetres.
_LETTER, _LEADING = 0.41, 1.25  # In ems. The type is Times, which has the same widths on every system.
_LINES_ABOVE = 3  # The heading and the line that stay with a table.
_WIDE = 8  # A table with this many columns runs across the page, as in kit.css.


def set_in_columns(head: str, written: str, size: float) -> str:
    # The rules have the same cases, and links lead there.
    body = re.sub(' id="(case|chapter)-[^"]*"', "", head + tag("div", written, class_="columns"))
    return tag("div", body, class_="text summary", style=f"font-size:{size}pt")


def height(written: str, size: float) -> float:
    """In millimetres of one column."""
    em = size * _POINT
    letters = _COLUMN / (em * _LETTER)
    written = re.sub("<svg.*?</svg>", "", written, flags=re.DOTALL)
    tables = re.findall("<table.*?</table>", written, flags=re.DOTALL)
    running = re.sub("<table.*?</table>", "", written, flags=re.DOTALL)
    lines = sum(_lines(running, letters * 0.96)) + 0.3 * running.count('class="case') + 0.9 * running.count("<h")
    return (lines + sum(_table_lines(table, letters) for table in tables)) * em * _LEADING


def depth(written: str, size: float) -> float:
    """In millimetres, the most that the longer of two columns takes. A short table goes whole into one of them."""
    total = height(written, size)
    tables = re.findall('<table class="[^"]*short.*?</table>', written, flags=re.DOTALL)
    whole = max((height(table, size) + _LINES_ABOVE * size * _POINT * _LEADING for table in tables), default=0)
    return min(total, (total + whole) / 2)


def _lines(written: str, letters: float) -> Iterator[int]:
    return (math.ceil(_length(block) / letters) for block in re.split(r"<(?:p|li|h\d|small)\b[^>]*>", written))


def _length(written: str) -> int:
    return display_width(html.unescape(re.sub("<[^>]*>", "", written)).strip())


def _table_lines(table: str, letters: float) -> float:
    rows = [re.findall("<t[dh][ >].*?</t[dh]>", row, flags=re.DOTALL) for row in table.split("<tr")[1:]]
    columns = max(map(len, rows), default=0)
    widths = [max(_length(row[column]) for row in rows if column < len(row)) + 1 for column in range(columns)]
    spread = 2 if columns >= _WIDE else 1
    room = max(spread * letters / 0.92 - 2 * columns, columns)
    # A browser takes room from the widest columns first.
    widest = max(widths, default=1)
    while sum(min(width, widest) for width in widths) > room:
        widest -= 1
    heights = (max((sum(_lines(cell, widest * 0.95)) for cell in row), default=1) for row in rows)
    return spread * (1 + sum(max(height, 1) * 0.95 + 0.38 for height in heights))
