"""Triggers that set themselves off, that fight over one thing, or that waste their one firing."""

import graphlib
import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.evaluator import frame_of
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.record import Task
from scnc.compiler.analysis.inspection import code_in, stores_read, stores_written, through_procedures, through_values
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import Survey, is_ending, spoken
from scnc.compiler.model import Body, Event, Trigger
from scnc.compiler.modifiers import applies
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span

_FIELD_NAMES = {
    ir.PieceField.OWNER: "the owner",
    ir.PieceField.CONTROLLER: "the controller",
    ir.PieceField.FACING: "the facing",
}
_LARGEST_NAME = 50  # In nodes. Names that are made of names could otherwise double in size with each line.


def wasted_once(survey: Survey) -> Iterator[Diagnostic]:
    for trigger in survey.model.triggers:
        if not trigger.once or not survey.owns(trigger.span) or not isinstance(trigger.node, syntax.Trigger):
            continue
        match [line for line in trigger.node.body if not isinstance(line, syntax.Let)]:
            case [syntax.If(then=(syntax.Jump(word="finish"),)) as test, *_] if not test.otherwise:
                word = "unless"
            case [syntax.If() as test] if not test.otherwise:
                word = "if"
            case _:
                continue
        yield warning(
            "once-wasted",
            "This `once` is used up the first time that it fires, even if this test then lets nothing happen",
            test.condition.span,
            f"Move the test in front of the block: once when {spoken(trigger.span)} {word} ... {{",
            [Related("it fires only once", trigger.span)],
        )


def _has_brake(survey: Survey, trigger: Trigger) -> bool:
    """Whether it uses something up: its one firing, a piece, or what its own conditions test."""
    nodes = list(through_procedures(code_in(trigger.body)))
    if trigger.once or any(isinstance(node, (ir.Dice, ir.Question)) for node in nodes):
        return True
    if trigger.event is survey.model.built_in.removed and not any(isinstance(node, ir.Create) for node in nodes):
        return True
    tests = [trigger.clause.condition, *(node.condition for node in nodes if isinstance(node, ir.When))]
    return not stores_read(through_values(tests)).isdisjoint(stores_written(nodes))


def cycles(seen: Outlook) -> Iterator[Diagnostic]:
    survey, causes = seen.survey, seen.free.record.causes
    triggers = {trigger.body: trigger for trigger in survey.model.triggers if trigger.body}
    effects: dict[Task, list[Body]] = {}
    for cause, effect in causes:
        if cause and (effect not in triggers or not _has_brake(survey, triggers[effect])):
            effects.setdefault(cause, []).append(effect)
    with suppress(graphlib.CycleError):
        graphlib.TopologicalSorter(effects).prepare()
        return
    import networkx

    graph: networkx.DiGraph[Task] = networkx.DiGraph()
    graph.add_edges_from((cause, effect) for cause, caused in effects.items() for effect in caused)
    for group in networkx.strongly_connected_components(graph):
        own = [body for body in triggers if body in group and survey.owns(body.span)]
        if not own:
            continue
        start = own[0]
        if len(group) == 1 and not graph.has_edge(start, start):
            continue
        paths = networkx.single_source_shortest_path(graph, start)
        ring = min((paths[last] for last in graph.predecessors(start) if last in group), key=len)
        steps = []
        for cause, effect in itertools.pairwise([*ring, start]):
            if isinstance(effect, Body) and effect in triggers:
                what = "it off again" if effect is start else f"off `when {spoken(triggers[effect].span)}`"
                steps.append(Related(f"this sets {what}", causes[cause, effect]))
        yield warning(
            "trigger-cycle",
            "This trigger can set itself off, and nothing in it would end the chain",
            triggers[start].span,
            "Make it `once`, or give it an `if` that its own effects make false.",
            steps[:8],
        )


def fire_together(free: Interpreter, first: Trigger, second: Trigger) -> bool:
    both = ir.all_of(applies(first.clause), applies(second.clause))
    cases = free.record.raised.get(first.event, {})
    return any(free.assume(both, True, frame_of(arguments)) is not None for arguments in cases)


