"""Decides which of a Tiled map's layers is the terrain, and makes marks of the others."""

import re
from collections import Counter
from typing import NamedTuple

from scnc.frontends.authoring.importing.boards import Cell, HexMap
from scnc.frontends.authoring.importing.job import Job, Unreadable, listed
from scnc.frontends.authoring.writing import folded

_TERRAIN = re.compile("(base|ground|map)?(terrain|biome|landscape)s?(layer|types?|tiles)?")
_GROUND = re.compile("(ground|base|background|floor)(layer|tiles)?")
_NOTHING = re.compile(r"(?i:(^|[-_ ])(no|none|nothing|empty|blank|default|n)($|[-_ ]))|^[Nn]o[A-Z]")
_NUMBER_ZERO = re.compile(r"(^|\D)0+$")


class TileLayer(NamedTuple):
    name: str
    tiles: dict[Cell, str]


class LayerChoice(NamedTuple):
    """What the designer asked for: the layer of terrain, and whether hidden layers count."""

    terrain: str | None = None
    hidden: bool = False

    def is_terrain(self, name: str) -> bool:
        if self.terrain is not None:
            return folded(name) == folded(self.terrain)
        return _TERRAIN.fullmatch(folded(name)) is not None

    def takes_hidden(self, name: str) -> bool:
        """People hide the terrain to work on the layers beneath it."""
        return self.hidden or self.is_terrain(name)


def lay_tiles(layers: list[TileLayer], choice: LayerChoice, drawn: HexMap, job: Job) -> None:
    """`layers` are lowest first."""
    named = [layer for layer in layers if choice.is_terrain(layer.name) and layer.tiles]
    if choice.terrain is not None and not named:
        others = listed(layer.name for layer in layers if layer.tiles) or "none"
        raise Unreadable(f"it has no layer of tiles called {choice.terrain}. Its visible ones are: {others}")
    if named:
        beneath = [layer for layer in layers if _GROUND.fullmatch(folded(layer.name)) and layer not in named]
        grounds, overlays = beneath + named, [layer for layer in layers if layer not in beneath + named]
        for layer in grounds:
            drawn.terrain |= layer.tiles
    else:
        grounds, overlays = [layer for layer in layers if layer.tiles][:1], []
        for layer in layers:
            overlays.append(
                TileLayer(layer.name, {at: tile for at, tile in layer.tiles.items() if at in drawn.terrain})
            )
            drawn.terrain = layer.tiles | drawn.terrain
    taken = " over ".join(layer.name or "that has no name" for layer in reversed(grounds))
    job.notes.append(f"The terrain is from the layer {taken}. To take another, name it with --layer")
    _mark([_without_filler(layer, drawn, job) for layer in overlays], drawn)


def _without_filler(layer: TileLayer, drawn: HexMap, job: Job) -> TileLayer:
    """Some maps fill a layer, with a tile such as `no rail` or `river_0` wherever there is nothing."""
    if len(layer.tiles) < len(drawn.terrain):
        return layer
    fillers = [
        words
        for words, count in Counter(layer.tiles.values()).items()
        if _NOTHING.search(words) or (_NUMBER_ZERO.search(words) and count > len(layer.tiles) * 2 / 3)
    ]
    if fillers:
        job.leave_out("tiles that seem to fill a layer where there is nothing", *fillers)
    return TileLayer(layer.name, {cell: words for cell, words in layer.tiles.items() if words not in fillers})


def _mark(overlays: list[TileLayer], drawn: HexMap) -> None:
    """Where layers share their only tile, as two sides' objectives may, it is the layer that says what is meant."""
    sorts = [set(layer.tiles.values()) for layer in overlays]
    for layer, own in zip(overlays, sorts, strict=True):
        goes_by_layer = len(own) == 1 and sorts.count(own) > 1 and layer.name
        for cell, words in layer.tiles.items():
            drawn.marks.setdefault(layer.name if goes_by_layer else words, []).append(cell)
