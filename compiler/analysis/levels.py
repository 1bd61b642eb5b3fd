"""Levels of victory that leave a score out, so that play would run out with no ending."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.domain import may_equal, one
from scnc.compiler.analysis.inspection import code_in, through_procedures, through_values
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.survey import is_ending
from scnc.compiler.model import Model, Trigger
from scnc.dsl.diagnostics import Diagnostic, warning
from scnc.runtime import Game, RuleError
from scnc.runtime.inspection import peek

_MOST_SCORES = 200
_HELP = "Play would run out there, and stop with an error. Widen one of the endings, or add one for that case."
_Score = ir.Call | ir.Var


def gaps(seen: Outlook, game: Game) -> Iterator[Diagnostic]:
    """`game` is at the end of its set-up. It gives the values that play cannot change."""
    closing = _closing_endings(seen.survey.model)
    if not closing or not seen.survey.owns(closing[-1].span):
        return
    tests = [trigger.clause.condition for trigger in closing]
    tests += (ending.cases.condition for ending in seen.survey.model.endings if isinstance(ending.cases, ir.If))
    tests = [_with_constants(test, game) for test in tests]
    scores = _scores(tests[: len(closing)])
    # An ending that is a state, and about something else, is an earlier way out and covers no score.
    covered = ir.any_of(*tests[: len(closing)], *(test for test in tests if set(scores) & set(ir.walk(test))))

    def is_left_out(number: int) -> bool:
        test = covered
        for score in scores:
            if not may_equal(one(number), seen.free.evaluate(score, {})):
                return False
            test = ir.replaced(test, score, ir.Number(number))
        return seen.free.assume(test, True, {}) is None

    names = [score.function.name if isinstance(score, ir.Call) else score.variable.name for score in scores]
    # Scores beyond those that the endings name may be known to the designer never to occur.
    named = [part.value for part in ir.walk(covered) if isinstance(part, ir.Number) and part.value >= 0] or [0]
    with seen.questioning():
        missing = next(filter(is_left_out, itertools.islice(range(min(named), max(named) + 1), _MOST_SCORES)), None)
        if missing is not None and len(scores) == 1:
            message = f"What happens if {names[0]} is {missing} at the close of play? No ending covers it"
            yield warning("no-ending-left", message, closing[-1].span, _HELP)
        elif missing is not None and len(scores) == 2:
            message = f"Can {names[0]} equal {names[1]} at the close of play? No ending covers it"
            yield Diagnostic("note", "no-ending-left", message, closing[-1].span, _HELP)


def _closing_endings(model: Model) -> list[Trigger]:
    """Those that wait for the last routines of `play` to end. None do if anything else there can end the game."""
    code = code_in(model.play)
    closing: list[Trigger] = []
    for _ in model.routines:
        last = next((one for one in reversed(code) if not isinstance(one, ir.Line | ir.WorkOff | ir.Log)), None)
        if not isinstance(last, ir.RunRoutine):
            break
        routine, code = last.routine, code_in(last.routine.body)
        triggers = [trigger for event in (routine.starts, routine.ends) if event for trigger in event.triggers]
        others = [*code, *(part for trigger in triggers if not is_ending(trigger) for part in code_in(trigger.body))]
        if any(isinstance(part, ir.End) for part in through_procedures(others)):
            return []
        closing += filter(is_ending, triggers)
    return closing


def _scores(tests: list[ir.Expr]) -> list[_Score]:
    """The named numbers that some tests read."""
    return list(
        dict.fromkeys(
            part
            for part in ir.walk(tests)
            if (isinstance(part, ir.Var) and part.variable.type == types.NUMBER)
            or (isinstance(part, ir.Call) and part.function.type == types.NUMBER and not part.arguments)
        )
    )


def _with_constants(test: ir.Expr, game: Game) -> ir.Expr:
    for score in _scores([test]):
        if isinstance(score, ir.Call) and not any(part.instruction.reads for part in through_values([score])):
            with suppress(RuleError):
                test = ir.replaced(test, score, ir.Number(peek(game, score.function.name)))
    return test
