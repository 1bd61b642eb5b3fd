"""Says in figures why a condition never holds: which number falls short, and by how much."""

import math
from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.domain import Interval
from scnc.compiler.analysis.forecast.record import Record

_DEEPEST_CALL = 3
_OPPOSITES = {ir.Lt: ir.Ge, ir.Ge: ir.Lt, ir.Gt: ir.Le, ir.Le: ir.Gt, ir.Eq: ir.Ne, ir.Ne: ir.Eq}
_MIRRORED = {ir.Lt: ir.Gt, ir.Gt: ir.Lt, ir.Le: ir.Ge, ir.Ge: ir.Le, ir.Eq: ir.Eq, ir.Ne: ir.Ne}


class Shortfall(NamedTuple):
    name: str
    reached: float  # The nearest that it gets.
    needed: float

    def __str__(self) -> str:
        way = "more" if self.reached < self.needed else "less"
        return f"{self.name} is never {way} than {self.reached:.0f} there, and it needs {self.needed:.0f}"

    @property
    def help(self) -> str:
        return f"Change the figure, or let {self.name} get that far."


def shortfall(record: Record, code: ir.Expr, wanted: bool = True, calls: int = _DEEPEST_CALL) -> Shortfall | None:
    """The first comparison that keeps a condition from being as wanted, or a list from having anything in it."""
    parts: list[ir.Expr] = []
    match code:
        case ir.Comparison():
            return _compared(record, code, wanted)
        case ir.Not():
            return shortfall(record, code.operand, not wanted, calls)
        case ir.And(terms) | ir.Or(terms):
            parts = list(terms)
        case ir.At(inner=inner) | ir.Some(inner):
            parts = [inner]
        case ir.If(condition, then, otherwise) if wanted and otherwise == ir.EMPTY:
            parts = [condition, then]
        case ir.Exists() | ir.Collect() if wanted:
            parts = [code.source, code.condition]
        case ir.Call(value) if value.base is not None and not value.clauses and calls:
            return shortfall(record, value.base.amount, wanted, calls - 1)
    return next(filter(None, (shortfall(record, part, wanted, calls) for part in parts)), None)


def _compared(record: Record, code: ir.Comparison, wanted: bool) -> Shortfall | None:
    if (figures := record.figures.get((code.left, code.right))) is None:
        return None
    test = type(code) if wanted else _OPPOSITES[type(code)]
    number, (actual, target) = code.left, figures
    if _is_given(number):
        test, number, (target, actual) = _MIRRORED[test], code.right, figures
    if _is_given(number) or test is ir.Ne:
        return None
    needed = Interval(
        -math.inf if test in (ir.Lt, ir.Le) else target.low + (test is ir.Gt),
        math.inf if test in (ir.Gt, ir.Ge) else target.high - (test is ir.Lt),
    )
    if actual.high < needed.low:
        return Shortfall(_name_of(number), actual.high, needed.low)
    return Shortfall(_name_of(number), actual.low, needed.high) if actual.low > needed.high else None


def _is_given(code: ir.Expr) -> bool:
    return ir.is_constant(code) or (isinstance(code, ir.Var) and code.variable.role == "option")


def _name_of(code: ir.Expr) -> str:
    match code:
        case ir.At(inner=inner):
            return _name_of(inner)
        case ir.Var(variable) | ir.Entry(variable):
            return "the score" if variable.role == "internal" else variable.name
        case ir.Call(value) if not value.name.endswith("#"):
            return value.name
        case ir.Len() | ir.Sum(item=ir.Number(1)):
            return "the count"
    return "the sum" if isinstance(code, ir.Sum) else "the number"
