"""Two triggers on one event, whose order in the file decides what happens."""

from collections.abc import Iterator
from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.domain import may_equal
from scnc.compiler.analysis.inspection import SIDES, Store, heading
from scnc.compiler.analysis.logic.changes import accumulates, after, cells_in
from scnc.compiler.analysis.logic.solver import can_hold, implies
from scnc.compiler.analysis.logic.steps import Cell, Rule, Step, Write, key_of, store_of
from scnc.compiler.analysis.logic.terms import conjunction, equal, is_closed, opposite, parameters_in
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.survey import is_ending
from scnc.compiler.model import Event, Trigger
from scnc.dsl.diagnostics import Diagnostic, Related, Severity
from scnc.dsl.source import Span

_FIELD_NAMES = {
    ir.PieceField.OWNER: "the owner",
    ir.PieceField.CONTROLLER: "the controller",
    ir.PieceField.FACING: "the facing",
    ir.PieceField.SPACE: "where the piece is",
}
_JOIN = "Join them into one trigger, or give them conditions that cannot both hold."


class _Use(NamedTuple):
    """A step that writes a cell, or else one that reads it."""

    rule: Rule
    step: Step
    cell: Cell
    write: Write | None = None


def races(inquiry: Inquiry) -> Iterator[Diagnostic]:
    """A scenario's trigger that overrules a rule set's does so on purpose, so only the designer's own are compared."""
    by_event: dict[Event, list[tuple[Trigger, Rule]]] = {}
    for trigger, rule in inquiry.triggers:
        if not trigger.instead:
            by_event.setdefault(trigger.event, []).append((trigger, rule))
    for triggers in by_event.values():
        earlier: dict[Store, list[_Use]] = {}
        for place, (trigger, rule) in enumerate(triggers) if len(triggers) > 1 else ():
            uses = list(_uses(inquiry, trigger, rule))
            pairs = ((first, second) for second in uses for first in earlier.get(store_of(second.cell), ()))
            found = [race for first, second in pairs if (race := _race(inquiry, first, second))]
            yield from sorted(found, key=lambda race: race.severity == "note")[:1]
            if not found:
                yield from _tested_too_soon(inquiry, rule, [other for _, other in triggers[:place]])
            for use in uses:
                earlier.setdefault(store_of(use.cell), []).append(use)


def _uses(inquiry: Inquiry, trigger: Trigger, rule: Rule) -> Iterator[_Use]:
    rules = inquiry.rules
    steps = [step for step in rule.outcomes if step.ending or not is_ending(trigger)]
    for step in steps:
        if write := step.write or _displacement(inquiry, step):
            yield _Use(rule, step, write.cell, write)
    for step in steps:
        operands = [step.write.value] if step.write else step.statement.children()
        nodes = rules.nodes_behind([*step.conditions, *step.loops, *operands])
        tested = cells_in(*step.conditions)
        for cell in dict.fromkeys(node for node in nodes if isinstance(node, Cell)):
            is_own = step.write is not None and cell == step.write.cell and cell not in tested
            if not is_own and (store_of(cell) in SIDES or not isinstance(store_of(cell), ir.PieceField)):
                yield _Use(rule, step, cell)


def _tested_too_soon(inquiry: Inquiry, rule: Rule, earlier: list[Rule]) -> Iterator[Diagnostic]:
    """An earlier trigger ends the game for want of pieces that this one brings on."""
    for step in rule.changes:
        if not isinstance(step.statement, ir.Put) or step.statement.space == ir.NOWHERE:
            continue
        inquiry.rules.budget.spend(len(earlier))
        for other, way in ((one, each) for one in earlier for each in one.steps if each.ending):
            wanted = frozenset().union(*map(inquiry.victims, way.conditions))
            together = [*step.conditions, *way.conditions]
            if wanted and wanted & inquiry.pieces(rule, together, step.statement.piece):
                message = "This trigger looks for pieces before another on the same event brings them on"
                yield _report("warning", message, other.span, Related("brought on here", step.line))
                return


def _displacement(inquiry: Inquiry, step: Step) -> Write | None:
    """A move or a removal of the piece that the event is about, as a change to its space."""
    subject = ir.Local(0)
    if inquiry.rules.removed_by(step) == subject:
        return Write(ir.space_of(subject), ir.NOWHERE)
    match step.statement:
        case ir.Travel(piece=piece, route=where) | ir.Put(piece=piece, space=where) if piece == subject:
            return Write(ir.space_of(subject), where)
    return None


