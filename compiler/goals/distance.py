"""Builds, for a condition, an expression for how far it is from holding: 0 when it does.

A test of where a piece stands costs the journey there. A test of something that statements change costs the
nearest of the ways to those statements, and so on backward through the graph of causes. What must come first
weighs more than what follows, so that a detour to fetch a key is progress.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import attrs

from scnc.compiler import ir
from scnc.compiler.goals.causes import Causes, Change, Choice, Creation, Target, Way
from scnc.compiler.goals.dependencies import Dependencies, Stored, place_read, stored_reads
from scnc.compiler.goals.regression import SUBJECT, Regression, Subgoal, Trend, masked
from scnc.compiler.goals.terms import Rewriter, mentions_unknown, renumbered
from scnc.compiler.goals.travel import FURTHEST, Travel, first_piece_placed, piece_placed, plain_destination
from scnc.compiler.units import Function, function_of
from scnc.dsl.source import Span

HOPELESS = 10_000_000

_FREE, _ONE_STEP, _FURTHEST, _HOPELESS = map(ir.Number, (0, 1, FURTHEST, HOPELESS))
_UNEXPLAINED = ir.Number(20)
_UNMADE = ir.Number(100_000)
_EARLIER = ir.Number(3)  # How much more a step weighs than the one that it leads to.
_PER_UNIT = ir.Number(1000)  # A counter's progress outweighs any journey that it makes longer.
_PER_MEMBER = ir.Number(1_000_000)  # And a count's outweighs any counter's.

_MOST_CHOICES = 4
_MOST_MEMBERS = 1000
_DEEPEST_LOOPS = 3

# The cost of each subgoal so far, by the depth, the player and the targets followed when it was met.
Subgoals: TypeAlias = dict[tuple[Subgoal, int, ir.Local | None, frozenset[Target]], Function | ir.Number]


@attrs.frozen
class _Members:
    """The items of `source` that pass `test` when they are in `slot`."""

    slot: int
    source: ir.Expr
    test: ir.Expr


@attrs.define
class _Level:
    """One of a way's nested loops, with the tests that stand in it. The outermost makes no choice."""

    choice: Choice | None
    tests: list[ir.Expr] = attrs.Factory(list)


