"""The last touch to a fast body: a piece whose fields are read many times is looked up once."""

import itertools
from collections.abc import Sequence

from scnc.compiler import ir
from scnc.compiler.optimise.binders import Binder, Loop, rebound, source_and_scope
from scnc.compiler.units import FIRST_ROW

_WORTH_A_ROW = 3
Rows = dict[int, int]  # For the slot of a piece, the slot that holds its row of fields.


def with_rows(code: ir.Code, parameters: tuple[int, ...]) -> ir.Code:
    return _RowKeeper().body(code, parameters)


class _RowKeeper:
    def __init__(self) -> None:
        self.slots = itertools.count(FIRST_ROW)

    def body(self, code: ir.Code, parameters: tuple[int, ...]) -> ir.Code:
        rows = {slot: next(self.slots) for slot in parameters if _is_worth_a_row(slot, code)}
        fetches = [ir.Let(row, ir.Row(ir.Local(slot))) for slot, row in rows.items()]
        rest = [ir.map_expressions(statement, lambda part: self.rewritten(part, rows)) for statement in code]
        return (*fetches, *rest)

    def rewritten(self, code: ir.Expr, rows: Rows) -> ir.Expr:
        if isinstance(code, ir.Field) and isinstance(code.piece, ir.Local) and code.piece.slot in rows:
            return ir.RowField(code.field, ir.Local(rows[code.piece.slot]))
        if isinstance(code, Binder):
            return self.binder(code, rows)
        return ir.map_expressions(code, lambda part: self.rewritten(part, rows))

    def binder(self, binder: Binder, rows: Rows) -> ir.Expr:
        slot = binder.slot
        source, scope = source_and_scope(binder)
        inner_rows = {piece: row for piece, row in rows.items() if piece != slot}
        if _is_worth_a_row(slot, scope):
            inner_rows[slot] = next(self.slots)
        first, *rest = [self.rewritten(part, inner_rows) for part in scope]
        if slot in inner_rows:
            first = ir.With(inner_rows[slot], ir.Row(ir.Local(slot)), first)
        return rebound(binder, slot, self.rewritten(source, rows), [first, *rest])


def _is_worth_a_row(slot: int, scope: Sequence[ir.Node]) -> bool:
    parts = list(ir.walk(scope))
    if any(isinstance(part, ir.Let | Binder) and part.slot == slot for part in parts):
        return False
    for loop in [part for part in parts if isinstance(part, Loop)]:
        _, repeated = source_and_scope(loop)
        parts += ir.walk(repeated)  # A read inside a loop counts again.
    piece = ir.Local(slot)
    return sum(1 for part in parts if isinstance(part, ir.Field) and part.piece == piece) >= _WORTH_A_ROW
