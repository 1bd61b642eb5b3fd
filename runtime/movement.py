"""Reach and routes: a cheapest-first search, driven by a rule set's own values.

Of two equally cheap routes to a space, the one wins whose previous space was cheaper to reach, and then
the one whose previous space comes first on the board. This tie-break is part of the Program format.
"""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush
from typing import Any

from scnc.runtime.errors import Fault
from scnc.runtime.geometry import NOWHERE, OUT_OF_RANGE
from scnc.runtime.state import State, Values

Rule = Callable[..., Any]
# The terms of a space are whether the move must stop there, and the cost of ending there.
_BARRED: Values = ()
_NEVER = 2**60
_ANYWHERE, _EVERYWHERE = -1, -2


class Movement:
    """One `movement` declaration. `mover` is always the tuple of its arguments."""

    def __init__(self, entry: dict[str, Any], function: Callable[[int | None], Any], remember: bool) -> None:
        self.clause: int = entry["clause"]
        self.has_free_steps: bool = entry["free_steps"]
        self.start: Rule = function(entry["start"])
        self.allowance: Rule = function(entry["allowance"])
        self.step_cost: Rule = function(entry["step_cost"])
        self.may_cross: Rule | None = function(entry["may_cross"])
        self.may_enter: Rule | None = function(entry["may_enter"])
        self.must_stop: Rule | None = function(entry["must_stop"])
        self.may_end: Rule | None = function(entry["may_end"])
        self.end_cost: Rule | None = function(entry["end_cost"])
        # All that steps, and the terms of an empty space, depend on besides the map, where the compiler could tell.
        self.step_profile: Rule | None = function(entry["step_profile"]) if remember else None
        self.space_profile: Rule | None = function(entry["space_profile"]) if remember else None

    @staticmethod
    def _known(state: State, profile: Rule | None, mover: Values, use: str = "") -> dict[int, Values]:
        if profile is None:
            return {}
        key = (profile, profile(state, *mover), use)
        known: dict[int, Values] | None = state.board.memos.get(key)
        return state.board.remember(key, {}) if known is None else known

    def _steps(self, state: State, mover: Values, steps: list[tuple[int, int]], end: int) -> Values:
        """One end and the cost of each of these steps that may be taken."""
        state.spend(4 * len(steps))
        state.board.count_memo(2 * (self.step_profile is not None))
        allowed = (step for step in steps if self.may_cross is None or self.may_cross(state, *mover, *step))
        return tuple((step[end], self.price(state, mover, *step)) for step in allowed)

    def price(self, state: State, mover: Values, here: int, there: int) -> int:
        cost: int = self.step_cost(state, *mover, here, there)
        if cost < 0:
            raise Fault(f"a step costs {cost}, but a cost cannot be less than nothing")
        return cost

    def _terms(self, state: State, mover: Values, space: int) -> Values:
        if self.may_enter is not None and not self.may_enter(state, *mover, space):
            return _BARRED
        stops = self.must_stop is not None and self.must_stop(state, *mover, space)
        if self.may_end is not None and not self.may_end(state, *mover, space):
            return stops, _NEVER
        return stops, 0 if self.end_cost is None else self.end_cost(state, *mover, space)

    def _search(
        self, state: State, mover: Values, start: int, points: int, goal: int
    ) -> tuple[list[int], dict[int, Values]]:
        """The spaces where the move may end, and for each space entered its cost, previous space and terms.

        It stops early at `goal`, or for _ANYWHERE at the first space where the move may end.
        """
        known_exits, known_terms = (
            self._known(state, self.step_profile, mover),
            self._known(state, self.space_profile, mover),
        )
        occupied = state.occupants
        ends: list[int] = []
        entered: dict[int, Values] = {start: (0, NOWHERE, _BARRED)}
        heap = [(0, start)]
        while heap:
            spent, here = heappop(heap)
            if here == goal:
                break
            if spent > entered[here][0]:
                continue
            exits = known_exits.get(here)
            if exits is None:
                steps = [(here, there) for there in state.board.neighbours[here]]
                exits = known_exits[here] = self._steps(state, mover, steps, 1)
            for there, cost in exits:
                cost += spent
                if cost > points:
                    continue
                if there in entered:
                    best, _, terms = entered[there]
                    if cost >= best:
                        continue
                    newly = best + terms[1] > points
                else:
                    if there in occupied:
                        terms = self._terms(state, mover, there)
                    elif (terms := known_terms.get(there)) is None:
                        terms = known_terms[there] = self._terms(state, mover, there)
                    if not terms:
                        entered[there] = (-1, NOWHERE, terms)
                        continue
                    newly = True
                entered[there] = (cost, here, terms)
                if newly and cost + terms[1] <= points:
                    ends.append(there)
                    if goal == _ANYWHERE:
                        return ends, entered
                if not terms[0] and (cost < points or self.has_free_steps):
                    heappush(heap, (cost, there))
        state.spend(15 * len(entered))
        return ends, entered

    def can_move(self, state: State, mover: Values) -> bool:
        state.spend(20)
        return bool(self._search(state, mover, self.start(state, *mover), self.allowance(state, *mover), _ANYWHERE)[0])

    def reach(self, state: State, mover: Values) -> Values:
        return tuple(
            sorted(self._search(state, mover, self.start(state, *mover), self.allowance(state, *mover), _EVERYWHERE)[0])
        )

    def plan(self, state: State, mover: Values, stops: Sequence[int]) -> tuple[Values, int] | None:
        """The cheapest route through `stops` in turn, without its start, and its whole cost."""
        here = start = self.start(state, *mover)
        points, total, terms = self.allowance(state, *mover), 0, (False, _NEVER)
        route: list[int] = []
        for stop in stops:
            if terms[0] or stop == here:
                return None
            entered = self._search(state, mover, here, points - total, stop)[1]
            spent, previous, terms = entered.get(stop, (-1, NOWHERE, terms))
            if spent < 0:
                return None
            leg = [stop]
            while previous != here:
                leg.append(previous)
                previous = entered[previous][1]
            route += reversed(leg)
            here, total = stop, total + spent
        return (tuple(route), total + terms[1]) if here != start and total + terms[1] <= points else None

    def route(self, state: State, mover: Values, target: int) -> Values:
        plan = self.plan(state, mover, (target,))
        return plan[0] if plan else ()

    def cost(self, state: State, mover: Values, target: int) -> int | None:
        plan = self.plan(state, mover, (target,))
        return plan[1] if plan else None

    def journey(self, state: State, mover: Values, origin: int, targets: Values) -> int:
        """The cost of the cheapest way to the nearest target on an empty board, however many moves it takes."""
        profiles = [profile and profile(state, *mover) for profile in (self.step_profile, self.space_profile)]
        key = (self, *profiles, targets)
        costs: dict[int, int] | None = state.board.memos.get(key)
        if costs is None:
            costs = self._costs_to(state, mover, targets)
            if None not in profiles:
                state.board.count_memo(len(costs) // 4)
                state.board.remember(key, costs)
        return costs.get(origin, OUT_OF_RANGE)

    def _costs_to(self, state: State, mover: Values, targets: Values) -> dict[int, int]:
        empty = state.copy()
        empty.occupants, empty.fuel, empty.trace = {}, state.fuel, state.trace
        entries = self._known(state, self.step_profile, mover, "entries")
        terms = self._known(state, self.space_profile, mover)
        costs = dict.fromkeys(targets, 0)
        heap = sorted((0, target) for target in costs)
        while heap:
            spent, here = heappop(heap)
            if spent > costs[here]:
                continue
            if here not in terms:
                terms[here] = self._terms(empty, mover, here)
            if not terms[here] and spent:
                continue
            if here not in entries:
                entries[here] = self._steps(empty, mover, [(other, here) for other in state.board.entrances(here)], 0)
            for there, cost in entries[here]:
                if spent + cost < costs.get(there, _NEVER):
                    costs[there] = spent + cost
                    heappush(heap, (spent + cost, there))
        state.spend(state.fuel - empty.fuel + 10 * len(costs))
        return costs
