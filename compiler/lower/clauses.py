"""A labelled line as code that notes it for explanations, and as a bare condition."""

from collections.abc import Iterable

from scnc.compiler import ir
from scnc.compiler.model import Clause
from scnc.compiler.modifiers import applies


def where_it_applies(clause: Clause, then: Iterable[ir.Statement]) -> ir.Code:
    code = tuple(then)
    for waiver in reversed(clause.waivers):
        code = ir.when(ir.At(waiver.span, waiver.condition), [ir.Note(waiver, ir.NONE)], code)
    return (ir.Line(clause.span), *ir.when(clause.condition, code))


def refusing(clauses: Iterable[Clause]) -> ir.Code:
    return tuple(statement for clause in clauses for statement in where_it_applies(clause, [ir.Refuse(clause)]))


def none_applies(clauses: Iterable[Clause]) -> ir.Expr:
    return ir.all_of(*(ir.At(clause.span, ir.negate(applies(clause))) for clause in clauses))
