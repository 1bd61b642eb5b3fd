"""Reach and routes: a cheapest-first search, driven by a rule set's own values.

The search spreads in waves, each the set of spaces that cost the same to reach. Of two equally cheap routes to a
space, the one wins whose previous space is in an earlier wave, and then the one whose previous space comes first on
the board. This tie-break is part of the Program format.

The terms of a space are () if it may not be entered, and otherwise whether the move must stop there and
what it costs to end there. Steps, and the terms of empty spaces, are remembered with the map under the
mover's `profile`: all else that they depend on. Rules that look further set `state.volatile` as they do.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import attrs

from scnc.runtime.engine.geometry import OUT_OF_RANGE
from scnc.runtime.engine.state import State, Values
from scnc.runtime.errors import Fault
from scnc.runtime.limits import LARGEST_NUMBER

Rule = Callable[..., Any]
RuleLookup = Callable[[int | None], Any]  # The Rule with that number in the Program, or None for none.
# What it costs to reach some spaces, and those of them from which a move may go on.
Wave = tuple[int, set[int]]
Search = tuple[Values, list[Wave]]  # Where a move may end, and the waves that led there.
NEVER = LARGEST_NUMBER
_PLAIN = (False, 0)


@attrs.define
class _Steps:
    """The steps out of spaces, or into them: for each cost, the far ends from each space."""

    outward: bool
    by_cost: defaultdict[int, dict[int, Values]] = attrs.Factory(lambda: defaultdict(dict))
    known: set[int] = attrs.Factory(set)


@attrs.define
class _Known:
    """What holds for every mover of one profile."""

    exits: _Steps = attrs.Factory(lambda: _Steps(outward=True))
    entries: _Steps = attrs.Factory(lambda: _Steps(outward=False))
    terms: dict[int, Values] = attrs.Factory(dict)
    plain: set[int] = attrs.Factory(set)  # Spaces that neither bar, stop nor charge a move while they are empty.
    journeys: dict[Values, dict[int, int]] = attrs.Factory(dict)


class Movement:
    """One `movement` declaration. `mover` is always the tuple of its arguments."""

    def __init__(self, entry: dict[str, Any], function: RuleLookup, remember: bool) -> None:
        self.clause: int = entry["clause"]
        self.point: int = entry["point"]  # Costs count in parts of a point, and this many make one.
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

    def _known(self, state: State, mover: Values) -> _Known:
        if self.profile is None:
            return _Known()
        try:
            key = (self, self.profile(state, *mover))
        except (IndexError, TypeError):  # The mover is absent, or of a family that lacks one of the fields.
            return _Known()
        return state.board.memos.get(key) or state.board.remember(key, _Known())

    def _passing_steps(self, state: State, mover: Values, space: int, steps: _Steps) -> Iterable[tuple[int, Values]]:
        """Work out a space's steps. They join `steps` if they will last, and are returned by cost if not."""
        others = (state.board.neighbours if steps.outward else state.board.entrances)[space]
        state.spend(4 * len(others))
        outer, state.volatile, by_cost = state.volatile, False, dict[int, Values]()
        for other in others:
            cost = self.step(state, *mover, space, other) if steps.outward else self.step(state, *mover, other, space)
            if cost is not None:
                if cost < 0:
                    raise Fault(f"a step costs {cost}, but a cost cannot be less than nothing")
                by_cost[cost] = (*by_cost.get(cost, ()), other)
        if not _lasts(state, outer):
            return by_cost.items()
        steps.known.add(space)
        for cost, ends in by_cost.items():
            steps.by_cost[cost][space] = ends
        return ()

    def _empty(self, state: State, mover: Values, space: int, known: _Known) -> Values:
        """The terms of a space that no piece is on."""
        outer, state.volatile = state.volatile, False
        terms: Values = self.empty_terms(state, *mover, space)
        if _lasts(state, outer):
            known.terms[space] = terms
            if terms == _PLAIN:
                known.plain.add(space)
        return terms

    def _waves(self, state: State, mover: Values, steps: _Steps, seen: set[int], points: int) -> Iterator[Wave]:
        """The waves that spread from `seen`, and join it. The search goes on from what the caller leaves in each."""
        spent, wave, last_step_from = 0, seen.copy(), points + self.has_free_steps
        ahead: defaultdict[int, set[int]] = defaultdict(set)
        while True:
            if wave and spent < last_step_from:
                for here in () if wave <= steps.known else wave - steps.known:
                    for cost, ends in self._passing_steps(state, mover, here, steps):
                        if spent + cost <= points:
                            ahead[spent + cost].update(ends)
                for cost, table in steps.by_cost.items():
                    if spent + cost <= points:
                        ahead[spent + cost].update(*filter(None, map(table.get, wave)))
            if not ahead:
                return
            spent = min(ahead)
            wave = ahead.pop(spent) - seen
            seen |= wave
            state.fuel -= (10 + len(steps.by_cost)) * (1 + len(wave)) + len(ahead)
            if state.fuel < 0:
                state.spend(0)
            yield spent, wave

    def _search(self, state: State, mover: Values, start: int, points: int) -> Search:
        known, occupants = self._known(state, mover), state.occupants
        seen, waves, no_ends = {start}, [(0, {start})], [start]
        for spent, wave in self._waves(state, mover, known.exits, seen, points):
            unusual = wave - known.plain
            unusual.update(occupants.keys() & wave)
            for space in unusual:
                if space in occupants:
                    terms = self.terms(state, *mover, space)
                elif (terms := known.terms.get(space)) is None:
                    terms = self._empty(state, mover, space, known)
                if not terms or terms[0]:
                    wave.remove(space)
                if not terms or spent + terms[1] > points:
                    no_ends.append(space)
            waves.append((spent, wave))
        seen.difference_update(no_ends)
        return tuple(sorted(seen)), waves

    def easy_end(self, state: State, mover: Values) -> Values:
        """One space of the reach, if one is known without a search. Otherwise none."""
        state.fuel -= 20
        known, start, points = self._known(state, mover), self.start(state, *mover), self.allowance(state, *mover)
        for cost, table in known.exits.by_cost.items():
            for space in table.get(start, ()):
                if space in known.plain and space not in state.occupants and cost <= points and space != start:
                    return (space,)
        return ()

    def whole_search(self, state: State, mover: Values) -> Search:
        found: Search | None = state.settled.get((self, mover))
        if found is None:
            start, points = self.start(state, *mover), self.allowance(state, *mover)
            found = state.settled[self, mover] = self._search(state, mover, start, points)
        return found

    def plan(self, state: State, mover: Values, stops: Sequence[int]) -> tuple[Values, int] | None:
        """The cheapest route through `stops` in turn, without its start, and its whole cost."""
        here = start = self.start(state, *mover)
        points, total, terms = self.allowance(state, *mover), 0, (False, NEVER)
        route: list[int] = []
        for stop in stops:
            if terms[0] or stop == here:
                return None
            _, waves = self._search(state, mover, here, points - total) if route else self.whole_search(state, mover)
            leg, spent = self._leg(state, mover, waves, stop)
            here, total = stop, total + spent
            if total > points or not (terms := self.terms(state, *mover, stop)):
                return None
            route += leg
        return (tuple(route), total + terms[1]) if here != start and total + terms[1] <= points else None

    def _leg(self, state: State, mover: Values, waves: list[Wave], goal: int) -> tuple[list[int], int]:
        """The way back from `goal` through the waves, in the order of travel, and its cost."""
        places = {space: place for place, (_, wave) in enumerate(waves) for space in wave}
        state.spend(len(waves) + len(places) // 2)
        leg, costs, place = [goal], [], len(waves)
        while place:
            ways = [
                (waves[places[before]][0] + cost, places[before], before)
                for before in state.board.entrances[leg[-1]]
                if places.get(before, place) < place and (cost := self.step(state, *mover, before, leg[-1])) is not None
            ]
            if not ways:
                return [], NEVER + 1
            spent, place, before = min(ways)
            leg.append(before)
            costs.append(spent)
        return leg[-2::-1], costs[0]

    def route(self, state: State, mover: Values, target: int) -> Values:
        plan = self.plan(state, mover, (target,))
        return plan[0] if plan else ()

    def cost(self, state: State, mover: Values, target: int) -> int | None:
        plan = self.plan(state, mover, (target,))
        return -(-plan[1] // self.point) if plan else None

    def journey(self, state: State, mover: Values, origin: int, targets: Values) -> int:
        """The cost of the cheapest way to the nearest target on an empty board, however many moves it takes."""
        known = self._known(state, mover)
        state.spend(len(targets) // 8)
        costs = known.journeys.get(targets)
        if costs is None:
            state.spend(len(targets))
            costs, left = dict.fromkeys(targets, 0), set(targets)
            for spent, wave in self._waves(state, mover, known.entries, set(targets), NEVER):
                costs |= dict.fromkeys(wave, spent)
                for space in wave - known.plain:
                    # A space that is barred only for now, by other pieces, has no lasting terms and counts as open.
                    if space not in known.terms:
                        self._empty(state, mover, space, known)
                    if known.terms.get(space) == ():
                        wave.remove(space)
                left |= wave
            if known.entries.known >= left:
                known.journeys[targets] = costs
                state.board.count_memo(1 + (len(targets) + len(costs)) // 4)
        return -(-costs[origin] // self.point) if origin in costs else OUT_OF_RANGE


def _lasts(state: State, outer: bool) -> bool:
    """Whether what was just worked out may be remembered. `outer` is what `state.volatile` was before."""
    lasts = not state.volatile
    state.board.count_memo(lasts)
    state.volatile |= outer
    return lasts
