"""Peephole rules: each replaces an instruction with a cheaper one of the same meaning."""

import operator
from collections.abc import Callable

from scnc.compiler import ir
from scnc.compiler.optimise.binders import Binder
from scnc.runtime.stored.instructions import Failure

_WHEN_EMPTY: dict[type[ir.Search], ir.Expr] = {
    ir.Exists: ir.NO,
    ir.Find: ir.NONE,
    ir.Sum: ir.Number(0),
    ir.Collect: ir.EMPTY,
    ir.Flatten: ir.EMPTY,
}
_COMPARISONS: dict[type[ir.Comparison], Callable[[int, int], bool]] = {
    ir.Eq: operator.eq,
    ir.Ne: operator.ne,
    ir.Lt: operator.lt,
    ir.Le: operator.le,
    ir.Gt: operator.gt,
    ir.Ge: operator.ge,
}


def may_fail(code: ir.Expr) -> bool:
    """Whether it could fail for a reason of its own, so that its place in the scenario is worth keeping."""
    rows = (part.instruction for part in ir.walk(code))
    return any(row.calls or row.fails in (Failure.OVERFLOW, Failure.BAD_OPERAND) for row in rows)


def fold(code: ir.Expr) -> ir.Expr:
    """One instruction, simplified given that its operands are. One that no rule fits is left as it is."""
    match code:
        case ir.And(terms=terms):
            return ir.NO if terms[:1] == (ir.NO,) else ir.all_of(*terms)
        case ir.Or(terms=terms):
            return ir.YES if terms[:1] == (ir.YES,) else ir.any_of(*terms)
        case ir.Not(operand=operand):
            return ir.negate(operand)
        case ir.If(condition=ir.Flag(value=holds), then=then, otherwise=otherwise):
            return then if holds else otherwise
        case ir.If(condition=condition, then=ir.YES, otherwise=ir.NO):
            return condition
        case ir.At(inner=inner) if not may_fail(inner):
            return inner
        case ir.Comparison():
            return _fold_comparison(code)
        case ir.Add(terms=(first, second, third)):
            return ir.Add((ir.Add((first, second)), third))
        case ir.Some(source=ir.Occupants(space=space)):
            return ir.Occupied(space)
        case ir.Some(source=ir.ListOf(items=items)):
            return ir.Flag(bool(items))
        case ir.Len(source=ir.ListOf(items=items)):
            return ir.Number(len(items))
        case ir.In(item=ir.Local() as local, source=source):
            return membership(local, source)
        case ir.OccupantsOf(spaces=ir.Neighbours(space=space)):
            return ir.Nearby(space)
        case ir.Find(slot=slot, source=ir.ListOf(items=(only,)), condition=ir.YES, item=item):
            return ir.With(slot, only, item)
        case ir.Search():
            return _fold_loop(code)
    return code


def _fold_comparison(code: ir.Comparison) -> ir.Expr:
    match code.left, code.right:
        case ir.Literal(value=left), ir.Literal(value=right):
            return ir.Flag(_COMPARISONS[type(code)](left, right))
        case ir.Absent(), ir.Absent() if isinstance(code, ir.Eq | ir.Ne):
            return ir.Flag(isinstance(code, ir.Eq))
        case ir.Sum(item=ir.Number(value=1)) as count, ir.Number(value=1) if isinstance(code, ir.Ge):
            return fold(ir.Exists(count.slot, count.source, count.condition))
    return code


def _fold_loop(loop: ir.Search) -> ir.Expr:
    if loop.source == ir.EMPTY:
        return _WHEN_EMPTY[type(loop)]
    loop = _by_kind(_fused(loop))
    if loop.condition != ir.YES:
        return loop
    match loop:
        case ir.Exists():
            return fold(ir.Some(loop.source))
        case ir.Sum(item=ir.Number(value=1)):
            return ir.Len(loop.source)
        case ir.Collect() if ir.is_selection(loop):
            return loop.source
    return loop


def _as_selection(source: ir.Expr, slot: int) -> tuple[ir.Expr, ir.Expr] | None:
    """If a list is picked out of a wider one: that one, and the test as asked of the local `slot`."""
    if not isinstance(source, ir.Collect) or not ir.is_selection(source):
        return None
    if any(isinstance(part, Binder) and part.slot in (slot, source.slot) for part in ir.walk(source.condition)):
        return None
    return source.source, ir.replaced(source.condition, source.item, ir.Local(slot))


def _fused(loop: ir.Search) -> ir.Search:
    """Loop fusion: a loop over a selection does the selecting itself."""
    selection = _as_selection(loop.source, loop.slot)
    if selection is None:
        return loop
    wider, test = selection
    return loop.over(wider, ir.all_of(test, loop.condition))


def membership(value: ir.Local, source: ir.Expr) -> ir.Expr:
    """Whether a local is in a list, without making the list where the local alone can tell."""
    if selection := _as_selection(source, value.slot):
        wider, test = selection
        return ir.all_of(membership(value, wider), test)
    if isinstance(source, ir.Distinct):
        return membership(value, source.source)
    if not isinstance(source, ir.Roster):
        return ir.any_of(_stood_on(value, source), ir.In(value, source))
    tests: list[ir.Expr] = [ir.Ne(value, ir.NONE), ir.has_status(value, source.status)]
    if source.controller != ir.NONE:
        tests.append(ir.Eq(ir.controller_of(value), source.controller))
    if source.family is not None:
        tests.append(ir.is_of_family(ir.kind_of(value), source.family))
    return ir.all_of(*tests)


def _stood_on(space: ir.Local, source: ir.Expr) -> ir.Expr:
    """For a list of where some pieces are, a quick proof that a space is in it: one of them stands there."""
    if not isinstance(source, ir.Collect) or not isinstance(source.source, ir.Roster) or may_fail(source):
        return ir.NO
    piece = ir.Local(source.slot)
    if source.item != ir.space_of(piece):
        return ir.NO
    return ir.Exists(source.slot, ir.Occupants(space), ir.all_of(membership(piece, source.source), source.condition))


def _by_kind(loop: ir.Search) -> ir.Search:
    """A search of a whole family for one kind reads that kind's own roster."""
    roster = loop.source
    first, *rest = ir.conjuncts(loop.condition)
    if not isinstance(roster, ir.Roster) or not isinstance(first, ir.Eq):
        return loop
    kind = first.right
    is_fixed = kind != ir.NONE and loop.slot not in ir.slots_read(kind) and not may_fail(kind)
    if first.left != ir.kind_of(ir.Local(loop.slot)) or not is_fixed:
        return loop
    of_that_kind = ir.Kin(kind, roster.family, roster.controller, roster.status)
    return loop.over(of_that_kind, ir.all_of(*rest))
