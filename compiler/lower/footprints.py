"""Works out what the steps of a movement depend on, so that the runtime can remember them for each map."""

from collections.abc import Iterable
from typing import Any

from scnc.compiler import ir
from scnc.compiler.lower.rules import function_of
from scnc.compiler.lower.units import Entry, Function, Unit

# Reading any of these ties a function to the whole position.
_CHANGING = (
    "entry",
    "roster",
    "occupants",
    "occupants_of",
    "contents",
    "supply",
    "can",
    "ordered",
    "reach",
    "route",
    "route_cost",
    "quiet",
    "witnesses",
)
# What a function reads besides the map: variables, its parameters, and their fields. None for anything more.
Footprint = dict[ir.Expr, None] | None


def footprints(callees_first: Iterable[Unit], units: dict[Any, Unit]) -> dict[Function, Footprint]:
    found: dict[Function, Footprint] = {}
    for unit in callees_first:
        if isinstance(unit, Function):
            found[unit] = _footprint(unit, found, units)
    return found


def _footprint(function: Function, known: dict[Function, Footprint], units: dict[Any, Any]) -> Footprint:
    parameters = {ir.local(slot) for slot in function.parameters}
    reads: dict[ir.Expr, None] = {}
    pending: list[Any] = [function.code]
    while pending:
        node = pending.pop()
        if not isinstance(node, tuple) or not node:
            continue
        if ir.is_op(node, *_CHANGING):
            return None
        if ir.is_op(node, "field"):
            if node[2] not in parameters:
                return None
            reads[node] = None
        elif ir.is_op(node, "variable") or (ir.is_op(node, "local") and node in parameters):
            reads[node] = None
        elif ir.is_op(node, "call"):
            callee: Any = units.get(node[1], node[1])
            inner = known[callee]
            if inner is None:
                return None
            given = dict(zip(map(ir.local, callee.parameters), node[2:], strict=True))
            pending += [
                given[read] if read[0] == "local" else (*read[:2], given[read[2]]) if read[0] == "field" else read
                for read in inner
            ]
        else:
            pending += node
    return reads


def add_profile(movement: Entry, known: dict[Function, Footprint]) -> None:
    arity = movement.fields["arity"]
    reads: dict[ir.Expr, None] = {}
    for part in filter(None, (movement.fields["step_cost"], movement.fields["may_cross"])):
        footprint = known[part]
        if footprint is None:
            return
        reads |= {read: None for read in footprint if read[0] != "local" or read[1] < arity}
    movement.fields["profile"] = function_of(movement.span, range(arity), ir.items(reads))
