"""Finds the shapes that an SVG names, and which of them share a border."""

import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import TypeVar
from xml.etree import ElementTree

import shapely
import svgelements
from shapely.geometry.base import BaseGeometry as Shape

from scnc.runtime.stored.inert_svg import SVG

Owner = TypeVar("Owner")
_SHAPES = {SVG + name for name in ("path", "polygon", "polyline", "rect", "circle", "ellipse")}
_GROUPS = {SVG + name for name in ("g", "a", "switch", "svg")}
_NAMING = ("label", "data-name", "name", "id", "aria-label")
_GEOMETRY = {"d", "points", "x", "y", "width", "height", "cx", "cy", "r", "rx", "ry", "transform", "viewBox"}
_STEPS_IN_A_CURVE, _FARTHEST = 16, 1e9
_SHORTEST_BORDER = 5  # In tolerances. Shapes that meet at a point run together for about two.


def plain_name(name: str) -> str:
    """Case, spaces and punctuation do not count. Illustrator writes a space as _x20_."""
    spelt = re.sub("_x([0-9A-F]{2,4})_", lambda match: chr(int(match[1], 16)), name)
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", spelt).casefold()))


def names_of(element: ElementTree.Element) -> list[str]:
    """Each editor has its own place for a name."""
    given = [value for key, value in element.attrib.items() if key.rpartition("}")[2] in _NAMING]
    return [*given, *filter(None, [element.findtext(f"{SVG}title")])]


def all_names(root: ElementTree.Element) -> list[str]:
    return [name for element in root.iter() if element.tag in _SHAPES | _GROUPS for name in names_of(element)]


def shapes_named(root: ElementTree.Element, owners: Mapping[str, Owner]) -> list[tuple[Owner, Shape]]:
    """In pixels and in the order of painting, for `owners` by plain name. Raises ValueError if one cannot be read."""
    found: list[Owner] = []

    def geometry(element: ElementTree.Element, owner: Owner | None) -> ElementTree.Element:
        """A copy with only the shapes that are wanted, even if they are hidden."""
        kept = ElementTree.Element(element.tag, {key: element.attrib[key] for key in _GEOMETRY & set(element.attrib)})
        if element.tag in _SHAPES and owner is not None:
            kept.set("id", str(len(found)))
            found.append(owner)
        for child in element:
            whose = next((owners[name] for name in map(plain_name, names_of(child)) if name in owners), owner)
            if child.tag in _GROUPS or (child.tag in _SHAPES and whose is not None):
                kept.append(geometry(child, whose))
        return kept

    wanted = io.BytesIO(ElementTree.tostring(geometry(root, None)))
    try:
        parsed = svgelements.SVG.parse(wanted, on_error="raise")
        shapes = (element for element in parsed.elements() if isinstance(element, svgelements.Shape))
        return [(found[int(shape.id)], _filled(shape)) for shape in shapes]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, shapely.GEOSException):
        raise ValueError("one of its shapes is damaged") from None


def _filled(shape: svgelements.Shape) -> Shape:
    """A ring inside another is a hole."""
    rings: list[list[tuple[float, float]]] = []
    for segment in abs(svgelements.Path(shape)):
        if isinstance(segment, svgelements.Move) or not rings:
            rings.append([])
        steps = _STEPS_IN_A_CURVE if isinstance(segment, svgelements.Curve) else 1
        points = [*(segment.point(step / steps) for step in range(1, steps)), segment.end]
        rings[-1] += [(float(point.x), float(point.y)) for point in points]
    if not all(abs(part) < _FARTHEST for ring in rings for point in ring for part in point):
        raise ValueError("out of range")
    polygons = [shapely.Polygon(ring) for ring in rings if len(set(ring)) > 2]
    return shapely.make_valid(shapely.MultiPolygon(polygons)).buffer(0)


def visible(painted: Sequence[tuple[Owner, Shape]], tolerance: float) -> dict[Owner, Shape]:
    """Each owner's shapes together, less what is painted over them."""
    shapes = [shape.simplify(tolerance / 8) for _, shape in painted]
    tree, parts = shapely.STRtree(shapes), dict[Owner, list[Shape]]()
    for place, ((owner, _), shape) in enumerate(zip(painted, shapes, strict=True)):
        above = [shapes[other] for other in tree.query(shape) if other > place and painted[other][0] != owner]
        parts.setdefault(owner, []).append(shape - shapely.union_all(above) if above else shape)
    return {owner: shapely.union_all(own).buffer(0) for owner, own in parts.items()}


def bordering(shapes: Sequence[Shape], tolerance: float) -> set[tuple[int, int]]:
    """Shapes that are drawn by hand seldom meet exactly, so a gap of `tolerance` is no gap."""
    grown = [shape.buffer(tolerance) for shape in shapes]
    return {
        (int(one), int(other))
        for one, other in zip(*shapely.STRtree(shapes).query(grown, "intersects"), strict=True)
        if one < other and (shapes[other].boundary & grown[one]).length > _SHORTEST_BORDER * tolerance
    }


def rings_of(shape: Shape) -> list[list[complex]]:
    rings = shapely.get_rings(shapely.get_parts(shape))
    return [[complex(x, y) for x, y in ring.coords[:-1]] for ring in rings if not ring.is_empty]
