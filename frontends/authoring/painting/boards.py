"""Starts a board, and declares the terrains and the like that it is painted with."""

from collections import Counter

from scnc.compiler.tools.model import Member, Model, Module
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Edit
from scnc.dsl.parser import LANGUAGE_VERSION
from scnc.dsl.source import Span
from scnc.frontends.authoring.painting import charts, labels, lines, strokes
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal, boards_of, is_shipped, with_title
from scnc.frontends.authoring.painting.grids import BLANK, Legend, drawn, legend_text
from scnc.frontends.authoring.painting.links import end_of_the_maps
from scnc.frontends.authoring.writing import quoted


def plain_ground(model: Model, module: Module, board: Board | None = None) -> str:
    """The terrain of a new hex and of an erased one: the bare one that the map has most of, or else any bare one."""
    terrains = model.enums["Terrain"].members
    known = [one for one in terrains[1:] if one.role == "terrain" and module.visible.get(one.name) is one]
    counts = Counter(model.board.terrain[space] for space in board.layer.spaces) if board else Counter()

    def merit(terrain: Member) -> tuple[bool, int, bool]:
        is_bare = terrain.details.get("symbol") == BLANK
        is_in_legend = board is not None and is_bare and terrain.name in Legend(model, board).names.values()
        return is_in_legend, counts[terrain.index], is_bare

    return max(known, key=merit).name


def check_size(model: Model, columns: int, rows: int) -> None:
    if min(columns, rows) < 1:
        raise Refusal("A map needs at least one column and one row")
    if columns * rows > model.limits.spaces:
        raise Refusal(f"A map can have at most {model.limits.spaces:,} spaces")


def add_board(canvas: Canvas, stroke: strokes.NewBoard) -> None:
    name = canvas.new_name(stroke.words)
    check_size(canvas.model, stroke.columns, stroke.rows)
    if not canvas.model.main.declarations(syntax.Version):
        canvas.edit(Edit(Span(canvas.model.main.parsed.source, 0, 0), f"scn {LANGUAGE_VERSION}\n"))
        canvas.commit(may_uncover_errors=True)
    hex_boards = [board.layer.name for board in boards_of(canvas.model) if not board.is_boxes]
    if stroke.shape != "boxes" and len(hex_boards) == 1:
        canvas.read_tests()
        labels.name_the_board(canvas, canvas.board(hex_boards[0]))
        canvas.commit()
    model, heading = canvas.model, f"board {with_title(name, stroke.words)}"
    if stroke.shape == "boxes":
        heading, body = f"{heading} boxes", f"box {canvas.new_name(f'{name} 1')} at 0, 0"
    else:
        heading += f" hex {stroke.shape} numbered" if stroke.numbered else f" hex {stroke.shape}"
        grid = drawn("map", [[BLANK] * stroke.columns] * stroke.rows, 1 if stroke.shape == "pointy" else None)
        body = f"{legend_text({BLANK: plain_ground(model, model.main)})}\n\n{grid}"
    inside = "".join(f"{lines.INDENT}{line}".rstrip() + "\n" for line in body.split("\n"))
    canvas.edit(lines.after(end_of_the_maps(model.main), f"{heading} {{\n{inside}}}", apart=True))
    canvas.commit(may_uncover_errors=not model.geometry.layers)


def declare(canvas: Canvas, stroke: strokes.NewFeature) -> None:
    board, name = canvas.board(stroke.board), canvas.new_name(stroke.words)
    text = f"{stroke.role} {name} colour {quoted(stroke.colour)}"
    if stroke.symbol.strip():
        text += f" symbol {quoted(stroke.symbol)}"
    if stroke.sloping:
        text += " sloping"
    module = canvas.model.main if is_shipped(board.module) else board.module
    rosters = [line for line in module.declarations(syntax.Roster) if line.role != "players"]
    if rosters:
        canvas.edit(lines.after(([line for line in rosters if line.role == stroke.role] or rosters)[-1], text))
    elif boards := module.declarations(syntax.Board):
        canvas.edit(lines.before(boards[0], text, apart=True))
    else:
        canvas.edit(lines.after(end_of_the_maps(module), text, apart=True))
    for row in stroke.rows:
        charts.add_to_chart(canvas, name, row)
