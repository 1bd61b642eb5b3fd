"""The call graph of the lowered units. Recursion and runaway nesting are refused here."""

import graphlib
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from scnc.compiler import ir
from scnc.compiler.units import ActionUnit, Function, MovementUnit, OfferUnit, Procedure, Unit, Units
from scnc.dsl.diagnostics import Mistake, Related
from scnc.runtime.limits import DEEPEST_LOOPS, Limits

CallGraph = dict[Unit, list[Unit]]
_MOST_NAMED_IN_A_CIRCLE = 6


def call_graph(roots: Iterable[Unit], units: Units) -> CallGraph:
    """For each unit, what must run for it to finish. An action's advice and previews are units in their own right."""
    graph: CallGraph = {}
    pending = list(roots)
    while pending:
        unit = pending.pop()
        if unit in graph:
            continue
        graph[unit] = [callee for callee in _callees(unit, units) if callee is not None]
        pending += graph[unit]
        if isinstance(unit, ActionUnit):
            if unit.advice:
                pending.append(unit.advice)
            if unit.by_route:
                pending.append(unit.by_route)
            pending += (preview for _, preview in unit.previews)
    return graph


def _callees(unit: Unit, units: Units) -> Iterator[Unit | None]:
    match unit:
        case Function(code=code, meaning=meaning):
            yield from map(units.called_by, _calls(code))
            if meaning is not None:  # A line that can never apply is left out of the code, but not of the meaning.
                yield from map(units.called_by, _calls(meaning))
        case Procedure():
            # A question's rules do not nest inside the procedure that asks it.
            yield from (units.called_by(part) for part in _calls(_code(unit)) if not isinstance(part, ir.Ask))
        case ActionUnit(gate=gate, parameters=parameters):
            yield gate
            for part in parameters:
                yield part.domain
                if part.parameter.movement:
                    yield units.movements[part.parameter.movement]
                yield from (part.search, part.options, part.check, part.limit, part.accepts, part.prospect)
        case MovementUnit():
            yield from (*unit.parts.values(), unit.terms, unit.empty_terms, unit.step)
        case OfferUnit():
            yield from (unit.may_decline, *unit.may_order)
        case _:
            assert_never(unit)


def _calls(code: ir.Node | ir.Code) -> list[ir.Node]:
    return [part for part in ir.walk(code) if part.instruction.calls]


def _code(unit: Function | Procedure) -> ir.Code:
    if isinstance(unit, Function):
        return unit.code
    return tuple(statement for block in unit.blocks for statement in block)


def callees_first(graph: CallGraph, limits: Limits) -> list[Unit]:
    """A topological order. Raises Mistake if there is none, or if anything nests too deeply."""
    try:
        order = list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as error:
        _, cycle = error.args
        raise _recursion(cycle[:0:-1]) from None
    depths: dict[Unit, int] = {}
    for unit in order:
        depths[unit] = max((depths[callee] for callee in graph[unit]), default=0)
        if unit.name:  # What the compiler made up does not count against the designer.
            depths[unit] += 1
        if depths[unit] > limits.nesting:
            message = f"{unit.name} draws on other rules more than {limits.nesting} levels deep"
            raise Mistake("too-deep", message, unit.span)
        if isinstance(unit, Function | Procedure):
            _check_nesting(unit, limits)
    return order


def _recursion(cycle: list[Unit]) -> Mistake:
    named = list({unit.span: unit for unit in cycle if unit.name}.values()) or cycle
    start = min(range(len(named)), key=lambda place: named[place].span.start)
    first, *others = named[start:] + named[:start]
    others = others[:_MOST_NAMED_IN_A_CIRCLE]
    message = f"{first.name} depends on itself"
    if others:
        message += f", by way of {' and '.join(unit.name for unit in others)}"
    help = "Rules may not go round in a circle. Use a loop, or an event, which waits its turn."
    return Mistake("recursion", message, first.span, help, [Related(unit.name, unit.span) for unit in others])


def _check_nesting(unit: Function | Procedure, limits: Limits) -> None:
    pending: list[tuple[Sequence[ir.Node], int, int]] = [(_code(unit), 0, 0)]
    while pending:
        siblings, depth, loops = pending.pop()
        is_too_deep = depth > 3 * limits.nesting or loops > DEEPEST_LOOPS
        if is_too_deep and not all(isinstance(node, ir.Constant) for node in siblings):
            help = f"Give its inner parts names of their own. At most {DEEPEST_LOOPS} loops fit inside each other."
            raise Mistake("too-deep", "This nests too deeply", unit.span, help)
        for node in siblings:
            if not (children := node.children()):
                continue
            if node.instruction.is_loop:
                pending += ((children[:1], depth + 1, loops), (children[1:], depth + 1, loops + 1))
            else:
                pending.append((children, depth + 1, loops))


def reachable(roots: Iterable[Unit | None], graph: CallGraph, order: list[Unit]) -> set[Unit]:
    """`order` has callees first, so one pass backward meets each unit after all that call it."""
    found = {root for root in roots if root is not None}
    for unit in reversed(order):
        if unit in found:
            found.update(graph[unit])
    return found
