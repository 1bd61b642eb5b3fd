"""Answers "can this mover reach a goal?" for many movers at once, by one search backward from the goals.

Movers share a search if the rules see nothing different in them but where they start. The first few search forward,
each for itself. Once that has covered a good part of the board, searching backward costs little more than has been
spent already (the ski-rental rule), and it answers for all the rest until something that it read changes.
"""

import heapq
from collections.abc import Hashable
from typing import cast

from scnc.runtime.engine.codegen import Dependence, Use
from scnc.runtime.engine.movement import Movement, negative_cost
from scnc.runtime.engine.state import State
from scnc.runtime.errors import MISFITS, trusts_rules
from scnc.runtime.stored.values import Spaces, Value, Values

_SHARE_OF_THE_BOARD = 4  # A quarter.
_MOST_SEARCHES = 64
_OUT_OF_REACH, _IN_REACH, _ON_A_GOAL = range(3)


@trusts_rules
class GoalSearch:
    """`basis` is the board and the variables that it holds for."""

    def __init__(self, movement: Movement, basis: tuple[object, ...]) -> None:
        self.movement, self.basis = movement, basis
        self.covered = 0
        self.has_turned = False
        self.starts: bytearray | None = None

    def forward(self, state: State, mover: Values) -> Spaces:
        ends, _ = self.movement.whole_search(state, mover)
        self.covered += len(ends)
        return ends

    def turns_back(self, state: State) -> bool:
        """True just once. If a rule then fails on some space that no mover would have come to, all go on forward."""
        if self.has_turned or self.covered * _SHARE_OF_THE_BOARD < len(state.board.terrain):
            return False
        self.has_turned = True
        return True

    def answer(self, state: State, mover: Values) -> bool | None:
        """None if the mover must search for itself. One that is on a goal must: no move ends where it began."""
        if self.starts is None:
            return None
        verdict = self.starts[self.movement.start(state, *mover)]
        return None if verdict == _ON_A_GOAL else verdict == _IN_REACH

    def backward(self, state: State, mover: Values, goals: Spaces) -> None:
        """Dijkstra's search from all the goals. A space's cost is that of finishing a move that has entered it."""
        movement, entrances = self.movement, state.board.entrances
        points = movement.allowance(state, *mover)
        starts, fuel_before = bytearray(len(state.board.terrain)), state.fuel
        state.spend(4 * len(goals) + len(starts) // 64)
        costs: dict[int, int] = {}
        for goal in goals:
            starts[goal] = _ON_A_GOAL
            if terms := movement.terms(state, *mover, goal):
                _, end_cost = terms
                costs[goal] = max(0, end_cost)
        end_costs = costs.copy()
        queue = sorted((cost, goal) for goal, cost in costs.items())
        while queue:
            cost, space = heapq.heappop(queue)
            if cost > costs[space]:
                continue
            state.spare_search(1, fuel_before)
            state.spend(4 * len(entrances[space]))
            for before in entrances[space]:
                best = costs.get(before, points + 1)
                if best <= cost or (step := movement.step(state, *mover, before, space)) is None:
                    continue
                if step < 0:
                    raise negative_cost(step)
                rest = end_costs.get(space) if movement.is_last_step(state, mover, before, space) else cost
                if rest is None or rest + step >= best or rest + step > points:
                    continue
                starts[before] = starts[before] or _IN_REACH
                if self._may_pass(state, mover, before):
                    costs[before] = rest + step
                    heapq.heappush(queue, (rest + step, before))
        self.starts = starts

    def _may_pass(self, state: State, mover: Values, space: int) -> bool:
        terms = self.movement.terms(state, *mover, space)
        if not terms:
            return False
        must_stop, _ = terms
        return not must_stop


def goal_search(state: State, movement: Movement, dependence: Dependence, mover: Values, others: Values) -> GoalSearch:
    """The search that this mover shares. `others` are the values of the dependence's slots."""
    basis = (state.board, *(state.variables[variable] for variable in dependence.variables))
    try:
        seen = [_as_seen(state, value, use) for value, use in zip((*mover, *others), dependence.uses, strict=False)]
        key = (dependence, movement.allowance(state, *mover), *seen)
    except MISFITS:  # A piece is absent, or lacks a field. If that matters, its own search will say so.
        return GoalSearch(movement, basis)
    search = cast("GoalSearch | None", state.goal_searches.get(key))
    if search is None or search.basis != basis:
        search = GoalSearch(movement, basis)
        if key in state.goal_searches or len(state.goal_searches) < _MOST_SEARCHES:
            state.goal_searches[key] = search
            state.searched |= dependence.fields | {~variable for variable in dependence.variables}
    return search


def _as_seen(state: State, value: Value, use: Use) -> Hashable:
    if use is None:
        return value
    if not use:
        return None
    fields = value if isinstance(value, tuple) else state.pieces[cast("int", value)]  # It may be a row already.
    return tuple([fields[field] for field in use])
