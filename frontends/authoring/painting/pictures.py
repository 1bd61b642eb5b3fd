"""Puts a picture beneath a board, and pins its hexes to it."""

from collections.abc import Iterable, Set

from scnc.dsl import syntax
from scnc.frontends.authoring.painting import boxes, lines, strokes
from scnc.frontends.authoring.painting.canvas import Board, Canvas, Refusal
from scnc.frontends.authoring.writing import quoted
from scnc.frontends.drawing.layout import RADIUS, corners, hex_centre
from scnc.runtime.engine.geometry import Layer
from scnc.runtime.stored.artwork import PARTS_OF_A_PIXEL, Picture

_ANY_WIDTH = 1000
_BORDER = 0.1  # The share of a picture that is left clear at each side of the boxes.


def _centre(layer: Layer, space: int) -> complex:
    return complex(*hex_centre({"shape": layer.shape, "shifted": layer.shifted}, *layer.cell(space)))


def set_picture(canvas: Canvas, stroke: strokes.Picture) -> None:
    board = canvas.opened(stroke.board)
    is_first = not board.lines(syntax.Picture)
    # Only the compiler can tell how large a picture is, and it asks for pins first.
    _write(canvas, board, stroke.file, stroke.pins or _pins_across(canvas, board, _ANY_WIDTH, _ANY_WIDTH))
    canvas.commit()
    board, model = canvas.board(stroke.board), canvas.model
    (line,) = board.lines(syntax.Picture)
    picture = model.art.named.get((line.span.source, line.file.text))
    if picture is None:
        causes = (
            problem.message for problem in (*model.warnings, *model.diagnostics) if problem.span == line.file.span
        )
        raise Refusal(next(causes, f"{stroke.file} can't be read"))
    if not board.is_boxes and not stroke.pins:
        _write(canvas, board, stroke.file, _pins_across(canvas, board, picture.width, picture.height))
    elif board.is_boxes and is_first and not (board.drawing("map") or board.lines(syntax.Outlines)):
        _spread_boxes(canvas, board, picture)


def _write(canvas: Canvas, board: Board, file: str, pins: Iterable[strokes.Pin]) -> None:
    fixed = " and ".join(f"{pin.space} at {pin.x}, {pin.y}" for pin in pins)
    text = f"picture {quoted(file)} with {fixed}" if fixed else f"picture {quoted(file)}"
    for line in board.lines(syntax.Picture):
        canvas.edit(*lines.rewritten(line, [f"{text} alone" if line.alone else text]))
        return
    canvas.edit(lines.before(board.node.items[0], text))


def _pins_across(canvas: Canvas, board: Board, width: int, height: int) -> list[strokes.Pin]:
    """Those that fit the whole map into the middle of a picture, with its hexes kept regular."""
    if board.is_boxes:
        return []
    layer, spaces = board.layer, canvas.model.geometry.spaces(board.layer)
    rim = [_centre(layer, space) + complex(*corner) for space in spaces for corner in corners(layer.shape)]
    least = complex(min(point.real for point in rim), min(point.imag for point in rim))
    size = complex(max(point.real for point in rim), max(point.imag for point in rim)) - least
    scale = min(width / size.real, height / size.imag)
    origin = (complex(width, height) - size * scale) / 2 - least * scale
    return [_pin(layer, space, origin + _centre(layer, space) * scale) for space in (spaces[0], spaces[-1])]


def _pin(layer: Layer, space: int, pixel: complex) -> strokes.Pin:
    return strokes.Pin(layer.label(space), max(0, round(pixel.real)), max(0, round(pixel.imag)))


def _spread_boxes(canvas: Canvas, board: Board, picture: Picture) -> None:
    """Over a picture, positions are its pixels. The boxes keep their arrangement."""
    cells = boxes.positions(canvas.model, board)

    def pixel(cell: strokes.Cell, axis: int, size: int) -> int:
        least, most = (extreme(other[axis] for other in cells.values()) for extreme in (min, max))
        share = (cell[axis] - least) / (most - least) if most > least else 0.5
        return round(size * (_BORDER + share * (1 - 2 * _BORDER)))

    spread = {name: (pixel(cell, 0, picture.width), pixel(cell, 1, picture.height)) for name, cell in cells.items()}
    boxes.write_positions(canvas, board, spread)


def erase_picture(canvas: Canvas, stroke: strokes.ErasePicture) -> None:
    for line in canvas.board(stroke.board).lines(syntax.Picture):
        canvas.edit(*lines.rewritten(line, []))


def move_pins(canvas: Canvas, board: Board, lost: Set[int]) -> None:
    """Each pin in a hex that is lost goes to the nearest that is left, so that the picture stays where it is."""
    layer, geometry = board.layer, canvas.model.geometry
    backdrop = canvas.model.board.layers[geometry.layers.index(layer)].backdrop
    for line in board.lines(syntax.Picture):
        pinned = [layer.find((pin.hex.second or pin.hex.first).text) for pin in line.pins or ()]
        if backdrop is None or lost.isdisjoint(pinned):
            continue
        x, y, *axes = (part / PARTS_OF_A_PIXEL for part in backdrop.grid)
        across, down = complex(*axes[:2]), complex(*axes[2:])
        left, pins = [space for space in geometry.spaces(layer) if space not in lost], []
        for old in pinned:
            distances = {space: abs(_centre(layer, space) - _centre(layer, old)) for space in left}
            space = min(left, key=distances.__getitem__)
            step = (_centre(layer, space) - _centre(layer, layer.first)) / RADIUS
            pins.append(_pin(layer, space, complex(x, y) + step.real * across + step.imag * down))
        _write(canvas, board, line.file.text, pins)