@attrs.frozen
class Estimator:
    """One point in a chain. Going deeper makes a copy."""

    rewriter: Rewriter
    dependencies: Dependencies
    causes: Causes
    travel: Travel
    subgoals: Subgoals
    span: Span
    depth: int  # How many more causes may be followed.
    player: ir.Local | None = None  # With one, only that player acts and moves, and harms only others.
    following: frozenset[Target] = frozenset()
    loops: int = 0

    def nearest(self, ways: Iterable[Way]) -> ir.Expr:
        lists = [self._costs(way) for way in ways]
        if not lists:
            return _HOPELESS
        return self._least(functools.reduce(ir.Join, lists), _HOPELESS)

    def function(self, result: ir.Expr, parameters: Sequence[int] = ()) -> Function:
        return function_of(self.span, range(len(parameters)), renumbered(result, parameters))

    def _outlined(self, term: ir.Expr) -> ir.Expr:
        """The same value by way of a call, which keeps each function shallow."""
        if ir.is_constant(term):
            return term
        slots = sorted(ir.free_slots(term))
        return ir.CallFunction(self.function(term, slots), ir.local_values(slots))

    def _least(self, numbers: ir.Expr, if_empty: ir.Expr) -> ir.Expr:
        listed = ir.Local(self.rewriter.fresh_slot())
        return self._outlined(_let(listed, numbers, ir.If(ir.Some(listed), ir.Min(listed), if_empty)))

    def _shortsighted(self) -> Estimator:
        return attrs.evolve(self, depth=0)

    # Ways

    def _costs(self, way: Way) -> ir.Expr:
        """A list with the cost of each combination of choices."""
        levels = self._levels(way)
        subtotals = [self.rewriter.fresh_slot() for _ in levels]
        costs: ir.Expr = ir.list_of(ir.Add((_FREE, *ir.local_values(subtotals))))
        for nesting, level in reversed(list(enumerate(levels))):
            # A test that play cannot mend filters the choices. The others are given a cost.
            filters = [test for test in level.tests if self.dependencies.is_static(test) or _is_guard(test)]
            # Deep in both the graph and the loops, more foresight would be paid for many times over.
            estimator = self._shortsighted() if nesting > 1 and len(self.following) > 1 else self
            subtotal = ir.Add((_FREE, *(estimator._cost(test) for test in level.tests if test not in filters)))
            costs = ir.Flatten(subtotals[nesting], ir.list_of(self._outlined(subtotal)), ir.YES, costs)
            passes = self._outlined(ir.all_of(*filters))
            if level.choice is None:
                costs = ir.If(passes, costs, ir.EMPTY)
            else:
                costs = ir.Flatten(level.choice.slot, level.choice.source, passes, costs)
        return costs

    def _levels(self, way: Way) -> list[_Level]:
        """A way as nested loops, with each test in the outermost that binds its slots. What none can is dropped."""
        bound = ir.free_slots(*way.expressions()) - {choice.slot for choice in way.choices}
        bound |= self._player_slots()
        levels, conditions = [_Level(None)], list(way.conditions)
        nesting_of: dict[int, int] = {}
        for choice in way.choices:
            source, narrowing = self.rewriter.widened(choice.slot, choice.source)
            conditions.append(narrowing)
            if self.player is not None and choice.slot in way.actors:
                source = ir.list_of(self.player)
            if self.player is not None and choice.slot in way.movers:
                source = ir.Roster(None, self.player, ir.Status.IN_PLAY)
            if _is_closed(source, bound) and len(nesting_of) < _MOST_CHOICES:
                nesting_of[choice.slot] = len(levels)
                levels.append(_Level(Choice(choice.slot, source)))
                bound.add(choice.slot)
        for test in dict.fromkeys(ir.conjuncts(self.rewriter.normal_form(ir.all_of(*conditions)))):
            if _is_closed(test, bound) and not self._is_detail(test):
                nesting = max((nesting_of.get(slot, 0) for slot in ir.free_slots(test)), default=0)
                levels[nesting].tests.append(test)
        return levels

    def _player_slots(self) -> set[int]:
        return set() if self.player is None else {self.player.slot}

    def _is_detail(self, test: ir.Expr) -> bool:
        """Whose turn it is mends itself. Far from the goal, a search of the board costs more than it tells."""
        searches = any(isinstance(part, ir.Exists | ir.Sum | ir.Can) for part in ir.walk(test))
        if not searches:
            return self.dependencies.reads_the_turn(test)
        looks_for_a_piece = isinstance(test, ir.Exists) and test.source.instruction.result == "list of piece"
        return bool(self.following) and not looks_for_a_piece

    # Subgoals

    def _achieving(self, subgoal: Subgoal) -> ir.Expr:
        """The cost of the nearest statement that serves a subgoal."""
        if subgoal.target in self.following:
            return _HOPELESS
        lifted = subgoal.lifted()
        slots = sorted(lifted.slots() | self._player_slots())
        key = (lifted, self.depth, self.player, self.following)
        if key not in self.subgoals:
            self.subgoals[key] = self._chained(lifted, slots)
        cost = self.subgoals[key]
        if isinstance(cost, ir.Number):
            return cost
        arguments: list[ir.Expr] = list(ir.local_values(slots))
        if lifted.subject == SUBJECT:
            arguments[slots.index(SUBJECT.slot)] = subgoal.subject
        return ir.CallFunction(cost, tuple(arguments))

    def _chained(self, subgoal: Subgoal, parameters: Sequence[int]) -> Function | ir.Number:
        regression = Regression(self.rewriter, self.dependencies, self.causes)
        ways = regression.ways_to(subgoal)
        if not ways:
            return _HOPELESS
        if any(regression.comes_by_itself(subgoal, way) for way in ways):
            return _FREE
        if self.depth == 0:
            return _FURTHEST
        deeper = attrs.evolve(self, depth=self.depth - 1, following=self.following | {subgoal.target}, loops=0)
        return self.function(ir.Mul(_EARLIER, deeper.nearest(ways)), parameters)

    def _changing(self, term: ir.Expr, wanted: ir.Expr | Trend) -> ir.Expr:
        """The cost of the nearest change to a variable or attribute that a term reads."""
        costs = []
        for read, place in stored_reads(term).items():
            if not ir.free_slots(read) <= ir.free_slots(term):
                continue
            # Which way a part of a formula should go is not known.
            is_part = isinstance(wanted, Trend) and read != term
            costs.append(self._achieving(Subgoal(place, _subject_of(read), read, ir.YES if is_part else wanted)))
        costs = [cost for cost in costs if cost != _HOPELESS] or costs
        if len(costs) > 1:
            return ir.Min(ir.list_of(*costs))
        return costs[0] if costs else _FREE

    def _removal(self, piece: ir.Expr) -> ir.Expr:
        cost = self._achieving(Subgoal(Change.REMOVAL, piece))
        if self.player is None:
            return cost
        return ir.If(ir.Eq(ir.Field(ir.PieceField.OWNER, piece), self.player), _UNMADE, cost)

    # Tests

    def _cost(self, test: ir.Expr) -> ir.Expr:
        """The distance of a condition in negation normal form."""
        match test:
            case ir.And():
                return self.nearest([Way(conditions=(test,))])
            case ir.Or(terms=terms):
                changing = [term for term in terms if not self.dependencies.is_static(term)]
                return ir.If(test, _FREE, _cheapest([self._cost(term) for term in changing]))
        return ir.If(test, _FREE, ir.Add((_ONE_STEP, self._effort(test))))

    def _effort(self, test: ir.Expr) -> ir.Expr:
        """The cost of making true a simple test that is false."""
        match test:
            case ir.Exists() | ir.Some():
                return self._quantified(test, wanted=True)
            case ir.Not(operand=ir.Exists() | ir.Some() as search):
                return self._quantified(search, wanted=False)
            case ir.Eq(left=ir.Field(field=ir.PieceField.STATUS, piece=piece), right=ir.StatusLiteral(ir.Status.GONE)):
                return self._removal(piece)
            case ir.Ne(
                left=ir.Field(field=ir.PieceField.STATUS, piece=piece), right=ir.StatusLiteral(ir.Status.IN_PLAY)
            ):
                return self._removal(piece)
            case ir.Eq(left=ir.Field(field=ir.PieceField.HOLDER, piece=piece) as read):
                return self._achieving(Subgoal(Change.HOLDER, piece, read, test))
            case ir.Gt(left=low, right=high) | ir.Lt(left=high, right=low):
                return self._closing(low, high, margin=1)
            case ir.Ge(left=low, right=high) | ir.Le(left=high, right=low):
                return self._closing(low, high, margin=0)
            case ir.Not(operand=ir.Le(left=low, right=high) | ir.Ge(left=high, right=low)):
                return self._closing(low, high, margin=1)
            case ir.Not(operand=ir.Lt(left=low, right=high) | ir.Gt(left=high, right=low)):
                return self._closing(low, high, margin=0)
            case ir.Eq(left=left, right=right) if _is_count(left) or _is_count(right):
                return ir.If(ir.Lt(left, right), self._closing(left, right, 0), self._closing(right, left, 0))
        for part in ir.walk(test):
            if isinstance(part, ir.Field) and part.field == ir.PieceField.CONTROLLER:
                return self._handover(part.piece, test)
        if journey := self._journey(test):
            return journey
        return self._changing(test, test) if stored_reads(test) else _UNEXPLAINED

    def _handover(self, piece: ir.Expr, test: ir.Expr) -> ir.Expr:
        cost: ir.Expr = _FREE
        if ir.free_slots(piece) <= ir.free_slots(test) and self.causes.of(ir.PieceField.CONTROLLER):
            cost = self._achieving(Subgoal(ir.PieceField.CONTROLLER, piece))
        return ir.Add((_FURTHEST, cost))

    def _closing(self, low: ir.Expr, high: ir.Expr, margin: int) -> ir.Expr:
        """The cost of bringing `low` up to `high` and `margin` more, or of bringing `high` down."""
        gap = ir.Add((high, ir.Neg(low), ir.Number(margin)))
        for written, trend in ((low, Trend.RISING), (high, Trend.FALLING)):
            side = self.rewriter.inlined(written)
            if isinstance(side, ir.Distance | ir.Steps) and trend is Trend.FALLING:
                piece = piece_placed(side.here)
                if piece is not None:
                    return self.travel.cost(piece, ir.list_of(side.there), self.rewriter.fresh_slot())
            if isinstance(side, ir.Sum | ir.Len) and self.loops < _DEEPEST_LOOPS:
                inner, members = attrs.evolve(self, loops=self.loops + 1), self._members(side)
                step = inner._one_more(members, counting=True) if trend is Trend.RISING else inner._one_fewer(members)
                return ir.Add((ir.Mul(gap, _PER_MEMBER), step))
            step = self._changing(side, trend)
            if step not in (_FREE, _HOPELESS):
                return ir.Add((ir.Mul(gap, _PER_UNIT), step))
        return gap

    def _journey(self, test: ir.Expr) -> ir.Expr | None:
        """For a test of where one piece stands, the cost of getting there."""
        piece = first_piece_placed(test)
        if piece is None:
            return None
        destination = plain_destination(test, piece) or self._searched_destination(test, piece)
        if destination is None:
            return None
        piece, spaces = destination
        total = ir.Local(self.rewriter.fresh_slot())
        # Where there is no way, a change to the map may open one.
        opening = self._achieving(Subgoal(Change.MAP)) if self.causes.of(Change.MAP) else _FREE
        cost = self.travel.cost(piece, spaces, self.rewriter.fresh_slot())
        return _let(total, cost, ir.If(ir.Eq(total, _FURTHEST), ir.Add((total, opening)), total))

    def _searched_destination(self, test: ir.Expr, piece: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
        """The piece, and every space where it would pass a test that depends on nothing else."""
        here = ir.space_of(piece)
        if isinstance(test, ir.Not | ir.Ne) or not self.dependencies.is_static(masked(test, here)):
            return None
        space = ir.Local(self.rewriter.fresh_slot())
        return piece, self._outlined(ir.Collect(space.slot, ir.AllSpaces(), ir.replaced(test, here, space), space))

    # Tests of the members of a list

    def _members(self, search: ir.Exists | ir.Sum | ir.Some | ir.Len) -> _Members:
        slot = self.rewriter.fresh_slot()
        source, test = self.rewriter.widened(slot, search.source)
        if isinstance(search, ir.Search):
            test = ir.all_of(test, self.rewriter.substitute(search.condition, search.slot, ir.Local(slot)))
        return _Members(slot, source, test)

    def _quantified(self, search: ir.Exists | ir.Some, wanted: bool) -> ir.Expr:
        """The cost of there being such a member, or unless it is `wanted`, of there being none."""
        members = self._members(search)
        if self.loops >= _DEEPEST_LOOPS or not isinstance(members.source, ir.Roster | ir.ListOf | ir.RegionSpaces):
            return _UNEXPLAINED
        inner = attrs.evolve(self, loops=self.loops + 1)
        return inner._one_more(members, counting=False) if wanted else inner._none_left(members)

    def _one_more(self, members: _Members, counting: bool) -> ir.Expr:
        """When `counting`, the members that pass already are no help."""
        making = self._creation(members)
        candidates = members.source
        if counting:
            candidates = ir.Collect(members.slot, candidates, ir.negate(members.test), ir.Local(members.slot))
        slot = self.rewriter.fresh_slot()
        choice = Choice(slot, ir.Slice(candidates, ir.Number(0), ir.Number(_MOST_MEMBERS)))
        way = Way((choice,), (self.rewriter.substitute(members.test, members.slot, ir.Local(slot)),))
        return self._least(self._costs(way), ir.Add((_UNMADE, making)))

    def _creation(self, members: _Members) -> ir.Expr:
        """The cost of making a new piece, if the test names its kind."""
        kind_read = ir.kind_of(ir.Local(members.slot))
        tests = ir.conjuncts(members.test)
        kind = next((test.right for test in tests if isinstance(test, ir.Eq) and test.left == kind_read), None)
        if not isinstance(kind, ir.Named):
            return _FREE
        return self._achieving(Subgoal(Creation(kind.member.type.family), kind))

    def _one_fewer(self, members: _Members) -> ir.Expr:
        return self._least(ir.Collect(members.slot, members.source, members.test, self._exclusion(members)), _FREE)

    def _none_left(self, members: _Members) -> ir.Expr:
        return self._outlined(ir.Sum(members.slot, members.source, members.test, self._exclusion(members)))

    def _exclusion(self, members: _Members) -> ir.Expr:
        """The cost of making one member fail the test, or of removing it."""
        failures = ir.disjuncts(self.rewriter.normal_form(members.test, holds=False))
        changing = [test for test in failures if not self.dependencies.is_static(test)]
        # Where it takes any one of many things, each is worth little thought.
        estimator = self._shortsighted() if len(changing) > 1 else self
        costs = [estimator._cost(test) for test in changing]
        if isinstance(members.source, ir.Roster):
            costs.append(ir.Add((_FURTHEST, self._removal(ir.Local(members.slot)))))
        return _cheapest(costs)


def _let(name: ir.Local, value: ir.Expr, inner: ir.Expr) -> ir.Expr:
    """Checked code names a value by a loop over just that value."""
    return ir.Find(name.slot, ir.list_of(value), ir.YES, inner)


def _cheapest(costs: Sequence[ir.Expr]) -> ir.Expr:
    return ir.Min(ir.list_of(*costs)) if costs else _HOPELESS


def _is_closed(term: ir.Expr, bound: set[int]) -> bool:
    return not mentions_unknown(term) and ir.free_slots(term) <= bound


def _is_guard(test: ir.Expr) -> bool:
    """Whether later tests may be meaningless unless this one holds."""
    return isinstance(test, ir.Ne) and test.right == ir.NONE and place_read(test.left) is None


def _is_count(term: ir.Expr) -> bool:
    place = place_read(term)
    return isinstance(term, ir.Sum | ir.Len) or (place is not None and place.type.name == "number")


def _subject_of(read: Stored) -> ir.Expr:
    match read:
        case ir.Entry(key=subject) | ir.Field(piece=subject):
            return subject
    return ir.NONE
