"""Logic that can never come into play: endings, triggers, conditions, phases, actions and variables."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

import attrs

from scnc.compiler import ir
from scnc.compiler.analysis.barriers import Barrier, find_barrier
from scnc.compiler.analysis.forecast.budget import GaveUp
from scnc.compiler.analysis.forecast.domain import NO, YES
from scnc.compiler.analysis.forecast.evaluator import frame_of
from scnc.compiler.analysis.forecast.record import Reachable
from scnc.compiler.analysis.inspection import begins_with, code_in, heading, stores_read, through_values
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.shortfalls import shortfall
from scnc.compiler.analysis.survey import Survey, is_ending, spoken
from scnc.compiler.model import Action, Clause, Effect, Ending, Model, Routine, Trigger, Value
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span

_MOST_BARRIERS = 4  # Explaining is slow, and after a few barriers the designer has enough to go on.
_NEVER_HOLDS = "Check that something in play can make it true, and that the pieces it names are placed."
_NEVER_THEN = "Check how many turns there are, and the order in which what it reads is set and cleared."
_LOOPING = ("for", "repeat", "place")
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


def no_players(survey: Survey) -> Iterator[Diagnostic]:
    """A map, or a first draft, has none yet. But a scenario that says how it ends is meant to be played."""
    model = survey.model
    has_players = any(player.module in (model.main, *model.main.uses) for player in model.players)
    if model.main.is_headed("scenario") and model.main.declarations(syntax.Ending) and not has_players:
        top = model.main.declarations(syntax.Heading)[0]
        yield warning("no-players", "This game has no players", top.span, "Name them: players Red, Blue")


def empty_loops(seen: Outlook) -> Iterator[Diagnostic]:
    """A `for`, a `repeat` or a `place` that never has anything to go through."""
    survey, empty = seen.survey, seen.free.record.empty_loops
    if not any(empty.values()):
        return
    help = "Check its numbers and names, and that the pieces it names are placed."
    for body in survey.own_bodies:
        for line, loop in itertools.pairwise(ir.statements(body.code)):
            if not (isinstance(line, ir.Line) and isinstance(loop, ir.For) and empty.get(loop)):
                continue
            if survey.owns(line.span) and begins_with(line.span, *_LOOPING) and not _reads_unset(survey, loop.source):
                yield warning("dead-condition", "This never has anything to go through", heading(line.span), help)


def dead_logic(seen: Outlook, is_explained: bool) -> Iterator[Diagnostic]:
    """Causes are reported, and not what follows from them. `is_explained` says that one has been found elsewhere."""
    survey, model = seen.survey, seen.survey.model
    yield from _barred(seen)
    causes = [*_unused(seen), *_dead_triggers(seen), *_dead_conditions(seen)]
    yield from (cause for cause in causes if cause)
    possible = [ending for ending in model.endings if ending in seen.record.reached]
    if not model.endings:
        top = next(iter(model.main.declarations(syntax.Heading)), model.main.parsed.declarations[0])
        help = 'Declare one, such as: ending Won "The flag is taken" if ...: Red wins'
        yield warning("no-ending", "This game has no ending", top.span, help)
    for ending in model.endings:
        if ending in possible or (ending.node in model.waived and possible):
            continue
        why, help, is_cause = _why_dead(seen, ending)
        message = f"{ending.name} can never come about: {why}"
        if not survey.owns(ending.span):
            if is_cause and (line := _line_that_sets_up(model, ending)):
                yield warning("dead-ending", message, line, help, [Related("the ending", ending.span)])
        elif not possible and ending is model.endings[-1]:
            message = f"This game can never end. {ending.name} cannot come about: {why}"
            is_evident = seen.roughly and seen.roughly.record.reached.isdisjoint(model.endings)
            yield Diagnostic("error" if is_evident else "warning", "unreachable-ending", message, ending.span, help)
        elif is_cause or not (causes or is_explained or survey.never_set):
            yield warning("dead-ending", message, ending.span, help)


def _line_that_sets_up(model: Model, ending: Ending) -> Span | None:
    """A rule set's ending need not come about, unless the scenario has given it its figures."""
    uses = (use for use, used in model.main.opened.items() if used is ending.module and use.settings)
    return next((use.what.span for use in uses if ending.cases is not None or ending.node.happening), None)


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
        if goal in seen.unproved:
            barrier = attrs.evolve(barrier, help=f"{barrier.help}\nAdvances and retreats were not counted.")
        if isinstance(goal, Trigger):
            verdict = "is out of reach" if goal in seen.unproved else "can never fire"
            message = f"This trigger {verdict}, because {barrier.cause}"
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
        verdict = "is out of reach" if goal in seen.unproved else "can never come about"
        message = f"{goal.name} {verdict}, because {barrier.cause}"
        is_evident = seen.roughly and goal in seen.roughly.barred
        yield Diagnostic(
            "error" if is_evident else "warning", "unreachable-ending", message, span, barrier.help, places
        )


def _reads_unset(survey: Survey, code: ir.Expr) -> bool:
    unset = survey.never_set
    return bool(unset) and not stores_read(through_values(code)).isdisjoint(unset)


def _condition_of(seen: Outlook, ending: Ending) -> ir.Expr | None:
    """What must hold, for an ending that no `end` leads to."""
    for trigger in seen.survey.model.triggers:
        if trigger.clause.node is ending.node and trigger.body:
            loops = [statement.source for statement in trigger.body.code[:1] if isinstance(statement, ir.For)]
            return ir.all_of(trigger.clause.condition, *map(ir.Some, loops))
    return ending.cases


