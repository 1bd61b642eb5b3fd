"""The last touch to a fast body: a piece whose fields are read many times is looked up once."""

import itertools
from typing import Any

from scnc.compiler import ir
from scnc.compiler.instruction_sets import LOOPS
from scnc.compiler.lower.folding import BINDERS
from scnc.compiler.lower.units import FIRST_ROW, Function

_WORTH_A_ROW = 3


def keep_rows(function: Function) -> None:
    slots = itertools.count(FIRST_ROW)

    def look_up(slot: int, scope: Any, rows: dict[int, int]) -> tuple[dict[int, int], ir.Statement | None]:
        """The rows at hand where `slot` is bound, and the `let` that fetches its own, if that pays."""
        rows = {piece: row for piece, row in rows.items() if piece != slot}
        parts = list(ir.walk(scope))
        looping = (inner for part in parts if part[0] in LOOPS for inner in ir.walk(part[3:]))  # These count again.
        reads = sum(part[0] == "field" and part[2] == ir.local(slot) for part in (*parts, *looping))
        if reads < _WORTH_A_ROW or any(part[0] in ("let", *BINDERS) and part[1] == slot for part in parts):
            return rows, None
        rows[slot] = next(slots)
        return rows, ("let", rows[slot], ("row", ir.local(slot)))

    def rewritten(node: Any, rows: dict[int, int]) -> Any:
        if type(node) is not tuple:
            return node
        if ir.is_op(node, "field") and ir.is_op(node[2], "local") and node[2][1] in rows:
            return ("row_field", node[1], ir.local(rows[node[2][1]]))
        if not ir.is_op(node, *BINDERS) or node[0] == "for":
            return tuple(rewritten(part, rows) for part in node)
        inner, fetch = look_up(node[1], node[3:], rows)
        first, *rest = (rewritten(part, inner) for part in node[3:])
        return (*node[:2], rewritten(node[2], rows), ("with", *fetch[1:], first) if fetch else first, *rest)

    rows: dict[int, int] = {}
    fetches = []
    for slot in function.parameters:
        rows, fetch = look_up(slot, function.fast, rows)
        fetches += [fetch] if fetch else []
    function.fast = (*fetches, *rewritten(function.fast, rows))
