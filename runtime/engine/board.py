"""The map as it stands: terrain, marks, hexsides and links.

A Board never changes. Clones of a game share it, caches included, and a change makes a new one.
"""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from scnc.runtime.engine.geometry import NOWHERE, OUT_OF_RANGE, Geometry

K = TypeVar("K")
V = TypeVar("V")

# A step's features are stored as terrain * 3 + one of these.
ACROSS, UP, DOWN = range(3)
_LARGEST_MEMO = 300_000
CHANGES = ("terrain", "mark", "side", "link")
# What changed, whether it is now present, the terrain, and one or two spaces.
Change = tuple[str, bool, int, int, int]


class Cache(dict[K, V], Generic[K, V]):
    """A dictionary that fills itself, and starts afresh when it is full."""

    __slots__ = ("_compute", "_size")

    def __init__(self, compute: Callable[[K], V], size: int = 100_000) -> None:
        self._compute = compute
        self._size = size

    def __missing__(self, key: K) -> V:
        if len(self) >= self._size:
            self.clear()
        value = self[key] = self._compute(key)
        return value


class Board:
    def __init__(self, data: dict[str, Any]) -> None:
        self.geometry = geometry = Geometry(data["layers"], data["terrain"])
        self.terrain: list[int] = data["terrain"]
        self.changes: tuple[Change, ...] = ()
        self.marks: dict[int, tuple[int, ...]] = {}
        self.sides: dict[tuple[int, int], tuple[int, ...]] = {}
        self.links: dict[int, tuple[tuple[int, int], ...]] = {}
        self.cut: set[tuple[int, int]] = set()
        for space, mark in data["marks"]:
            self._change(("mark", True, mark, space, NOWHERE))
        for atop, below, feature in data["sides"]:
            self._change(("side", True, feature, atop, below))
        for link in data["links"]:
            self._join(link["kind"], link["from"], link["to"], True, link["both"])
            for mouth, behind in link["through"]:
                self.cut |= {(mouth, behind), (behind, mouth)}
                self._change(("side", True, link["kind"], behind, mouth))
        self.lines: Cache[tuple[int, int], Any] = Cache(lambda ends: geometry.lines(*ends), 20_000)
        self._forget()

    def _forget(self) -> None:
        self.neighbours = Cache(self._neighbours)
        self.entrances = Cache(self._entrances)
        self.distances = Cache(self._distance)
        self.steps_from = Cache(self._steps_from, max(4, 500_000 // len(self.terrain)))
        # What rules have worked out from this map alone, such as the cost of each step.
        self.memos: dict[Any, Any] = {}
        self.memo_size = 0

    def remember(self, key: Any, value: V) -> V:
        self.count_memo(1 + len(value) // 8 if isinstance(value, tuple) else 1)
        self.memos[key] = value
        return value

    def count_memo(self, size: int) -> None:
        self.memo_size += size
        if self.memo_size > _LARGEST_MEMO:
            self.memos, self.memo_size = {}, 0

    def changed(self, *changes: Change) -> Board:
        board = copy.copy(self)
        board.terrain = self.terrain.copy()
        board.marks, board.sides, board.links = self.marks.copy(), self.sides.copy(), self.links.copy()
        for change in changes:
            board._change(change)
        # Only the last word on each feature matters.
        # It keeps its own place in the order, which a restored game's neighbours and marks follow.
        latest: dict[tuple[Any, ...], Change] = {}
        for change in reversed((*self.changes, *changes)):
            latest.setdefault(_subject(change), change)
        board.changes = tuple(reversed(latest.values()))
        board._forget()
        return board

    def _change(self, change: Change) -> None:
        what, present, feature, here, there = change
        if what == "terrain":
            self.terrain[here] = feature
        elif what == "mark":
            self.marks[here] = _toggled(self.marks.get(here, ()), feature, present)
        elif what == "link":
            self._join(feature, here, there, present, both=True)
        else:
            for ends, way in (((here, there), DOWN), ((there, here), UP)):
                others = tuple(code for code in self.sides.get(ends, ()) if code // 3 != feature)
                self.sides[ends] = others + (feature * 3 + ACROSS, feature * 3 + way) * present

    def _join(self, kind: int, origin: int, target: int, present: bool, both: bool) -> None:
        opposed = present and not both and (origin, kind) in self.links.get(target, ())
        self._change(("side", present, kind, origin, target))
        if opposed:  # Each of two one-way links descends from its own start.
            self.sides[origin, target] += (kind * 3 + UP,)
            self.sides[target, origin] += (kind * 3 + DOWN,)
        for start, end in ((origin, target), (target, origin))[: 1 + both]:
            self.links[start] = _toggled(self.links.get(start, ()), (end, kind), present)

    def _neighbours(self, space: int) -> tuple[int, ...]:
        touching = [other for other in self.geometry.touching(space) if (space, other) not in self.cut]
        return tuple(dict.fromkeys(touching + [end for end, _ in self.links.get(space, ())]))

    def _entrances(self, space: int) -> list[int]:
        """The spaces that have this one as a neighbour."""
        if "linked from" not in self.memos:
            sources: dict[int, list[int]] = self.memos.setdefault("linked from", {})
            for start, ends in self.links.items():
                for end, _ in ends:
                    sources.setdefault(end, []).append(start)
        nearby = (*self.neighbours[space], *self.memos["linked from"].get(space, ()))
        return [other for other in dict.fromkeys(nearby) if space in self.neighbours[other]]

    def _distance(self, ends: tuple[int, int]) -> int:
        origin, target = ends
        layer = self.geometry.layer_of[origin]
        if layer is not self.geometry.layer_of[target] or origin == NOWHERE:
            return OUT_OF_RANGE
        if layer.shape == "boxes":
            return self.steps_from[origin].get(target, OUT_OF_RANGE)
        return self.geometry.hex_distance(origin, target)

    def _steps_from(self, origin: int) -> dict[int, int]:
        steps = {origin: 0}
        frontier = [origin]
        for here in frontier:
            for there in self.neighbours[here]:
                if there not in steps:
                    steps[there] = steps[here] + 1
                    frontier.append(there)
        return steps


def _subject(change: Change) -> tuple[Any, ...]:
    what, _, feature, here, there = change
    return what, what != "terrain" and feature, min(here, there), max(here, there)


def _toggled(items: tuple[V, ...], item: V, present: bool) -> tuple[V, ...]:
    return tuple(other for other in items if other != item) + (item,) * present