def _why_never(seen: Outlook, condition: ir.Expr, goal: Reachable) -> tuple[str, str, bool]:
    """The reason, the fix, and whether the reason is a number that falls short."""
    if not _reads_unset(seen.survey, condition) and (short := shortfall(seen.record, condition)):
        return str(short), short.help, True
    if goal in seen.free.record.reached:
        return "its condition never holds at that point of play", _NEVER_THEN, False
    return "its condition never holds", _NEVER_HOLDS, False


def _why_dead(seen: Outlook, ending: Ending) -> tuple[str, str, bool]:
    """The reason, the fix, and whether the ending is itself at fault."""
    survey = seen.survey
    if ending.node in survey.model.waived:
        return "it is waived", "Remove the waiver, or declare another ending.", False
    if (condition := _condition_of(seen, ending)) is not None:
        why, help, is_short = _why_never(seen, condition, ending)
        return why, help, is_short and not survey.owns(ending.span)
    if any(isinstance(node, ir.End) and node.ending is ending for node in survey.instructions):
        help = "Look above that line for a loop with no way out."
        if ending in seen.free.record.reached:
            help = "Look for another ending that always comes first, or a loop with no way out."
        return f"play never gets to `end {ending.name}`", help, False
    return "nothing leads to it", f"Write `end {ending.name}` where it happens, or give it an `if`.", True


def _unused(seen: Outlook) -> Iterator[Diagnostic]:
    survey, model = seen.survey, seen.survey.model
    given = [statement for test in model.tests for statement in code_in(test.given)]
    nodes = [*survey.instructions, *ir.statements(tuple(given))]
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
    survey, record = seen.survey, seen.record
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
        elif rival := _replacing(seen, trigger):
            message = "This trigger can never fire: something else always happens instead"
            help = "Do this in the `instead` trigger, or give that one a condition."
            yield warning("dead-trigger", message, trigger.span, help, [Related("this takes its place", rival.span)])
        elif event in record.raised:
            why, help, _ = _why_never(seen, trigger.clause.condition, trigger)
            yield warning("dead-trigger", f"This trigger can never fire: {why}", trigger.span, help)
        elif event in waiting or (event.node is None and event.span.end and any(_unused(seen))):
            yield None
        else:
            message = f"This trigger can never fire: it never happens that {spoken(trigger.span)}"
            yield warning("dead-trigger", message, trigger.span, "Add a rule that makes it happen, or remove it.")


def _replacing(seen: Outlook, trigger: Trigger) -> Trigger | None:
    """The `instead` trigger that forestalls this one, if it would fire but for that."""
    rivals = [rival for rival in trigger.event.triggers if rival.instead and rival in seen.record.reached]
    if not rivals or trigger in seen.free.record.reached:
        return None
    return rivals[-1] if seen.roughly and trigger in seen.roughly.record.reached else None


def _dead_conditions(seen: Outlook) -> Iterator[Diagnostic | None]:
    survey, free = seen.survey, seen.free
    help = "Check its numbers and names, and that something in play can make it true."
    for span, ways in seen.record.branches.items():
        if ways in (YES, NO) and survey.owns(span) and begins_with(span, "if"):
            condition, otherwise = _branch_at(survey, span)
            if ways == YES and not otherwise:
                continue
            if _reads_unset(survey, condition):
                yield None
            elif ways == YES:
                yield warning("dead-condition", "This always holds, so its `else` never runs", heading(span), help)
            elif short := shortfall(seen.record, condition):
                yield warning("dead-condition", f"This condition never holds: {short}", heading(span), short.help)
            else:
                advice = help if free.record.branches.get(span) == NO else _NEVER_THEN
                yield warning("dead-condition", "This condition never holds", heading(span), advice)
    targets: list[Value | Action] = [*survey.model.values, *survey.model.actions]
    clauses = [clause for target in targets for clause in target.clauses if survey.owns(clause.span)]
    with seen.questioning():
        judge = seen.review.at_any_time(free.budget) if seen.review else free
        for clause in clauses:
            if clause.effect in (Effect.REQUIRE, Effect.LIMIT, Effect.ADVICE) or _reads_unset(survey, clause.condition):
                continue
            frame = frame_of(free.world.everything(kind) for _, kind in clause.parameters)
            if all(frame.values()) and judge.assume(clause.condition, True, frame) is None:
                if short := shortfall(judge.record, clause.condition):
                    yield warning("dead-condition", f"This rule never applies: {short}", _test_of(clause), short.help)
                else:
                    yield warning("dead-condition", "This rule never applies, in any position", _test_of(clause), help)


def _test_of(clause: Clause) -> Span:
    """Where a rule's `if` or `unless` is written."""
    if not isinstance(clause.node, (syntax.Forbid, syntax.Oblige, syntax.Modify)):
        return clause.span
    test = clause.node.condition.when or clause.node.condition.unless
    return test.span if test else clause.span


def _branch_at(survey: Survey, line: Span) -> tuple[ir.Expr, ir.Code]:
    """The condition of an `if`, and its `else`."""
    for first, second in itertools.pairwise(survey.instructions):
        if isinstance(first, ir.Line) and first.span == line and isinstance(second, ir.When):
            return second.condition, second.otherwise
    return ir.Unknown(), ()
