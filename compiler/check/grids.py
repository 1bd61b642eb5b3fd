"""Reads the drawn grids of a board, and its legend, into symbols."""

import re
from typing import NamedTuple

from scnc.compiler.model import Model
from scnc.compiler.types import counted
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.source import Span

HOLE = "_"
_CELL = re.compile(r"[^\s\u200b\ufeff]+")
# A word processor turns a lone hyphen into a dash, and three dots into one character.
_LOOKALIKES = str.maketrans({"–": "-", "—": "-", "“": '"', "”": '"', "‘": "'", "’": "'"})
Cell = tuple[str, int]  # A symbol, and its offset in the file.


class Cells(NamedTuple):
    columns: int
    rows: int
    cells: list[Cell]  # Column by column.


def span_of(near: syntax.Node, symbol: str, offset: int) -> Span:
    return Span(near.span.source, offset, offset + len(symbol))


def _words(text: str, offset: int) -> list[Cell]:
    return [(match[0], offset + match.start()) for match in _CELL.finditer(text.translate(_LOOKALIKES))]


def cells_of(model: Model, grid: syntax.Grid, noun: str, board: Span, columns: int = 0) -> Cells:
    """Unless `columns` is given, the grid is as wide as most of its rows."""
    if len(grid.text.split(None, model.limits.spaces)) > model.limits.spaces:
        raise Mistake("too-large", f"This map has more than the limit of {model.limits.spaces:,} spaces", board)
    rows = [
        cells for line in re.finditer("[^\n]+", grid.text) if (cells := _words(line[0], grid.span.start + line.start()))
    ]
    widths = [len(row) for row in rows]
    columns = columns or max(dict.fromkeys(widths), key=widths.count, default=0)
    if not columns:
        raise Mistake("board-shape", "This map has no spaces", grid.span)
    for number, row in enumerate(rows, 1):
        if len(row) != columns:
            span = Span(grid.span.source, row[min(len(row) - 1, columns)][1], row[-1][1] + len(row[-1][0]))
            message = f"Row {number} has {counted(len(row), noun)}, but the map is {columns} wide"
            help = f"Put a space between {'hexes' if noun == 'hex' else 'cells'}, and {HOLE} where there is none."
            raise Mistake("ragged-map", message, span, help)
    return Cells(columns, len(rows), [row[column] for column in range(columns) for row in rows])


def legend_entries(model: Model, legend: syntax.Grid) -> list[tuple[str, syntax.Name]]:
    """Each symbol, and the name that it stands for."""
    words, entries = _words(legend.text, legend.span.start), {}
    if len(words) % 2:
        raise Mistake(
            "map-symbol",
            "A legend is pairs of a symbol and a terrain, and one is left over",
            span_of(legend, *words[-1]),
            "For example: legend { . Open   ~ Water }",
        )
    for (symbol, offset), (name, name_offset) in zip(words[::2], words[1::2], strict=True):
        with model.reporting():
            if symbol in entries or symbol == HOLE:
                span = span_of(legend, symbol, offset)
                raise Mistake("map-symbol", f"The symbol {symbol} already has a meaning", span)
            entries[symbol] = syntax.Name(span_of(legend, name, name_offset), name)
    return list(entries.items())
