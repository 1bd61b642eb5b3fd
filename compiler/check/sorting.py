"""Checks the keys after `sorted by`."""

from scnc.compiler import ir, types
from scnc.compiler.check.scope import Scope
from scnc.dsl import syntax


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
        return ir.If(key.code, ir.Number(1), ir.Number(0))
    if key.type.name in scope.model.enums:  # A member is stored as its place in the declaration.
        return key.code
    if scope.convert(key, types.NUMBER) is None:
        raise scope.mismatch(key, "a number, yes or no, or a member of an enumeration", node.span)
    return key.code
