"""The printed map, arranged for questions about many spaces at once."""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import NamedTuple

from scnc.compiler.model import Model
from scnc.dsl.source import Span
from scnc.runtime.engine.board import Board

Step = tuple[int, int]
Spaces = frozenset[int]


class Border(NamedTuple):
    """All the steps from one patch into another that cross the same features, and one of them as an example."""

    patch: int
    sides: tuple[int, ...]
    step: Step


class Patches(NamedTuple):
    """Connected spaces that look alike, with no hexside between them.

    A patch's `look` is all the spaces that match it in every way, and its `ground` all that have its terrain.
    """

    of: dict[int, int]
    spaces: list[Spaces]
    look: list[Spaces]
    ground: list[Spaces]
    borders: list[list[Border]]


class Chart:
    def __init__(self, model: Model) -> None:
        self.model, self.geometry = model, model.geometry
        self.board = Board(model.board)
        self.everywhere = frozenset(self.geometry.spaces())

    @functools.cached_property
    def regions(self) -> list[Spaces]:
        return [frozenset(region["spaces"] or ()) for region in self.model.board["regions"]]

    @functools.cached_property
    def aspects(self) -> dict[str, list[int]]:
        """The terrain, elevation, layer and region of each space."""
        board = self.model.board
        layers = [0]
        for entry in board["layers"]:
            layers += [entry["region"]] * (entry["columns"] * entry["rows"])
        regions = layers.copy()
        for index, region in enumerate(board["regions"]):
            for space in region["spaces"] if region["role"] == "region" else ():
                regions[space] = index
        return {"terrain": board["terrain"], "elevation": board["elevation"], "layer": layers, "region": regions}

    @functools.cached_property
    def having(self) -> dict[str, dict[int, Spaces]]:
        """For each aspect, and for marks, the spaces that have each value."""
        tables = {name: _grouped(enumerate(values)) for name, values in self.aspects.items()}
        return tables | {"marks": _grouped(self.model.board["marks"])}

    @functools.cached_property
    def neighbours(self) -> list[tuple[int, ...]]:
        """The Board's own answer for every space. Away from edges and features, offsets give it more quickly."""
        board, terrain = self.board, self.geometry.terrain
        special = {*board.links, *(space for space, _ in board.cut)}
        found: list[tuple[int, ...]] = [()]
        for layer in self.geometry.layers:
            offsets: dict[tuple[int, int], list[int]] = {}
            for space in layer.spaces:
                column, row = layer.cell(space)
                inland = 0 < column < layer.columns - 1 and 0 < row < layer.rows - 1 and space not in special
                known = offsets.get((column % 2, row % 2)) if inland else None
                if not terrain[space]:
                    found.append(())
                elif known:
                    found.append(tuple([space + offset for offset in known if terrain[space + offset]]))
                else:
                    found.append(board.neighbours[space])
                    if inland and len(found[-1]) == 6:
                        offsets[column % 2, row % 2] = [other - space for other in found[-1]]
        return found

    def patches(self, singled_out: Collection[int]) -> Patches:
        """Boxes, and the spaces that rules name, are patches of their own."""
        geometry, sides = self.geometry, self.board.sides
        looks: list[Hashable] = list(zip(*self.aspects.values(), strict=True))
        for index, region in enumerate(self.model.board["regions"]):
            for space in region["spaces"] if region["role"] == "zone" else ():
                looks[space] = (looks[space], index)
        boxes = (space for layer in geometry.layers if layer.shape == "boxes" for space in layer.spaces)
        alone = self.everywhere & {*singled_out, *self.board.marks, *boxes}
        for space in alone:
            looks[space] = space
        numbers: dict[Hashable, int] = {}
        look = [numbers.setdefault(entry, len(numbers)) for entry in looks]
        groups = self.connected(lambda here, there: look[here] == look[there] and (here, there) not in sides)
        patch_of = {space: patch for patch, spaces in enumerate(groups) for space in spaces}
        alike = _grouped((space, look[space]) for space in patch_of)
        borders = []
        for spaces in groups:
            crossings = {
                (patch_of[there], sides.get((here, there), ())): (here, there)
                for here in spaces
                for there in self.neighbours[here]
            }
            borders.append([Border(*key, step) for key, step in crossings.items()])
        terrains = {terrain: spaces - alone for terrain, spaces in self.having["terrain"].items()}
        fine = [alike[look[first]] for first, *_ in groups]
        rough = [alike[look[first]] if first in alone else terrains[geometry.terrain[first]] for first, *_ in groups]
        return Patches(patch_of, [*map(frozenset, groups)], fine, rough, borders)

    def connected(self, joins: Callable[[int, int], bool], both_ways: bool = False) -> list[list[int]]:
        """The groups of spaces that hang together by the steps that `joins` accepts."""
        seen, groups, neighbours = set[int](), [], self.neighbours.copy()
        for link in self.model.board["links"] if both_ways else ():
            neighbours[link["to"]] += (link["from"],) * (not link["both"])
        for first in self.geometry.spaces():
            if first not in seen:
                seen.add(first)
                groups.append(group := [first])
                for here in group:
                    for there in neighbours[here]:
                        if there not in seen and joins(here, there):
                            seen.add(there)
                            group.append(there)
        return groups

    def span(self, space: int) -> Span:
        """Where a space is written: its cell in the drawn grid, its box, or else its board."""
        layer = self.geometry.layer_of[space]
        board = self.model.enums["Region"].members[self.aspects["layer"][space]]
        if layer.shape == "boxes":
            return board.module.own[layer.label(space)].span
        if space not in self.model.cells:
            return board.span
        source, start = board.span.source, self.model.cells[space]
        return Span(source, start, start + len(source.text[start : start + 20].split()[0]))


def _grouped(pairs: Iterable[tuple[int, int]]) -> dict[int, Spaces]:
    groups = defaultdict(list)
    for space, value in pairs:
        groups[value].append(space)
    return {value: frozenset(spaces) for value, spaces in groups.items()}
