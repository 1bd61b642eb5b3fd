"""When a rule applies, and the one order in which a value's modifiers do.

A value starts as what a `to` sets, or else as its base. It is multiplied by all its factors and rounded once, then
added to, raised to each `at least`, cut to each `at most`, and last of all refused by any `forbid`.
"""

from collections.abc import Callable, Iterable

import attrs

from scnc.compiler import ir, types
from scnc.compiler.model import Clause, Effect, Value
from scnc.runtime.limits import LARGEST_NUMBER

STAGES = (Effect.SET, Effect.TIMES, Effect.ADD, Effect.AT_LEAST, Effect.AT_MOST, Effect.FORBID)


def applies(clause: Clause) -> ir.Expr:
    """A clause's condition holds, and no waiver's does."""
    return ir.all_of(clause.condition, *(ir.negate(waiver.condition) for waiver in clause.waivers))


def in_order(clauses: Iterable[Clause]) -> list[Clause]:
    """Modifiers as they apply: by stage, and within a stage as they are written."""
    return sorted(clauses, key=lambda clause: STAGES.index(clause.effect))


@attrs.frozen
class Adjustment:
    """A line that works on the result so far: `combine(result, amount)`. An amount of `neutral` changes nothing."""

    clause: Clause
    combine: Callable[[ir.Expr, ir.Expr], ir.Expr]
    neutral: ir.Expr


@attrs.frozen
class Stages:
    """A value's modifiers, with the fields in the order in which they apply."""

    sets: list[Clause] = attrs.Factory(list)
    factors: list[Clause] = attrs.Factory(list)  # Each amount is a ListOf a numerator and a denominator.
    adjustments: list[Adjustment] = attrs.Factory(list)
    forbids: list[Clause] = attrs.Factory(list)


def _plus(result: ir.Expr, amount: ir.Expr) -> ir.Expr:
    return ir.Add((result, amount))


def stages_of(value: Value) -> Stages:
    stages = Stages()
    for clause in in_order(value.clauses):
        match clause.effect:
            case Effect.SET:
                stages.sets.append(clause)
            case Effect.TIMES:
                stages.factors.append(clause)
            case Effect.ADD if value.type == types.NUMBER:
                stages.adjustments.append(Adjustment(clause, _plus, ir.Number(0)))
            case Effect.ADD:
                stages.adjustments.append(Adjustment(clause, ir.Join, ir.EMPTY))
            case Effect.AT_LEAST:
                stages.adjustments.append(Adjustment(clause, ir.Larger, ir.Number(-LARGEST_NUMBER)))
            case Effect.AT_MOST:
                stages.adjustments.append(Adjustment(clause, ir.Smaller, ir.Number(LARGEST_NUMBER)))
            case Effect.FORBID:
                stages.forbids.append(clause)
    return stages


def scaled(result: ir.Expr, numerator: ir.Expr, denominator: ir.Expr) -> ir.Expr:
    """The result of the stage of factors, given the products of their numerators and of their denominators."""
    return ir.Div(ir.Mul(result, numerator), denominator)
