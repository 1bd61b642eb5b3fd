"""The part of shapely that scnc uses, over the same GEOS library compiled to WebAssembly.

Lists take the place of numpy's arrays. A test compiles and draws each kind of area map with both, and compares.
"""

import math
from collections.abc import Sequence
from typing import Literal

import geos_wasm

from .geometry.base import BaseGeometry as Shape
from .geometry.base import Coordinate
from .geometry.base import GEOSException as GEOSException

_IN_THE_ORDER_OF_THE_POINTS = 2


def Point(x: float | Coordinate, y: float = 0) -> Shape:
    return Shape.read("Point", x if isinstance(x, Sequence) else (x, y))


def LineString(points: Sequence[Coordinate]) -> Shape:
    return Shape.read("LineString", points)


def Polygon(shell: Sequence[Coordinate], holes: Sequence[Sequence[Coordinate]] = ()) -> Shape:
    return Shape.read("Polygon", [ring if ring[0] == ring[-1] else [*ring, ring[0]] for ring in (shell, *holes)])


def box(left: float, top: float, right: float, bottom: float) -> Shape:
    return Polygon([(right, top), (right, bottom), (left, bottom), (left, top)])


def MultiPoint(points: Sequence[Shape]) -> Shape:
    return Shape.collect("MultiPoint", points)


def MultiLineString(lines: Sequence[Sequence[Coordinate]]) -> Shape:
    return Shape.read("MultiLineString", lines)


def MultiPolygon(polygons: Sequence[Shape]) -> Shape:
    return Shape.collect("MultiPolygon", [polygon for polygon in polygons if not polygon.is_empty])


def get_parts(shape: Shape) -> list[Shape]:
    return list(shape.parts())


def get_rings(shapes: Shape | Sequence[Shape]) -> list[Shape]:
    return [ring for shape in ([shapes] if isinstance(shapes, Shape) else shapes) for ring in shape.rings()]


def get_coordinates(lines: Shape) -> list[tuple[float, float]]:
    return [point for line in lines.parts() for point in line.coords]


def total_bounds(shapes: Sequence[Shape]) -> list[float]:
    return Shape.collect("GeometryCollection", shapes).bounds


def union_all(shapes: Sequence[Shape]) -> Shape:
    return Shape.collect("GeometryCollection", shapes).make("UnaryUnion")


def line_merge(lines: Shape) -> Shape:
    return lines.make("LineMerge")


def make_valid(shape: Shape) -> Shape:
    return shape.make("MakeValid")


def maximum_inscribed_circle(shape: Shape, tolerance: float) -> Shape:
    return shape.make("MaximumInscribedCircle", tolerance)


def orient_polygons(shape: Shape) -> Shape:
    copy = shape.make("Geom_clone")
    copy.call("OrientPolygons", False)
    return copy


def shortest_line(shape: Shape, other: Shape) -> Shape:
    return Shape(geos_wasm.GEOSGeom_createLineString(shape.call("NearestPoints", other)))


def contains_xy(shape: Shape, x: float, y: float) -> bool:
    return shape.call("Contains", Point(x, y)) == 1


def voronoi_polygons(points: Shape, extend_to: Shape, ordered: Literal[True]) -> Shape:
    return points.make("VoronoiDiagram", extend_to, 0.0, _IN_THE_ORDER_OF_THE_POINTS)


class STRtree:
    """A plain scan of bounding boxes, which is quick enough for the areas of a map."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes, self._bounds = shapes, [shape.bounds for shape in shapes]

    def _near(self, shape: Shape) -> list[int]:
        left, top, right, bottom = shape.bounds
        boxes = enumerate(self._bounds)
        return [
            place
            for place, (x, y, far_x, far_y) in boxes
            if x <= right and left <= far_x and y <= bottom and top <= far_y
        ]

    def query(
        self, asked: Shape | Sequence[Shape], predicate: Literal["intersects"] | None = None
    ) -> list[int] | list[list[int]]:
        """For one shape, the places of those whose boxes meet its own. For several, two rows of pairs that meet."""
        if isinstance(asked, Shape):
            return self._near(asked)
        near = ((one, other) for one, shape in enumerate(asked) for other in self._near(shape))
        pairs = [(one, other) for one, other in near if asked[one].call("Intersects", self._shapes[other]) == 1]
        return [[one for one, _ in pairs], [other for _, other in pairs]]

    def query_nearest(
        self, points: Sequence[Shape], exclusive: Literal[True], return_distance: Literal[True]
    ) -> tuple[None, list[float]]:
        """In a tree of points, how far each is from the nearest that is elsewhere."""
        held = {(x, y) for x, y, _, _ in self._bounds}
        spots = (point.coords[0] for point in points)
        return None, [min(math.dist(spot, other) for other in others) for spot in spots if (others := held - {spot})]
