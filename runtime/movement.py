"""Reach and routes: a cheapest-first search, driven by a rule set's own values.

Of two equally cheap routes to a space, the one wins whose previous space was cheaper to reach, and then
the one whose previous space comes first on the board. This tie-break is part of the Program format.

The terms of a space are () if it may not be entered, and otherwise whether the move must stop there and
what it costs to end there. Steps, and the terms of empty spaces, are remembered with the map under the
mover's `profile`: all else that they depend on. Rules that look further set `state.volatile` as they do.
"""

from collections.abc import Callable, Container, Sequence
from heapq import heappop, heappush
from typing import Any

from scnc.runtime.errors import Fault
from scnc.runtime.geometry import NOWHERE, OUT_OF_RANGE
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.state import State, Values

Rule = Callable[..., Any]
Known = dict[int, Values]
# The spaces where a move may end, and for each space entered its cost, previous space and terms.
Search = tuple[list[int], Known]
NEVER = LARGEST_NUMBER
_ANYWHERE, _EVERYWHERE = -1, -2


class Movement:
    """One `movement` declaration. `mover` is always the tuple of its arguments."""

    def __init__(self, entry: dict[str, Any], function: Callable[[int | None], Any], remember: bool) -> None:
        self.clause: int = entry["clause"]
        self.has_free_steps: bool = entry["free_steps"]
        self.start: Rule = function(entry["start"])
        self.allowance: Rule = function(entry["allowance"])
        self.step_cost: Rule = function(entry["step_cost"])
        self.may_cross: Rule = function(entry["may_cross"])
        self.may_enter: Rule = function(entry["may_enter"])
        self.must_stop: Rule = function(entry["must_stop"])
        self.may_end: Rule = function(entry["may_end"])
        self.end_cost: Rule = function(entry["end_cost"])
        self.terms: Rule = function(entry["terms"])
        self.empty_terms: Rule = function(entry["empty_terms"])
        self.step: Rule = function(entry["step"])  # Its cost, or None if it may not be taken.
        self.profile: Rule | None = function(entry["profile"]) if remember else None

    def _known(self, state: State, mover: Values) -> tuple[dict[Any, Any], ...]:
        """For this mover's profile: the steps out of each space, its terms, the steps into it, journeys, reaches."""
        if self.profile is None:
            return {}, {}, {}, {}, {}
        try:
            key = (self, self.profile(state, *mover))
        except (IndexError, TypeError):  # The mover is absent, or of a family that lacks one of the fields.
            return {}, {}, {}, {}, {}
        return state.board.memos.get(key) or state.board.remember(key, ({}, {}, {}, {}, {}))

    def _steps(self, state: State, mover: Values, space: int, known: Known, outward: bool) -> Values:
        """The far end and the cost of each step that may be taken out of a space, or into it."""
        others = state.board.neighbours[space] if outward else state.board.entrances(space)
        state.spend(4 * len(others))
        outer, state.volatile, steps = state.volatile, False, []
        for other in others:
            cost = self.step(state, *mover, *((space, other) if outward else (other, space)))
            if cost is not None:
                if cost < 0:
                    raise Fault(f"a step costs {cost}, but a cost cannot be less than nothing")
                steps.append((other, cost))
        return self._keep(state, known, space, tuple(steps), outer)

    def _empty(self, state: State, mover: Values, space: int, known: Known) -> Values:
        outer, state.volatile = state.volatile, False
        return self._keep(state, known, space, self.empty_terms(state, *mover, space), outer)

    @staticmethod
    def _keep(state: State, known: Known, space: int, found: Values, outer: bool) -> Values:
        if not state.volatile:
            known[space] = found
            state.board.count_memo(1)
        state.volatile |= outer
        return found

    def _search(
        self, state: State, mover: Values, start: int, points: int, goal: int, occupied: Container[int] | None = None
    ) -> Search:
        """It stops early at `goal`, or for _ANYWHERE at the first space where the move may end."""
        known_exits, known_terms, _, _, _ = self._known(state, mover)
        occupied, last_step_from = state.occupants if occupied is None else occupied, points + self.has_free_steps
        ends: list[int] = []
        entered: Known = {start: (0, NOWHERE, ())}
        heap = [(0, start)]
        while heap:
            spent, here = heappop(heap)
            if here == goal:
                break
            if spent > entered[here][0]:
                continue
            for there, cost in known_exits.get(here) or self._steps(state, mover, here, known_exits, True):
                cost += spent
                if there in entered:
                    if cost >= entered[there][0]:
                        continue
                    best, _, terms = entered[there]
                    is_new_end = best + terms[1] > points >= cost + terms[1]
                elif cost > points:
                    continue
                else:
                    if there in occupied:
                        terms = self.terms(state, *mover, there)
                    elif (terms := known_terms.get(there)) is None:
                        terms = self._empty(state, mover, there, known_terms)
                    if not terms:
                        entered[there] = (-1, NOWHERE, terms)
                        continue
                    is_new_end = cost + terms[1] <= points
                entered[there] = (cost, here, terms)
                if is_new_end:
                    ends.append(there)
                    if goal == _ANYWHERE:
                        return ends, entered
                if cost < last_step_from and not terms[0]:
                    heappush(heap, (cost, there))
        state.spend(15 * len(entered))
        return ends, entered

    def can_move(self, state: State, mover: Values) -> bool:
        state.fuel -= 20
        start, points = self.start(state, *mover), self.allowance(state, *mover)
        known_exits, known_terms, _, _, _ = self._known(state, mover)
        for there, cost in known_exits.get(start, ()):
            if there not in state.occupants and (terms := known_terms.get(there)) and cost + max(0, terms[1]) <= points:
                return True
        return bool(self._search(state, mover, start, points, _ANYWHERE)[0])

    def reach(self, state: State, mover: Values) -> Values:
        found: Search | None = state.settled.get((self, mover))
        if found is None:
            start, points = self.start(state, *mover), self.allowance(state, *mover)
            found = self._as_if_empty(state, mover, start, points) or self._search(
                state, mover, start, points, _EVERYWHERE
            )
            found[0].sort()
            state.settled[self, mover] = found
        return tuple(found[0])

    def _as_if_empty(self, state: State, mover: Values, start: int, points: int) -> Search | None:
        """The remembered search of an empty board, mended for the pieces on it. None if one stands in the way."""
        if self.profile is None:
            return None
        searches = self._known(state, mover)[4]
        if (start, points) not in searches:
            outer, state.volatile = state.volatile, False
            ends, entered = self._search(state, mover, start, points, _EVERYWHERE, occupied=())
            waypoints = {previous for _, previous, _ in entered.values()}
            searches[start, points] = None if state.volatile else (sorted(ends), entered, waypoints)
            state.board.count_memo(len(entered) // 2)
            state.volatile |= outer
        if searches[start, points] is None:
            return None
        ends, entered, waypoints = searches[start, points]
        state.spend(len(entered))
        ends, entered = ends.copy(), entered.copy()
        for space in entered.keys() & state.occupants.keys():
            cost, previous, usual = entered[space]
            if space == start or (terms := self.terms(state, *mover, space)) == usual:
                continue
            if not usual or (terms and usual[0] and not terms[0]) or (space in waypoints and (not terms or terms[0])):
                return None
            entered[space] = (cost if terms else -1, previous, terms)
            if cost + usual[1] <= points:
                ends.remove(space)
            if terms and cost + terms[1] <= points:
                ends.append(space)
        return ends, entered

    def plan(self, state: State, mover: Values, stops: Sequence[int]) -> tuple[Values, int] | None:
        """The cheapest route through `stops` in turn, without its start, and its whole cost."""
        here = start = self.start(state, *mover)
        points, total, terms = self.allowance(state, *mover), 0, (False, NEVER)
        route: list[int] = []
        for stop in stops:
            if terms[0] or stop == here:
                return None
            found = None if route else state.settled.get((self, mover))
            entered = (found or self._search(state, mover, here, points - total, stop))[1]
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
        _, terms, entries, journeys, _ = self._known(state, mover)
        costs: dict[int, int] | None = journeys.get(targets)
        if costs is None:
            costs, lasting = self._costs_to(state, mover, targets, terms, entries)
            if lasting:
                journeys[targets] = costs
                state.board.count_memo(len(costs) // 4)
        return costs.get(origin, OUT_OF_RANGE)

    def _costs_to(
        self, state: State, mover: Values, targets: Values, terms: Known, entries: Known
    ) -> tuple[dict[int, int], bool]:
        costs, lasting = dict.fromkeys(targets, 0), True
        heap = sorted((0, target) for target in costs)
        while heap:
            spent, here = heappop(heap)
            if spent > costs[here]:
                continue
            if here not in terms:
                self._empty(state, mover, here, terms)
            # A space that is barred only for now, by other pieces, has no lasting terms and counts as open.
            if terms.get(here) == () and spent:
                continue
            for there, cost in entries.get(here) or self._steps(state, mover, here, entries, False):
                if spent + cost < costs.get(there, NEVER):
                    costs[there] = spent + cost
                    heappush(heap, (spent + cost, there))
            lasting &= here in entries
        state.spend(10 * len(costs))
        return costs, lasting
