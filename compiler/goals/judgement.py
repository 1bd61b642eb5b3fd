"""Adds the values by which a bot judges a position without advice. `runtime/stored/judgement.py` lists them."""

import copy
from collections.abc import Callable, Iterator

from scnc.compiler import ir, types
from scnc.compiler.goals.causes import Causes
from scnc.compiler.goals.clock import elapsed
from scnc.compiler.goals.dependencies import Dependencies
from scnc.compiler.goals.estimates import has_own_advice
from scnc.compiler.goals.forces import Forces
from scnc.compiler.goals.objectives import Objectives
from scnc.compiler.goals.stakes import Stakes
from scnc.compiler.goals.terms import Rewriter, TooLarge, renumbered
from scnc.compiler.model import Clause, Effect, Model, Signature, Value
from scnc.compiler.types import Type
from scnc.runtime.stored.judgement import USUAL, Gauge, weight_name

_WORK = 500_000  # Instructions written.


def with_judgement(model: Model, always: bool) -> Model:
    """A copy with the values. Unless `always`, a scenario that bots play by its own advice is left as it is."""
    if not model.endings or not model.play:
        return model
    is_in_use = bool(model.weights) or not has_own_advice(model)
    if not is_in_use and not always:
        return model
    try:
        gauges = list(_Gauges(model).values(is_in_use))
    except TooLarge:
        return model
    extended = copy.copy(model)
    extended.values = [*model.values, *gauges]
    return extended


class _Gauges:
    def __init__(self, model: Model) -> None:
        self.model, self.rewriter, self.dependencies = model, Rewriter(_WORK), Dependencies()

    def values(self, is_in_use: bool) -> Iterator[Value]:
        model, rewriter, dependencies = self.model, self.rewriter, self.dependencies
        causes = Causes(model, rewriter)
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

    def _value(self, name: str, result: Type, code: ir.Expr) -> Value:
        return self._declared(name, [], result, renumbered(code, []))

    def _function(self, name: str, takes: Type, result: Type, formula: Callable[[ir.Expr], ir.Expr]) -> Value:
        subject = ir.Local(self.rewriter.fresh_slot())
        return self._declared(name, [("subject", takes)], result, renumbered(formula(subject), [subject.slot]))

    def _declared(self, name: str, parameters: Signature, result: Type, code: ir.Expr) -> Value:
        span, module = self.model.endings[0].span, self.model.endings[0].module
        base = Clause("", span, module, Effect.BASE, parameters, amount=code)
        return Value(str(name), span, module, parameters, result, base)
