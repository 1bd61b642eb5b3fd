"""How many duties can be met when the means are rationed, and how many still can once some are spent.

Each limit is a bipartite matching of duties to its means, and the tightest decides. It is made once for a position.
To try an action only mends it, near the means that the action spends.
"""

from __future__ import annotations

import copy
from collections import ChainMap
from collections.abc import Collection, Mapping, MutableMapping, Sequence
from typing import NamedTuple

from scnc.runtime.engine.state import State
from scnc.runtime.stored.values import Value

Duty = Value
Means = tuple[Value, Value]  # A limit, and what it counts for.
Way = tuple[Means, ...]  # All that one way of meeting a duty uses.


class Problem(NamedTuple):
    ways: Mapping[Duty, Sequence[Way]]
    left: MutableMapping[Means, int]
    wanted_by: Mapping[Means, Collection[Duty]]


class Matching:
    """As many duties as one limit allows, each with a way. The means of other limits need only not be used up."""

    def __init__(self, state: State, problem: Problem, limit: Value) -> None:
        self._problem, self._limit, self._left = problem, limit, problem.left
        self._taken: MutableMapping[Duty, Way | None] = {}
        self._holders: MutableMapping[Means, tuple[Duty, ...]] = {}
        self._full: set[Means] = set()  # No chain of swaps makes room in any of these.
        self.size = 0
        self._left_out = [duty for duty in problem.ways if not self._admit(state, duty)]

    def size_after(self, state: State, met: Collection[Duty], spent: Collection[Means], enough: int) -> int:
        """How many of the other duties can be met after an action. It stops counting at `enough`."""
        after = copy.copy(self)
        after._left = ChainMap({means: self._left[means] - 1 for means in spent}, self._left)
        after._taken, after._holders, after._full = ChainMap({}, self._taken), ChainMap({}, self._holders), set()
        freed = [after._release(duty) for duty in met]
        displaced = []
        for means in spent:
            for duty in after._displaced_from(state, means):
                freed.append(after._release(duty))
                displaced.append(duty)
        for duty in displaced:
            if after.size < enough:
                after._admit(state, duty)
        # A duty that was left out can get in only if room has been made among the means that kept it out.
        if any(means in self._full and after._has_room(means) for means in freed if means):
            for duty in self._left_out:
                if after.size >= enough:
                    break
                if duty not in met:
                    after._admit(state, duty)
        return after.size

    def _displaced_from(self, state: State, means: Means) -> Sequence[Duty]:
        if self._left[means] > 0:
            return self._holders.get(means, ())[self._left[means] :]
        rivals = self._problem.wanted_by[means]
        state.spend(len(rivals))
        return [duty for duty in rivals if means in (self._taken.get(duty) or ())]

    def _rationed(self, way: Way) -> Means | None:
        for means in way:
            if means[0] == self._limit:
                return means
        return None

    def _has_room(self, means: Means) -> bool:
        return len(self._holders.get(means, ())) < self._left[means]

    def _admit(self, state: State, newcomer: Duty) -> bool:
        """Find a duty a way, by the shortest chain of others that change theirs."""
        # For each duty that might change, the one that wants its means, and by which way.
        pressed_by: dict[Duty, tuple[Duty, Way] | None] = {newcomer: None}
        tried: set[Means] = set()
        queue = [newcomer]
        for duty in queue:
            ways = self._problem.ways[duty]
            state.spend(1 + 4 * len(ways))
            for way in ways:
                means = self._rationed(way)
                if means in tried or means in self._full or any(self._left[used] <= 0 for used in way):
                    continue
                if means is None or self._has_room(means):
                    self._shift((duty, way), pressed_by)
                    return True
                tried.add(means)
                holders = self._holders[means]
                pressed_by |= dict.fromkeys(holders, (duty, way))
                queue += holders
        self._full |= tried
        return False

    def _shift(self, change: tuple[Duty, Way] | None, pressed_by: Mapping[Duty, tuple[Duty, Way] | None]) -> None:
        while change is not None:
            duty, way = change
            self._release(duty)
            self._taken[duty] = way
            self.size += 1
            if means := self._rationed(way):
                self._holders[means] = (*self._holders.get(means, ()), duty)
            change = pressed_by[duty]

    def _release(self, duty: Duty) -> Means | None:
        """Returns the means that it held."""
        way = self._taken.get(duty)
        if way is None:
            return None
        self._taken[duty] = None
        self.size -= 1
        if means := self._rationed(way):
            self._holders[means] = tuple(holder for holder in self._holders[means] if holder != duty)
        return means
