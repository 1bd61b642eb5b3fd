"""Writes the drawn grids of a board, and its legend."""

import itertools
import string
from collections.abc import Iterable, Iterator, Mapping, Sequence

import attrs

from scnc.compiler.tools.maps import HOLE, cells_of, describe_map, legend_entries
from scnc.compiler.tools.model import Member, Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit, display_width
from scnc.dsl.formatter import columns
from scnc.dsl.formatter.lines import PAGE_WIDTH
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import lines
from scnc.frontends.authoring.painting.canvas import Board, Canvas
from scnc.frontends.drawing.styles import looks
from scnc.runtime.engine.geometry import Layer

BLANK = "."
_PAIRS_IN_A_ROW = 6
_ORDER = ("legend", "map", "elevation", "regions")


def drawn(role: str, rows: Sequence[Sequence[str]], shifted: int | None = None) -> str:
    """The whole statement. Rows whose parity is `shifted` stand half a cell to the right."""
    return _block(role, columns.grid_lines(rows, shifted if len(rows) > 1 else None, numeric=role == "elevation"))


def _block(role: str, rows: Iterable[str]) -> str:
    return f"{role} {{\n" + "".join(f"{lines.INDENT}{row}\n" for row in rows) + "}"


def unused_symbol(taken: Iterable[str], name: str, preferred: str = "") -> str:
    """One character, from the name if it can be. Past the alphabet come letters with numbers."""
    own = [letter for char in name if char.isascii() and char.isalpha() for letter in (char, char.swapcase())]
    numbered = (f"{letter}{number}" for number in itertools.count(2) for letter in string.ascii_lowercase)
    is_fit = len(preferred) == 1 and not preferred.isspace() and preferred not in "{}–—“”‘’"
    choices = itertools.chain([preferred] if is_fit else [], own, string.ascii_letters, string.digits, numbered)
    used = {HOLE, *taken}
    return next(symbol for symbol in choices if symbol not in used)


class Grid:
    """The symbols of one grid, column by column. One that the board lacks starts as `blank`, with the map's holes."""

    def __init__(self, canvas: Canvas, board: Board, role: str, blank: str = BLANK) -> None:
        self.canvas, self.board, self.role, self.node = canvas, board, role, board.drawing(role)
        self._as_read: list[tuple[str, int]] = []
        if self.node:
            self.columns, self.rows, self._as_read = cells_of(canvas.model, self.node.grid, "hex", board.node.span)
            self.symbols = [symbol for symbol, _ in self._as_read]
        else:
            self.columns, self.rows, terrain = board.layer.columns, board.layer.rows, canvas.model.board.terrain
            self.symbols = [blank if terrain[space] else HOLE for space in board.layer.spaces]

    def __getitem__(self, space: int) -> str:
        return self.symbols[space - self.board.layer.first]

    def __setitem__(self, space: int, symbol: str) -> None:
        self.symbols[space - self.board.layer.first] = symbol

    def is_blank(self) -> bool:
        return set(self.symbols) <= {BLANK, HOLE}

    def text(self) -> str:
        """The whole statement."""
        return self.resized(attrs.evolve(self.board.layer, columns=self.columns, rows=self.rows), 0, 0, BLANK)

    def resized(self, layer: Layer, left: int, top: int, blank: str) -> str:
        """The whole statement for another layer, in which its first cell is at `left`, `top`."""

        def symbol(column: int, row: int) -> str:
            is_inside = 0 <= column < self.columns and 0 <= row < self.rows
            return self.symbols[column * self.rows + row] if is_inside else blank

        rows = [[symbol(column - left, row - top) for column in range(layer.columns)] for row in range(layer.rows)]
        return drawn(self.role, rows, layer.shifted if layer.shape == "pointy" else None)

    def write(self) -> None:
        """Only the cells that differ. Heights and regions have a grid only while it holds something."""
        is_needless = self.role != "map" and self.is_blank()
        if self.node is None:
            if not is_needless:
                self.canvas.edit(lines.after(self._line_above(), self.text(), apart=True))
            return
        edits = list(self._edits(self.node))
        self.canvas.edit(*(lines.rewritten(self.node, []) if edits and is_needless else edits))

    def _edits(self, node: syntax.Drawing) -> Iterator[Edit]:
        for symbol, (old, offset) in zip(self.symbols, self._as_read, strict=True):
            if symbol != old:
                yield Edit(Span(node.span.source, offset, offset + len(old)), symbol)

    def _line_above(self) -> syntax.Node:
        earlier = _ORDER[: _ORDER.index(self.role)]
        grids = [item for item in self.board.lines(syntax.Drawing) if item.role in earlier]
        return max([*grids, *self.board.lines(syntax.Fill)], key=lambda item: item.span.start)


class Legend:
    """What the symbols of a board's map stand for."""

    def __init__(self, model: Model, board: Board) -> None:
        self.model, self.board, self.node = model, board, board.drawing("legend")
        self.names: dict[str, str] = {}
        if self.node:
            self.names = {symbol: name.text for symbol, name in legend_entries(model, self.node.grid)}
        elif board.drawing("map"):
            self.names = {BLANK: "Open"}
        self._as_read = dict(self.names)

    def symbol(self, name: str) -> str:
        """That of a terrain or a box, which is added if it has none."""
        found = next((symbol for symbol, meaning in self.names.items() if meaning == name), None)
        if found is None:
            member = self.board.module.visible.get(name)
            taken = [*self.names, BLANK] if self.board.is_boxes else self.names
            found = unused_symbol(taken, name, look_of(self.model, member) if isinstance(member, Member) else "")
            self.names[found] = name
        return found

    def text(self) -> str:
        return legend_text(self.names, self._pairs_in_a_row())

    def _pairs_in_a_row(self) -> int:
        rows = columns.grid_rows(self.node.grid.text) if self.node else []
        return max(len(row) + 1 for row in rows) // 2 if len(rows) > 1 else 0

    def edits(self) -> list[Edit]:
        if self.names == self._as_read:
            return []
        if self.node:
            return lines.rewritten(self.node, [self.text()])
        return [lines.before(item, self.text(), apart=True) for item in [self.board.drawing("map")] if item]


def look_of(model: Model, terrain: Member) -> str:
    """The symbol that it is drawn with. If it declares none, any other in a legend would change its look."""
    return terrain.details.get("symbol") or looks(describe_map(model))[terrain.name].symbol


def legend_text(names: Mapping[str, str], pairs_in_a_row: int = 0) -> str:
    """On one line if that fits, unless it is in rows already."""
    words = [word for pair in names.items() for word in pair]
    line = f"legend {{ {columns.legend_lines([words])[0]} }}"
    if not pairs_in_a_row and len(lines.INDENT) + display_width(line) <= PAGE_WIDTH:
        return line
    width = 2 * (pairs_in_a_row or _PAIRS_IN_A_ROW)
    return _block(
        "legend", columns.legend_lines([words[start : start + width] for start in range(0, len(words), width)])
    )
