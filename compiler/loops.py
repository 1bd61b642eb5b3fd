"""A `for` that may wait keeps its list, and how many items it has done, in slots, so that a save can hold them."""

import attrs

from scnc.compiler import ir, types
from scnc.compiler.units import Procedure


@attrs.frozen
class CountedLoop:
    items: ir.Local
    done: ir.Local
    start: ir.Code
    is_over: ir.Expr
    advance: ir.Code


def counted_loop(procedure: Procedure, loop: ir.For) -> CountedLoop:
    items = ir.Local(procedure.new_slot(types.list_of(procedure.locals[loop.slot])))
    done = ir.Local(procedure.new_slot(types.NUMBER))
    return CountedLoop(
        items,
        done,
        start=(ir.Let(items.slot, loop.source), ir.Let(done.slot, ir.Number(0))),
        is_over=ir.Ge(done, ir.Len(items)),
        advance=(ir.Let(done.slot, ir.Add((done, ir.Number(1)))), ir.Let(loop.slot, ir.Item(items, done))),
    )