def _race(inquiry: Inquiry, first: _Use, second: _Use) -> Diagnostic | None:
    if not first.write and not second.write:
        return None
    inquiry.free.budget.spend(5)
    if store_of(first.cell) in SIDES and first.cell != second.cell and not (first.write and second.write):
        return None  # Nearly every rule asks whose something is.
    same = _same_key(key_of(first.cell), key_of(second.cell))
    keys = (inquiry.value(use.rule, use.step.conditions, key_of(use.cell)) for use in (first, second))
    if same == ir.NO or (first.cell != second.cell and not may_equal(*keys)):
        return None
    name, together = _name_of(first.cell), [*first.step.conditions, *second.step.conditions, same]
    if first.write and second.write:
        agree = first.write.value == second.write.value or (accumulates(first.write) and accumulates(second.write))
        if agree or not inquiry.can_happen(first.rule, together):
            return None
        message = f"Two triggers may fire together and both change {name}, so their order in the file decides"
        return _report("warning", message, second.step.line, Related("this one runs first", first.step.line))
    writer, reader = (first, second) if first.write else (second, first)
    severity = _dependence(inquiry, writer, reader, same, writes_first=writer is first)
    if severity is None:
        return None
    order = "after" if writer is first else "before"
    message = (
        f"This trigger reads {name} {order} another on the same event changes it, so their order in the file decides"
    )
    if severity == "note":
        message = f"Is this trigger meant to see {name} as another on the same event has just changed it?"
    return _report(severity, message, _place_of(reader), Related("changed here", writer.step.line))


def _same_key(first: ir.Expr, second: ir.Expr) -> ir.Expr:
    """When two keys are one. Two different things that are worked out from the event are taken not to be."""
    if first != second and parameters_in(first) and parameters_in(second):
        return ir.NO
    is_particular = all(is_closed(key) or parameters_in(key) for key in (first, second))
    return equal(first, second) if is_particular else ir.YES


def _dependence(inquiry: Inquiry, writer: _Use, reader: _Use, same: ir.Expr, writes_first: bool) -> Severity | None:
    """To count or to work something out, and then to use it, is as it should be. The other order is not."""
    assert writer.write is not None
    rules, write = inquiry.rules, Write(reader.cell, writer.write.value)
    if writer.write.cell != reader.cell:
        write = Write(reader.cell, ir.replaced(write.value, writer.write.cell, reader.cell))
    given, tests = [*writer.step.conditions, same], conjunction(reader.step.conditions)
    is_constant = ir.is_constant(write.value)
    if writes_first and not is_constant:
        return None
    then = after(rules, write, tests)
    is_stopped = inquiry.can_happen(writer.rule, [*given, tests]) and can_hold([*given, tests, opposite(then)])
    is_started = inquiry.can_happen(writer.rule, [*given, then]) and can_hold([*given, then, opposite(tests)])
    is_next_stage = is_started and not can_hold([*given, tests])
    if writes_first:
        if is_stopped or (is_next_stage and _writes(reader.rule, write.store)):
            return "warning"
        return "note" if is_started and not implies([then], conjunction(given)) else None
    # A variable is cleared once it has been used, and stages are listed last first so that each event moves on by one.
    if _clears(write) or (is_next_stage and is_constant and _writes(reader.rule, write.store)):
        return None
    is_in_amount = then == tests and inquiry.can_happen(writer.rule, [*given, tests])
    return "warning" if is_stopped or is_started or is_in_amount else None


def _writes(rule: Rule, store: Store) -> bool:
    return any(step.write and step.write.store is store for step in rule.steps)


def _clears(write: Write) -> bool:
    return not isinstance(write.store, ir.PieceField) and write.value == write.store.initial


def _place_of(reader: _Use) -> Span:
    lines = (test.line for test in reader.step.tests if reader.cell in cells_in(test.term))
    return heading(next(lines, reader.step.line))


def _name_of(cell: Cell) -> str:
    store = store_of(cell)
    return _FIELD_NAMES.get(store, "this") if isinstance(store, ir.PieceField) else store.name


def _report(severity: Severity, message: str, span: Span, related: Related) -> Diagnostic:
    return Diagnostic(severity, "order-decides", message, span, _JOIN, (related,))
