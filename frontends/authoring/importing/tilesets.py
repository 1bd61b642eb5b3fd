"""Finds what each tile of a Tiled map is called, and what else its tileset says of it."""

import functools
import re
from pathlib import Path, PureWindowsPath

import attrs

from scnc.dsl.source import decode, normalise
from scnc.frontends.authoring.importing.job import Job, Unreadable, listed
from scnc.frontends.authoring.importing.tiled_files import Entry, leave_out_properties, properties, read_document, whole

_SUFFIXES = (".tsx", ".tsj", ".json", ".xml")
_NAMING_PROPERTIES = ("terrain", "name", "type")
_COLOUR = re.compile("#(?:[0-9a-f]{2})?([0-9a-f]{6})")  # Tiled writes the opacity first.


@attrs.frozen
class Tile:
    words: str
    elevation: int | None
    alignment: str


@attrs.frozen
class _Tileset:
    """`count` is None if its file is missing."""

    first: int = 0
    name: str = ""
    count: int | None = 0
    alignment: str = ""
    tiles: dict[int, Entry] = attrs.Factory(dict)


class Tilesets:
    def __init__(self, entries: list[Entry], folder: Path, colours: dict[str, str], job: Job) -> None:
        self.folder, self.colours, self.job = folder, colours, job
        self.sets = sorted(map(self._read, entries), key=lambda tileset: -tileset.first)
        self.unnamed: list[str] = []
        self.tile = functools.cache(self._tile)

    def report_unnamed(self) -> None:
        if self.unnamed:
            self.job.notes.append(
                f"These tiles have no name: {listed(self.unnamed)}. Rename them here, or give each a Class in Tiled"
            )

    def _read(self, reference: Entry) -> _Tileset:
        first, entry = whole(reference, "firstgid"), reference
        if source := reference.get("source"):
            path = self.folder / source.replace("\\", "/")
            try:
                if path.suffix.lower() not in _SUFFIXES or not self.job.disk.has(path):
                    raise Unreadable("there is no such tileset")
                entry = read_document(normalise(decode(self.job.disk.read(path))))
            except (Unreadable, OSError) as problem:
                cause = problem.strerror if isinstance(problem, OSError) else None
                self.job.leave_out(f"what these tilesets say of their tiles, since {cause or problem}", source)
                return _Tileset(first, path.stem, None)
        leave_out_properties(entry, "tilesets", self.job)
        name = str(entry.get("name") or PureWindowsPath(entry.get("image", "")).stem)
        alignment = str(entry.get("objectalignment", ""))
        return _Tileset(first, name, whole(entry, "tilecount", 0), alignment, _tiles_by_id(entry))

    def _has_one_tile(self, tileset: _Tileset) -> bool:
        """Of a missing tileset, that is told by the number at which the next begins. The last is like the others."""
        if tileset.count is not None:
            return tileset.count == 1
        firsts = {other.first for other in self.sets}
        return tileset.first + 1 in firsts or (tileset is self.sets[0] and tileset.first - 1 in firsts)

    def _tile(self, gid: int) -> Tile:
        tileset = next((tileset for tileset in self.sets if tileset.first <= gid), _Tileset())
        entry = tileset.tiles.get(gid - tileset.first, {})
        given = properties(entry)
        names = [*map(given.get, _NAMING_PROPERTIES), entry.get("type"), entry.get("class")]
        names += (entry.get("painted", {}).get("name"), PureWindowsPath(entry.get("image", "")).stem)
        if gid == tileset.first and self._has_one_tile(tileset):
            names.append(re.sub("(?i)^terrain[-_ ]+", "", tileset.name))
        words = str(next(filter(None, names), ""))
        height = str(given.get("elevation", ""))
        elevation = int(height) if re.fullmatch("-?[0-9]{1,9}", height) else None
        if not words:
            words = f"Tile{gid}"
            if elevation is None:
                self.unnamed.append(words)
        understood = [*_NAMING_PROPERTIES]
        if elevation is not None:
            understood.append("elevation")
        if colour := _COLOUR.fullmatch(str(given.get("colour", given.get("color", ""))).lower()):
            self.colours[words] = f"#{colour[1]}"
            understood += ["colour", "color"]
        leave_out_properties(entry, "tiles", self.job, *understood)
        self.job.leave_out("the tiles' pictures")
        return Tile(words, elevation, tileset.alignment)


def _tiles_by_id(tileset: Entry) -> dict[int, Entry]:
    """A tile that is all one terrain of a terrain set has that as `painted`."""
    tiles = tileset.get("tiles", [])
    by_id = (
        {int(id): tile for id, tile in tiles.items()}
        if isinstance(tiles, dict)
        else {whole(tile, "id"): tile for tile in tiles}
    )
    for terrain_set in tileset.get("wangsets", []):
        for tile in terrain_set.get("wangtiles", []):
            corners = tile["wangid"].split(",") if isinstance(tile["wangid"], str) else tile["wangid"]
            colours = {int(corner) for corner in corners if str(corner).isdigit()} - {0}
            if len(colours) == 1:
                by_id.setdefault(whole(tile, "tileid"), {})["painted"] = terrain_set["colors"][min(colours) - 1]
    return by_id
