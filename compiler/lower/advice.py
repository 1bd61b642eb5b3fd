"""Lowers advice for bots to functions that give scores."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from scnc.compiler import ir
from scnc.compiler.model import Action, Clause, Effect
from scnc.compiler.units import AMOUNT, FIRST_KEPT, RESULT, Function, function_of

# What a Program is given for bots: the advice as written; that and the means to judge without it; or only those.
Advice: TypeAlias = Literal["written", "tunable", "none"]


def position_advice(clauses: Sequence[Clause]) -> Function | None:
    return function_of(clauses[0].span, [0], _score(clauses)) if clauses else None


def action_advice(action: Action, earlier_slots: tuple[int, ...]) -> Function | None:
    """Scores for a list of last arguments at once, by loop-invariant code motion: the rest is worked out only once."""
    clauses = [clause for clause in action.clauses if clause.effect is Effect.ADVICE]
    if not clauses:
        return None
    last = action.parameters[-1].slot if action.parameters else AMOUNT
    kept: dict[ir.Expr, int] = {}

    def hoisted(code: ir.Expr, varying: set[int]) -> ir.Expr:
        is_costly = isinstance(code, ir.Call | ir.Journey | ir.Search)
        if is_costly and varying.isdisjoint(ir.slots_read(code)):
            return ir.Kept(kept.setdefault(code, FIRST_KEPT + len(kept)), code)
        if isinstance(code, ir.Search):
            varying = varying | {code.slot}
        return ir.map_expressions(code, lambda part: hoisted(part, varying))

    scores = ir.Collect(last, ir.Local(RESULT), ir.YES, hoisted(_score(clauses), {last}))
    code: ir.Code = (*(ir.Let(slot, ir.NONE) for slot in kept.values()), ir.Return(scores))
    return Function("", clauses[0].span, (*earlier_slots, RESULT), code)


def _score(clauses: Sequence[Clause]) -> ir.Expr:
    return ir.Add(tuple(ir.At(line.span, ir.If(line.condition, line.amount, ir.Number(0))) for line in clauses))
