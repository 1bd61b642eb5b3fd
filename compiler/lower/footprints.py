"""Works out what code depends on besides the map, so that its results can be remembered with the map."""

from typing import Any

from scnc.compiler import ir
from scnc.compiler.lower.units import Function

# Reading any of these ties code to the whole position.
CHANGING = (
    "entry", "roster", "kin", "occupants", "occupied", "occupants_of", "nearby", "contents", "supply",
    "can", "ordered", "reach", "route", "route_cost", "easy_end", "journey", "quiet", "named", "settled", "witnesses",
)  # fmt: skip
# The variables, parameters and fields of parameters that are read. None for anything more.
Footprint = dict[ir.Expr, None] | None


def footprint(code: Any, slots: tuple[int, ...], known: dict[Function, Footprint]) -> Footprint:
    parameters = set(map(ir.local, slots))
    reads: dict[ir.Expr, None] = {}
    pending = [code]
    while pending:
        node = pending.pop()
        if not isinstance(node, tuple) or not node:
            continue
        if ir.is_op(node, "volatile"):
            continue
        if ir.is_op(node, *CHANGING) or (ir.is_op(node, "field") and node[2] not in parameters):
            return None
        if ir.is_op(node, "field", "variable") or (ir.is_op(node, "local") and node in parameters):
            reads[node] = None
        elif ir.is_op(node, "call"):
            inner = known[node[1]]
            if inner is None:
                return None
            given = dict(zip(map(ir.local, node[1].parameters), node[2:], strict=True))
            pending += [(*read[:2], given[read[2]]) if read[0] == "field" else given.get(read, read) for read in inner]
        else:
            pending += node
    return reads
