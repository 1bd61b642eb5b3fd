"""Where each space of a layer lies on paper."""

import itertools
import math

from scnc.frontends.drawing.svg import Point, pair
from scnc.runtime.records import Json

RADIUS = 30.0
APOTHEM = RADIUS * math.sqrt(3) / 2
BOX_WIDTH, BOX_HEIGHT = 190.0, 132.0
_BOX_HEADING = 24.0
_MANY_BOXES, _LARGE_PRINT = 24, 1.7
_BOX_GAP = 46.0
_MARGIN = 6.0
_BLOCK = 600.0
_MOST_COMPARED = 300
_WIDEST_SPREAD = 60

Cell = tuple[float, float]


class Plan:
    """One layer's geometry, with its top left corner at 0, 0."""

    def __init__(self, layer: Json) -> None:
        self.name: str = layer["name"]
        self.title: str = layer["label"]
        self.shape: str = layer["shape"]
        self.spaces: dict[str, Json] = {space["name"]: space for space in layer["spaces"]}
        self.is_boxes = self.shape == "boxes"
        # A layer of many boxes is seen from further off, so their names and counters are drawn larger.
        self.print_size = _LARGE_PRINT if len(self.spaces) > _MANY_BOXES else 1.0
        self.box_heading = _BOX_HEADING * self.print_size
        self.corners = corners(self.shape)
        if self.is_boxes:
            points = _box_centres(layer["spaces"])
        else:
            points = [_hex_centre(layer, space["column"], space["row"]) for space in layer["spaces"]]
        self.reach = [max(corner[axis] for corner in self.corners) for axis in (0, 1)]
        across, down = (half + (4 * _MARGIN if self.is_boxes else _MARGIN) for half in self.reach)
        left, top = (min((point[axis] for point in points), default=0) for axis in (0, 1))
        self.centres: dict[str, Point] = {
            name: (x - left + across, y - top + down) for name, (x, y) in zip(self.spaces, points, strict=True)
        }
        self.width = max((x for x, _ in self.centres.values()), default=0) + across
        self.height = max((y for _, y in self.centres.values()), default=0) + down
        steps = (f"l{pair((x - a, y - b))}" for (a, b), (x, y) in itertools.pairwise(self.corners))
        # Relative path data for a space's edge, from its centre.
        self.edge = f"m{pair(self.corners[0])}{''.join(steps)}z"
        self._names = {_rounded(centre): name for name, centre in self.centres.items()}

    def block(self, name: str) -> Point:
        """The middle of the patch of map that holds a space. A browser can skip the patches that are out of sight."""
        x, y = self.centres[name]
        return (x // _BLOCK + 0.5) * _BLOCK, (y // _BLOCK + 0.5) * _BLOCK

    def outline(self, names: list[str]) -> str:
        return "".join(f"M{pair(self.centres[name])}{self.edge}" for name in names)

    def sides(self, name: str) -> list[tuple[str | None, Point, Point]]:
        """Each side of a hex: the hex beyond it, and its two ends."""
        x, y = self.centres[name]
        return [
            (self._names.get(_rounded((x + a + c, y + b + d))), (x + a, y + b), (x + c, y + d))
            for (a, b), (c, d) in itertools.pairwise([*self.corners, self.corners[0]])
        ]

    def touch(self, here: str, there: str) -> bool:
        if self.is_boxes or here not in self.centres or there not in self.centres:
            return False
        return abs(math.dist(self.centres[here], self.centres[there]) - 2 * APOTHEM) < 1


def corners(shape: str) -> list[Point]:
    """Clockwise, about the centre."""
    if shape == "boxes":
        return [(x * BOX_WIDTH / 2, y * BOX_HEIGHT / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    first = 30 if shape == "pointy" else 0
    angles = (math.radians(first + 60 * turn) for turn in range(6))
    return [(RADIUS * math.cos(angle), RADIUS * math.sin(angle)) for angle in angles]


def between(start: Point, end: Point, share: float = 0.5) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def bearing(start: Point, end: Point) -> float:
    """Degrees clockwise from east."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def _rounded(point: Point) -> tuple[int, int]:
    return int(point[0] + 0.377), int(point[1] + 0.377)


def _hex_centre(layer: Json, column: int, row: int) -> Point:
    is_flat = layer["shape"] == "flat"
    line = column if is_flat else row
    shift = 1 if line % 2 == layer["shifted"] else 0
    if is_flat:
        return 1.5 * RADIUS * column, APOTHEM * (2 * row + shift)
    return APOTHEM * (2 * column + shift), 1.5 * RADIUS * row


def _box_centres(boxes: list[Json]) -> list[Point]:
    """Boxes keep the arrangement that they were given, at whatever scale leaves the nearest two a gap."""
    placed: dict[Cell, int] = {}
    for index, box in enumerate(boxes):
        if box["column"] is not None and box["row"] is not None:
            placed.setdefault((box["column"], box["row"]), index)
    nearest = 1.0
    if 1 < len(placed) <= _MOST_COMPARED:
        nearest = min(max(abs(a - c), abs(b - d)) for (a, b), (c, d) in itertools.combinations(placed, 2))
    columns, rows = (_closed_up({cell[axis] / nearest for cell in placed}) for axis in (0, 1))
    cells = {index: (columns[x / nearest], rows[y / nearest]) for (x, y), index in placed.items()}
    rest = [index for index in range(len(boxes)) if index not in cells]
    cells |= zip(rest, _free_cells(len(rest), max(rows.values(), default=-1) + 1), strict=True)
    return [
        (cells[index][0] * (BOX_WIDTH + _BOX_GAP), cells[index][1] * (BOX_HEIGHT + _BOX_GAP))
        for index in range(len(boxes))
    ]


def _closed_up(positions: set[float]) -> dict[float, float]:
    """Positions from 0, with vast gaps narrowed so that one stray box cannot shrink the rest to specks."""
    ordered = sorted(positions)
    gaps = [later - earlier for earlier, later in itertools.pairwise(ordered)]
    if sum(gaps) > _WIDEST_SPREAD:
        gaps = [min(gap, 2) for gap in gaps]
    return dict(zip(ordered, itertools.accumulate(gaps, initial=0.0), strict=False))


def _free_cells(count: int, top: float) -> list[Cell]:
    """Boxes with no position stand in a ring, where no link passes behind a box, or in rows if they are many."""
    if 3 <= count <= 16:
        radius = 0.71 / math.sin(math.pi / count)
        angles = (2 * math.pi * index / count for index in range(count))
        return [(radius * (1 + math.sin(angle)), top + radius * (1 - math.cos(angle))) for angle in angles]
    across = math.isqrt(count) + 1
    return [(index % across, top + index // across) for index in range(count)]
