"""Triggers that set themselves off, that fight over one thing, or that waste their one firing."""

import graphlib
import itertools
from collections.abc import Hashable, Iterator
from contextlib import suppress

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.search import Search
from scnc.compiler.analysis.forecast.world import Budget, GaveUp
from scnc.compiler.analysis.outlook import QUESTION_STEPS, Outlook
from scnc.compiler.analysis.survey import READS, WRITES, Survey, is_ending, spoken, through_procedures, through_values
from scnc.compiler.lower.rules import applies
from scnc.compiler.model import Body, Trigger
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span
from scnc.runtime.engine import state

_FIELD_NAMES = {state.OWNER: "the owner", state.CONTROLLER: "the controller", state.FACING: "the facing"}


def wasted_once(survey: Survey) -> Iterator[Diagnostic]:
    for trigger in survey.model.triggers:
        if trigger.once and survey.owns(trigger.span):
            acts = [line for line in trigger.node.body if not isinstance(line, syntax.Let)]
            first = acts[0] if acts else None
            if not isinstance(first, syntax.If) or first.otherwise:
                continue
            leaves = [getattr(line, "word", None) for line in first.then] == ["finish"]
            if len(acts) == 1 or leaves:
                word = "unless" if leaves else "if"
                yield warning(
                    "once-wasted",
                    "This `once` is used up the first time that it fires, even if this test then lets nothing happen",
                    first.condition.span,
                    f"Move the test in front of the block: once when {spoken(trigger.span)} {word} ... {{",
                    [Related("it fires only once", trigger.span)],
                )


def _has_brake(survey: Survey, trigger: Trigger) -> bool:
    """Whether it uses something up: its one firing, a piece, or what its own conditions test."""
    assert trigger.body is not None
    code = list(through_procedures(trigger.body.code))
    if trigger.event is survey.model.built_in["removed"] and not any(part[0] == "create" for part in code):
        return True
    tests = (trigger.clause.condition, *(part[1] for part in code if part[0] == "when"))
    read = {part[1] for part in through_values(tests) if part[0] in READS}
    written = {part[1] for part in code if part[0] in WRITES}
    return trigger.once or bool(read & written) or any(part[0] in ("dice", "question") for part in code)


def cycles(seen: Outlook) -> Iterator[Diagnostic]:
    survey, causes = seen.survey, seen.free.causes
    triggers = {trigger.body: trigger for trigger in survey.model.triggers if trigger.body}
    effects: dict[Hashable, list[Body]] = {}
    for cause, effect in causes:
        if cause and (effect not in triggers or not _has_brake(survey, triggers[effect])):
            effects.setdefault(cause, []).append(effect)
    with suppress(graphlib.CycleError):
        graphlib.TopologicalSorter(effects).prepare()
        return
    import networkx

    graph = networkx.DiGraph((cause, effect) for cause, caused in effects.items() for effect in caused)
    for group in networkx.strongly_connected_components(graph):
        own = [body for body in triggers if body in group and survey.owns(body.span)]
        if not own or (len(group) == 1 and not graph.has_edge(own[0], own[0])):
            continue
        paths = networkx.single_source_shortest_path(graph, own[0])
        ring = min((paths[last] for last in graph.predecessors(own[0]) if last in group), key=len)
        steps = []
        for cause, effect in itertools.pairwise([*ring, own[0]]):
            if effect in triggers:
                what = "it off again" if effect is own[0] else f"off `when {spoken(triggers[effect].span)}`"
                steps.append(Related(f"this sets {what}", causes[cause, effect]))
        yield warning(
            "trigger-cycle",
            "This trigger can set itself off, and nothing in it would end the chain",
            triggers[own[0]].span,
            "Make it `once`, or give it an `if` that its own effects make false.",
            steps[:8],
        )


def fire_together(search: Search, first: Trigger, second: Trigger) -> bool:
    both = ir.all_of(applies(first.clause), applies(second.clause))
    cases = search.raised.get(first.event, ())
    return any(search.assume(both, True, dict(enumerate(case))) is not None for case in cases)


def _writes(trigger: Trigger) -> Iterator[tuple[ir.Expr, ir.Expr, Span]]:
    """What a trigger always sets, to what, and where. Its own names are replaced by what they stand for."""
    names: dict[ir.Expr, ir.Expr] = {}
    line = trigger.span

    def plain(code: ir.Expr) -> ir.Expr:
        if ir.is_op(code, "local"):
            return names.get(code, code if code[1] < len(trigger.event.parameters) else object())
        if ir.is_op(code, "at"):
            return plain(code[-1])
        return tuple(map(plain, code)) if isinstance(code, tuple) else code

    pending = list(reversed(trigger.body.code if trigger.body else ()))
    while pending:
        name, *operands = pending.pop()
        if name == "line":
            line = operands[0]
        elif name == "let":
            value = plain(operands[1])
            names[ir.local(operands[0])] = value if len(list(itertools.islice(ir.walk(value), 50))) < 50 else object()
        elif name == "for" and ir.is_op(operands[1], "list") and len(operands[1]) == 2:
            names[ir.local(operands[0])] = plain(operands[1][1])
            pending += reversed(operands[2])
        elif name == "when" and line.text.startswith("give"):
            pending += reversed(operands[1])
        elif name in WRITES:
            yield (READS[WRITES.index(name)], *map(plain, operands[:-1])), plain(operands[-1]), line


def _adds_to(target: ir.Expr, value: ir.Expr) -> bool:
    value = value[1] if ir.is_op(value, "distinct") else value
    return ir.is_op(value, "add", "join", "without") and value[1] == target


def conflicts(seen: Outlook) -> Iterator[Diagnostic]:
    """A scenario's trigger that overrules a rule set's does so on purpose, so only the designer's own are compared."""
    survey, free = seen.survey, seen.free
    free.budget = Budget(QUESTION_STEPS)
    with suppress(GaveUp):
        for event in survey.model.events:
            earlier: dict[ir.Expr, list[tuple[Trigger, ir.Expr, Span]]] = {}
            for trigger in event.triggers:
                if trigger.instead or is_ending(trigger) or not survey.owns(trigger.span):
                    continue
                for target, value, line in _writes(trigger):
                    for rival, other, place in earlier.setdefault(target, []):
                        free.budget.spend(5)
                        agree = value == other or (_adds_to(target, value) and _adds_to(target, other))
                        if rival is not trigger and not agree and fire_together(free, rival, trigger):
                            yield _conflict(target, line, place)
                            break
                    earlier[target].append((trigger, value, line))


def _conflict(target: ir.Expr, line: Span, other: Span) -> Diagnostic:
    name = getattr(target[1], "name", None) or _FIELD_NAMES.get(target[1], "this")
    return warning(
        "order-decides",
        f"Two triggers may fire together and both change {name}, so their order in the file decides",
        line,
        "Join them into one trigger, or give them conditions that cannot both hold.",
        [Related("this one runs first", other)],
    )
