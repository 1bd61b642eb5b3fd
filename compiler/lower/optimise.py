"""Gives each function a second, faster body for play. Explanations keep to the first, line by line.

Small functions are written out where they are called, and results that depend on little but the map are
remembered with it.
"""

import itertools
from collections.abc import Sequence
from typing import Any

from scnc.compiler import ir
from scnc.compiler.instruction_sets import LOOPS
from scnc.compiler.lower.folding import BINDERS, fold
from scnc.compiler.lower.footprints import CHANGING, Footprint, footprint
from scnc.compiler.lower.rows import keep_rows
from scnc.compiler.lower.units import FIRST_INLINED, FIRST_LASTING, Entry, Function, Unit
from scnc.compiler.model import Value
from scnc.compiler.types import Type

_INLINE_UP_TO = 70  # Instructions in the callee.
_GROW_UP_TO = 500  # Instructions added to one caller.
_REMEMBER_FROM = 14  # Instructions, calls and loops counting for more.
_SETTLE_FROM = 200  # The same, for results that last only as long as the position.
_SHALLOW = 40
_SHORT_LIST = 64


def _size(node: Any) -> int:
    return sum(part[0] not in ("local", "at") for part in ir.walk(node))


def _depth(node: Any) -> int:
    """Loops count for more, since Python nests few of them."""
    if not isinstance(node, tuple) or not node:
        return 0
    return (6 if ir.is_op(node, *LOOPS) else 1) + max(map(_depth, node))


def _is_positive(number: ir.Expr) -> bool:
    if ir.is_op(number, "if"):
        return _is_positive(number[2]) and _is_positive(number[3])
    return _is_positive(number[-1]) if ir.is_op(number, "at", "with") else isinstance(number, int) and number > 0


def _key_part(read: ir.Expr, parameters: Sequence[Type]) -> ir.Expr:
    """To look up a long list takes time, which is charged."""
    kind = dict(enumerate(parameters)).get(read[1]) if read[0] == "local" else getattr(read[1], "type", None)
    if kind is None or ir.weighed(read, kind) is read:
        return read
    is_flat = kind.is_list and ir.weighed(read, kind.inner) is read
    return ("if", ("lt", ("len", read), _SHORT_LIST), read, ("weighed", read)) if is_flat else ("weighed", read)


