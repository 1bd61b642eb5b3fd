"""The last touch to a fast body: a piece whose fields are read many times is looked up once."""

import itertools
from collections import Counter
from collections.abc import Sequence

from scnc.compiler import ir
from scnc.compiler.optimise.binders import Binder, rebound, source_and_scope
from scnc.compiler.units import FIRST_ROW

_WORTH_A_ROW = 3
Rows = dict[int, int]  # For the slot of a piece, the slot that holds its row of fields.


def with_rows(code: ir.Code, parameters: tuple[int, ...]) -> ir.Code:
    return _RowKeeper().body(code, parameters)


class _RowKeeper:
    def __init__(self) -> None:
        self.slots = itertools.count(FIRST_ROW)

    def body(self, code: ir.Code, parameters: tuple[int, ...]) -> ir.Code:
        worthy = _worth_a_row(code)
        rows = {slot: next(self.slots) for slot in parameters if slot in worthy}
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
        if slot in _worth_a_row(scope):
            inner_rows[slot] = next(self.slots)
        first, *rest = [self.rewritten(part, inner_rows) for part in scope]
        if slot in inner_rows:
            first = ir.With(inner_rows[slot], ir.Row(ir.Local(slot)), first)
        return rebound(binder, slot, self.rewritten(source, rows), [first, *rest])


def _worth_a_row(scope: Sequence[ir.Node]) -> set[int]:
    """The slots whose fields are read often enough, and which nothing in the scope fills again."""
    reads: Counter[int] = Counter()
    filled: set[int] = set()
    pending = [(node, 1) for node in scope]
    while pending:
        node, weight = pending.pop()
        if isinstance(node, ir.Field) and isinstance(node.piece, ir.Local):
            reads[node.piece.slot] += weight
        elif isinstance(node, ir.Search):
            filled.add(node.slot)
            source, repeated = source_and_scope(node)
            pending.append((source, weight))
            pending += [(part, weight + 1) for part in repeated]  # A read counts again for each loop around it.
        else:
            if isinstance(node, (ir.Let, ir.With)):
                filled.add(node.slot)
            pending += [(child, weight) for child in node.children()]
    return {slot for slot, count in reads.items() if count >= _WORTH_A_ROW} - filled
