"""The printed map, arranged for questions about many spaces at once."""

import enum
import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from scnc.compiler.model import Member, Model
from scnc.dsl.source import Span
from scnc.runtime.engine.board import Board
from scnc.runtime.engine.geometry import Layer

Spaces = frozenset[int]
_SIDES_OF_A_HEX = 6


class Aspect(enum.StrEnum):
    """Something that a space has. The value is the name of the instruction that reads it."""

    TERRAIN = "terrain"
    ELEVATION = "elevation"
    LAYER = "layer"
    REGION = "region"
    MARKS = "marks"


class Border(NamedTuple):
    """All the steps from one patch into `patch` that cross the same features. One leads from `here` to `there`."""

    patch: int
    sides: tuple[int, ...]
    here: int
    there: int


class Patches(NamedTuple):
    """Connected spaces that look alike, with no hexside between them.

    A patch's `look` is all the spaces that match it in every way, and its `ground` all that have its terrain.
    """

    of: dict[int, int]
    spaces: list[Spaces]
    look: list[Spaces]
    ground: list[Spaces]
    borders: list[list[Border]]

    def spaces_of(self, patches: Iterable[int]) -> Spaces:
        return Spaces().union(*(self.spaces[patch] for patch in patches))


class Chart:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.geometry = model.geometry
        self.board = Board(model.board.finished())
        self.everywhere = frozenset(self.geometry.spaces())

    @functools.cached_property
    def regions(self) -> list[Spaces]:
        return [frozenset(region.spaces) for region in self.model.board.regions]

    @functools.cached_property
    def aspects(self) -> dict[Aspect, list[int]]:
        """The terrain, elevation, layer and region of each space."""
        board = self.model.board
        layers = [0]
        for entry in board.layers:
            layers += [entry.region] * (entry.columns * entry.rows)
        regions = layers.copy()
        for index, region in enumerate(board.regions):
            if region.role == "region":
                for space in region.spaces:
                    regions[space] = index
        return {
            Aspect.TERRAIN: board.terrain,
            Aspect.ELEVATION: board.elevation,
            Aspect.LAYER: layers,
            Aspect.REGION: regions,
        }

    @functools.cached_property
    def having(self) -> dict[Aspect, dict[int, Spaces]]:
        """For each aspect, the spaces that have each value."""
        tables = {aspect: _grouped(enumerate(values)) for aspect, values in self.aspects.items()}
        tables[Aspect.MARKS] = _grouped(self.model.board.marks)
        return tables

    def layer_of(self, space: int) -> Member:
        return self.model.enums["Region"].members[self.aspects[Aspect.LAYER][space]]

    @functools.cached_property
    def neighbours(self) -> list[tuple[int, ...]]:
        """The Board's own answer for every space."""
        found: list[tuple[int, ...]] = [()]
        for layer in self.geometry.layers:
            found += self._neighbours_on(layer)
        return found

    @functools.cached_property
    def _linked_or_cut(self) -> set[int]:
        return {*self.board.links, *(space for space, _ in self.board.cut)}

    def _neighbours_on(self, layer: Layer) -> list[tuple[int, ...]]:
        """Away from edges and features, hexes of the same parity have their neighbours at the same offsets."""
        terrain, irregular = self.geometry.terrain, self._linked_or_cut
        offsets: dict[tuple[int, int], list[int]] = {}
        found: list[tuple[int, ...]] = []
        for space in layer.spaces:
            column, row = layer.cell(space)
            parity = column % 2, row % 2
            is_regular = 0 < column < layer.columns - 1 and 0 < row < layer.rows - 1 and space not in irregular
            if not terrain[space]:
                found.append(())
            elif is_regular and parity in offsets:
                found.append(tuple([space + offset for offset in offsets[parity] if terrain[space + offset]]))
            else:
                around = self.board.neighbours[space]
                found.append(around)
                if is_regular and len(around) == _SIDES_OF_A_HEX:
                    offsets[parity] = [other - space for other in around]
        return found

    def patches(self, singled_out: Collection[int]) -> Patches:
        """Boxes, marked spaces and the spaces that rules name are patches of their own."""
        boxes = (space for layer in self.geometry.layers if layer.shape == "boxes" for space in layer.spaces)
        alone = self.everywhere & {*singled_out, *self.board.marks, *boxes}
        look, sides = self._looks(alone), self.board.sides
        groups = self._components(
            self.neighbours, lambda here, there: look[here] == look[there] and (here, there) not in sides
        )
        patch_of = {space: patch for patch, spaces in enumerate(groups) for space in spaces}
        with_look = _grouped((space, look[space]) for space in patch_of)
        with_terrain = {terrain: spaces - alone for terrain, spaces in self.having[Aspect.TERRAIN].items()}
        patches = Patches(patch_of, spaces=[], look=[], ground=[], borders=[])
        for spaces in groups:
            sample = spaces[0]
            alike = with_look[look[sample]]
            patches.spaces.append(frozenset(spaces))
            patches.look.append(alike)
            patches.ground.append(alike if sample in alone else with_terrain[self.geometry.terrain[sample]])
            patches.borders.append(self._borders(spaces, patch_of))
        return patches

    def _looks(self, alone: Spaces) -> list[int]:
        """A number for each space, which is the same for those that no rule can tell apart."""
        looks: list[Hashable] = list(zip(*self.aspects.values(), strict=True))
        for index, region in enumerate(self.model.board.regions):
            if region.role == "zone":
                for space in region.spaces:
                    looks[space] = (looks[space], index)
        for space in alone:
            looks[space] = space
        numbers: dict[Hashable, int] = {}
        return [numbers.setdefault(look, len(numbers)) for look in looks]

    def _borders(self, spaces: list[int], patch_of: dict[int, int]) -> list[Border]:
        sides = self.board.sides
        steps = {
            (patch_of[there], sides.get((here, there), ())): (here, there)
            for here in spaces
            for there in self.neighbours[here]
        }
        return [Border(patch, features, here, there) for (patch, features), (here, there) in steps.items()]

    def landmasses(self) -> list[list[int]]:
        """The groups of spaces that hang together, by links in either direction too."""
        neighbours = self.neighbours.copy()
        for link in self.model.board.links:
            if not link.both:
                neighbours[link.target] += (link.origin,)
        return self._components(neighbours, lambda here, there: True)

    def _components(self, neighbours: Sequence[Iterable[int]], joins: Callable[[int, int], bool]) -> list[list[int]]:
        """The connected components, by the steps that `joins` accepts, each in breadth-first order.

        networkx would do for the largest maps. But a clean check gets here, and importing it would
        add to the start-up that benchmarks/checking.py measures.
        """
        seen: set[int] = set()
        groups = []
        for first in self.geometry.spaces():
            if first in seen:
                continue
            seen.add(first)
            group = [first]
            for here in group:
                for there in neighbours[here]:
                    if there not in seen and joins(here, there):
                        seen.add(there)
                        group.append(there)
            groups.append(group)
        return groups

    def span(self, space: int) -> Span:
        """Where a space is written: its cell in the drawn grid, its box, or else its board."""
        layer, board = self.geometry.layer_of[space], self.layer_of(space)
        if layer.shape == "boxes":
            return board.module.own[layer.label(space)].span
        if space not in self.model.cells:
            return board.span
        source, start = board.span.source, self.model.cells[space]
        symbol = source.text[start : start + 20].split()[0]
        return Span(source, start, start + len(symbol))


def _grouped(pairs: Iterable[tuple[int, int]]) -> dict[int, Spaces]:
    groups = defaultdict(list)
    for space, value in pairs:
        groups[value].append(space)
    return {value: frozenset(spaces) for value, spaces in groups.items()}