class Optimiser:
    def __init__(self, units: dict[Any, Any]) -> None:
        self.units = units
        self.footprints: dict[Function, Footprint] = {}
        self.expressions: dict[Function, ir.Expr] = {}
        self.costs: dict[Function, int] = {}
        self.memo_numbers = itertools.count()
        self.slots = itertools.count()
        self.room = 0
        self.may_remember = True

    def optimise(self, callees_first: Sequence[Unit]) -> None:
        movements = [unit for unit in callees_first if isinstance(unit, Entry) and unit.table == "movements"]
        # The runtime remembers whole steps, so to remember their parts too would only fill the store.
        steps = {movement.fields[part] for movement in movements for part in ("step", "step_cost", "may_cross")}
        for unit in callees_first:
            self.may_remember = unit not in steps
            if isinstance(unit, Function):
                self.function(unit)
            elif isinstance(unit, Entry) and unit in movements:
                self.movement(unit)
        for function in self.costs:
            keep_rows(function)

    def function(self, function: Function) -> None:
        self.slots, self.room = itertools.count(FIRST_INLINED), _GROW_UP_TO
        code = function.code if function.meaning is None else (("return", function.meaning),)
        function.fast = self.rewrite(code, {}, _depth(code) < _SHALLOW)
        self.footprints[function] = footprint(function.fast, function.parameters, self.footprints)
        self.costs[function] = self.cost(function.fast)
        if len(function.fast) == 1 and function.fast[0][0] == "return":
            self.expressions[function] = function.fast[0][1]

    def cost(self, node: Any) -> int:
        parts = list(ir.walk(node))
        called = sum(2 + self.costs.get(part[1], 0) for part in parts if part[0] == "call")
        loops = sum(_SETTLE_FROM if ir.is_op(part[2], "roster") else 10 for part in parts if part[0] in LOOPS)
        return min(_size(node) + called + loops, 10_000)

    def rewrite(self, node: Any, given: dict[ir.Expr, ir.Expr], inline: bool, rename: bool = False) -> Any:
        """Code with `given` put in for its locals, then simplified."""
        if not isinstance(node, tuple) or not node:
            return self.units[node] if isinstance(node, Value) else node
        if not isinstance(node[0], str):
            return tuple(self.rewrite(part, given, inline, rename) for part in node if not ir.is_op(part, "note"))
        if node[0] == "local":
            return given.get(node, node)
        if rename and node[0] in BINDERS:
            slot = next(self.slots)
            source = self.rewrite(node[2], given, inline, rename)
            inner = given | {ir.local(node[1]): ir.local(slot)}
            return fold((node[0], slot, source, *(self.rewrite(part, inner, inline, rename) for part in node[3:])))
        node = fold((node[0], *(self.rewrite(part, given, inline, rename) for part in node[1:])))
        return self.call(node[1], node[2:]) if inline and ir.is_op(node, "call") else node

    def call(self, callee: Function, arguments: tuple[ir.Expr, ...]) -> ir.Expr:
        plain, reads = ("call", callee, *arguments), self.footprints[callee]
        body = self.expressions.get(callee, plain)
        may_remember = self.may_remember and callee.types is not None
        remember = may_remember and reads is not None and self.costs[callee] >= _REMEMBER_FROM + len(reads)
        settle = reads is None and self.costs[callee] >= _SETTLE_FROM and bool(callee.name)
        size = _size(body)
        if not (remember or settle) and (
            body is plain or size > min(_INLINE_UP_TO, self.room) or _depth(body) > _SHALLOW
        ):
            return plain
        given, bindings = {}, []
        for slot, argument in zip(callee.parameters, arguments, strict=True):
            is_cheap = ir.is_op(argument, "local") or (ir.is_op(argument, "field") and ir.is_op(argument[2], "local"))
            if isinstance(argument, tuple) and not is_cheap:
                bindings.append((next(self.slots), argument))
                argument = ir.local(bindings[-1][0])
            given[ir.local(slot)] = argument
        result: ir.Expr
        if remember or settle:
            callee.memo = next(self.memo_numbers) if callee.memo is None else callee.memo
            parts = (_key_part(read, callee.types or ()) for read in (given if reads is None else reads))
            key = self.rewrite(ir.items((callee.memo, *parts)), given, False)
            result = ("remembered" if remember else "settled", key, ("call", callee, *given.values()))
        else:
            self.room -= size
            result = fold(("at", callee.span, self.rewrite(body, given, False, rename=True)))
        for slot, argument in reversed(bindings):
            result = ("with", slot, argument, result) if slot in ir.slots_read(result) else result
        return result

    def movement(self, movement: Entry) -> None:
        """Say what steps, and the terms of an empty space, depend on: the runtime remembers them by that."""
        fields, arity = movement.fields, movement.fields["arity"]
        fields["free_steps"] = not _is_positive(self.expressions.get(fields["step_cost"]))
        reads: dict[ir.Expr, None] = {}
        for name, source, empty in (("step", "step", None), ("empty_terms", "terms", ir.local(arity))):
            self.slots, self.room = itertools.count(FIRST_LASTING), _GROW_UP_TO
            parameters = fields[name].parameters
            body = self.lasting(self.expressions[fields[source]], parameters, empty)
            fields[name].fast = (("return", body),)
            fields[name].code = fields[name].fast if empty else fields[name].code
            found = footprint(body, parameters, self.footprints) or ()
            reads |= {read: None for read in found if read[0] != "local" or read[1] < arity}
        profile = ir.items(_key_part(read, ()) for read in reads)
        fields["profile"] = Function("", movement.span, tuple(range(arity)), (("return", profile),))

    def lasting(self, node: ir.Expr, parameters: tuple[int, ...], empty: ir.Expr, depth: int = 6) -> ir.Expr:
        """An expression for when no piece is on the space `empty`, with all that a profile cannot hold marked."""
        if not isinstance(node, tuple) or footprint(node, parameters, self.footprints) is not None:
            return node
        if node in (("occupants", empty), ("occupied", empty)):
            return ("list",) if node[0] == "occupants" else False
        if node[0] == "settled":
            return self.lasting(node[2], parameters, empty, depth)
        simple = node[0] == "call" and all(not isinstance(part, tuple) or part[0] == "local" for part in node[2:])
        may_open = simple and node[1] in self.expressions and depth and self.room > 0
        if may_open and _depth(self.expressions[node[1]]) < _SHALLOW:
            self.room -= 25
            given = dict(zip(map(ir.local, node[1].parameters), node[2:], strict=True))
            body = self.rewrite(self.expressions[node[1]], given, False, rename=True)
            return self.lasting(body, parameters, empty, depth - 1)
        if node[0] in ("call", "field", "remembered", *CHANGING):
            return ("volatile", node)
        return fold((node[0], *(self.lasting(part, parameters, empty, depth) for part in node[1:])))
