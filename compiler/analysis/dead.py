"""Logic that can never come into play: endings, triggers, conditions, phases, actions and variables."""

import re
from collections.abc import Iterator
from contextlib import suppress

from scnc.compiler import ir
from scnc.compiler.analysis.barriers import Barrier, find_barrier
from scnc.compiler.analysis.forecast.budget import GaveUp
from scnc.compiler.analysis.forecast.domain import NO
from scnc.compiler.analysis.forecast.evaluator import frame_of
from scnc.compiler.analysis.forecast.record import Reachable
from scnc.compiler.analysis.inspection import code_in, stores_read, through_values
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import Survey, is_ending, spoken
from scnc.compiler.model import Action, Clause, Effect, Ending, Routine, Trigger, Value
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span

_MOST_BARRIERS = 4  # Explaining is slow, and after a few barriers the designer has enough to go on.
_SOME_BARRIER = Barrier("no piece can get where it must", (), "Look for a wall or a missing link.", frozenset())


def never_set(survey: Survey) -> Iterator[Diagnostic]:
    for symbol, use in survey.never_set.items():
        yield warning(
            "never-set",
            f"Rules read {symbol.name}, but nothing ever sets it",
            symbol.span,
            "Change it somewhere with `set` or `add`. If it is meant to stay as it is, make it a `value`.",
            [Related("read here", use)] if use else [],
        )


def dead_logic(seen: Outlook) -> Iterator[Diagnostic]:
    """Causes are reported, and not what follows from them."""
    survey, model = seen.survey, seen.survey.model
    yield from _barred(seen)
    causes = [*_unused(seen), *_dead_triggers(seen), *_dead_conditions(seen)]
    yield from (cause for cause in causes if cause)
    possible = [ending for ending in model.endings if ending in seen.free.record.reached]
    if not model.endings:
        heading = next(iter(model.main.declarations(syntax.Heading)), model.main.parsed.declarations[0])
        help = 'Declare one, such as: ending Won "The flag is taken" if ...: Red wins'
        yield warning("no-ending", "This game has no ending", heading.span, help)
    for ending in model.endings:
        if ending not in possible and survey.owns(ending.span) and (ending.node not in model.waived or not possible):
            why, help, is_cause = _why_dead(seen, ending)
            if not possible and ending is model.endings[-1]:
                message = f"This game can never end. {ending.name} cannot come about: {why}"
                yield Diagnostic("error", "unreachable-ending", message, ending.span, help)
            elif is_cause or not (causes or survey.never_set):
                yield warning("dead-ending", f"{ending.name} can never come about: {why}", ending.span, help)


def _first_line(span: Span) -> Span:
    heading = re.split("[{\n]", span.text[:200])[0].rstrip()
    return Span(span.source, span.start, span.start + len(heading))


def _barred(seen: Outlook) -> Iterator[Diagnostic]:
    explained: set[Reachable] = set()
    for number, goal in enumerate(seen.barred):
        if goal in explained or seen.stuck is None:
            continue
        barrier = _SOME_BARRIER
        if number < _MOST_BARRIERS:
            with suppress(GaveUp):
                barrier = find_barrier(seen.stuck, goal) or _SOME_BARRIER
        explained |= barrier.opened
        if isinstance(goal, Trigger):
            message = f"This trigger can never fire, because {barrier.cause}"
            yield warning("dead-trigger", message, goal.span, barrier.help, barrier.places)
            continue
        explained |= {
            trigger
            for trigger in seen.barred
            if isinstance(trigger, Trigger) and goal in seen.survey.endings_in(trigger.body)
        }
        span, places = goal.span, barrier.places
        own = next((place.span for place in places if seen.survey.owns(place.span)), None)
        if own and not seen.survey.owns(span):
            others = [place for place in places if place.span != own]
            places = (*others, Related("the ending", span))
            span = own
        message = f"{goal.name} can never come about, because {barrier.cause}"
        yield Diagnostic("error", "unreachable-ending", message, span, barrier.help, places)


def _reads_unset(survey: Survey, code: ir.Expr) -> bool:
    unset = survey.never_set
    return bool(unset) and not stores_read(through_values(code)).isdisjoint(unset)


def _why_dead(seen: Outlook, ending: Ending) -> tuple[str, str, bool]:
    """The reason, the fix, and whether the ending is itself at fault."""
    survey = seen.survey
    if ending.node in survey.model.waived:
        return "it is waived", "Remove the waiver, or declare another ending.", False
    if ending.cases is not None or ending.node.happening:
        help = "Check that something in play can make it true, and that the pieces it names are placed."
        return "its condition never holds", help, False
    if any(isinstance(node, ir.End) and node.ending is ending for node in survey.instructions):
        return f"play never gets to `end {ending.name}`", "Look above that line for a loop with no way out.", False
    return "nothing leads to it", f"Write `end {ending.name}` where it happens, or give it an `if`.", True


