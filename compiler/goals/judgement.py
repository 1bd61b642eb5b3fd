"""Adds the values by which a bot judges a position without advice. `runtime/stored/judgement.py` lists them."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress

from scnc.compiler import ir, types
from scnc.compiler.goals.causes import Change, Creation
from scnc.compiler.goals.clock import elapsed
from scnc.compiler.goals.estimates import Estimates
from scnc.compiler.goals.forces import Forces
from scnc.compiler.goals.objectives import Objectives
from scnc.compiler.goals.stakes import Stakes
from scnc.compiler.goals.terms import TooLarge, renumbered
from scnc.compiler.model import Clause, Effect, Model, Signature, Value
from scnc.compiler.types import Type
from scnc.compiler.units import Function
from scnc.runtime.stored.judgement import USUAL, Gauge, weight_name

_WORK = 200_000  # Instructions written.


def with_judgement(model: Model, always: bool, heeding_advice: bool) -> tuple[Model, Function | None]:
    """A copy with the values, and the heading. Unless `always`, one that is played on its own advice gets neither."""
    if not model.endings or not model.play:
        return model, None
    is_advised = heeding_advice and _has_own_advice(model)
    is_in_use = bool(model.weights) or not is_advised
    if not is_in_use and not always:
        return model, None
    heading = None
    with suppress(TooLarge):
        estimates = Estimates(model)
        heading = None if is_advised else estimates.heading()
        estimates.rewriter.work_left = _WORK
        values = [*model.values, *_Gauges(estimates).values(is_in_use)]
        model = copy.copy(model)
        model.values = values
    return model, heading


def _has_own_advice(model: Model) -> bool:
    """Whether the last file with an ending, or a later one, gives any. Earlier ones know nothing of what wins."""
    clauses = [*model.standing, *(clause for action in model.actions for clause in action.clauses)]
    advising = {clause.module for clause in clauses if clause.effect == Effect.ADVICE}
    last = max(model.modules.index(ending.module) for ending in model.endings)
    return not advising.isdisjoint(model.modules[last:])


class _Gauges:
    def __init__(self, estimates: Estimates) -> None:
        self.model, self.rewriter = estimates.model, estimates.rewriter
        self.dependencies, self.causes = estimates.dependencies, estimates.causes

    def values(self, is_in_use: bool) -> Iterator[Value]:
        model, rewriter, dependencies, causes = self.model, self.rewriter, self.dependencies, self.causes
        stakes = Stakes(model, rewriter, dependencies, causes)
        objectives = Objectives(model, rewriter, dependencies, causes, stakes)
        forces = Forces(model, rewriter, dependencies)
        # With neither places to take nor pieces to fight, only the heading can see what leads to a score.
        has_errands = stakes.has_errands or not (objectives or forces.can_be_harmed())
        places = ir.EMPTY if stakes.has_errands else objectives.spaces()
        yield self._value(Gauge.IN_USE, types.FLAG, ir.Flag(is_in_use))
        yield self._value(Gauge.ERRANDS, types.FLAG, ir.Flag(has_errands))
        yield self._value(Gauge.OBJECTIVES, types.list_of(types.SPACE), places)
        yield self._value(Gauge.ELAPSED, types.NUMBER, elapsed(model, dependencies))
        yield self._value(Gauge.MAP_CHANGES, types.FLAG, ir.Flag(bool(causes.of(Change.MAP))))
        yield self._value(Gauge.RECRUITING, types.list_of(types.TEXT), self._recruiting())
        yield self._function(Gauge.COVER, types.SPACE, types.NUMBER, forces.cover)
        yield self._function(Gauge.IS_SPARED, types.PIECE, types.FLAG, objectives.is_spared)
        yield self._function(Gauge.LEAD, types.PLAYER, types.NUMBER, lambda player: self._lead(stakes, player))
        yield self._function(Gauge.STAKE, types.SPACE, types.NUMBER, objectives.stake)
        yield self._function(Gauge.KEEPER, types.SPACE, types.PLAYER, objectives.keeper)
        yield self._function(Gauge.IS_KEY, types.PIECE, types.FLAG, objectives.is_key)
        yield self._function(Gauge.STRENGTH, types.kind_of(None), types.NUMBER, forces.strength)
        yield self._function(Gauge.CONDITION, types.PIECE, types.NUMBER, forces.condition)
        for term, clauses in model.weights.items():
            changes = (ir.If(clause.condition, clause.amount, ir.Number(0)) for clause in clauses)
            weight = ir.Add((ir.Number(USUAL), *changes))
            yield self._declared(weight_name(term), [("player", types.PLAYER)], types.NUMBER, weight)

    def _lead(self, stakes: Stakes, player: ir.Expr) -> ir.Expr:
        """A player's standing, less the average of the others'."""
        seat, rivals = ir.Local(self.rewriter.fresh_slot()), max(1, len(self.model.players) - 1)
        share = ir.If(ir.Eq(seat, player), ir.Number(rivals), ir.Number(-1))
        total = ir.Sum(seat.slot, ir.members(self.model.players), ir.YES, ir.Mul(share, stakes.standing(seat)))
        return ir.Div(total, ir.Number(rivals))

    def _recruiting(self) -> ir.Expr:
        creations = (cause for family in self.model.families for cause in self.causes.of(Creation(family)))
        bodies = {cause.way.inside[0] for cause in creations}
        actions = (action for action in self.model.actions if action.done and action.done.body in bodies)
        return ir.list_of(*(ir.Text(action.name) for action in actions))

    def _value(self, name: str, result: Type, code: ir.Expr) -> Value:
        return self._declared(name, [], result, renumbered(code, []))

    def _function(self, name: str, takes: Type, result: Type, formula: Callable[[ir.Expr], ir.Expr]) -> Value:
        subject = ir.Local(self.rewriter.fresh_slot())
        return self._declared(name, [("subject", takes)], result, renumbered(formula(subject), [subject.slot]))

    def _declared(self, name: str, parameters: Signature, result: Type, code: ir.Expr) -> Value:
        span, module = self.model.endings[0].span, self.model.endings[0].module
        base = Clause("", span, module, Effect.BASE, parameters, amount=code)
        return Value(str(name), span, module, parameters, result, base)
