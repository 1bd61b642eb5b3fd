"""Where spaces lie and what they are called. Nothing here changes in play.

Spaces are numbered through all layers, column by column, holes included. Space 0 is `nowhere`.
"""

import functools
import re
from collections.abc import Sequence

import attrs

from scnc.runtime.engine.cache import Cache
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import DIRECTIONS as DIRECTIONS
from scnc.runtime.stored.values import Direction, Number, Space

NOWHERE = 0
OUT_OF_RANGE = 1_000_000

# Axial steps, clockwise, keyed by index into DIRECTIONS.
_STEPS = {
    "flat": {0: (0, -1), 1: (1, -1), 3: (1, 0), 4: (0, 1), 5: (-1, 1), 7: (-1, 0)},
    "pointy": {1: (1, -1), 2: (1, 0), 3: (0, 1), 5: (-1, 1), 6: (-1, 0), 7: (0, -1)},
    "boxes": {},
}
_LETTERED = re.compile(r"([A-Za-z]{1,4})([0-9]{1,6})")


@functools.lru_cache(1024)
def column_letters(column: int) -> str:
    """A, B, ... Z, AA, AB, ... for columns counted from 0."""
    rounds, letter = divmod(column, 26)
    start = column_letters(rounds - 1) if rounds > 0 else ""
    return start + chr(ord("A") + letter)


