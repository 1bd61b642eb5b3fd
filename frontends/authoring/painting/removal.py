"""Takes spaces off the map, with all that the boards say of them. What the rules say is the designer's to change."""

from collections.abc import Set

from scnc.dsl import syntax
from scnc.frontends.authoring.painting import boxes, ground, hexsides, lines, links, pictures, strokes
from scnc.frontends.authoring.painting.areas import Areas
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, lines_of
from scnc.frontends.authoring.painting.regions import remove_region


def remove(canvas: Canvas, stroke: strokes.Remove) -> None:
    board = canvas.opened(stroke.board)
    if not (lost := canvas.spaces(board, stroke.spaces)):
        return
    forget(canvas, board, lost)
    if board.is_boxes:
        boxes.remove_boxes(canvas, board, lost)
    else:
        ground.draw(canvas, board, None, lost)


def forget(canvas: Canvas, board: Board, lost: Set[int], edges_move: bool = False) -> None:
    """Rewrites every line of a board that names one of these spaces, or has nothing else."""
    model = canvas.model
    if lost >= set(model.geometry.spaces(board.layer)):
        raise Refusal(
            "That would leave nothing of this board. To be rid of it, delete its lines.", board.node.name.span
        )
    pictures.move_pins(canvas, board, lost)
    for owner, line in lines_of(model, syntax.Node):
        areas = Areas(model, owner, lost)
        if isinstance(line, syntax.Link):
            _forget_in_link(canvas, areas, line)
        elif owner and isinstance(line, syntax.Region | syntax.Paint):
            has_edge = any(isinstance(patch, syntax.Edge) for patch in line.area.patches)
            if areas.spaces(line.area) or (edges_move and has_edge):
                _forget_in_area(canvas, areas, line, line.area)
            elif isinstance(line, syntax.Region):
                remove_region(canvas, owner, line)
            else:
                canvas.edit(*lines.rewritten(line, []))
    for owner, side_line, given in hexsides.side_lines(model):
        _forget_in_sides(canvas, Areas(model, owner, lost), side_line, given)


def _forget_in_area(canvas: Canvas, areas: Areas, line: syntax.Node, area: syntax.Area) -> None:
    if areas.names_lost(area):
        canvas.edit(*lines.reworded(line, area.span, areas.changed(area)))


def _forget_in_link(canvas: Canvas, areas: Areas, line: syntax.Link) -> None:
    ends = [line.start.area, *(hop.end.area for hop in line.hops)]
    if any(areas.names_lost(end) or not areas.spaces(end) for end in ends):
        canvas.edit(*lines.rewritten(line, links.without(areas, line, lambda *_: False)))


def _forget_in_sides(canvas: Canvas, areas: Areas, line: hexsides.SideLine, given: list[tuple[int, int]]) -> None:
    gone = {side for side in given if not areas.lost.isdisjoint(side)}
    parts = hexsides.areas_in(line)
    follows = not (hexsides.is_road(line) or isinstance(line, syntax.SideFacing) or all(map(areas.is_plain, parts)))
    if gone and (gone == set(given) or not follows):
        canvas.edit(*lines.rewritten(line, hexsides.without(areas, line, given, gone)))
    else:
        for area in parts:
            _forget_in_area(canvas, areas, line, area)
