"""What the endings value: the numbers that each player wants higher or lower.

Each way to win is taken apart into simple tests, and each test gives a *measure*. `score(player) >= 10` gives the
score, and `no(King of Red)` the number of Red's kings, negated. A player's lead is their measures less their rivals'.
"""

from collections.abc import Iterator, Sequence

import attrs

from scnc.compiler import ir, types
from scnc.compiler.goals.causes import Causes, Way
from scnc.compiler.goals.dependencies import Dependencies, place_read
from scnc.compiler.goals.reading import nodes_behind
from scnc.compiler.goals.regression import masked
from scnc.compiler.goals.terms import Rewriter, mentions_unknown, renumbered
from scnc.compiler.model import Model, Variable
from scnc.compiler.types import Type

_ZERO = ir.Number(0)
_MET = ir.Number(5)  # What a yes-or-no test counts for, beside one point of a score.
_DEEPEST_CALLS = 5
_MOST_MEASURES = 40


@attrs.frozen
class Measure:
    """A number that should rise, or with a `sign` of -1 fall, for a player who passes the static `guard`."""

    amount: ir.Expr
    sign: int = 1
    guard: ir.Expr = ir.YES


def ways_to_win(model: Model, causes: Causes, player: ir.Local) -> list[Way]:
    ways = []
    for cause in causes.of(model.built_in.winners):
        # An ending joins its winners to those so far.
        if isinstance(cause.value, ir.Join) and not mentions_unknown(cause.value):
            ways.append(cause.way.given(ir.In(player, cause.value.right)))
    return ways


