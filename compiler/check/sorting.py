"""Checks the keys after `sorted by`."""

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope, check_expression
from scnc.compiler.model import Typed
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake, unknown


def sort_key(scope: Scope, order: syntax.Expr) -> ir.Expr:
    """One key as it is, and several as a list, since lists compare by their first difference."""
    keys = sort_keys(scope, order)
    return ir.ListOf(keys) if len(keys) > 1 else keys[0]


def sort_keys(scope: Scope, order: syntax.Expr) -> tuple[ir.Expr, ...]:
    """Each key as a number."""
    nodes = order.values if isinstance(order, syntax.Succession) else (order,)
    return tuple(_key(scope, node) for node in nodes)


def _key(scope: Scope, node: syntax.Expr) -> ir.Expr:
    key = scope.check(node)
    if key.type == types.FLAG:
        help = "Write `first where` or `last where` before it."
        raise Mistake("wrong-type", "This does not say whether yes comes first or last", node.span, help)
    if key.type.name in scope.model.enums:  # A member is stored as its place in the declaration.
        return key.code
    if scope.convert(key, types.NUMBER) is None:
        raise scope.mismatch(key, "a number or a member of an enumeration", node.span)
    return key.code


@check_expression.register
def _precedence(node: syntax.Precedence, scope: Scope) -> Typed:
    if node.word.text not in ("first", "last"):
        raise unknown("place in an order", node.word.text, node.word.span, ("first", "last"), "Write first or last.")
    early, late = ir.Number(0), ir.Number(1)
    ranks = (early, late) if node.word.text == "first" else (late, early)
    return Typed(types.NUMBER, ir.If(scope.condition(node.test).code, *ranks))
