"""Gathers single hexsides into the runs that a designer would write: the two banks of a river, or a road's hexes."""

from collections.abc import Iterable, Iterator

import attrs

from scnc.dsl import syntax
from scnc.runtime.engine.geometry import Geometry

Side = tuple[int, int]  # Its upper hex, and its lower.


def _either_way(side: Side, is_level: bool) -> tuple[Side, ...]:
    return (side, side[::-1]) if is_level else (side,)


@attrs.define(eq=False)
class Banks:
    """`side ... between`, which takes in every hexside where the two touch. `lines` are those that it replaces."""

    atop: set[int]
    below: set[int]
    lines: list[syntax.SideBetween] = attrs.Factory(list)
    has_grown: bool = False


class River:
    """Lays new hexsides in as few banks as it readily can. Level ones are turned whichever way joins them up."""

    def __init__(self, geometry: Geometry, laid: Iterable[Side], banks: Iterable[Banks] = ()) -> None:
        self._touching, self._laid, self.banks = geometry.touching, set(laid), list(banks)
        self._waiting: dict[Side, None] = {}

    def lay(self, sides: Iterable[Side], is_level: bool) -> None:
        self._waiting = dict.fromkeys(way for side in sides for way in _either_way(side, is_level))
        for banks in self.banks:
            self._extend(banks)
        while self._waiting:
            atop, below = next(iter(self._waiting))
            self.banks.append(banks := Banks(set(), set()))
            self._widen(banks, {atop}, {below})
            self._extend(banks)
        for banks in [banks for banks in self.banks if banks.has_grown]:
            if banks in self.banks:
                self._absorb_neighbours(banks)

    def _sides(self, atop: set[int], below: set[int]) -> set[Side]:
        return {(here, there) for here in atop for there in self._touching(here) if there in below}

    def _widen(self, banks: Banks, atop: set[int], below: set[int]) -> bool:
        """Unless that would take in a hexside that is not wanted."""
        if not (atop.isdisjoint(banks.below) and below.isdisjoint(banks.atop)):
            return False
        gained = self._sides(atop, banks.below | below) | {side[::-1] for side in self._sides(below, banks.atop)}
        if not all(side in self._laid or side in self._waiting for side in gained):
            return False
        banks.atop |= atop
        banks.below |= below
        banks.has_grown = True
        self._laid |= gained
        for side in gained:
            self._waiting.pop(side, None)
            self._waiting.pop(side[::-1], None)
        return True

    def _extend(self, banks: Banks) -> None:
        def grows() -> bool:
            near = [side for side in self._waiting if side[0] in banks.atop or side[1] in banks.below]
            return any(self._widen(banks, {atop}, {below}) for atop, below in near)

        while grows():
            pass

    def _absorb_neighbours(self, banks: Banks) -> None:
        for other in list(self.banks):
            meets = other is not banks and (other.atop & banks.atop or other.below & banks.below)
            if meets and self._widen(banks, other.atop, other.below):
                banks.lines += other.lines
                self.banks.remove(other)

    def enclosed(self, inner: set[int], outer: set[int]) -> set[int] | None:
        """The hexes inside, if two banks make a whole ring with the first inside it."""
        inside, frontier = set(inner), list(inner)
        while frontier:
            around = self._touching(frontier.pop())
            if len(around) < 6:
                return None
            fresh = [space for space in around if space not in inside and space not in outer]
            inside.update(fresh)
            frontier += fresh
        return inside if self._sides(inside, outer) == self._sides(inner, outer) else None


@attrs.define(eq=False)
class Way:
    """`side ... along`: hexes in order. `lines` are those that it replaces."""

    hexes: list[int]
    lines: list[syntax.SideLine] = attrs.Factory(list)
    has_grown: bool = False


def ways(sides: Iterable[Side], is_level: bool, old: Iterable[Way] = ()) -> Iterator[Way]:
    """The ways that are new or have grown at an end. Two that now meet end to end become one."""
    found = list(old)
    waiting = dict.fromkeys(way for side in sides for way in _either_way(side, is_level))

    def extend(way: Way) -> None:
        while side := next((side for side in waiting if side[0] == way.hexes[-1] or side[1] == way.hexes[0]), None):
            way.hexes = [*way.hexes, side[1]] if side[0] == way.hexes[-1] else [side[0], *way.hexes]
            way.has_grown = True
            del waiting[side]
            waiting.pop(side[::-1], None)

    for way in found:
        extend(way)
    while waiting:
        found.append(Way([next(iter(waiting))[0]]))
        extend(found[-1])
    for way in [way for way in found if way.has_grown]:
        for other in list(found):
            if other is not way and way in found and _join(way, other):
                found.remove(other)
    return (way for way in found if way.has_grown)


def _join(way: Way, other: Way) -> bool:
    if way.hexes[-1] == other.hexes[0]:
        way.hexes += other.hexes[1:]
    elif other.hexes[-1] == way.hexes[0]:
        way.hexes = other.hexes + way.hexes[1:]
    else:
        return False
    way.lines += other.lines
    return True
