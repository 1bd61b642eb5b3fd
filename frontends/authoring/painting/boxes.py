"""Adds, moves and removes boxes, and draws their outlines on a map of areas."""

from collections.abc import Iterable, Mapping, Set

from scnc.compiler.tools.maps import describe_map
from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import lines, links, strokes
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, lines_of, with_title
from scnc.frontends.authoring.painting.grids import BLANK, Grid, Legend
from scnc.frontends.authoring.painting.strokes import Cell
from scnc.frontends.drawing.positions import box_cells


def positions(model: Model, board: Board) -> dict[str, Cell]:
    """Where the boxes are written to stand. If any does not say, then where they are drawn."""
    boxes = board.lines(syntax.Box)
    written = {box.name.text: (int(box.x.text), int(box.y.text)) for box in boxes if box.x and box.y}
    if len(written) == len(boxes):
        return written
    description, names = describe_map(model), board.layer.boxes
    layer = next(layer for layer in description["layers"] if layer["name"] == board.layer.name)
    ends = ({link["from"], link["to"]} for link in description["links"])
    cells = box_cells(layer["spaces"], sorted({(min(pair), max(pair)) for pair in ends if pair <= set(names)}))
    scale = 1 if all(part == round(part) for cell in cells for part in cell) else 2
    return {name: (round(x * scale), round(y * scale)) for name, (x, y) in zip(names, cells, strict=True)}


def _board_of_boxes(canvas: Canvas, name: str) -> Board:
    board = canvas.opened(name)
    if not board.is_boxes:
        raise Refusal("Boxes need a board of their own, and this is one of hexes", board.node.name.span)
    for line in board.lines(syntax.Outlines):
        raise Refusal(f"These boxes take their shapes from {line.file.text}. Draw them there.", line.span)
    return board


def add_box(canvas: Canvas, stroke: strokes.NewBox | strokes.NewOutline) -> None:
    board, name = _board_of_boxes(canvas, stroke.board), canvas.new_name(stroke.words)
    text = f"box {with_title(name, stroke.words)}"
    if stroke.terrain:
        text += f": {canvas.feature(board.module, stroke.terrain, 'terrain').name}"
    if isinstance(stroke, strokes.NewOutline):
        _draw(canvas, board, name, stroke.cells)
    elif board.drawing("map"):
        _draw(canvas, board, name, [stroke.at])
    else:
        x, y = _stand(canvas, board, name, stroke.at)
        text += f" at {x}, {y}"
    canvas.add_line(board, text, board.lines(syntax.Box))


def move_box(canvas: Canvas, stroke: strokes.MoveBox) -> None:
    board = _board_of_boxes(canvas, stroke.board)
    canvas.cells(board, [stroke.box])
    if drawn := board.drawing("map"):
        raise Refusal("An area lies where it is drawn. Paint its outline instead.", drawn.span)
    _stand(canvas, board, stroke.box, stroke.at)


def _stand(canvas: Canvas, board: Board, name: str, at: Cell) -> Cell:
    """Positions start at 0, so a box that goes further left or up moves all the others over."""
    cells = positions(canvas.model, board)
    for other, cell in cells.items():
        if cell == at and other != name:
            raise Refusal(f"{other} stands there already")
    left, top = min(0, at[0]), min(0, at[1])
    cells = {box: (x - left, y - top) for box, (x, y) in (cells | {name: at}).items()}
    write_positions(canvas, board, cells)
    return cells[name]


def write_positions(canvas: Canvas, board: Board, cells: Mapping[str, Cell]) -> None:
    for box in board.lines(syntax.Box):
        x, y = map(str, cells[box.name.text])
        if box.x and box.y:
            canvas.edit(*(Edit(old.span, new) for old, new in ((box.x, x), (box.y, y)) if old.text != new))
        else:
            canvas.edit(Edit(Span(box.span.source, box.span.end, box.span.end), f" at {x}, {y}"))


def paint_outline(canvas: Canvas, stroke: strokes.Outline) -> None:
    board = _board_of_boxes(canvas, stroke.board)
    if stroke.name and stroke.name not in board.layer.boxes:
        canvas.feature(board.module, stroke.name, "terrain")
    _draw(canvas, board, stroke.name, stroke.cells)


def _draw(canvas: Canvas, board: Board, name: str, cells: Iterable[Cell]) -> None:
    if not board.drawing("map"):
        raise Refusal("These boxes have no drawn map", board.node.name.span)
    legend, grid = Legend(canvas.model, board), Grid(canvas, board, "map")
    symbol = legend.symbol(name) if name else _nothing(legend)
    for column, row in cells:
        if not (0 <= column < grid.columns and 0 <= row < grid.rows):
            raise Refusal("That lies outside the drawn map. Give the map a larger size first.", board.node.name.span)
        if legend.names.get(grid.symbols[column * grid.rows + row], "") != name:
            grid.symbols[column * grid.rows + row] = symbol
    canvas.edit(*legend.edits())
    grid.write()


def _nothing(legend: Legend) -> str:
    return "_" if BLANK in legend.names else BLANK


def remove_boxes(canvas: Canvas, board: Board, lost: Set[int]) -> None:
    names = {board.layer.label(space) for space in lost}
    maps = [line.span for _, line in lines_of(canvas.model, syntax.Node)]
    for box in (box for box in board.lines(syntax.Box) if box.name.text in names):
        canvas.insist_unused(board.module.declared[box], but_in=maps)
        canvas.edit(*lines.rewritten(box, []))
    for line in board.lines(syntax.Borders):
        closed = line.excepted or ()
        if len(kept := [pair for pair in closed if names.isdisjoint(links.boxes_in(pair))]) < len(closed):
            links.rewrite_borders(canvas, line, [lines.words(pair) for pair in kept])
    if board.drawing("map"):
        legend, grid = Legend(canvas.model, board), Grid(canvas, board, "map")
        grid.symbols = [_nothing(legend) if legend.names.get(symbol) in names else symbol for symbol in grid.symbols]
        legend.names = {symbol: name for symbol, name in legend.names.items() if name not in names}
        canvas.edit(*legend.edits())
        grid.write()
