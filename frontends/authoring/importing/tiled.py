"""Reads a hexagonal map made with Tiled."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

import attrs

from scnc.dsl.source import decode, normalise
from scnc.frontends.authoring.importing.boards import Cell, HexMap, check_size
from scnc.frontends.authoring.importing.job import Job, Unreadable, listed, read_bytes
from scnc.frontends.authoring.importing.tiled_files import (
    Entry,
    is_visible,
    number,
    properties,
    read_document,
    tile_numbers,
    whole,
)
from scnc.frontends.authoring.importing.tiled_shapes import Pixels, Point, outline
from scnc.runtime.limits import DEFAULT_LIMITS

# The four highest bits of a tile's number say how its picture is flipped and turned.
_WITHOUT_FLAGS = 0x0FFFFFFF
_TILESET_SUFFIXES = (".tsx", ".tsj", ".json", ".xml")


@attrs.frozen
class _Tile:
    words: str
    elevation: int | None


def read_tiled(text: str, folder: Path, name: str, job: Job) -> HexMap:
    document = read_document(text)
    orientation = document.get("orientation")
    if orientation is None:
        raise Unreadable("this is not a Tiled map, since it has no orientation")
    if orientation != "hexagonal":
        raise Unreadable(f"this map is {orientation}, and only hexagonal maps can be imported")
    axis, index = document.get("staggeraxis"), document.get("staggerindex")
    if axis not in ("x", "y") or index not in ("odd", "even"):
        raise Unreadable("it does not say which hexes are staggered: staggeraxis is x or y, staggerindex odd or even")
    drawn = HexMap(name, pointy=axis == "y", shifted=int(index == "odd"))
    try:
        _Reader(document, folder, drawn, job).read()
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError):
        raise Unreadable("its layers or tilesets are not as Tiled writes them. Save it again from Tiled") from None
    return drawn


class _Reader:
    def __init__(self, document: Entry, folder: Path, drawn: HexMap, job: Job) -> None:
        self.document, self.folder, self.drawn, self.job = document, folder, drawn, job
        tilesets = ((whole(entry, "firstgid"), self._tileset(entry)) for entry in document.get("tilesets", []))
        self.tilesets = sorted(tilesets, key=lambda pair: -pair[0])
        self.unnamed: list[str] = []
        self.tile = functools.cache(self._tile)
        self.tiles_read = 0

    def read(self) -> None:
        document, drawn = self.document, self.drawn
        if document.get("infinite") not in (True, "1"):
            drawn.box = (0, 0, whole(document, "width"), whole(document, "height"))
        self._no_properties(document, "the map")
        layers = list(self._layers(document, 0))
        for layer, offset in layers:
            if layer["type"] == "tilelayer":
                self._tile_layer(layer, offset)
        for layer, offset in layers:
            for item in layer.get("objects", []):
                self._object(item, layer, offset)
        if self.unnamed:
            self.job.notes.append(
                f"These tiles have no name: {listed(self.unnamed)}. Rename them here, or give each a Class in Tiled"
            )

    def _no_properties(self, entry: Entry, owner: str, *understood: str) -> None:
        if names := [name for name in properties(entry) if name not in understood]:
            self.job.leave_out(f"properties of {owner}", *names)

    def _layers(self, parent: Entry, offset: Point) -> Iterator[tuple[Entry, Point]]:
        """The visible layers, lowest first."""
        for layer in parent.get("layers", []):
            name = str(layer.get("name", ""))
            moved = offset + Point(number(layer, "offsetx", 0), number(layer, "offsety", 0))
            self._no_properties(layer, f"the layer {name}")
            if not is_visible(layer):
                self.job.leave_out("hidden layers", name)
            elif layer.get("type") == "group":
                yield from self._layers(layer, moved)
            elif layer.get("type") in ("tilelayer", "objectgroup"):
                yield layer, moved
            else:
                self.job.leave_out("picture layers", name)

    # Tiles

    def _tileset(self, entry: Entry) -> dict[int, Entry]:
        if "source" in entry:
            path = self.folder / entry["source"].replace("\\", "/")
            try:
                if path.suffix.lower() not in _TILESET_SUFFIXES or not path.is_file():
                    raise Unreadable("there is no such tileset")
                entry = read_document(normalise(decode(read_bytes(path))))
            except (Unreadable, OSError) as problem:
                cause = problem.strerror if isinstance(problem, OSError) else None
                self.job.leave_out(f"the names of the tiles in {entry['source']}", cause or str(problem))
        self._no_properties(entry, "tilesets")
        tiles = entry.get("tiles", [])
        by_id = (
            {int(id): tile for id, tile in tiles.items()}
            if isinstance(tiles, dict)
            else {whole(tile, "id"): tile for tile in tiles}
        )
        for terrain_set in entry.get("wangsets", []):
            for tile in terrain_set.get("wangtiles", []):
                corners = tile["wangid"].split(",") if isinstance(tile["wangid"], str) else tile["wangid"]
                colours = {int(corner) for corner in corners if str(corner).isdigit()} - {0}
                if len(colours) == 1:
                    by_id.setdefault(whole(tile, "tileid"), {})["painted"] = terrain_set["colors"][min(colours) - 1]
        return by_id

    def _tile(self, gid: int) -> _Tile:
        first, tiles = next(((first, tiles) for first, tiles in self.tilesets if first <= gid), (0, {}))
        entry = tiles.get(gid - first, {})
        given, painted = properties(entry), entry.get("painted", {})
        names = (given.get("terrain"), given.get("name"), entry.get("type"), entry.get("class"), painted.get("name"))
        words = str(next(filter(None, names), PureWindowsPath(entry.get("image", "")).stem))
        height = str(given.get("elevation", ""))
        elevation = int(height) if re.fullmatch("-?[0-9]{1,9}", height) else None
        if not words:
            words = f"Tile{gid}"
            if elevation is None:
                self.unnamed.append(words)
        understood = ["terrain", "name"]
        if elevation is not None:
            understood.append("elevation")
        # Tiled writes a colour with its opacity first.
        colour = re.fullmatch(
            "#(?:[0-9a-f]{2})?([0-9a-f]{6})", str(given.get("colour", given.get("color", ""))).lower()
        )
        if colour:
            self.drawn.colours[words] = f"#{colour[1]}"
            understood += ["colour", "color"]
        self._no_properties(entry, "tiles", *understood)
        self.job.leave_out("the tiles' pictures")
        return _Tile(words, elevation)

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

    def _tile_layer(self, layer: Entry, offset: Point) -> None:
        drawn, name = self.drawn, str(layer.get("name", ""))
        if offset:
            self.job.leave_out("the offsets of tile layers", name)
        if "chunks" in layer:
            drawn.box = None
        for cell, gid in self._cells(layer):
            tile = self.tile(gid)
            if tile.elevation is not None:
                drawn.elevation[cell] = tile.elevation
            if name.lower() == "elevation":
                if tile.elevation is None:
                    self.job.leave_out(f"tiles of the layer {name} that have no elevation property", tile.words)
            elif name.lower() in ("region", "regions"):
                drawn.regions[cell] = tile.words
            elif cell in drawn.terrain:
                drawn.marks.setdefault(tile.words, []).append(cell)
            else:
                drawn.terrain[cell] = tile.words

    # Objects

    @functools.cached_property
    def pixels(self) -> Pixels:
        return Pixels(self.document, self.drawn)

    def _object(self, item: Entry, layer: Entry, offset: Point) -> None:
        name, sort = str(item.get("name", "")), str(item.get("type") or item.get("class") or "")
        called = name or sort or f"object {item.get('id', '')} of {layer.get('name', '')}"
        self._no_properties(item, "objects")
        if not sort and (gid := whole(item, "gid", 0) & _WITHOUT_FLAGS):
            sort = self.tile(gid).words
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
            cells = self.pixels.inside(outline(item, offset))
            for words, places in ((name, self.drawn.zones), (sort, self.drawn.marks)):
                if words:
                    places.setdefault(words, []).extend(cells)
            if item.get("text"):
                self.job.leave_out("the words of text objects", called)