class _Write(NamedTuple):
    trigger: Trigger
    target: ir.Var | ir.Entry | ir.Field
    value: ir.Expr
    line: Span


def _writes(trigger: Trigger, unused_slots: Iterator[int]) -> Iterator[_Write]:
    """What a trigger always sets. Its own names are replaced by what they stand for, so that two can be compared.

    A name that stands for nothing known gets an unused slot, and so equals nothing else.
    """
    names: dict[int, ir.Expr] = {slot: ir.Local(slot) for slot in range(len(trigger.event.parameters))}

    def plain(code: ir.Expr) -> ir.Expr:
        match code:
            case ir.Local():
                return names.get(code.slot) or ir.Local(next(unused_slots))
            case ir.At():
                return plain(code.inner)
            case _:
                return ir.map_expressions(code, plain)

    line = trigger.span
    pending = list(reversed(code_in(trigger.body)))
    while pending:
        match pending.pop():
            case ir.Line(span=span):
                line = span
            case ir.Let(slot=slot, value=value):
                meaning = plain(value)
                size = sum(1 for _ in ir.walk(meaning))
                names[slot] = meaning if size < _LARGEST_NAME else ir.Local(next(unused_slots))
            case ir.For(slot=slot, source=over, body=body) if isinstance(over, ir.ListOf) and len(over.items) == 1:
                names[slot] = plain(over.items[0])
                pending += reversed(body)
            case ir.When(then=handover) if line.text.startswith("give"):
                pending += reversed(handover)
            case ir.Set(variable=variable, value=value):
                yield _Write(trigger, ir.Var(variable), plain(value), line)
            case ir.SetEntry(variable=variable, key=key, value=value):
                yield _Write(trigger, ir.Entry(variable, plain(key)), plain(value), line)
            case ir.SetField(field=field, piece=piece, value=value):
                yield _Write(trigger, ir.Field(field, plain(piece)), plain(value), line)


def _accumulates(write: _Write) -> bool:
    value = write.value.source if isinstance(write.value, ir.Distinct) else write.value
    if isinstance(value, ir.Add):
        return value.terms[0] == write.target
    return isinstance(value, (ir.Join, ir.Without)) and value.left == write.target


def conflicts(seen: Outlook) -> Iterator[Diagnostic]:
    with seen.questioning():
        for event in seen.survey.model.events:
            yield from _conflicts_on(seen, event)


def _conflicts_on(seen: Outlook, event: Event) -> Iterator[Diagnostic]:
    """A scenario's trigger that overrules a rule set's does so on purpose, so only the designer's own are compared."""
    unused_slots = itertools.count(len(event.parameters))
    earlier: dict[ir.Expr, list[_Write]] = {}
    for trigger in event.triggers:
        if trigger.instead or is_ending(trigger) or not seen.survey.owns(trigger.span):
            continue
        for write in _writes(trigger, unused_slots):
            rivals = earlier.setdefault(write.target, [])
            for rival in rivals:
                seen.free.budget.spend(5)
                agree = write.value == rival.value or (_accumulates(write) and _accumulates(rival))
                if rival.trigger is not trigger and not agree and fire_together(seen.free, rival.trigger, trigger):
                    yield _conflict(write, rival)
                    break
            rivals.append(write)


def _name_of(target: ir.Var | ir.Entry | ir.Field) -> str:
    if not isinstance(target, ir.Field):
        return target.variable.name
    if isinstance(target.field, ir.PieceField):
        return _FIELD_NAMES.get(target.field, "this")
    return target.field.name


def _conflict(later: _Write, earlier: _Write) -> Diagnostic:
    return warning(
        "order-decides",
        f"Two triggers may fire together and both change {_name_of(later.target)}, so their order in the file decides",
        later.line,
        "Join them into one trigger, or give them conditions that cannot both hold.",
        [Related("this one runs first", earlier.line)],
    )
