"""Lowers a value, with its table and its modifiers, to a function."""

import math

from scnc.compiler import ir
from scnc.compiler.check.blocks import fail
from scnc.compiler.lower.clauses import none_applies, refusing, where_it_applies
from scnc.compiler.model import Clause, Row, Value
from scnc.compiler.modifiers import Stages, applies, scaled, stages_of
from scnc.compiler.types import Type
from scnc.compiler.units import ALREADY_SET, AMOUNT, DENOMINATOR, NUMERATOR, RESULT, Function, calling
from scnc.runtime.errors import FaultCode

_MOST_CLAUSES_IN_AN_EXPRESSION = 30
_MOST_ROWS_IN_TURN = 48
_RESULT, _AMOUNT, _ALREADY_SET = ir.Local(RESULT), ir.Local(AMOUNT), ir.Local(ALREADY_SET)


def lower_value(value: Value) -> Function:
    assert value.base is not None
    stages = stages_of(value)
    start = value.base.amount if value.rows is None else calling(_lookup(value, value.rows))
    code: ir.Code = (ir.Line(value.base.span), ir.Let(RESULT, start), ir.Note(value.base, _RESULT))
    if stages.sets:
        code = _set_or_else(value, stages.sets, code)
    if stages.factors:
        code += _multiplying(stages.factors)
    for adjustment in stages.adjustments:
        code += _applying(adjustment.clause, ir.Let(RESULT, adjustment.combine(_RESULT, _AMOUNT)))
    if stages.forbids:
        code += ir.when(_RESULT, refusing(stages.forbids))
    meaning = _meaning(start, stages) if _fits_one_expression(value, stages) else None
    return Function(value.name, value.span, _slots(value), (*code, ir.Return(_RESULT)), meaning, types=_types(value))


def _slots(value: Value) -> tuple[int, ...]:
    return tuple(range(len(value.parameters)))


def _types(value: Value) -> tuple[Type, ...]:
    return tuple(kind for _, kind in value.parameters)


def _lookup(table: Value, rows: list[Row]) -> Function:
    code = _binary_search(rows)
    fields = {f"key{slot}": kind for slot, kind in enumerate(_types(table))}
    holes = ", ".join(f"{{{field}}}" for field in fields)
    words = f"The table {table.name} has no row for {holes}"
    missing = fail(FaultCode.NO_ROW, words, *ir.local_values(_slots(table)), **fields)
    return Function("", table.span, _slots(table), (*code, ir.Line(table.span), missing), types=_types(table))


def _binary_search(rows: list[Row]) -> ir.Code:
    """Returns the result of the first row that fits. A long table is halved by one key or another until it is short."""
    if len(rows) > _MOST_ROWS_IN_TURN:
        for key in range(len(rows[0].keys)):
            middle = _median(rows, key)
            extents = [(row, *_extent(row, key)) for row in rows]
            below = [row for row, low, _ in extents if low < middle]
            above = [row for row, _, high in extents if high >= middle]
            if max(len(below), len(above)) <= len(rows) * 0.75 and len(below) + len(above) <= len(rows) * 1.125:
                return ir.when(ir.Lt(ir.Local(key), ir.Number(middle)), _binary_search(below), _binary_search(above))
    code: list[ir.Statement] = []
    for row in rows:
        code += ir.when(row.condition, [ir.Line(row.span), ir.Return(row.result)])
    return tuple(code)


def _extent(row: Row, key: int) -> tuple[float, float]:
    """The least and the greatest value of a key that a row can match."""
    ranges = row.keys[key] or ((None, None),)
    least = min(-math.inf if low is None else low for low, _ in ranges)
    greatest = max(math.inf if high is None else high for _, high in ranges)
    return least, greatest


def _median(rows: list[Row], key: int) -> int:
    starts = [low for row in rows for low, _ in row.keys[key] or () if low is not None]
    return sorted(starts)[len(starts) // 2] if starts else 0


def _applying(clause: Clause, *then: ir.Statement) -> ir.Code:
    return where_it_applies(clause, [ir.Let(AMOUNT, clause.amount), ir.Note(clause, _AMOUNT), *then])


def _set_or_else(value: Value, sets: list[Clause], base: ir.Code) -> ir.Code:
    words = f"Two rules set {value.name}, one to {{first}} and this one to {{second}}"
    clash = fail(FaultCode.TWO_RULES_SET, words, _RESULT, _AMOUNT, first=value.type, second=value.type)
    disagrees = ir.all_of(_ALREADY_SET, ir.Ne(_RESULT, _AMOUNT))
    setting = (*ir.when(disagrees, [clash]), ir.Let(RESULT, _AMOUNT), ir.Let(ALREADY_SET, ir.YES))
    code: ir.Code = (ir.Let(ALREADY_SET, ir.NO),)
    for clause in sets:
        code += _applying(clause, *setting)
    return code + ir.when(ir.Not(_ALREADY_SET), base)


def _multiplying(factors: list[Clause]) -> ir.Code:
    numerator, denominator = ir.Local(NUMERATOR), ir.Local(DENOMINATOR)
    code: ir.Code = (ir.Let(NUMERATOR, ir.Number(1)), ir.Let(DENOMINATOR, ir.Number(1)))
    for clause in factors:
        code += _applying(
            clause,
            ir.Let(NUMERATOR, ir.Mul(numerator, ir.Item(_AMOUNT, ir.Number(1)))),
            ir.Let(DENOMINATOR, ir.Mul(denominator, ir.Item(_AMOUNT, ir.Number(2)))),
        )
    return (*code, ir.Let(RESULT, scaled(_RESULT, numerator, denominator)))


def _fits_one_expression(value: Value, stages: Stages) -> bool:
    """Factors need slots, and so do rules that might set the value to different things."""
    amounts = {clause.amount for clause in stages.sets}
    sets_agree = len(stages.sets) <= 1 or (len(amounts) == 1 and all(map(ir.is_constant, amounts)))
    return sets_agree and not stages.factors and len(value.clauses) <= _MOST_CLAUSES_IN_AN_EXPRESSION


def _meaning(result: ir.Expr, stages: Stages) -> ir.Expr:
    """The value as one expression with no notes, which can be written out in its callers."""
    if stages.sets:
        is_set = ir.any_of(*(ir.At(clause.span, applies(clause)) for clause in stages.sets))
        first = stages.sets[0]
        result = ir.If(is_set, ir.At(first.span, first.amount), result)
    for adjustment in stages.adjustments:
        clause = adjustment.clause
        amount = ir.If(applies(clause), clause.amount, adjustment.neutral)
        result = adjustment.combine(result, ir.At(clause.span, amount))
    if stages.forbids:
        return ir.all_of(result, none_applies(stages.forbids))
    return result
