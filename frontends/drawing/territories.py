"""Draws land round boxes that have only positions, such that two territories touch exactly if a link joins them.

Each takes the ground that is nearest to it (its Voronoi cell). A strip is cut from between those that have no link.
"""

import math
import statistics
from collections.abc import Collection, Mapping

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
    lengths = [math.dist(positions[one], positions[other]) for one, other in links]
    scale = _PITCH / statistics.median(lengths)
    points = {name: shapely.Point(x * scale, y * scale) for name, (x, y) in positions.items()}
    seats = list(points.values())
    _, gaps = shapely.STRtree(seats).query_nearest(seats, exclusive=True, return_distance=True)
    if min(gaps) < _CLOSEST * _PITCH or max(lengths) * scale > _LONGEST_LINK * _PITCH:
        return None
    roads = shapely.MultiLineString([[*points[one].coords, *points[other].coords] for one, other in links])
    land = (shapely.MultiPoint(seats).buffer(_REACH) | roads.buffer(_REACH / 2)).buffer(_REACH / 3).buffer(-_REACH / 3)
    diagram = shapely.voronoi_polygons(shapely.MultiPoint(seats), extend_to=land.envelope, ordered=True)
    cells = {name: cell & land for name, cell in zip(points, shapely.get_parts(diagram), strict=True)}
    borders, linked = _borders(cells), set(map(frozenset, links))
    closed = [border for pair, border in borders.items() if pair not in linked]
    strips = shapely.union_all([border.buffer(_STRIP) for border in closed])
    if any(pair not in borders or (borders[pair] - strips).length < _SHORTEST_BORDER for pair in linked):
        return None
    if sum(border.length > _SHORTEST_BORDER for border in closed) > _MOST_CUT * len(borders):
        return None
    shapes = {name: _wavy(cell - strips) for name, cell in cells.items()}
    sheet = shapely.box(*shapely.total_bounds(list(shapes.values()))).buffer(_MARGIN, join_style="mitre")
    return AreaMap(shapes, links, _TOLERANCE, sheet)


def _borders(cells: Mapping[str, Shape]) -> dict[frozenset[str], Shape]:
    names, shapes = list(cells), list(cells.values())
    grown = [shape.buffer(0.01) for shape in shapes]
    pairs = zip(*shapely.STRtree(shapes).query(grown, "intersects"), strict=True)
    return {frozenset((names[a], names[b])): shapes[a].boundary & grown[b] for a, b in pairs if a < b}


def _wavy(land: Shape) -> Shape:
    """Bends the whole sheet a little, so that what touched still does."""
    polygons = []
    for part in shapely.get_parts(land.segmentize(6)):
        if rings := [[_bent(x, y) for x, y in ring.coords] for ring in shapely.get_rings(part)]:
            polygons.append(shapely.Polygon(rings[0], rings[1:]))
    return shapely.MultiPolygon(polygons).buffer(0)


def _bent(x: float, y: float) -> Point:
    across = 5 * math.sin(y / 23 + x / 61) + 2 * math.sin(y / 8.3 - x / 17)
    down = 5 * math.sin(x / 27 - y / 53) + 2 * math.sin(x / 9.1 + y / 19)
    return x + across, y + down
