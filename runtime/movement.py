"""Reach and routes: a cheapest-first search, driven by a rule set's own values.

Of two equally cheap routes to a space, the one wins whose previous space was cheaper to reach, and then
the one whose previous space comes first on the board. This tie-break is part of the Program format.
"""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from typing import Any

from scnc.runtime.errors import Fault
from scnc.runtime.state import State, Values

Rule = Callable[..., Any]
Exits = dict[int, Values]
_MOST_REMEMBERED_EXITS = 200_000


class Movement:
    """One `movement` declaration. `mover` is always the tuple of its arguments."""

    def __init__(self, entry: dict[str, Any], function: Callable[[int | None], Any], remember: bool) -> None:
        self.clause: int = entry["clause"]
        self.start: Rule = function(entry["start"])
        self.allowance: Rule = function(entry["allowance"])
        self.step_cost: Rule = function(entry["step_cost"])
        self.may_cross: Rule | None = function(entry["may_cross"])
        self.may_enter: Rule | None = function(entry["may_enter"])
        self.must_stop: Rule | None = function(entry["must_stop"])
        self.may_end: Rule | None = function(entry["may_end"])
        self.end_cost: Rule | None = function(entry["end_cost"])
        # Everything but the map that steps depend on, where the compiler could tell.
        self.profile: Rule | None = function(entry["profile"]) if remember else None

    def _known_exits(self, state: State, mover: Values) -> Exits:
        if self.profile is None:
            return {}
        exits: Exits = state.board.memos.setdefault((self, self.profile(state, *mover)), {})
        return exits

    def _exits(self, state: State, mover: Values, here: int, known: Exits) -> Values:
        memos = state.board.memos
        memos["size"] = memos.get("size", 0) + 1
        if memos["size"] > _MOST_REMEMBERED_EXITS:
            memos.clear()
        neighbours = state.board.neighbours[here]
        state.spend(4 * len(neighbours))
        exits = known[here] = tuple(
            (there, self.price(state, mover, here, there))
            for there in neighbours
            if self.may_cross is None or self.may_cross(state, *mover, here, there)
        )
        return exits

    def price(self, state: State, mover: Values, here: int, there: int) -> int:
        cost: int = self.step_cost(state, *mover, here, there)
        if cost < 0:
            raise Fault(f"a step costs {cost}, but a cost cannot be less than nothing")
        return cost

    def _search(
        self, state: State, mover: Values, start: int, points: int, came_from: dict[int, int]
    ) -> Iterator[tuple[int, int]]:
        """Each space that can be entered from `start`, with its cost, cheapest first."""
        known, may_enter, must_stop = self._known_exits(state, mover), self.may_enter, self.must_stop
        best = {start: 0}
        heap = [(0, start)]
        while heap:
            spent, here = heappop(heap)
            if spent > best[here]:
                continue
            if here != start:
                yield here, spent
                if must_stop is not None and must_stop(state, *mover, here):
                    continue
            state.fuel -= 20
            if state.fuel < 0:
                state.spend(0)
            exits = known.get(here)
            for there, cost in self._exits(state, mover, here, known) if exits is None else exits:
                cost += spent
                if cost > points:
                    continue
                if there in best:
                    if cost >= best[there]:
                        continue
                elif may_enter is not None and not may_enter(state, *mover, there):
                    best[there] = -1
                    continue
                best[there] = cost
                came_from[there] = here
                heappush(heap, (cost, there))

    def _can_end(self, state: State, mover: Values, space: int, points_left: int) -> bool:
        if self.may_end is not None and not self.may_end(state, *mover, space):
            return False
        return self.end_cost is None or bool(self.end_cost(state, *mover, space) <= points_left)

    def destinations(self, state: State, mover: Values) -> Iterator[int]:
        """Where the move may end, cheapest first and only as far as the caller reads."""
        points = self.allowance(state, *mover)
        for space, spent in self._search(state, mover, self.start(state, *mover), points, {}):
            if self._can_end(state, mover, space, points - spent):
                yield space

    def reach(self, state: State, mover: Values) -> Values:
        return tuple(sorted(self.destinations(state, mover)))

    def plan(self, state: State, mover: Values, stops: Sequence[int]) -> tuple[Values, int] | None:
        """The cheapest route through `stops` in turn, without its start, and its whole cost."""
        here = start = self.start(state, *mover)
        points, total = self.allowance(state, *mover), 0
        route: list[int] = []
        for stop in stops:
            if route and self.must_stop is not None and self.must_stop(state, *mover, here):
                return None
            came_from: dict[int, int] = {}
            found = self._search(state, mover, here, points - total, came_from)
            spent = next((spent for space, spent in found if space == stop), None)
            if spent is None:
                return None
            leg = [stop]
            while came_from[leg[-1]] != here:
                leg.append(came_from[leg[-1]])
            route += reversed(leg)
            here, total = stop, total + spent
        if here == start or not self._can_end(state, mover, here, points - total):
            return None
        return tuple(route), total + (self.end_cost(state, *mover, here) if self.end_cost else 0)

    def route(self, state: State, mover: Values, target: int) -> Values:
        plan = self.plan(state, mover, (target,))
        return plan[0] if plan else ()

    def cost(self, state: State, mover: Values, target: int) -> int | None:
        plan = self.plan(state, mover, (target,))
        return plan[1] if plan else None
