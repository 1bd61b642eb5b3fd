"""Checks signs, ranges, and chains of + - * / and mod, on numbers and on lists."""

from collections.abc import Callable

from scnc.compiler import ir, types
from scnc.compiler.check.areas import rectangle
from scnc.compiler.check.scope import Scope, check_expression, quoted
from scnc.compiler.model import Typed
from scnc.compiler.types import NUMBER, SPACE, list_of
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake

_PRODUCTS: dict[str, Callable[[ir.Expr, ir.Expr], ir.Expr]] = {"*": ir.Mul, "/": ir.Div, "mod": ir.Mod}


def negative(code: ir.Expr) -> ir.Expr:
    return ir.Number(-code.value) if isinstance(code, ir.Number) else ir.Neg(code)


@check_expression.register
def _signed(node: syntax.Signed, scope: Scope) -> Typed:
    operand = scope.expect(node.operand, NUMBER)
    return Typed(NUMBER, operand if node.sign == "+" else negative(operand))


@check_expression.register
def _range(node: syntax.Range, scope: Scope) -> Typed:
    first = scope.check(node.low)
    if isinstance(first.code, ir.Space):
        return rectangle(scope, first.code, scope.expect(node.high, SPACE), node.span)
    low, high = scope.fit(first, NUMBER, node.low.span), scope.expect(node.high, NUMBER)
    return Typed(list_of(NUMBER), ir.At(node.span, ir.Numbers(low, high)))


@check_expression.register
def _chain(node: syntax.Chain, scope: Scope) -> Typed:
    first = scope.check(node.first)
    listed = None
    if node.terms[0].operator in ("+", "-"):
        listed = scope.listed(first)
        if listed is None:
            return _sum(node, first, scope)
    # A sum is one instruction, but these nest one level deeper for each term.
    if len(node.terms) > scope.model.limits.nesting // 2:
        raise Mistake("too-deep", "This calculation is too long", node.span, "Give its parts names of their own.")
    return _joined_lists(node, listed, scope) if listed else _product(node, first, scope)


def _sum(node: syntax.Chain, first: Typed, scope: Scope) -> Typed:
    if first.type != NUMBER and first.type.name != "maybe":
        message = f"{quoted(node.first.span)} is {first.type.spoken()}, but only numbers and lists can be added"
        help = "If it follows `of` or `at`, put brackets round that selection, as in (Ship of Red) + ..."
        raise Mistake("wrong-type", message, node.first.span, help)
    terms = []
    for term in node.terms:
        operand = scope.expect(term.operand, NUMBER)
        terms.append(operand if term.operator == "+" else negative(operand))
    return Typed(NUMBER, ir.Add((scope.fit(first, NUMBER, node.first.span), *terms)))


def _joined_lists(node: syntax.Chain, listed: Typed, scope: Scope) -> Typed:
    for term in node.terms:
        other = scope.list(term.operand)
        shared = types.common(list_of(listed.type.inner), other.type)
        if shared is None:
            raise scope.mismatch(other, listed.type.spoken(), term.operand.span)
        if term.operator == "+":
            listed = Typed(shared, ir.Join(listed.code, other.code))
        else:
            listed = Typed(listed.type, ir.Without(listed.code, other.code))
    return listed


def _product(node: syntax.Chain, first: Typed, scope: Scope) -> Typed:
    code = scope.fit(first, NUMBER, node.first.span)
    for term in node.terms:
        operand = scope.expect(term.operand, NUMBER)
        if operand == ir.Number(0) and term.operator != "*":
            raise Mistake("zero-division", "This divides by zero", term.span)
        if term.operator == "/" and isinstance(code, ir.Number) and isinstance(operand, ir.Number):
            above, below = code.value, operand.value
            if 0 < above < below:
                help = (
                    "Write `times 1/2` to modify a value."
                    " A movement's own line may say `step_cost = if ... then 1/2 ...`."
                )
                raise Mistake("fraction", f"Numbers are whole, so {above}/{below} would be 0", node.span, help)
        code = _PRODUCTS[term.operator](code, operand)
    return Typed(NUMBER, ir.At(node.span, code))
