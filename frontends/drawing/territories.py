"""Draws land round boxes that have only positions, such that two territories touch exactly if a link joins them.

Each takes the ground that is nearest to it (its Voronoi cell). A strip is cut from between those that have no link.
"""

import statistics
from collections.abc import Collection, Mapping

import numpy as np
import numpy.typing as npt
import shapely
from shapely.geometry.base import BaseGeometry as Shape

from scnc.frontends.drawing.areas import AreaMap
from scnc.frontends.drawing.svg import Point

_PITCH = 185.0  # Between the middling pair of neighbours.
_CLOSEST, _LONGEST_LINK = 0.5, 2.6  # In pitches.
_REACH, _STRIP, _SHORTEST_BORDER, _MARGIN, _TOLERANCE = 0.6 * _PITCH, 8.0, 16.0, 14.0, 0.8
_MOST_CUT = 0.4  # With more strips than this share of the borders, it is a network of roads and not a country.


def territories(positions: Mapping[str, Point], links: Collection[tuple[str, str]]) -> AreaMap | None:
    """None if some link would have no border, since the map would then mislead."""
    lengths = [shapely.Point(positions[one]).distance(shapely.Point(positions[other])) for one, other in links]
    scale = _PITCH / statistics.median(lengths)
    points = {name: shapely.Point(x * scale, y * scale) for name, (x, y) in positions.items()}
    seats = list(points.values())
    _, gaps = shapely.STRtree(seats).query_nearest(seats, exclusive=True, return_distance=True)
    if gaps.min() < _CLOSEST * _PITCH or max(lengths) * scale > _LONGEST_LINK * _PITCH:
        return None
    roads = shapely.MultiLineString([[*points[one].coords, *points[other].coords] for one, other in links])
    land = (shapely.MultiPoint(seats).buffer(_REACH) | roads.buffer(_REACH / 2)).buffer(_REACH / 3).buffer(-_REACH / 3)
    diagram = shapely.voronoi_polygons(shapely.MultiPoint(seats), extend_to=land.envelope, ordered=True)
    cells = {name: cell & land for name, cell in zip(points, diagram.geoms, strict=True)}
    borders, linked = _borders(cells), set(map(frozenset, links))
    closed = [border for pair, border in borders.items() if pair not in linked]
    strips = shapely.union_all([border.buffer(_STRIP) for border in closed])
    if any(pair not in borders or (borders[pair] - strips).length < _SHORTEST_BORDER for pair in linked):
        return None
    if sum(border.length > _SHORTEST_BORDER for border in closed) > _MOST_CUT * len(borders):
        return None
    shapes = {name: shapely.transform((cell - strips).segmentize(6), _wavy).buffer(0) for name, cell in cells.items()}
    sheet = shapely.box(*shapely.total_bounds(list(shapes.values()))).buffer(_MARGIN, join_style="mitre")
    return AreaMap(shapes, links, _TOLERANCE, sheet)


def _borders(cells: Mapping[str, Shape]) -> dict[frozenset[str], Shape]:
    names, shapes = list(cells), list(cells.values())
    grown = [shape.buffer(0.01) for shape in shapes]
    pairs = shapely.STRtree(shapes).query(grown, "intersects").T
    return {frozenset((names[a], names[b])): shapes[a].boundary & grown[b] for a, b in pairs if a < b}


def _wavy(points: npt.NDArray[np.float64]) -> npt.NDArray[np.float64]:
    """Bends the whole sheet a little, so that what touched still does."""
    x, y = points.T
    across = 5 * np.sin(y / 23 + x / 61) + 2 * np.sin(y / 8.3 - x / 17)
    down = 5 * np.sin(x / 27 - y / 53) + 2 * np.sin(x / 9.1 + y / 19)
    return np.column_stack([x + across, y + down])
