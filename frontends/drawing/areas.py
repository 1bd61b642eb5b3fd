"""The geometry of a map whose boxes have shapes. Its library is slow to import, so only such a map imports this."""

import math
import statistics
from collections.abc import Iterable, Mapping, Sequence

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry as Shape

from scnc.frontends.drawing import svg
from scnc.frontends.drawing.svg import Point
from scnc.runtime.records import Json
from scnc.runtime.stored.artwork import BORDER_TOLERANCE

# On paper, the middling area holds its name, its values and half a dozen counters. With many, each gets less.
_ROOMY, _CRAMPED, _ALL_TOGETHER = 34_000, 14_000, 900_000
_LONE_PLACE, _WIDEST_SPACING, _LARGEST_MAP = 9_000, 260, 30_000
_LEAST_ROOM, _MOST_ROOM = (72.0, 64.0), (210.0, 160.0)
_WORDS_RUN_ACROSS = 1.25
_MOST_SCATTERED = 600


class AreaMap:
    """Shapes on paper. `sheet` is the rectangle that a picture under them fills: its left, top, width and height."""

    def __init__(
        self,
        shapes: Mapping[str, Shape],
        touching: Iterable[Sequence[str]],
        tolerance: float,
        sheet: Shape,
        scenery: Sequence[tuple[str, Shape]] = (),
    ) -> None:
        left, top, right, bottom = map(float, shapely.total_bounds([sheet, *shapes.values()]))
        self.width, self.height = right - left, bottom - top
        x, y, far_x, far_y = sheet.bounds
        self.sheet = (x - left, y - top, far_x - x, far_y - y)
        self._shapes = {name: affinity.translate(shape, -left, -top) for name, shape in shapes.items()}
        self._scenery = [(name, affinity.translate(shape & sheet, -left, -top)) for name, shape in scenery]
        self.scenery_terrains = [name for name, _ in scenery]
        self._tolerance = tolerance
        self._borders = {frozenset(pair): self._border(*pair) for pair in touching}
        rooms = {name: _room(shape) for name, shape in self._shapes.items()}
        self.centres = {name: centre for name, (centre, _) in rooms.items()}
        self.rooms = {name: size for name, (_, size) in rooms.items()}

    def _border(self, one: str, other: str) -> Shape:
        return shapely.line_merge(self._shapes[one].boundary & self._shapes[other].buffer(self._tolerance))

    @property
    def touching(self) -> list[frozenset[str]]:
        return [pair for pair, border in self._borders.items() if border.length]

    def outline(self, name: str) -> str:
        return _path(self._shapes[name])

    def rings(self, name: str) -> list[list[Point]]:
        return _rings(self._shapes[name])

    def scenery_rings(self) -> list[tuple[str, list[list[Point]]]]:
        return [(terrain, _rings(shape)) for terrain, shape in self._scenery]

    def edge(self, name: str) -> str:
        """Relative path data, from the area's centre."""
        steps, (x, y) = [], self.centres[name]
        for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(self._shapes[name]))):
            for place, (to_x, to_y) in enumerate(_corners(ring)):
                steps.append(f"{'l' if place else 'm'}{svg.pair((to_x - x, to_y - y))}")
                x, y = to_x, to_y
            steps.append("z")
        return "".join(steps)

    def rim(self, names: Iterable[str], inset: float = 0) -> str:
        """The edge of these areas together, moved inward."""
        grown = shapely.union_all([self._shapes[name].buffer(self._tolerance) for name in names])
        return _path(grown.buffer(-self._tolerance - inset).simplify(0.2))

    def border(self, pair: frozenset[str]) -> str:
        return _path(self._borders[pair])

    def crossing(self, one: str, other: str, aside: float = 0) -> tuple[Point, Point]:
        """The two ends of a short way from one area into the other: over their border, or over the gap between."""
        here, there = self._shapes[one], self._shapes[other]
        border = self._borders.get(frozenset((one, other)))
        if border is None or not border.length:
            way = shapely.LineString([self.centres[one], self.centres[other]]).offset_curve(aside)
            ends = _corners(way - here.buffer(-8) - there.buffer(-8))
            return (ends[0], ends[-1]) if ends else (self.centres[one], self.centres[other])
        line = max(shapely.get_parts(border), key=lambda part: part.length)
        middle = line.interpolate(line.length / 2 + (aside if one < other else -aside))
        return _inside(here, middle), _inside(there, middle)

    def scenery(self) -> list[tuple[str, str, list[Point]]]:
        """Each terrain that is only drawn: its outline, and where its symbols go."""
        land = shapely.union_all(list(self._shapes.values()))
        return [(terrain, _path(shape), _symbols_of(shape - land)) for terrain, shape in self._scenery]

    def bare_ground(self, name: str) -> list[Point]:
        """Where a terrain's symbols go, clear of the area's words."""
        (x, y), (width, height) = self.centres[name], self.rooms[name]
        top, foot = y - height / 2, y + height / 2
        words = [shapely.box(x - width * 0.35, top + 8, x + width * 0.35, top + 18), shapely.Point(x, foot).buffer(9)]
        return _scattered(self._shapes[name] - shapely.union_all(words), 44) or [(x, y)]


