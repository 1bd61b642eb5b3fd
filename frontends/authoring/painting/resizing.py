"""Gives a board a new size. Whatever was painted, and whatever names it, stays with its hex."""

import attrs

from scnc.compiler.tools.model import Model
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import labels, lines, strokes
from scnc.frontends.authoring.painting.boards import check_size, plain_ground
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, boards_by_name, is_shipped
from scnc.frontends.authoring.painting.grids import BLANK, Grid, Legend
from scnc.frontends.authoring.painting.removal import forget
from scnc.runtime.engine.geometry import Layer


def resize(canvas: Canvas, stroke: strokes.Resize) -> None:
    check_size(canvas.model, stroke.columns, stroke.rows)
    board = canvas.opened(stroke.board)
    if board.is_boxes and not board.drawing("map"):
        raise Refusal("A board of boxes has no size. Add boxes, or remove them.", board.node.name.span)
    resized = _resized(board.layer, stroke)
    if board.is_boxes:
        _move_boxes(canvas, board, stroke)
    else:
        board = _make_ready(canvas, board, resized, stroke)
    for fill in board.lines(syntax.Fill):
        canvas.edit(Edit(fill.columns.span, str(stroke.columns)), Edit(fill.rows.span, str(stroke.rows)))
    legend = Legend(canvas.model, board)
    for line in board.lines(syntax.Drawing):
        if line.role != "legend":
            is_ground = line.role == "map" and not board.is_boxes
            blank = legend.symbol(plain_ground(canvas.model, board.module, board)) if is_ground else BLANK
            text = Grid(canvas, board, line.role).resized(resized, stroke.left, stroke.top, blank)
            canvas.edit(*lines.rewritten(line, [text]))
    canvas.edit(*legend.edits())


def on_moved_edges(model: Model, old: Layer, stroke: strokes.Resize) -> list[Span]:
    """Where the designer names an edge that now runs through other hexes."""
    right, bottom = stroke.columns - old.columns - stroke.left, stroke.rows - old.rows - stroke.top
    gained = {"west": stroke.left, "north": stroke.top, "east": right, "south": bottom}
    gained["every"] = any(gained.values())
    own = (top for module in model.modules if not is_shipped(module) for top in module.parsed.declarations)
    edges = (node for top in own for node in syntax.walk(top) if isinstance(node, syntax.Edge | syntax.Rim))
    here = boards_by_name(model)[old.name].layer.spaces
    ours = (edge for edge in edges if all(space in here for space in model.board.covered.get(edge, ())))
    return [edge.span for edge in ours if gained.get(edge.side.text)]


def _resized(layer: Layer, stroke: strokes.Resize) -> Layer:
    """After an odd number of new columns, the other columns must sit lower for each hex to keep its neighbours."""
    gained = {"flat": stroke.left, "pointy": stroke.top}.get(layer.shape, 0)
    return attrs.evolve(layer, columns=stroke.columns, rows=stroke.rows, shifted=(layer.shifted + gained) % 2)


def _move_boxes(canvas: Canvas, board: Board, stroke: strokes.Resize) -> None:
    for box in board.lines(syntax.Box):
        for number, gained in ((box.x, stroke.left), (box.y, stroke.top)):
            if number and gained:
                canvas.edit(Edit(number.span, str(max(0, int(number.text) + gained))))


def _make_ready(canvas: Canvas, board: Board, resized: Layer, stroke: strokes.Resize) -> Board:
    """Clears the hexes that will go, and respells those whose labels will change."""
    layer = board.layer

    def moved(space: int) -> int:
        column, row = layer.cell(space)
        return resized.space_at(column + stroke.left, row + stroke.top)

    if lost := {space for space in canvas.model.geometry.spaces(layer) if not moved(space)}:
        forget(canvas, board, lost, edges_move=True)
    if not (stroke.moves_hexes or (layer.numbered and resized.digits != layer.digits)):
        return board
    canvas.commit()
    canvas.read_tests()
    board = canvas.board(layer.name)
    if stroke.moves_hexes:
        _insist_all_can_follow(canvas, stroke)
    for span in labels.hexes_named(canvas, board):
        if space := moved(layer.find(span.text)):
            canvas.edit(Edit(span, resized.label(space)))
        elif stroke.moves_hexes:  # Its label would pass to another hex.
            raise Refusal(f"That would cut off {span.text}, which is named here", span)
    if resized.shifted != layer.shifted:
        _swap_parity(canvas, board)
    return board


def _insist_all_can_follow(canvas: Canvas, stroke: strokes.Resize) -> None:
    for problem in canvas.compilation.diagnostics:
        if problem.severity == "error":  # The rest of its statement is unread, and may name a hex.
            raise Refusal(f"The hexes can't have new labels until this is mended: {problem.message}", problem.span)
    for word, gained, side in (("column", stroke.left, "left"), ("row", stroke.top, "top")):
        if gained and (span := _asks_for(canvas.model, word)):
            raise Refusal(f"This asks for the number of a hex's {word}, which a change at the {side} would alter", span)


def _asks_for(model: Model, attribute: str) -> Span | None:
    """A rule set from the shelf suits any map, so only the designer's own lines can count on such a number."""
    own = {module.parsed.source for module in model.modules if not is_shipped(module)}
    declared = {span for span, _ in model.references}
    names = (node.name for node in model.type_of if isinstance(node, syntax.Attribute) and node.span.source in own)
    return next((name.span for name in names if name.text == attribute and name.span not in declared), None)


def _swap_parity(canvas: Canvas, board: Board) -> None:
    """`even` is the default, and goes unsaid."""
    words = board.node.words
    kept = [word.text for word in words if word.text not in ("odd", "even")]
    whole = Span(board.node.span.source, words[0].span.start, words[-1].span.end)
    canvas.edit(Edit(whole, " ".join([*kept, "odd"] if board.layer.shifted else kept)))
