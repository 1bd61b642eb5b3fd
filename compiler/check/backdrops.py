"""Lays a board of hexes over its picture, from the pixels at which two or three of them stand."""

import math

from scnc.compiler.check.areas import Areas
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, warning
from scnc.dsl.reading import whole_number
from scnc.runtime.engine.geometry import Layer
from scnc.runtime.stored import artwork

_MOST_STRETCH = 1.2
_FAR_APART = "Give the centres of two hexes that are far apart, in pixels from the picture's top left corner."


def fitted_grid(areas: Areas, node: syntax.Picture, picture: artwork.Picture | None) -> tuple[int, ...]:
    """The `grid` of a Backdrop. Points are complex numbers, whose products turn and scale."""
    layer, pins = areas.layer, node.pins or ()
    assert layer is not None
    if len(pins) not in (2, 3):
        first, last = (layer.label(space) for space in (layer.first, layer.spaces[-1]))
        help = f"{_FAR_APART} For example: with {first} at 40, 35 and {last} at 900, 700"
        raise Mistake("picture-grid", "Say where two hexes lie on the picture", node.span, help)
    spaces = [areas.hex(pin.hex) for pin in pins]
    for pin, space in zip(pins, spaces, strict=True):
        if space not in layer.spaces:
            raise Mistake("picture-grid", "This hex is on another board", pin.hex.span)
    pixels = [complex(whole_number(pin.x), whole_number(pin.y)) for pin in pins]
    start, *others = (_centre(layer, space) for space in spaces)
    if len(set(spaces)) < len(pins) or len(set(pixels)) < len(pins):
        raise Mistake("picture-grid", "These hexes, and their centres, must differ", node.span, _FAR_APART)
    across, down = _axes([other - start for other in others], [pixel - pixels[0] for pixel in pixels[1:]], node)
    if _cross(across, down) < 1:
        help = "Each centre is written across and then down. Check that they are not swapped."
        raise Mistake("picture-grid", "These centres would mirror the map, or shrink it to nothing", node.span, help)
    origin = pixels[0] - start.real * across - start.imag * down
    parts = [part for point in (origin, across, down) for part in (point.real, point.imag)]
    if max(map(abs, parts)) > artwork.LARGEST_SHEET:
        raise Mistake("picture-grid", "These centres lie far beyond any picture", node.span, _FAR_APART)
    if picture and (doubt := _doubt(areas, picture, origin, across, down)):
        help = "Check the centres, and whether the board is `flat` or `pointy`, and `odd` or `even`."
        areas.model.warnings.append(warning("picture-grid", doubt, node.span, help))
    return tuple(round(part * artwork.PARTS_OF_A_PIXEL) for part in parts)


def _centre(layer: Layer, space: int) -> complex:
    """From the first hex, for hexes whose sides are 1 long."""
    q, r = (here - first for here, first in zip(layer.axial(space), layer.axial(layer.first), strict=True))
    if layer.shape == "flat":
        return complex(1.5 * q, math.sqrt(3) * (r + q / 2))
    return complex(math.sqrt(3) * (q + r / 2), 1.5 * r)


def _cross(one: complex, other: complex) -> float:
    return (one.conjugate() * other).imag


def _axes(steps: list[complex], moves: list[complex], node: syntax.Picture) -> tuple[complex, complex]:
    """What one unit across the board, and one down it, come to on the picture, if each step comes to its move."""
    if len(steps) == 2:
        (first, second), area = steps, _cross(*steps)
        if abs(area) < 1:
            raise Mistake("picture-grid", "These three hexes lie in one line", node.span, "Choose three corners.")
        across = (moves[0] * second.imag - moves[1] * first.imag) / area
        return across, (moves[1] * first.real - moves[0] * second.real) / area
    step, move = steps[0], moves[0]
    if min(abs(step.real), abs(step.imag)) < max(1, abs(step) / 8):  # Too near one line to show any stretching.
        return move / step, move / step * 1j
    return complex(move.real / step.real, 0), complex(0, move.imag / step.imag)


def _doubt(areas: Areas, picture: artwork.Picture, origin: complex, across: complex, down: complex) -> str | None:
    assert areas.layer is not None
    for space in areas.geometry.spaces(areas.layer):
        centre = _centre(areas.layer, space)
        pixel, slack = origin + centre.real * across + centre.imag * down, abs(across) / 2
        if not (-slack <= pixel.real <= picture.width + slack and -slack <= pixel.imag <= picture.height + slack):
            size = f"{picture.width} by {picture.height} pixels"
            return f"{areas.layer.label(space)} falls outside {picture.name}, which is {size}"
    shorter, longer = sorted((abs(across), abs(down)))
    if longer > shorter * _MOST_STRETCH:
        return f"To fit these hexes, {picture.name} is stretched by {longer / shorter - 1:.0%}"
    return None
