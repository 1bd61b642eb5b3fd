"""Reach and routes: Dijkstra's search with buckets (Dial's algorithm), driven by a rule set's own values.

The search takes one bucket at a time: a wave, the spaces that cost the same to reach. Of two equally cheap routes to a
space, the one wins whose previous space is in an earlier wave, and then the one whose previous space comes first on
the board. This tie-break is part of the Program format.

The terms of a space are () if it may not be entered, and otherwise whether the move must stop there and
what it costs to end there. Steps, and the terms of empty spaces, are remembered with the map under the
mover's `profile`: all else that they depend on. Rules that look further set `state.volatile` as they do.

If a movement `stops_after` some steps, a space can be reached twice: cheaply by a step that ends the move, and then
more dearly by one that lets it go on.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import cast

import attrs

from scnc.runtime.engine.functions import Functions, Rule
from scnc.runtime.engine.geometry import OUT_OF_RANGE
from scnc.runtime.engine.state import NO_CACHE, State
from scnc.runtime.errors import Fault, FaultCode, trusts_rules
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.stored import tables
from scnc.runtime.stored.values import Spaces, Value, Values

# What it costs to reach some spaces, and those of them from which a move may go on.
Wave = tuple[int, set[int]]
Search = tuple[Spaces, list[Wave]]  # Where a move may end, and the waves that led there.
Terms = tuple[bool, int] | tuple[()]
NEVER = LARGEST_NUMBER
_SMALL_SEARCH = 2000  # Steps that are not worth giving back.
_PLAIN = (False, 0)
_BARRED = (True, NEVER + 1)


@attrs.define(eq=False)
class _Steps:
    """The steps out of spaces, or into them: for each cost, the far ends from each space."""

    outward: bool
    by_cost: defaultdict[int, dict[int, Spaces]] = attrs.Factory(lambda: defaultdict(dict))
    known: set[int] = attrs.Factory(set)
    is_private: bool = False  # Whether they serve one state only, so that even those that will not last are kept.


@attrs.define
class _Known:
    """What holds for every mover of one profile."""

    exits: _Steps = attrs.Factory(lambda: _Steps(outward=True))
    entries: _Steps = attrs.Factory(lambda: _Steps(outward=False))
    terms: dict[int, Terms] = attrs.Factory(dict)
    plain: set[int] = attrs.Factory(set)  # Spaces that neither bar, stop nor charge a move while they are empty.
    last_origin: int | None = None  # Of a journey.


@trusts_rules
class Movement:
    """One `movement` declaration. `mover` is always the tuple of its arguments."""

    def __init__(self, entry: tables.Movement, functions: Functions, remember: bool) -> None:
        self.clause, self.remembers = entry.clause, remember
        self.point = entry.point  # Costs count in parts of a point, and this many make one.
        self.has_free_steps = entry.free_steps
        self.start: Rule[int] = functions.required(entry.start)
        self.allowance: Rule[int] = functions.required(entry.allowance)
        self.step_cost: Rule[int] = functions.required(entry.step_cost)
        self.may_cross: Rule[bool] = functions.required(entry.may_cross)
        self.may_enter: Rule[bool] = functions.required(entry.may_enter)
        self.must_stop: Rule[bool] = functions.required(entry.must_stop)
        self.stops_after: Rule[bool] | None = functions.optional(entry.stops_after)
        self.may_end: Rule[bool] = functions.required(entry.may_end)
        self.end_cost: Rule[int] = functions.required(entry.end_cost)
        self.terms: Rule[Terms] = functions.required(entry.terms)
        self.empty_terms: Rule[Terms] = functions.required(entry.empty_terms)
        self.step: Rule[int | None] = functions.required(entry.step)  # Its cost, or None if it may not be taken.
        self.profile: Rule[Value] | None = functions.optional(entry.profile) if remember else None

    def _known(self, state: State, mover: Values) -> _Known:
        if self.profile is None:
            return _Known()
        try:
            key = (self, self.profile(state, *mover))
        except (IndexError, TypeError):  # The mover is absent, or of a family that lacks one of the fields.
            return _Known()
        return cast("_Known", state.board.memos.get(key) or state.board.remember(key, _Known()))

    def _passing_steps(self, state: State, mover: Values, space: int, steps: _Steps) -> Iterable[tuple[int, Spaces]]:
        """Work out a space's steps. They join `steps` if they will last, and are returned by cost if not."""
        others = (state.board.neighbours if steps.outward else state.board.entrances)[space]
        state.spend(20 + 16 * len(others))
        outer, state.volatile = state.volatile, False
        by_cost: dict[int, Spaces] = {}
        for other in others:
            cost = self.step(state, *mover, space, other) if steps.outward else self.step(state, *mover, other, space)
            if cost is not None:
                if cost < 0:
                    raise negative_cost(cost)
                by_cost[cost] = (*by_cost.get(cost, ()), other)
        if not _lasts(state, outer) and not steps.is_private:
            return by_cost.items()
        steps.known.add(space)
        for cost, ends in by_cost.items():
            steps.by_cost[cost][space] = ends
        return ()

    def _empty(self, state: State, mover: Values, space: int, known: _Known) -> Terms:
        """The terms of a space that no piece is on."""
        outer, state.volatile = state.volatile, False
        terms = self.empty_terms(state, *mover, space)
        if _lasts(state, outer):
            known.terms[space] = terms
            if terms == _PLAIN:
                known.plain.add(space)
        return terms

    def _waves(self, state: State, mover: Values, steps: _Steps, seen: set[int], points: int) -> Iterator[Wave]:
        """The waves that spread from `seen`, and join it. The search goes on from what the caller leaves in each."""
        spent, wave = 0, seen.copy()
        fuel_before, unspared = state.fuel, 0
        exhausted_at = points + 1 if self.has_free_steps else points
        buckets: defaultdict[int, set[int]] = defaultdict(set)
        while True:
            if wave and spent < exhausted_at:
                if not wave <= steps.known:
                    for here in wave - steps.known:
                        for cost, ends in self._passing_steps(state, mover, here, steps):
                            if spent + cost <= points:
                                buckets[spent + cost].update(ends)
                for cost, table in steps.by_cost.items():
                    if spent + cost <= points:
                        buckets[spent + cost].update(*filter(None, map(table.get, wave)))
            if not buckets:
                return
            spent = min(buckets)
            wave = buckets.pop(spent) - seen
            seen |= wave
            state.fuel -= (10 + len(steps.by_cost)) * (1 + len(wave)) + len(buckets)
            unspared += len(wave)
            if fuel_before - state.fuel > _SMALL_SEARCH:
                state.spare_search(unspared, fuel_before)
                unspared = 0
            if state.fuel < 0:
                state.spend(0)
            yield spent, wave

    def _search(self, state: State, mover: Values, start: int, points: int) -> Search:
        if self.stops_after is not None:
            return self._search_minding_steps(state, mover, start, points)
        known, occupants = self._known(state, mover), state.occupants
        seen = {start}
        waves = [(0, {start})]
        no_ends = [start]
        terms: Terms | None
        for spent, wave in self._waves(state, mover, known.exits, seen, points):
            unusual = wave - known.plain
            unusual.update(occupants.keys() & wave)
            for space in unusual:
                if space in occupants:
                    terms = self.terms(state, *mover, space)
                elif (terms := known.terms.get(space)) is None:
                    terms = self._empty(state, mover, space, known)
                must_stop, end_cost = terms or _BARRED
                if must_stop:
                    wave.remove(space)
                if spent + end_cost > points:
                    no_ends.append(space)
            waves.append((spent, wave))
        seen.difference_update(no_ends)
        return tuple(sorted(seen)), waves

    def _search_minding_steps(self, state: State, mover: Values, start: int, points: int) -> Search:
        """A slower search, for when the step into a space can end the move."""
        seen, passed = {start}, {start: 0}  # The second has the cost of each space from which the move may go on.
        waves, ends = [(0, {start})], set()
        for spent, wave in self._waves(state, mover, self._known(state, mover).exits, seen, points):
            for space in sorted(wave):
                must_stop, end_cost = self.terms(state, *mover, space) or _BARRED
                if spent + end_cost <= points:
                    ends.add(space)
                if must_stop:
                    wave.remove(space)
                elif not self._arrives_freely(state, mover, passed, space, spent):
                    wave.remove(space)
                    seen.remove(space)
            passed |= dict.fromkeys(wave, spent)
            waves.append((spent, wave))
        return tuple(sorted(ends)), waves

    def _arrives_freely(self, state: State, mover: Values, passed: dict[int, int], space: int, spent: int) -> bool:
        """Whether some way that costs just `spent` enters the space by a step that does not end the move."""
        entrances = state.board.entrances[space]
        state.spend(4 * len(entrances))
        return any(
            self.step(state, *mover, before, space) == spent - passed[before]
            and not self.is_last_step(state, mover, before, space)
            for before in entrances
            if before in passed
        )

    def is_last_step(self, state: State, mover: Values, here: int, there: int) -> bool:
        return self.stops_after is not None and self.stops_after(state, *mover, here, there)

    def easy_end(self, state: State, mover: Values) -> Values:
        """One space of the reach, if a single step leads to one. Otherwise none."""
        state.fuel -= 20
        known = self._known(state, mover)
        start, points = self.start(state, *mover), self.allowance(state, *mover)
        for cost, table in known.exits.by_cost.items():
            for space in table.get(start, ()):
                if space in known.plain and space not in state.occupants and cost <= points and space != start:
                    return (space,)
        if points <= 0:
            return ()
        state.spend(4 * len(state.board.neighbours[start]))
        for space in state.board.neighbours[start]:
            step = self.step(state, *mover, start, space)
            if step is not None and 0 <= step <= points and space != start:
                _, end_cost = self.terms(state, *mover, space) or _BARRED
                if step + end_cost <= points:
                    return (space,)
        return ()

    def whole_search(self, state: State, mover: Values) -> Search:
        if state.position_cache is NO_CACHE and self.remembers and (position := state.snapshot()):
            return self._search_in_a_procedure(state, mover, position)
        found = cast("Search | None", state.position_cache.get((self, mover)))
        if found is None:
            start, points = self.start(state, *mover), self.allowance(state, *mover)
            found = state.position_cache[self, mover] = self._search(state, mover, start, points)
        return found

    def _search_in_a_procedure(self, state: State, mover: Values, position: tuple[object, ...]) -> Search:
        """A retreat asks the cost of each space in reach. That is one search, though each asking is charged for it.

        The charge is that of the second search, since the first also pays for filling the map's caches.
        """
        subject, fuel_before, last = (self, mover, position), state.fuel, state.last_search
        is_repeated = False
        if last is not None and last[0] == subject:
            _, found, cost = last
            if cost is not None:
                state.spend(cost)
                return cast("Search", found)
            is_repeated = True
        search = self._search(state, mover, self.start(state, *mover), self.allowance(state, *mover))
        state.last_search = subject, search, max(0, fuel_before - state.fuel) if is_repeated else None
        return search

    def plan(self, state: State, mover: Values, stops: Sequence[int]) -> tuple[Values, int] | None:
        """The cheapest route through `stops` in turn, without its start, and its whole cost."""
        here = start = self.start(state, *mover)
        points = self.allowance(state, *mover)
        total, must_stop, end_cost = 0, False, NEVER
        route: list[int] = []
        for number, stop in enumerate(stops, 1):
            if must_stop or stop == here:
                return None
            _, waves = self._search(state, mover, here, points - total) if route else self.whole_search(state, mover)
            leg, spent = self._leg(state, mover, waves, stop, ends_there=number == len(stops))
            total += spent
            if total > points or not (terms := self.terms(state, *mover, stop)):
                return None
            must_stop, end_cost = terms
            route += leg
            here = stop
        if here == start or total + end_cost > points:
            return None
        return tuple(route), total + end_cost

    def _leg(
        self, state: State, mover: Values, waves: list[Wave], goal: int, ends_there: bool
    ) -> tuple[list[int], int]:
        """The way back from `goal` through the waves, in the order of travel, and its cost."""
        places = {space: place for place, (_, wave) in enumerate(waves) for space in wave}
        state.spend(len(waves) + len(places) // 2)
        leg = [goal]
        costs: list[int] = []
        place = len(waves)
        while place:
            ways = [
                (waves[places[before]][0] + cost, places[before], before)
                for before in state.board.entrances[leg[-1]]
                if places.get(before, place) < place and (cost := self.step(state, *mover, before, leg[-1])) is not None
            ]
            if self.stops_after is not None and (costs or not ends_there):
                ways = [way for way in ways if not self.stops_after(state, *mover, way[-1], leg[-1])]
            if not ways:
                return [], NEVER + 1
            spent, place, before = min(ways)
            leg.append(before)
            costs.append(spent)
        return leg[-2::-1], costs[0]

    def route(self, state: State, mover: Values, target: int) -> Values:
        plan = self.plan(state, mover, (target,))
        if plan is None:
            return ()
        route, _ = plan
        return route

    def cost(self, state: State, mover: Values, target: int) -> int | None:
        plan = self.plan(state, mover, (target,))
        if plan is None:
            return None
        _, cost = plan
        return self._whole_points(cost)

    def _whole_points(self, parts: int) -> int:
        """Rounded up."""
        return (parts + self.point - 1) // self.point

    def journey(self, state: State, mover: Values, origin: int, targets: Spaces) -> int:
        """The cost of the cheapest way to the nearest target on an empty board, however many moves it takes."""
        state.spend(len(targets) // 8)
        costs = cast("dict[int, int] | None", state.position_cache.get((self, mover, targets)))
        if costs is not None:
            cost = costs.get(origin)
            return OUT_OF_RANGE if cost is None else self._whole_points(cost)
        known = self._known(state, mover)
        is_same_origin, known.last_origin = origin == known.last_origin, origin
        surveys = state.board.surveys
        costs = surveys.get((known.entries, targets))
        if costs is not None:
            state.position_cache[self, mover, targets] = costs  # Advice asks about every space that a piece can reach.
            cost = costs.get(origin)
        elif (costs := surveys.get((known.exits, (origin,)))) or is_same_origin:
            # One search from the origin serves for all the places that it is asked about.
            state.spend(len(targets))
            costs = costs or self._survey(state, mover, known, known.exits, (origin,))
            cost = min((costs[target] for target in targets if target in costs), default=None)
        else:
            cost = self._survey(state, mover, known, known.entries, targets).get(origin)
        return OUT_OF_RANGE if cost is None else self._whole_points(cost)

    def surveyor(self, state: State, mover: Values) -> Callable[[Spaces], dict[int, int]]:
        """What gives the cost to the nearest of some targets from each space, in parts of a point, in this state."""
        known = self._known(state, mover)

        def survey(targets: Spaces) -> dict[int, int]:
            nonlocal known
            costs = state.board.surveys.get((known.entries, targets))
            if costs is None:
                costs = self._survey(state, mover, known, known.entries, targets)
                if not known.entries.is_private and (known.entries, targets) not in state.board.surveys:
                    known = _Known(entries=_Steps(outward=False, is_private=True))
            return costs

        return survey

    def _survey(self, state: State, mover: Values, known: _Known, steps: _Steps, ends: Spaces) -> dict[int, int]:
        """The cost between each space and the nearest of `ends`. It is remembered if it will last."""
        state.spend(len(ends))
        costs, left = dict.fromkeys(ends, 0), set(ends)
        for spent, wave in self._waves(state, mover, steps, set(ends), NEVER):
            costs |= dict.fromkeys(wave, spent)
            for space in wave - known.plain:
                # A space that is barred only for now, by other pieces, has no lasting terms and counts as open.
                if space not in known.terms:
                    self._empty(state, mover, space, known)
                if known.terms.get(space) == ():
                    wave.remove(space)
            left |= wave
        if self.profile is not None and not steps.is_private and steps.known >= left:
            state.board.remember_survey((steps, ends), costs)
        return costs


def negative_cost(cost: int) -> Fault:
    return Fault(FaultCode.NEGATIVE_COST, f"a step costs {cost}, but a cost cannot be less than nothing")


def _lasts(state: State, outer: bool) -> bool:
    """Whether what was just worked out may be remembered. `outer` is what `state.volatile` was before."""
    lasts = not state.volatile
    if lasts:
        state.board.count_memo(1)
    state.volatile |= outer
    return lasts
