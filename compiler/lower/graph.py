"""Which lowered units lean on which. Recursion and runaway nesting are refused here."""

import graphlib
from collections.abc import Iterable, Iterator
from typing import Any

from scnc.compiler import ir
from scnc.compiler.instruction_sets import CALLS, LOOPS
from scnc.compiler.lower.units import Entry, Function, Procedure, Unit
from scnc.dsl.diagnostics import Mistake, Related
from scnc.runtime.limits import DEEPEST_LOOPS, Limits

CALLED = dict.fromkeys(CALLS, 1) | {"run": 2}  # The place of the callee in each instruction that has one.


def code_of(unit: Unit) -> Any:
    return unit.code if isinstance(unit, Function) else tuple(unit.blocks) if isinstance(unit, Procedure) else ()


def callees(unit: Unit, units: dict[Any, Unit]) -> Iterator[Unit]:
    """What must run for a unit to finish. An action's effect and advice are no part of its legality."""
    if isinstance(unit, Entry):
        holders = [unit.fields, *unit.fields.get("parameters", ())]
        found = [
            part
            for fields in holders
            for key, part in fields.items()
            if key not in ("effect", "advice") and not isinstance(part, list)
        ]
    else:
        # A line that can never apply is left out of the code, but is still in the meaning.
        bodies = (code_of(unit), unit.meaning if isinstance(unit, Function) else None)
        found = [part[CALLED[part[0]]] for part in ir.walk(bodies) if part[0] in CALLED]
    return (units.get(part, part) for part in found if isinstance(part, Unit) or part in units)


def callees_first(roots: Iterable[Unit], units: dict[Any, Unit], limits: Limits) -> list[Unit]:
    graph: dict[Unit, list[Unit]] = {}
    pending = list(roots)
    while pending:
        if (unit := pending.pop()) not in graph:
            graph[unit] = list(callees(unit, units))
            pending += graph[unit]
            if isinstance(unit, Entry):
                pending += filter(None, [unit.fields.get("advice"), *dict(unit.fields.get("previews", ())).values()])
    try:
        order = list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError as error:
        raise _recursion(error.args[1][:0:-1]) from None
    depths: dict[Unit, int] = {}
    for unit in order:
        depths[unit] = bool(unit.name) + max((depths[callee] for callee in graph[unit]), default=0)
        if depths[unit] > limits.nesting:
            raise Mistake(
                "too-deep", f"{unit.name} draws on other rules more than {limits.nesting} levels deep", unit.span
            )
        _check_nesting(unit, limits)
    return order


def _recursion(ring: list[Unit]) -> Mistake:
    named = list({unit.span: unit for unit in ring if unit.name}.values()) or ring
    # Blame the last file, since a rule set was sound until it was amended.
    start = min(range(len(named)), key=lambda place: named[place].span.start)
    first, *others = named[start:] + named[:start]
    through = f", by way of {' and '.join(unit.name for unit in others[:6])}" * bool(others)
    help = "Rules may not go round in a circle. Use a loop, or an event, which waits its turn."
    return Mistake(
        "recursion",
        f"{first.name} depends on itself{through}",
        first.span,
        help,
        [Related(unit.name, unit.span) for unit in others[:6]],
    )


def _check_nesting(unit: Unit, limits: Limits) -> None:
    pending = [(code_of(unit), 0, 0)]
    while pending:
        node, depth, loops = pending.pop()
        if depth > 3 * limits.nesting or loops > DEEPEST_LOOPS:
            raise Mistake(
                "too-deep",
                "This nests too deeply",
                unit.span,
                f"Give its inner parts names of their own. At most {DEEPEST_LOOPS} loops fit inside each other.",
            )
        name = node[0] if node and type(node[0]) is str else None
        for place, part in enumerate(node):
            if type(part) is tuple:
                pending.append((part, depth + (name is not None), loops + (place > 2 and name in LOOPS)))


def reachable(roots: Iterable[Unit | None], units: dict[Any, Unit]) -> set[Unit]:
    found: set[Unit] = set()
    pending = list(filter(None, roots))
    while pending:
        if (unit := pending.pop()) not in found:
            found.add(unit)
            pending += callees(unit, units)
    return found