class Stakes:
    """`has_errands` says that some test has no measure that would lead a bot to it."""

    def __init__(self, model: Model, rewriter: Rewriter, dependencies: Dependencies, causes: Causes) -> None:
        self._model, self._rewriter, self._dependencies = model, rewriter, dependencies
        self._players = ir.members(model.players)
        self._player = ir.Local(rewriter.fresh_slot())
        self.has_errands = False
        self.ways = ways_to_win(model, causes, self._player)
        found: dict[tuple[ir.Expr, int], Measure] = {}
        for way in self.ways:
            for measure in self._measures(self._as_test(way), ir.YES):
                whole = ir.list_of(measure.amount, measure.guard)
                if not mentions_unknown(whole) and ir.free_slots(whole) <= {self._player.slot}:
                    found[renumbered(whole, [self._player.slot]), measure.sign] = measure
        self.measures = list(found.values())[:_MOST_MEASURES]
        if any(ending.most_points for ending in model.endings):
            self.measures.append(Measure(ir.Entry(model.built_in.points, self._player)))

    def standing(self, player: ir.Expr) -> ir.Expr:
        """The sum of one player's measures."""
        terms = (ir.If(one.guard, ir.Mul(ir.Number(one.sign), one.amount), _ZERO) for one in self.measures)
        return self._rewriter.substitute(ir.Add((_ZERO, *terms)), self._player.slot, player)

    def _as_test(self, way: Way) -> ir.Expr:
        """A way as one condition. The choices that lead up to an ending from afar are left out of it."""
        test = ir.all_of(*(condition for condition in way.conditions if not mentions_unknown(condition)))
        choices = [choice for choice in way.choices if not mentions_unknown(choice.source)]
        if sum(not self._lists_players(choice.source) for choice in choices) > 1:
            self.has_errands = True
            choices = [choice for choice in choices if self._lists_players(choice.source)]
        for choice in reversed(choices):
            test = ir.Exists(choice.slot, choice.source, test)
        return test

    # Taking a condition apart

    def _measures(self, condition: ir.Expr, guard: ir.Expr) -> Iterator[Measure]:
        test = self._rewriter.normal_form(self._opened(condition))
        if isinstance(test, ir.Or):
            for term in test.terms:
                yield from self._measures(term, guard)
            return
        terms = [self._rewriter.normal_form(self._opened(term)) for term in ir.conjuncts(test)]
        terms = [part for term in terms for part in ir.conjuncts(term)]
        changing = [term for term in terms if not self._dependencies.is_static(term)]
        guard = ir.all_of(guard, *(term for term in terms if term not in changing))
        if ir.NO in ir.conjuncts(guard):
            return
        found: list[Measure] = []
        for term in changing:
            if isinstance(term, ir.Or) or self._opened(term) != term:
                found += self._measures(term, guard)
            else:
                found += (attrs.evolve(measure, guard=guard) for measure in self._of_a_test(term))
        # A number that must lie between two others is wanted neither higher nor lower.
        yield from (one for one in found if attrs.evolve(one, sign=-one.sign) not in found)

    def _opened(self, test: ir.Expr) -> ir.Expr:
        """The same test, with a search of the players, or of a list that depends on a condition, spelt out."""
        match test:
            case ir.Not(operand=operand):
                return ir.negate(self._opened(operand))
            case ir.In(item=item, source=source) if self._lists_players(source):
                return self._is_among(item, source, _DEEPEST_CALLS)
            case ir.Eq(left=left, right=ir.If() as choice) if left == self._player:
                return _either(choice.condition, ir.Eq(left, choice.then), ir.Eq(left, choice.otherwise))
            case ir.Some(source=ir.Collect(slot=slot, source=source, condition=condition)):
                return self._opened(ir.Exists(slot, source, condition))
            case ir.Exists(slot=slot, source=ir.If(otherwise=ir.EMPTY) as cases, condition=condition):
                return ir.all_of(cases.condition, self._opened(ir.Exists(slot, cases.then, condition)))
            case ir.Exists(slot=slot, source=ir.ListOf(items=[only]), condition=condition):
                return self._rewriter.substitute(condition, slot, only)
            case ir.Exists(slot=slot, source=source, condition=condition) if self._lists_players(source):
                return ir.any_of(
                    *(
                        ir.all_of(ir.In(player, source), self._rewriter.substitute(condition, slot, player))
                        for player in self._players.items
                    )
                )
        return test

    def _lists_players(self, items: ir.Expr) -> bool:
        match items:
            case ir.ListOf(items=[first, *_]):
                return first == self._player or _type_of(first) == types.PLAYER
            case ir.Call(function=value):
                return value.type.is_list and value.type.inner == types.PLAYER
            case ir.Collect() if ir.is_selection(items):
                return self._lists_players(items.source)
            case ir.Without(left=part) | ir.Join(left=part) | ir.If(then=part):
                return self._lists_players(part)
        return False

    def _is_among(self, player: ir.Expr, items: ir.Expr, calls: int) -> ir.Expr:
        match items:
            case self._players:
                return ir.YES
            case ir.ListOf():
                return ir.any_of(*(ir.Eq(player, item) for item in items.items))
            case ir.Without(left=left, right=right):
                return ir.all_of(self._is_among(player, left, calls), ir.negate(self._is_among(player, right, calls)))
            case ir.Join(left=left, right=right):
                return ir.any_of(self._is_among(player, left, calls), self._is_among(player, right, calls))
            case ir.If(condition=ir.Some(source=tested), then=then) if tested == then:
                return self._is_among(player, then, calls)  # The rest only breaks a tie.
            case ir.If(condition=condition, then=then, otherwise=otherwise):
                return _either(condition, self._is_among(player, then, calls), self._is_among(player, otherwise, calls))
            case ir.Collect() if ir.is_selection(items):
                chosen = self._rewriter.substitute(items.condition, items.slot, player)
                return ir.all_of(self._is_among(player, items.source, calls), chosen)
            case ir.Call(function=value) if calls and not value.clauses and value.rows is None:
                return self._is_among(player, self._rewriter.inlined(items), calls - 1)
        return ir.Among(player, items)

    # Simple tests

    def _of_a_test(self, test: ir.Expr) -> list[Measure]:
        if self._is_about_the_turn(test):
            return []
        holds = [Measure(ir.If(test, _MET, _ZERO))]
        match test:
            case ir.Gt(left=high, right=low) | ir.Ge(left=high, right=low):
                return self._widening(high, low)
            case ir.Lt(left=low, right=high) | ir.Le(left=low, right=high):
                return self._widening(high, low)
            case ir.Not(operand=ir.Gt(left=low, right=high) | ir.Ge(left=low, right=high)):
                return self._widening(high, low)
            case ir.Not(operand=ir.Lt(left=high, right=low) | ir.Le(left=high, right=low)):
                return self._widening(high, low)
            case ir.Eq(left=left, right=right) if _type_of(left) == types.NUMBER:
                return self._widening(right, left) if right == _ZERO else self._widening(left, _ZERO)
            case ir.Eq(left=ir.Field(field=ir.PieceField.STATUS)) | ir.Ne(left=ir.Field(field=ir.PieceField.STATUS)):
                return holds
            case ir.Eq(left=left, right=right) | ir.Ne(left=left, right=right):
                if left == self._player and (key := self._ranking_key(right)):
                    return [Measure(key, -1 if isinstance(test, ir.Eq) else 1)]
                if types.PLAYER in (_type_of(left), _type_of(right)):
                    return holds
            case ir.Not(operand=ir.Exists(slot=slot, source=source, condition=condition)):
                return [Measure(ir.Sum(slot, source, condition, ir.Number(1)), -1)]
            case ir.Not(operand=ir.Some(source=source)):
                return [Measure(ir.Len(source), -1)]
            case ir.Some(source=ir.Roster() | ir.Occupants() | ir.OccupantsOf()):
                return holds
            case ir.Exists() if self._any_piece_will_do(test):
                return holds
        self.has_errands = True
        return holds

    def _widening(self, high: ir.Expr, low: ir.Expr) -> list[Measure]:
        sides = (Measure(high), Measure(low, -1))
        measures = [side for side in sides if not self._dependencies.is_static(side.amount)]
        if any(isinstance(self._rewriter.inlined(side.amount), ir.Distance | ir.Steps) for side in measures):
            self.has_errands = True
        return measures

    def _ranking_key(self, winner: ir.Expr) -> ir.Expr | None:
        """For `first(players sorted by KEY)`, the key of the player in question."""
        for part in ir.walk(self._rewriter.inlined(winner)):
            match part:
                case ir.First(source=ir.SortedBy(source=ir.Collect(slot=slot, item=ir.ListOf(items=[key, _])))):
                    return self._rewriter.substitute(key, slot, self._player)
        return None

    def _is_about_the_turn(self, test: ir.Expr) -> bool:
        """Whose turn or which phase it is mends itself."""
        built_in = self._model.built_in
        running = [routine.running for routine in self._model.routines if routine.running]
        for variable in (built_in.active, built_in.phase, *running):
            test = masked(test, ir.Var(variable))
        return self._dependencies.is_static(test)

    def _any_piece_will_do(self, search: ir.Exists) -> bool:
        """Whether it asks only that a piece survive, or that some piece of a side be in a certain place."""
        slot = self._rewriter.fresh_slot()
        piece = ir.Local(slot)
        source, narrowing = self._rewriter.widened(slot, search.source)
        if not isinstance(source, ir.Roster):
            return not any(isinstance(node, ir.Field) for node in nodes_behind([search.condition]))
        test = ir.all_of(narrowing, self._rewriter.substitute(search.condition, search.slot, piece))
        test = masked(test, ir.controller_of(piece))
        names_a_kind = any(isinstance(part, ir.Named) and part.member.role == "kind" for part in ir.walk(test))
        return self._dependencies.is_static(test if names_a_kind else masked(test, ir.space_of(piece)))

    def variables(self) -> Sequence[Variable]:
        """Those that the measures read, and that play can change."""
        nodes = nodes_behind(measure.amount for measure in self.measures)
        read = (place_read(node) for node in nodes if isinstance(node, ir.Expr))
        variables = dict.fromkeys(one for one in read if isinstance(one, Variable))
        return [one for one in variables if one.role not in ("option", "named piece")]


def _either(condition: ir.Expr, then: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
    return ir.any_of(ir.all_of(condition, then), ir.all_of(ir.negate(condition), otherwise))


def _type_of(term: ir.Expr) -> Type | None:
    """Where it is plain to see."""
    match term:
        case ir.Sum() | ir.Len() | ir.Add() | ir.Mul() | ir.Div() | ir.Number():
            return types.NUMBER
        case ir.Field(field=ir.PieceField.OWNER | ir.PieceField.CONTROLLER):
            return types.PLAYER
        case ir.Named(member=member):
            return member.type
        case ir.Call(function=value):
            return value.type
    place = place_read(term)
    return place.type if place else None
