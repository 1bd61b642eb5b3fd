"""Tells, from its form alone, which way an expression can go when a set that it reads gains a member."""

import enum

from scnc.compiler import ir


class Trend(enum.Flag):
    """A flag rises from no to yes, and a list rises by gaining items."""

    STEADY = 0
    RISES = 1
    FALLS = 2
    EITHER = 3


def trend(code: ir.Expr, slot: int) -> Trend:
    """`slot` holds the set. EITHER is always a safe answer."""
    if slot not in ir.slots_read(code):
        return Trend.STEADY
    match code:
        case ir.Local():
            return Trend.RISES
        case ir.At(inner=part) | ir.Len(source=part) | ir.Some(source=part) | ir.Distinct(source=part):
            return trend(part, slot)
        case ir.Not(operand=part):
            return _opposite(trend(part, slot))
        case ir.And(terms=terms) | ir.Or(terms=terms) | ir.Add(terms=terms):
            found = Trend.STEADY
            for term in terms:
                found |= trend(term, slot)
            return found
        case ir.Gt(left=larger, right=smaller) | ir.Ge(left=larger, right=smaller):
            return trend(larger, slot) | _opposite(trend(smaller, slot))
        case ir.Lt(left=smaller, right=larger) | ir.Le(left=smaller, right=larger):
            return trend(larger, slot) | _opposite(trend(smaller, slot))
        case ir.In(item=item, source=source) if slot not in ir.slots_read(item):
            return trend(source, slot)
        case ir.Exists() | ir.Sum(item=ir.Number(value=1)):
            return trend(code.source, slot) | trend(code.condition, slot)
        case ir.Collect(item=item) if slot not in ir.slots_read(item):
            return trend(code.source, slot) | trend(code.condition, slot)
    return Trend.EITHER


def _opposite(one: Trend) -> Trend:
    return one if one in (Trend.STEADY, Trend.EITHER) else ~one
