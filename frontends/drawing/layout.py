"""Where each space of a layer lies on paper."""

import itertools
import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from scnc.frontends.drawing.positions import box_cells
from scnc.frontends.drawing.svg import Point, pair
from scnc.runtime.records import Json

if TYPE_CHECKING:
    from scnc.frontends.drawing.areas import AreaMap

RADIUS = 30.0
APOTHEM = RADIUS * math.sqrt(3) / 2
BOX_WIDTH, BOX_HEIGHT = 190.0, 132.0
_BOX_HEADING = 24.0
_MANY_BOXES, _LARGE_PRINT = 24, 1.7
BOX_PITCH = BOX_WIDTH + 46, BOX_HEIGHT + 46
_MARGIN = 6.0
_BLOCK = 600.0
_FEWEST_TERRITORIES = 4


class Backdrop(NamedTuple):
    picture: str
    alone: bool
    matrix: tuple[float, ...]  # From its pixels to the plan, as SVG writes one.


class Plan:
    """One layer's geometry, with its top left corner at 0, 0."""

    def __init__(self, layer: Json, links: Iterable[Json] = (), picture_size: Point | None = None) -> None:
        """`picture_size` is that of the layer's picture, if it has one and that is at hand."""
        self.name: str = layer["name"]
        self.title: str = layer["label"]
        self.shape: str = layer["shape"]
        self.spaces: dict[str, Json] = {space["name"]: space for space in layer["spaces"]}
        self.is_boxes = self.shape == "boxes"
        self.corners = corners(self.shape)
        self.reach = [max(corner[axis] for corner in self.corners) for axis in (0, 1)]
        self.areas: AreaMap | None = None
        self.backdrop: Backdrop | None = None
        self.centres: dict[str, Point] = {}
        self.width = self.height = 0.0
        if self.is_boxes:
            self._place_boxes(layer, [link for link in links if {link["from"], link["to"]} <= self.spaces.keys()])
        else:
            self._place([hex_centre(layer, space["column"], space["row"]) for space in layer["spaces"]], _MARGIN)
        if picture_size and self.spaces:
            self._lay_on_picture(layer, *picture_size)
        # A layer of many boxes is seen from further off, so their names and counters are drawn larger.
        self.print_size = _LARGE_PRINT if len(self.spaces) > _MANY_BOXES and not self.areas else 1.0
        self.box_heading = _BOX_HEADING * self.print_size
        steps = (f"l{pair((x - a, y - b))}" for (a, b), (x, y) in itertools.pairwise(self.corners))
        # Relative path data for a space's edge, from its centre.
        self.edge = f"m{pair(self.corners[0])}{''.join(steps)}z"
        self._names = {_rounded(centre): name for name, centre in self.centres.items()}

    def _place(self, points: list[Point], margin: float) -> None:
        across, down = (half + margin for half in self.reach)
        left, top = (min((point[axis] for point in points), default=0) for axis in (0, 1))
        for name, (x, y) in zip(self.spaces, points, strict=True):
            self.centres[name] = x - left + across, y - top + down
        self.width = max((x for x, _ in self.centres.values()), default=0) + across
        self.height = max((y for _, y in self.centres.values()), default=0) + down

    def _place_boxes(self, layer: Json, links: list[Json]) -> None:
        """With their own outlines; or else as territories, if those would be true to the links; or else as frames."""
        if layer["sheet"]:
            from scnc.frontends.drawing.areas import from_sheet

            self.areas = from_sheet(layer["sheet"])
        else:
            pairs = sorted({(min(ends), max(ends)) for link in links if len(ends := {link["from"], link["to"]}) == 2})
            cells = box_cells(layer["spaces"], pairs)
            is_all_linked = {name for pair in pairs for name in pair} == self.spaces.keys()
            if len(cells) >= _FEWEST_TERRITORIES and is_all_linked and all(link["both"] for link in links):
                from scnc.frontends.drawing.territories import territories

                self.areas = None if layer["framed"] else territories(dict(zip(self.spaces, cells, strict=True)), pairs)
            self._place([(x * BOX_PITCH[0], y * BOX_PITCH[1]) for x, y in cells], 4 * _MARGIN)
        if self.areas:
            self.centres, self.width, self.height = self.areas.centres, self.areas.width, self.areas.height

    def _lay_on_picture(self, layer: Json, width: float, height: float) -> None:
        picture = layer["picture"]
        if self.areas:
            left, top, across, down = self.areas.sheet
            matrix = (across / width, 0, 0, down / height, left, top)
            self.backdrop = Backdrop(picture["id"], picture["alone"], matrix)
        if self.is_boxes or len(picture["grid"]) != 6:
            return
        x, y, a, b, c, d = picture["grid"]
        if (area := a * d - b * c) < 0.5:  # The compiler allows no such grid.
            return
        a, b, c, d = (RADIUS * part / area for part in (d, -b, -c, a))
        name, space = next(iter(self.spaces.items()))
        own, first = hex_centre(layer, space["column"], space["row"]), hex_centre(layer, 0, 0)
        left = self.centres[name][0] - own[0] + first[0] - a * x - c * y
        top = self.centres[name][1] - own[1] + first[1] - b * x - d * y
        xs = [0, self.width, *(left + a * x + c * y for x in (0, width) for y in (0, height))]
        ys = [0, self.height, *(top + b * x + d * y for x in (0, width) for y in (0, height))]
        across, down = -math.floor(min(xs)), -math.floor(min(ys))
        self.centres = {name: (x + across, y + down) for name, (x, y) in self.centres.items()}
        self.width, self.height = max(xs) + across, max(ys) + down
        self.backdrop = Backdrop(picture["id"], picture["alone"], (a, b, c, d, left + across, top + down))

    def room(self, name: str) -> Point:
        """The size of the rectangle, about a box's centre, that holds its name and its counters."""
        return self.areas.rooms[name] if self.areas else (BOX_WIDTH, BOX_HEIGHT)

    def block(self, name: str) -> Point:
        """The middle of the patch of map that holds a space. A browser can skip the patches that are out of sight."""
        x, y = self.centres[name]
        return (x // _BLOCK + 0.5) * _BLOCK, (y // _BLOCK + 0.5) * _BLOCK

    def outline(self, names: list[str]) -> str:
        if self.areas:
            return "".join(map(self.areas.outline, names))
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
    """Centres often fall on whole and half units, where a float's last digit would decide which way they round."""
    return int(point[0] + 0.377), int(point[1] + 0.377)


def hex_centre(layer: Json, column: int, row: int) -> Point:
    is_flat = layer["shape"] == "flat"
    line = column if is_flat else row
    shift = 1 if line % 2 == layer["shifted"] else 0
    if is_flat:
        return 1.5 * RADIUS * column, APOTHEM * (2 * row + shift)
    return APOTHEM * (2 * column + shift), 1.5 * RADIUS * row