@attrs.frozen
class Layer:
    """One map. `shifted` is the parity of the columns (flat) or rows (pointy) that sit half a hex on."""

    name: str
    shape: str
    first: int
    columns: int
    rows: int
    shifted: int = 1
    numbered: bool = False
    boxes: tuple[str, ...] = ()

    @property
    def spaces(self) -> range:
        return range(self.first, self.first + self.columns * self.rows)

    def cell(self, space: Space) -> tuple[int, int]:
        return divmod(space - self.first, self.rows)

    def space_at(self, column: int, row: int) -> int:
        inside = 0 <= column < self.columns and 0 <= row < self.rows
        return self.first + column * self.rows + row if inside else NOWHERE

    def axial(self, space: int) -> tuple[int, int]:
        column, row = self.cell(space)
        if self.shape == "flat":
            return column, row - (column + 1 - self.shifted) // 2
        return column - (row + 1 - self.shifted) // 2, row

    def from_axial(self, q: int, r: int) -> int:
        if self.shape == "flat":
            return self.space_at(q, r + (q + 1 - self.shifted) // 2)
        return self.space_at(q + (r + 1 - self.shifted) // 2, r)

    @property
    def digits(self) -> int:
        return max(2, len(str(max(self.columns, self.rows))))

    def label(self, space: int) -> str:
        column, row = self.cell(space)
        if self.shape == "boxes":
            return self.boxes[column]
        if self.numbered:
            return f"{column + 1:0{self.digits}}{row + 1:0{self.digits}}"
        return f"{column_letters(column)}{row + 1}"

    def find(self, label: str) -> int:
        """The hex with this label in any letter case, or NOWHERE."""
        if self.numbered:
            if not (len(label) == 2 * self.digits and label.isascii() and label.isdigit()):
                return NOWHERE
            return self.space_at(int(label[: self.digits]) - 1, int(label[self.digits :]) - 1)
        match = _LETTERED.fullmatch(label)
        if match is None or self.shape == "boxes":
            return NOWHERE
        column = 0
        for letter in match[1].upper():
            column = column * 26 + ord(letter) - ord("A") + 1
        return self.space_at(column - 1, int(match[2]) - 1)


class Geometry:
    """All layers together. A cell whose terrain is 0 is a hole."""

    def __init__(self, layers: Sequence[tables.Layer], terrain: Sequence[int]) -> None:
        self.terrain = terrain
        self._numbers = list(range(len(terrain)))  # Sets find the very same object faster than an equal one.
        self.layers: list[Layer] = []
        self.layer_of = [Layer("", "boxes", NOWHERE, 1, 1, boxes=("nowhere",))]
        for entry in layers:
            boxes = tuple(box.name for box in entry.boxes)
            first = len(self.layer_of)
            layer = Layer(
                entry.name, entry.shape, first, entry.columns, entry.rows, entry.shifted, entry.numbered, boxes
            )
            self.layers.append(layer)
            self.layer_of += [layer] * len(layer.spaces)
        self._several_maps = len([layer for layer in self.layers if layer.shape != "boxes"]) > 1
        self._box_names = {name for layer in self.layers for name in layer.boxes}
        self._touching = Cache(self._find_touching)  # It outlasts the Boards, which ask again after every change.

    def spaces(self, layer: Layer | None = None) -> tuple[int, ...]:
        cells = layer.spaces if layer else range(len(self.terrain))
        return tuple(space for space in cells if self.terrain[space])

    def name(self, space: Space) -> str:
        layer = self.layer_of[space]
        label = layer.label(space)
        ambiguous = layer.shape != "boxes" and (self._several_maps or label in self._box_names)
        return f"{layer.name}.{label}" if ambiguous else label

    def directions(self, space: Space) -> tuple[int, ...]:
        return tuple(_STEPS[self.layer_of[space].shape])

    def beyond(self, space: Space, direction: Direction) -> int:
        """The hex that touches this side, whatever links say, or NOWHERE."""
        layer = self.layer_of[space]
        step = _STEPS[layer.shape].get(direction)
        if step is None:
            return NOWHERE
        q, r = layer.axial(space)
        found = layer.from_axial(q + step[0], r + step[1])
        return self._numbers[found] if self.terrain[found] else NOWHERE

    def touching(self, space: int) -> tuple[int, ...]:
        return self._touching[space]

    def _find_touching(self, space: int) -> tuple[int, ...]:
        around = (self.beyond(space, direction) for direction in self.directions(space))
        return tuple(filter(None, around))

    def direction(self, origin: Space, target: Space) -> int | None:
        facing = (side for side in self.directions(origin) if self.beyond(origin, side) == target)
        return next(facing, None) if target else None

    def turned(self, space: Space, direction: Direction, sides: Number) -> int:
        ring = self.directions(space)
        return ring[(ring.index(direction) + sides) % 6] if direction in ring else direction

    def hex_distance(self, origin: int, target: int) -> int:
        layer = self.layer_of[origin]
        (q, r), (to_q, to_r) = layer.axial(origin), layer.axial(target)
        return max(abs(q - to_q), abs(r - to_r), abs(q + r - to_q - to_r))

    def within(self, centre: int, reach: int) -> tuple[int, ...]:
        layer = self.layer_of[centre]
        column, row = layer.cell(centre)
        return tuple(
            space
            for x in range(max(0, column - reach), min(layer.columns, column + reach + 1))
            for y in range(max(0, row - reach), min(layer.rows, row + reach + 1))
            if self.terrain[space := layer.space_at(x, y)] and self.hex_distance(centre, space) <= reach
        )

    def lines(self, origin: int, target: int) -> tuple[tuple[int, ...], ...]:
        """The one or two chains of hexes under the straight line, ends included, that stay on the map."""
        layer = self.layer_of[origin]
        if layer is not self.layer_of[target] or layer.shape == "boxes":
            return ()
        (q, r), (to_q, to_r) = layer.axial(origin), layer.axial(target)
        chains = {tuple([layer.from_axial(q + dq, r + dr) for dq, dr in line]) for line in _lines(to_q - q, to_r - r)}
        return tuple(sorted(chain for chain in chains if all(self.terrain[space] for space in chain)))


@functools.lru_cache(256)
def _lines(q: int, r: int) -> list[list[tuple[int, int]]]:
    """The hexes under the line from (0, 0) to (q, r), when it leans to each side."""
    length = max(abs(q), abs(r), abs(q + r))
    return [[_nearest_hex(q * i, r * i, length or 1, lean) for i in range(length + 1)] for lean in (1, -1)]


def _nearest_hex(q: int, r: int, scale: int, lean: int) -> tuple[int, int]:
    """Round (q, r) / scale in whole numbers, leaning a hair to one side so that there are no ties."""
    unit = scale * 16
    exact = (q * 16 + lean, r * 16 + 2 * lean, -(q + r) * 16 - 3 * lean)
    rounded = [(2 * part + unit) // (2 * unit) for part in exact]
    worst = max(range(3), key=lambda axis: abs(rounded[axis] * unit - exact[axis]))
    rounded[worst] -= sum(rounded)
    return rounded[0], rounded[1]