def from_sheet(sheet: Json) -> AreaMap:
    """A layer's own outlines, at a size that suits counters."""
    shapes = {name: _filled(rings) for name, rings in sheet["outlines"].items()}
    wanted = min(_ROOMY, max(_CRAMPED, _ALL_TOGETHER / len(shapes))) if sheet["borders"] else _LONE_PLACE
    scale = math.sqrt(wanted / statistics.median(shape.area for shape in shapes.values()))
    whole = shapely.box(0, 0, sheet["width"], sheet["height"])
    left, top, right, bottom = shapely.total_bounds([whole, *shapes.values()])
    scale = min(
        scale, _WIDEST_SPACING / _spacing(list(shapes.values())), _LARGEST_MAP / max(right - left, bottom - top)
    )

    def scaled(shape: Shape) -> Shape:
        return affinity.scale(shape, scale, scale, origin=(0, 0))

    scenery = [(part["terrain"], scaled(_filled(part["outline"]))) for part in sheet["scenery"] if part["outline"]]
    on_paper = {name: scaled(shape) for name, shape in shapes.items()}
    return AreaMap(on_paper, sheet["borders"], BORDER_TOLERANCE * scale, scaled(whole), scenery)


def _filled(rings: list[list[list[int]]]) -> Shape:
    """Even one that encloses nothing comes to a speck."""
    shape = shapely.make_valid(shapely.MultiPolygon([shapely.Polygon(ring) for ring in rings])).buffer(0)
    return shape if shape.area else shapely.Point(rings[0][0]).buffer(1)


def _spacing(shapes: list[Shape]) -> float:
    """How far the middling shape is from its nearest neighbour, middle to middle."""
    middles = [shape.centroid for shape in shapes]
    _, gaps = shapely.STRtree(middles).query_nearest(middles, exclusive=True, return_distance=True)
    return statistics.median(map(float, gaps)) if len(gaps) else 1.0


def _room(shape: Shape) -> tuple[Point, Point]:
    """The middle and the size of a rectangle for words and counters, about the largest ellipse that fits."""
    squeezed = affinity.scale(shape, 1 / _WORDS_RUN_ACROSS, 1, origin=(0, 0))
    radius = shapely.maximum_inscribed_circle(shapely.MultiPolygon(list(shapely.get_parts(squeezed))), 1)
    x, y = radius.coords[0]
    size = (radius.length * 1.7 * _WORDS_RUN_ACROSS, radius.length * 1.6)
    width, height = (
        min(most, max(least, side)) for least, side, most in zip(_LEAST_ROOM, size, _MOST_ROOM, strict=True)
    )
    return (round(x * _WORDS_RUN_ACROSS, 1), round(y, 1)), (width, height)


def _inside(shape: Shape, near: shapely.Point) -> Point:
    core = shape.buffer(-13)
    x, y = shapely.shortest_line(shape.point_on_surface() if core.is_empty else core, near).coords[0]
    return x, y


def _symbols_of(scenery: Shape) -> list[Point]:
    """A patch that the rows miss gets one of its own, if it has room."""
    points: list[Point] = []
    for patch in shapely.get_parts(scenery):
        core = patch.buffer(-12)
        points += _scattered(patch, 62) or ([] if core.is_empty else core.point_on_surface().coords)
    return points


def _scattered(shape: Shape, pitch: float) -> list[Point]:
    """Points in staggered rows, far enough inside for a terrain's symbol."""
    core = shape.buffer(-15)
    if core.is_empty:
        return []
    left, top, right, bottom = core.bounds
    pitch = max(pitch, math.sqrt((right - left) * (bottom - top) / _MOST_SCATTERED))
    rows, columns = (range(int(low // pitch), int(high // pitch) + 1) for low, high in ((top, bottom), (left, right)))
    points = [((column + row % 2 / 2) * pitch, row * pitch) for row in rows for column in columns]
    return [point for point in points if shapely.contains_xy(core, *point)]


def _path(shape: Shape) -> str:
    """Holes run the other way round, so they stay holes under either rule of filling."""
    parts = shapely.get_parts(shapely.orient_polygons(shape))
    lines = [*shapely.get_rings(parts), *(part for part in parts if part.geom_type == "LineString")]
    return "".join(svg.through(_corners(line), line.is_closed) for line in lines)


def _rings(shape: Shape) -> list[list[Point]]:
    """Each without the last point, which only repeats the first."""
    return [_corners(ring)[:-1] for ring in shapely.get_rings(shapely.get_parts(shapely.orient_polygons(shape)))]


def _corners(shape: Shape) -> list[Point]:
    return [(round(float(x), 1), round(float(y), 1)) for x, y in shapely.get_coordinates(shape)]
