"""Reads a hexagonal map made with Tiled."""

import functools
from collections.abc import Iterator
from pathlib import Path

from scnc.frontends.authoring.importing.boards import Cell, HexMap, check_size
from scnc.frontends.authoring.importing.job import Job, Unreadable
from scnc.frontends.authoring.importing.tiled_files import (
    Entry,
    is_visible,
    leave_out_properties,
    number,
    properties,
    read_document,
    tile_numbers,
    whole,
)
from scnc.frontends.authoring.importing.tiled_layers import LayerChoice, TileLayer, lay_tiles
from scnc.frontends.authoring.importing.tiled_shapes import Pixels, Point, outline
from scnc.frontends.authoring.importing.tilesets import Tile, Tilesets
from scnc.runtime.limits import DEFAULT_LIMITS

# The four highest bits of a tile's number say how its picture is flipped and turned.
_WITHOUT_FLAGS = 0x0FFFFFFF


def read_tiled(text: str, folder: Path, name: str, choice: LayerChoice, job: Job) -> HexMap:
    document = read_document(text)
    orientation = document.get("orientation")
    if orientation is None:
        raise Unreadable("this is not a Tiled map, since it has no orientation")
    if orientation != "hexagonal":
        raise Unreadable(f"this map is {orientation}, and only hexagonal maps can be imported")
    axis, index = document.get("staggeraxis"), document.get("staggerindex")
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise Unreadable("it does not say which hexes are staggered: staggeraxis is x or y, staggerindex odd or even")
    drawn = HexMap(name, pointy=axis == "y", shifted=int(index == "odd"), is_layered=True)
    try:
        _Reader(document, folder, drawn, choice, job).read()
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError):
        raise Unreadable("its layers or tilesets are not as Tiled writes them. Save it again from Tiled") from None
    return drawn


def _name(layer: Entry) -> str:
    return str(layer.get("name", ""))


class _Reader:
    def __init__(self, document: Entry, folder: Path, drawn: HexMap, choice: LayerChoice, job: Job) -> None:
        self.document, self.drawn, self.choice, self.job = document, drawn, choice, job
        self.tilesets = Tilesets(document.get("tilesets", []), folder, drawn.colours, job)
        self.tiles_read = 0

    def read(self) -> None:
        document, drawn = self.document, self.drawn
        if document.get("infinite") not in (True, "1"):
            drawn.box = (0, 0, whole(document, "width"), whole(document, "height"))
        leave_out_properties(document, "the map", self.job)
        layers = list(self._layers(document, 0, is_shown=True))
        self._paint([(layer, offset) for layer, offset in layers if layer["type"] == "tilelayer"])
        for layer, offset in layers:
            for item in layer.get("objects", []):
                self._object(item, layer, offset)
        self.tilesets.report_unnamed()

    def _layers(self, parent: Entry, offset: Point, is_shown: bool) -> Iterator[tuple[Entry, Point]]:
        """The layers to be read, lowest first."""
        for layer in parent.get("layers", []):
            name, shown = _name(layer), is_shown and is_visible(layer)
            moved = offset + Point(number(layer, "offsetx", 0), number(layer, "offsety", 0))
            leave_out_properties(layer, f"the layer {name}", self.job)
            if layer.get("type") == "group":
                yield from self._layers(layer, moved, shown)
            elif layer.get("type") not in ("tilelayer", "objectgroup"):
                self.job.leave_out("picture layers", name)
            elif shown or self.choice.takes_hidden(name):
                yield layer, moved
            else:
                self.job.leave_out("hidden layers, which --hidden would take in", name)

    # Tiles

    def _chunks(self, layer: Entry) -> list[Entry]:
        if "chunks" in layer:
            return list(layer["chunks"])
        # An empty layer of an infinite map has neither chunks nor data.
        return [layer] if self.drawn.box or layer.get("data", "").strip() else []

    def _cells(self, layer: Entry) -> Iterator[tuple[Cell, int]]:
        for chunk in self._chunks(layer):
            left, top = (0, 0) if chunk is layer else (whole(chunk, "x"), whole(chunk, "y"))
            width, height = (max(0, whole(chunk, key, self.document.get(key))) for key in ("width", "height"))
            check_size(width, height)
            if chunk is layer and self.drawn.box not in (None, (0, 0, width, height)):
                raise Unreadable(f"the layer {layer.get('name', '')} is not the same size as the map")
            self.tiles_read += width * height
            if self.tiles_read > 20 * DEFAULT_LIMITS.spaces:
                raise Unreadable("its layers hold too many tiles between them")
            for place, gid in enumerate(tile_numbers(chunk.get("data", ""), layer, width * height)):
                if gid & ~_WITHOUT_FLAGS:
                    self.job.leave_out("the flipping and turning of tiles")
                if gid & _WITHOUT_FLAGS:
                    yield (left + place % width, top + place // width), gid & _WITHOUT_FLAGS

    def _tiles(self, layer: Entry, offset: Point) -> dict[Cell, Tile]:
        if offset:
            self.job.leave_out("the offsets of tile layers", _name(layer))
        if "chunks" in layer:
            self.drawn.box = None
        return {cell: self.tilesets.tile(gid) for cell, gid in self._cells(layer)}

    def _paint(self, layers: list[tuple[Entry, Point]]) -> None:
        drawn, painted = self.drawn, list[TileLayer]()
        for layer, offset in layers:
            name, tiles = _name(layer), self._tiles(layer, offset)
            drawn.elevation |= {cell: tile.elevation for cell, tile in tiles.items() if tile.elevation is not None}
            words = {cell: tile.words for cell, tile in tiles.items()}
            if name.lower() == "elevation":
                if flat := [tile.words for tile in tiles.values() if tile.elevation is None]:
                    self.job.leave_out(f"tiles of the layer {name} that have no elevation property", *flat)
            elif name.lower() in ("region", "regions"):
                drawn.regions |= words
            else:
                painted.append(TileLayer(name, words))
        lay_tiles(painted, self.choice, drawn, self.job)

    # Objects

    @functools.cached_property
    def pixels(self) -> Pixels:
        return Pixels(self.document, self.drawn)

    def _object(self, item: Entry, layer: Entry, offset: Point) -> None:
        given, gid = properties(item), whole(item, "gid", 0) & _WITHOUT_FLAGS
        label = " ".join(item["text"].get("text", "").split()) if item.get("text") else ""
        name = str(item.get("name") or given.get("name") or label)
        sort = str(item.get("type") or item.get("class") or given.get("type") or "")
        called = name or sort or f"object {item.get('id', '')} of {layer.get('name', '')}"
        leave_out_properties(item, "objects", self.job, "name", "type")
        if gid and not sort:
            sort = self.tilesets.tile(gid).words
        if not is_visible(item):
            self.job.leave_out("hidden objects", called)
        elif "template" in item:
            self.job.leave_out("objects made from templates, until they are detached in Tiled", called)
        elif not name and not sort:
            self.job.leave_out("objects with neither a name nor a class", called)
        elif item.get("polyline"):
            self.drawn.lines.append((sort or name, self.pixels.along(outline(item, offset))))
            if name and sort:
                self.job.leave_out("the names of lines that have a class", name)
        else:
            cells = self.pixels.inside(outline(item, offset, self.tilesets.tile(gid).alignment if gid else ""))
            for words, places in ((name, self.drawn.zones), (sort, self.drawn.marks)):
                if words:
                    places.setdefault(words, []).extend(cells)
            if label not in ("", name):
                self.job.leave_out("the words of text objects", called)
