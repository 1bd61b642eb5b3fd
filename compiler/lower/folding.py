"""Replaces an instruction with a cheaper one of the same meaning."""

from collections.abc import Callable

from scnc.compiler import ir
from scnc.compiler.instruction_sets import CALLS, LOOPS
from scnc.runtime.engine import state

_FALLIBLE = (*CALLS, "item", "div", "mod", "mul", "numbers", "named")
BINDERS = (*LOOPS, "with")
_WHEN_EMPTY = {"any": False, "find": None, "sum": 0, "collect": ("list",), "flatten": ("list",)}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "eq": int.__eq__, "ne": int.__ne__, "lt": int.__lt__, "le": int.__le__, "gt": int.__gt__, "ge": int.__ge__,
}  # fmt: skip


def _may_fail(node: ir.Expr) -> bool:
    return any(part[0] in _FALLIBLE for part in ir.walk(node))


def fold(node: ir.Expr) -> ir.Expr:
    """One instruction, simplified given that its operands are."""
    name, *operands = node
    if name in ("and", "or"):
        decisive = name == "or"
        if operands and operands[0] is decisive:
            return decisive
        return (ir.any_of if decisive else ir.all_of)(*operands)
    if name == "add" and len(operands) == 3:
        return ("add", ("add", *operands[:2]), operands[2])
    if name == "find" and ir.is_op(operands[1], "list") and len(operands[1]) == 2 and operands[2] is True:
        return ("with", operands[0], operands[1][1], operands[3])
    if name == "some" and ir.is_op(operands[0], "occupants"):
        return ("occupied", operands[0][1])
    if name == "in" and ir.is_op(operands[0], "local"):
        return _membership(*operands)
    if name == "occupants_of" and ir.is_op(operands[0], "neighbours"):
        return ("nearby", operands[0][1])
    if name == "not":
        return ir.negate(operands[0])
    if name == "if" and isinstance(operands[0], bool):
        return operands[1] if operands[0] else operands[2]
    if name == "if" and operands[1] is True and operands[2] is False:
        return operands[0]
    if name == "at" and not _may_fail(operands[1]):
        return operands[1]
    if name in _COMPARISONS and all(isinstance(operand, int) for operand in operands):
        return _COMPARISONS[name](*operands)
    if name == "ge" and operands[1] == 1 and ir.is_op(operands[0], "sum") and operands[0][4] == 1:
        return fold(("any", *operands[0][1:4]))
    if name in ("eq", "ne") and operands == [None, None]:
        return name == "eq"
    if name in ("some", "len") and ir.is_op(operands[0], "list"):
        return len(operands[0]) > 1 if name == "some" else len(operands[0]) - 1
    return _fold_loop(node) if name in _WHEN_EMPTY else node


def _fold_loop(loop: ir.Expr) -> ir.Expr:
    if loop[2] == ("list",):
        return _WHEN_EMPTY[loop[0]]
    name, slot, source, *rest = loop = _by_kind(_fused(loop))
    if name == "any" and rest == [True]:
        return fold(("some", source))
    if name == "sum" and rest == [True, 1]:
        return ("len", source)
    return source if name == "collect" and rest == [True, ir.local(slot)] else loop


def _selection_test(source: ir.Expr, slot: int) -> ir.Expr:
    """If a list is a selection from another: its condition, asked of the local `slot`. Otherwise None."""
    if not ir.is_op(source, "collect") or source[4] != ir.local(source[1]):
        return None
    if any(part[0] in BINDERS and part[1] in (slot, source[1]) for part in ir.walk(source[3])):
        return None
    return ir.replaced(source[3], source[4], ir.local(slot))


def _fused(loop: ir.Expr) -> ir.Expr:
    """A loop over a selection does the selecting itself."""
    name, slot, source, condition, *item = loop
    test = _selection_test(source, slot)
    return loop if test is None else (name, slot, source[2], ir.all_of(test, condition), *item)


def _membership(value: ir.Expr, source: ir.Expr) -> ir.Expr:
    """Whether a local is in a list, without making the list where the local alone can tell."""
    if (test := _selection_test(source, value[1])) is not None:
        return ir.all_of(_membership(value, source[2]), test)
    if not ir.is_op(source, "roster"):
        return ("in", value, source)
    _, family, controller, status = source
    return ir.all_of(
        ("ne", value, None),
        ("eq", ir.field(state.STATUS, value), status),
        controller is None or ("eq", ir.field(state.CONTROLLER, value), controller),
        family == state.ANY_FAMILY or ("eq", ("family", ir.kind_of(value)), family),
    )


def _by_kind(loop: ir.Expr) -> ir.Expr:
    """A search of a whole family for one kind reads that kind's own roster."""
    name, slot, source, condition, *item = loop
    first, *rest = ir.terms(condition)
    wanted = first[2] if ir.is_op(first, "eq") and first[1] == ir.kind_of(ir.local(slot)) else None
    if not ir.is_op(source, "roster") or wanted is None or slot in ir.slots_read(wanted) or _may_fail(wanted):
        return loop
    return (name, slot, ("kin", wanted, *source[1:]), ir.all_of(*rest), *item)
