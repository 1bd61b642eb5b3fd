"""Paints terrain and heights, and lays marks."""

from collections.abc import Set

from scnc.compiler.tools.maps import HOLE
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import lines, strokes
from scnc.frontends.authoring.painting.areas import Areas
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, lines_of
from scnc.frontends.authoring.painting.grids import BLANK, Grid, Legend


def paint_terrain(canvas: Canvas, stroke: strokes.Terrain) -> None:
    # A line such as `terrain Hills at Wood` may take up hexes that the first pass paints.
    for _ in range(2):
        board = canvas.opened(stroke.board)
        terrain, present = canvas.feature(board.module, stroke.terrain, "terrain"), canvas.model.board.terrain
        spaces = {space for space in canvas.cells(board, stroke.spaces) if present[space] != terrain.index}
        if not spaces:
            return
        fill = next(iter(board.lines(syntax.Fill)), None)
        is_in_lists = fill is not None and bool(_paint_lines(board, "terrain"))
        host = _host(canvas, board, "terrain", stroke.terrain, spaces) if is_in_lists else None
        _take_out(canvas, "terrain", spaces, but=host)
        if board.is_boxes:
            _paint_boxes(canvas, board, stroke.terrain, spaces)
        elif not (fill and is_in_lists):
            draw(canvas, board, stroke.terrain, spaces)
        elif host or fill.terrain.text != stroke.terrain:
            _put_in(canvas, board, "terrain", stroke.terrain, spaces, host)
        canvas.commit()


def draw(canvas: Canvas, board: Board, terrain: str | None, spaces: Set[int]) -> None:
    """Into the map's grid, which takes the place of a `fill`. No terrain is a hole."""
    legend, fill = Legend(canvas.model, board), next(iter(board.lines(syntax.Fill)), None)
    grid = Grid(canvas, board, "map", legend.symbol(fill.terrain.text) if fill else BLANK)
    symbol = legend.symbol(terrain) if terrain else HOLE
    for space in spaces:
        grid[space] = symbol
    _match_holes(canvas, board, spaces, is_hole=terrain is None)
    canvas.edit(*legend.edits())
    if fill is None:
        grid.write()
    else:
        canvas.edit(*lines.rewritten(fill, [grid.text()] if legend.node else [legend.text(), "", grid.text()]))


def _match_holes(canvas: Canvas, board: Board, spaces: Set[int], is_hole: bool) -> None:
    """The other grids show the map's holes too, and a hex that is drawn anew starts bare in them."""
    changed = spaces if is_hole else {space for space in spaces if not canvas.model.board.terrain[space]}
    for role in filter(board.drawing, ("elevation", "regions") if changed else ()):
        grid = Grid(canvas, board, role)
        for space in changed:
            grid[space] = HOLE if is_hole else BLANK
        grid.write()


def _paint_boxes(canvas: Canvas, board: Board, terrain: str, spaces: Set[int]) -> None:
    for space, box in zip(board.layer.spaces, board.lines(syntax.Box), strict=True):
        if space in spaces and box.terrain:
            canvas.edit(Edit(box.terrain.span, terrain))
        elif space in spaces:
            end = (box.title or box.name).span.end
            canvas.edit(Edit(Span(box.span.source, end, end), f": {terrain}"))


def paint_heights(canvas: Canvas, stroke: strokes.Heights) -> None:
    board = canvas.opened(stroke.board)
    if board.is_boxes:
        raise Refusal("Only a board of hexes has heights", board.node.name.span)
    grid = Grid(canvas, board, "elevation")
    for space in canvas.spaces(board, stroke.spaces):
        if canvas.model.board.elevation[space] != stroke.height:
            grid[space] = str(stroke.height or BLANK)
    grid.write()


def lay_marks(canvas: Canvas, stroke: strokes.Marks) -> None:
    board = canvas.opened(stroke.board)
    mark = canvas.feature(board.module, stroke.mark, "mark")
    marked = {space for space, feature in canvas.model.board.marks if feature == mark.index}
    if spaces := canvas.spaces(board, stroke.spaces) - marked:
        _put_in(canvas, board, "mark", stroke.mark, spaces, _host(canvas, board, "mark", stroke.mark, spaces))


def erase_marks(canvas: Canvas, stroke: strokes.EraseMarks) -> None:
    spaces = canvas.spaces(canvas.board(stroke.board), stroke.spaces)
    for board, line in lines_of(canvas.model, syntax.Paint):
        if line.role == "mark" and line.feature.text in stroke.names:
            _shrink(canvas, Areas(canvas.model, board), line, spaces)


def _paint_lines(board: Board, role: str) -> list[syntax.Paint]:
    return [line for line in board.lines(syntax.Paint) if line.role == role]


def _host(canvas: Canvas, board: Board, role: str, feature: str, spaces: Set[int]) -> syntax.Paint | None:
    """The line of a terrain or a mark that can take more spaces."""
    areas = Areas(canvas.model, board)
    own = (line for line in _paint_lines(board, role) if line.feature.text == feature)
    return next((line for line in own if not areas.rule_against(line.area, spaces)), None)


def _put_in(canvas: Canvas, board: Board, role: str, name: str, spaces: Set[int], host: syntax.Paint | None) -> None:
    areas = Areas(canvas.model, board)
    if host:
        canvas.edit(*lines.reworded(host, host.area.span, areas.changed(host.area, add=spaces)))
    else:
        canvas.add_line(board, f"{role} {name} at {areas.written(spaces)}", _paint_lines(board, role))


def _take_out(canvas: Canvas, role: str, spaces: Set[int], but: syntax.Paint | None) -> None:
    for board, line in lines_of(canvas.model, syntax.Paint):
        if line.role == role and line is not but:
            _shrink(canvas, Areas(canvas.model, board), line, spaces)


def _shrink(canvas: Canvas, areas: Areas, line: syntax.Paint, spaces: Set[int]) -> None:
    present = areas.spaces(line.area)
    if present <= spaces:
        canvas.edit(*lines.rewritten(line, []))
    elif present & spaces:
        canvas.edit(*lines.reworded(line, line.area.span, areas.changed(line.area, remove=present & spaces)))
