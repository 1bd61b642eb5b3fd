"""Finds the hexes under a Tiled object, which is placed in pixels."""

import itertools
import math

from scnc.frontends.authoring.importing.boards import Cell, HexMap
from scnc.frontends.authoring.importing.job import Unreadable
from scnc.frontends.authoring.importing.tiled_files import Entry, number

Point = complex
_MOST_WORK = 3_000_000


class Pixels:
    def __init__(self, document: Entry, drawn: HexMap) -> None:
        self.drawn, self.work = drawn, 0
        # Tiled lays hexes out in whole pixels, from an even size. Half a pixel a column adds up across a wide map.
        width, height = (number(document, key) // 2 * 2 for key in ("tilewidth", "tileheight"))
        side = number(document, "hexsidelength", 0)
        self.tile = Point(width, height)
        if drawn.pointy:
            self.pitch = Point(width, (height - side) // 2 + side)
        else:
            self.pitch = Point((width - side) // 2 + side, height)
        if min(self.pitch.real, self.pitch.imag) < 0.5:
            raise Unreadable("its tiles have no size")

    def centre(self, cell: Cell) -> Point:
        column, row = cell
        line = row if self.drawn.pointy else column
        shift = 0.5 if line % 2 == self.drawn.shifted else 0.0
        x, y = (column + shift, row) if self.drawn.pointy else (column, row + shift)
        return Point(x * self.pitch.real, y * self.pitch.imag) + self.tile / 2

    def _near(self, point: Point) -> Cell:
        return int(point.real // self.pitch.real), int(point.imag // self.pitch.imag)

    def _spend(self, work: int) -> None:
        self.work += work
        if self.work > _MOST_WORK:
            raise Unreadable("its objects are too large to lay on the hexes. Hide the layer that holds them")

    def hex_at(self, point: Point) -> Cell:
        column, row = self._near(point)
        nearby = itertools.product(range(column - 1, column + 2), range(row - 1, row + 2))
        return min(nearby, key=lambda cell: abs(self.centre(cell) - point))

    def along(self, points: list[Point]) -> list[Cell]:
        """A chain of touching hexes that follows a line."""
        cells = [self.hex_at(point) for point in points[:1]]
        for start, end in itertools.pairwise(points):
            steps = 1 + int(4 * abs(end - start) / min(self.pitch.real, self.pitch.imag))
            self._spend(10 * steps)
            for step in range(1, steps + 1):
                goal = self.hex_at(start + (end - start) * step / steps)
                while cells[-1] != goal:
                    nearby = self.drawn.neighbours(cells[-1])
                    cells.append(min(nearby, key=lambda cell: abs(cell[0] - goal[0]) + abs(cell[1] - goal[1])))
        return cells

    def inside(self, outline: list[Point]) -> list[Cell]:
        """The hexes of the map whose centres lie in a polygon, or failing that the one under its middle."""
        columns, rows = zip(*map(self._near, outline), strict=True)
        across, down = range(min(columns) - 1, max(columns) + 2), range(min(rows) - 1, max(rows) + 2)
        self._spend(len(across) * len(down) * len(outline))
        cells = [
            cell
            for cell in itertools.product(across, down)
            if cell in self.drawn.terrain and _encloses(outline, self.centre(cell))
        ]
        return cells or [self.hex_at(sum(outline) / len(outline))]


def _encloses(outline: list[Point], point: Point) -> bool:
    """The even-odd rule, by casting a ray."""
    crossings = sum(
        point.real < a.real + (point.imag - a.imag) * (b.real - a.real) / (b.imag - a.imag)
        for a, b in itertools.pairwise([*outline, outline[0]])
        if (a.imag > point.imag) != (b.imag > point.imag)
    )
    return crossings % 2 == 1


def _from_anchor(alignment: str, width: float, height: float) -> Point:
    """The way to the middle of a tile object. It hangs from its bottom left, unless its tileset says otherwise."""
    if alignment in ("", "unspecified"):
        alignment = "bottomleft"
    across = alignment.endswith("left") - alignment.endswith("right")
    down = alignment.startswith("top") - alignment.startswith("bottom")
    return Point(across * width, down * height) / 2


def outline(item: Entry, offset: Point, alignment: str = "") -> list[Point]:
    """An object's corners, or its one point, on the map."""
    width, height = number(item, "width", 0), number(item, "height", 0)
    if corners := item.get("polygon") or item.get("polyline"):
        points = [Point(number(corner, "x"), number(corner, "y")) for corner in corners]
    elif "gid" in item:
        points = [_from_anchor(alignment, width, height)]
    elif item.get("text") or not (width and height):
        points = [Point(width, height) / 2]
    elif item.get("ellipse"):
        turns = [step * math.tau / 24 for step in range(24)]
        points = [Point(width * (1 + math.cos(turn)), height * (1 + math.sin(turn))) / 2 for turn in turns]
    else:
        points = [Point(0, 0), Point(width, 0), Point(width, height), Point(0, height)]
    angle = math.radians(number(item, "rotation", 0))
    origin = offset + Point(number(item, "x", 0), number(item, "y", 0))
    return [origin + point * Point(math.cos(angle), math.sin(angle)) for point in points]