def _unused(seen: Outlook) -> Iterator[Diagnostic]:
    survey, model = seen.survey, seen.survey.model
    given = [statement for test in model.tests for statement in code_in(test.given)]
    nodes = [*survey.instructions, *ir.walk(given)]
    used: set[Routine | Action] = {node.routine for node in nodes if isinstance(node, ir.RunRoutine)}
    used |= {action for offer in model.offers for action in offer.actions}
    for routine in model.routines:
        if routine not in used and survey.owns(routine.span):
            help = f"Write `run {routine.name}` where it belongs, or remove it."
            yield warning("never-used", f"The {routine.role} {routine.name} is never run", routine.span, help)
    for action in model.actions:
        if action not in used and survey.owns(action.span):
            help = f"Add it to an `allow` line, or write `extend PHASE with {action.name}`."
            yield warning("never-used", f"No player is ever allowed to {action.name}", action.span, help)


def _dead_triggers(seen: Outlook) -> Iterator[Diagnostic | None]:
    """None stands for a trigger that is dead of a cause reported elsewhere."""
    survey, record = seen.survey, seen.free.record
    own = [trigger for trigger in survey.model.triggers if survey.owns(trigger.span) and not is_ending(trigger)]
    written = [trigger for trigger in own if trigger.module is not survey.model.modules[0]]  # Not those of `places`.
    dead = [trigger for trigger in written if trigger not in record.reached]
    dead_code = [statement for trigger in dead for statement in code_in(trigger.body)]
    raised = {node.event for node in survey.instructions if isinstance(node, ir.Raise)}
    waiting = {node.event for node in ir.walk(dead_code) if isinstance(node, ir.Raise)}
    for trigger in dead:
        event = trigger.event
        if trigger.clause.waivers or _reads_unset(survey, trigger.clause.condition):
            yield None
        elif event.node is not None and event not in raised:
            message = f"This trigger can never fire: nothing raises {event.name}"
            help = f"Write `raise {event.name}` where it happens."
            yield warning("dead-trigger", message, trigger.span, help, [Related("the event", event.span)])
        elif event in record.raised:
            help = "Check that something in play can make it true, and that the pieces it names are placed."
            yield warning("dead-trigger", "This trigger can never fire: its condition never holds", trigger.span, help)
        elif event in waiting or (event.node is None and event.span.end and any(_unused(seen))):
            yield None
        else:
            message = f"This trigger can never fire: it never happens that {spoken(trigger.span)}"
            yield warning("dead-trigger", message, trigger.span, "Add a rule that makes it happen, or remove it.")


def _dead_conditions(seen: Outlook) -> Iterator[Diagnostic | None]:
    survey, free = seen.survey, seen.free
    help = "Check its numbers and names, and that something in play can make it true."
    of_unset = _ifs_that_read_unset(survey)
    for span, ways in free.record.branches.items():
        if ways == NO and survey.owns(span) and span.text.startswith(("if ", "if(")):
            found = warning("dead-condition", "This condition never holds", _first_line(span), help)
            yield None if span in of_unset else found
    targets: list[Value | Action] = [*survey.model.values, *survey.model.actions]
    clauses = [clause for target in targets for clause in target.clauses if survey.owns(clause.span)]
    with seen.questioning():
        for clause in clauses:
            if clause.effect in (Effect.REQUIRE, Effect.LIMIT, Effect.ADVICE) or _reads_unset(survey, clause.condition):
                continue
            frame = frame_of(free.world.everything(kind) for _, kind in clause.parameters)
            if all(frame.values()) and free.assume(clause.condition, True, frame) is None:
                yield warning("dead-condition", "This rule never applies, in any position", _test_of(clause), help)


def _test_of(clause: Clause) -> Span:
    """Where a rule's `if` or `unless` is written."""
    if not isinstance(clause.node, (syntax.Forbid, syntax.Oblige, syntax.Modify)):
        return clause.span
    test = clause.node.condition.when or clause.node.condition.unless
    return test.span if test else clause.span


def _ifs_that_read_unset(survey: Survey) -> set[Span]:
    lines: set[Span] = set()
    if not survey.never_set:
        return lines
    line = None
    for node in survey.instructions:
        if isinstance(node, ir.Line):
            line = node.span
        elif isinstance(node, ir.When) and line and _reads_unset(survey, node.condition):
            lines.add(line)
    return lines
