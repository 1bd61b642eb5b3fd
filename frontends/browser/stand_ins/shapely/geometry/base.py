"""A shape that GEOS holds, with those of shapely's methods that scnc uses. Coordinates cross over as GeoJSON."""

import json
from collections.abc import Callable, Iterator, Sequence
from typing import Self

import geos_wasm  # The page's boot registers it.

Coordinate = Sequence[float]
Coordinates = Sequence[float] | Sequence["Coordinates"]
_TYPES = [
    "Point",
    "LineString",
    "LinearRing",
    "Polygon",
    "MultiPoint",
    "MultiLineString",
    "MultiPolygon",
    "GeometryCollection",
]
_ROUND_CAP, _JOINS, _MITRE_LIMIT, _ARC_SEGMENTS = 1, {"round": 1, "mitre": 2}, 5.0, 16

_memory = geos_wasm.Module
_reader, _writer = geos_wasm.GEOSGeoJSONReader_create(), geos_wasm.GEOSGeoJSONWriter_create()
_answer = _memory._malloc(32)  # Where GEOS writes up to four numbers.


class GEOSException(Exception):
    pass


class BaseGeometry:
    """Owns the geometry at `address`, which is 0 when GEOS could not make one."""

    def __init__(self, address: int) -> None:
        self.address = address
        if not address:
            raise GEOSException("GEOS cannot make that shape")

    def __del__(self) -> None:
        geos_wasm.GEOSGeom_destroy(self.address)

    @classmethod
    def read(cls, kind: str, coordinates: Coordinates) -> Self:
        text = json.dumps({"type": kind, "coordinates": coordinates})
        address = _memory._malloc(len(text) + 1)
        _memory.stringToUTF8(text, address, len(text) + 1)
        made = geos_wasm.GEOSGeoJSONReader_readGeometry(_reader, address)
        _memory._free(address)
        return cls(made)

    @classmethod
    def collect(cls, kind: str, parts: Sequence["BaseGeometry"]) -> Self:
        array = _memory._malloc(4 * len(parts) + 4)
        for place, part in enumerate(parts):
            _memory.setValue(array + 4 * place, geos_wasm.GEOSGeom_clone(part.address), "i32")
        made = geos_wasm.GEOSGeom_createCollection(_TYPES.index(kind), array, len(parts))
        _memory._free(array)
        return cls(made)

    def call(self, function: str, *arguments: "float | BaseGeometry") -> int:
        plain = (each.address if isinstance(each, BaseGeometry) else each for each in arguments)
        return int(getattr(geos_wasm, f"GEOS{function}")(self.address, *plain))

    def make(self, function: str, *arguments: "float | BaseGeometry") -> "BaseGeometry":
        return BaseGeometry(self.call(function, *arguments))

    def _measure(self, function: str, count: int = 1) -> list[float]:
        places = [_answer + 8 * place for place in range(count)]
        self.call(function, *places)
        return [float(_memory.getValue(place, "double")) for place in places]

    def _copy_of(self, function: str, *arguments: int) -> "BaseGeometry":
        return BaseGeometry(geos_wasm.GEOSGeom_clone(self.call(function, *arguments)))

    def parts(self) -> Iterator["BaseGeometry"]:
        return (self._copy_of("GetGeometryN", place) for place in range(self.call("GetNumGeometries")))

    def rings(self) -> Iterator["BaseGeometry"]:
        if self.geom_type == "Polygon" and not self.is_empty:
            yield self._copy_of("GetExteriorRing")
            yield from (self._copy_of("GetInteriorRingN", place) for place in range(self.call("GetNumInteriorRings")))

    def moved(self, move: Callable[[float, float], Coordinate]) -> "BaseGeometry":
        kind = self.geom_type
        if self.is_empty:
            return self
        if kind.startswith(("Multi", "Geometry")):
            return self.collect(kind, [part.moved(move) for part in self.parts()])
        if kind == "Polygon":
            return self.read(kind, [[move(x, y) for x, y in ring.coords] for ring in self.rings()])
        points = [move(x, y) for x, y in self.coords]
        return self.read(kind, points[0] if kind == "Point" else points)

    @property
    def coords(self) -> list[tuple[float, float]]:
        """Of a point, a line or a ring."""
        if self.is_empty:
            return []
        text = geos_wasm.GEOSGeoJSONWriter_writeGeometry(_writer, self.address, -1)
        points = json.loads(_memory.UTF8ToString(text))["coordinates"]
        geos_wasm.GEOSFree(text)
        return [(x, y) for x, y in ([points] if self.geom_type == "Point" else points)]

    @property
    def geom_type(self) -> str:
        return _TYPES[self.call("GeomTypeId")]

    @property
    def is_empty(self) -> bool:
        return self.call("isEmpty") == 1

    @property
    def is_closed(self) -> bool:
        return self.call("isClosed") == 1

    @property
    def area(self) -> float:
        return self._measure("Area")[0]

    @property
    def length(self) -> float:
        return self._measure("Length")[0]

    @property
    def bounds(self) -> list[float]:
        return [float("nan")] * 4 if self.is_empty else self._measure("Geom_getExtent", 4)

    @property
    def boundary(self) -> "BaseGeometry":
        return self.make("Boundary")

    @property
    def centroid(self) -> "BaseGeometry":
        return self.make("GetCentroid")

    @property
    def envelope(self) -> "BaseGeometry":
        return self.make("Envelope")

    def buffer(self, distance: float, join_style: str = "round") -> "BaseGeometry":
        return self.make("BufferWithStyle", distance, _ARC_SEGMENTS, _ROUND_CAP, _JOINS[join_style], _MITRE_LIMIT)

    def offset_curve(self, distance: float) -> "BaseGeometry":
        return self.make("OffsetCurve", distance, _ARC_SEGMENTS, _JOINS["round"], _MITRE_LIMIT)

    def interpolate(self, distance: float) -> "BaseGeometry":
        return self.make("Interpolate", distance)

    def point_on_surface(self) -> "BaseGeometry":
        return self.make("PointOnSurface")

    def segmentize(self, longest: float) -> "BaseGeometry":
        return self.make("Densify", longest)

    def simplify(self, tolerance: float) -> "BaseGeometry":
        return self.make("TopologyPreserveSimplify", tolerance)

    def __and__(self, other: "BaseGeometry") -> "BaseGeometry":
        return self.make("Intersection", other)

    def __or__(self, other: "BaseGeometry") -> "BaseGeometry":
        return self.make("Union", other)

    def __sub__(self, other: "BaseGeometry") -> "BaseGeometry":
        return self.make("Difference", other)
