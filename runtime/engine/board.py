"""The map as it stands: terrain, marks, hexsides and links.

A Board never changes. Clones of a game share it, caches included, and a change makes a new one.
"""

from __future__ import annotations

import copy
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from scnc.runtime.engine.cache import Cache
from scnc.runtime.engine.geometry import NOWHERE, OUT_OF_RANGE, Geometry
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import Space

V = TypeVar("V")

# A step's features are stored as terrain * 3 + one of these.
ACROSS, UP, DOWN = range(3)
_LEAST_MEMO_ROOM, _MOST_MEMO_ROOM = 300_000, 1_200_000
_MEMO_ROOM_FOR_A_SPACE = 24  # Its steps and terms for several kinds of mover.
_SMALL_MAP = 700  # Hexes. The steps between every two of them can be remembered.
CHANGES = ("terrain", "mark", "side", "link")
# What changed, whether it is now present, the terrain, and one or two spaces.
Change = tuple[str, bool, int, int, int]
# For one space, the fewest steps between it and each of the others.
StepCounts = Cache[int, dict[int, int]]


class Board:
    def __init__(self, printed: tables.Board) -> None:
        self.geometry = geometry = Geometry(printed.layers, printed.terrain)
        self.terrain = list(printed.terrain)
        self.changes: tuple[Change, ...] = ()
        self.marks: dict[int, tuple[int, ...]] = {}
        self.sides: dict[tuple[int, int], tuple[int, ...]] = {}
        self.links: dict[int, tuple[tuple[int, int], ...]] = {}
        self.cut: set[tuple[int, int]] = set()
        for space, mark in printed.marks:
            self._change(("mark", True, mark, space, NOWHERE))
        for atop, below, feature in printed.sides:
            self._change(("side", True, feature, atop, below))
        for link in printed.links:
            self._join(link.kind, link.origin, link.target, True, link.both)
            for mouth, behind in link.through:
                self.cut |= {(mouth, behind), (behind, mouth)}
                self._change(("side", True, link.kind, behind, mouth))
        self.lines: Cache[tuple[int, int], tuple[tuple[int, ...], ...]] = Cache(
            lambda ends: geometry.lines(*ends), 20_000
        )
        self.memo_room = min(max(_MEMO_ROOM_FOR_A_SPACE * len(self.terrain), _LEAST_MEMO_ROOM), _MOST_MEMO_ROOM)
        self._learnt = 0
        self._forget()

    def _forget(self) -> None:
        self.neighbours = Cache(self._neighbours)
        self.entrances = Cache(self._entrances)
        self.distances = Cache(self._distance)
        # On one large map with no holes or links, the steps between two hexes are their distance.
        is_large = len(self.terrain) > _SMALL_MAP
        is_one_map = [layer.shape != "boxes" for layer in self.geometry.layers] == [True]
        self.is_open_country = is_large and is_one_map and not self.links and all(self.terrain[1:])
        searches = max(4, 500_000 // len(self.terrain))
        self.steps_from: StepCounts = Cache(lambda origin: self._count_steps((origin,), self.neighbours), searches)
        self.steps_to: StepCounts = Cache(lambda target: self._count_steps((target,), self.entrances), searches)
        self.last_target: int | None = None  # Of a question that neither could answer.
        # What rules have worked out from this map alone, such as the cost of each step.
        self.memos: dict[Hashable, object] = {}
        self.memo_size = 0
        # Costs to or from every space. They come and go as pieces move, and must not push out the costs of steps.
        self.surveys: dict[Hashable, dict[int, int]] = {}
        self._survey_size = 0
        self._linked_from: dict[int, list[int]] | None = None

    def note_miss(self) -> None:
        """Note that a value is not in `memos`, and is about to be worked out."""
        self._learnt += 1

    def remember(self, key: Hashable, value: V) -> V:
        self.count_memo(1 + len(value) // 8 if isinstance(value, tuple) else 1)
        self.memos[key] = value
        return value

    def count_memo(self, size: int) -> None:
        self._learnt += size
        self.memo_size += size
        if self.memo_size > self.memo_room:
            self.memos, self.memo_size = {}, 0
            self.surveys, self._survey_size = {}, 0

    def remember_survey(self, key: Hashable, costs: dict[int, int]) -> None:
        size = 1 + len(costs) // 4
        self._learnt += size
        self._survey_size += size
        if self._survey_size > self.memo_room:
            self.surveys, self._survey_size = {}, size
        self.surveys[key] = costs

    def learnt(self) -> int:
        """A count that goes up with all the work that is remembered here."""
        return self._learnt + len(self.lines)

    def changed(self, *changes: Change) -> Board:
        board = copy.copy(self)
        board.terrain = self.terrain.copy()
        board.marks, board.sides, board.links = self.marks.copy(), self.sides.copy(), self.links.copy()
        for change in changes:
            board._change(change)
        # Only the last word on each feature matters.
        # It keeps its own place in the order, which a restored game's neighbours and marks follow.
        latest: dict[Hashable, Change] = {}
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
                self.sides[ends] = (*others, feature * 3 + ACROSS, feature * 3 + way) if present else others

    def _join(self, kind: int, origin: int, target: int, present: bool, both: bool) -> None:
        opposed = present and not both and (origin, kind) in self.links.get(target, ())
        self._change(("side", present, kind, origin, target))
        if opposed:  # Each of two one-way links descends from its own start.
            self.sides[origin, target] += (kind * 3 + UP,)
            self.sides[target, origin] += (kind * 3 + DOWN,)
        self.links[origin] = _toggled(self.links.get(origin, ()), (target, kind), present)
        if both:
            self.links[target] = _toggled(self.links.get(target, ()), (origin, kind), present)

    def _neighbours(self, space: Space) -> tuple[int, ...]:
        self._learnt += 1
        touching = [other for other in self.geometry.touching(space) if (space, other) not in self.cut]
        return tuple(dict.fromkeys(touching + [end for end, _ in self.links.get(space, ())]))

    def _entrances(self, space: int) -> list[int]:
        """The spaces that have this one as a neighbour."""
        if self._linked_from is None:
            self._linked_from = {}
            for start, ends in self.links.items():
                for end, _ in ends:
                    self._linked_from.setdefault(end, []).append(start)
        nearby = (*self.neighbours[space], *self._linked_from.get(space, ()))
        return [other for other in dict.fromkeys(nearby) if space in self.neighbours[other]]

    def _distance(self, ends: tuple[int, int]) -> int:
        origin, target = ends
        self._learnt += 1
        layer = self.geometry.layer_of[origin]
        if layer is not self.geometry.layer_of[target] or origin == NOWHERE:
            return OUT_OF_RANGE
        if layer.shape == "boxes":
            return self.steps_from[origin].get(target, OUT_OF_RANGE)
        return self.geometry.hex_distance(origin, target)

    def steps_to_any(self, targets: Sequence[int]) -> dict[int, int]:
        return self._count_steps(targets, self.entrances)

    def _count_steps(self, origins: Sequence[int], onward: Mapping[int, Sequence[int]]) -> dict[int, int]:
        """How many steps it takes to reach each space, by breadth-first search."""
        steps = dict.fromkeys(origins, 0)
        frontier = list(origins)
        for here in frontier:
            for there in onward[here]:
                if there not in steps:
                    steps[there] = steps[here] + 1
                    frontier.append(there)
        self._learnt += 1 + len(steps) // 4
        return steps


def _subject(change: Change) -> Hashable:
    """What a change is about. A space has one terrain, but any number of the other features."""
    what, _, feature, here, there = change
    return what, None if what == "terrain" else feature, min(here, there), max(here, there)


def _toggled(items: tuple[V, ...], item: V, present: bool) -> tuple[V, ...]:
    others = tuple(other for other in items if other != item)
    return (*others, item) if present else others
