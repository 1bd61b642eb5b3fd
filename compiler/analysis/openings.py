"""What the rules allow, but the default options or the set-up's changes to the map shut out."""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.forecast.budget import Budget, GaveUp
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.operations import constant
from scnc.compiler.analysis.inspection import stores_read, through_values
from scnc.compiler.analysis.outlook import STEPS, Outlook, ways_to
from scnc.compiler.analysis.survey import Survey
from scnc.compiler.model import Body, Effect, Ending, Variable
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.runtime import Game
from scnc.runtime.position import PositionFacts


def shut_out(seen: Outlook, tried: Game) -> list[Diagnostic]:
    """`tried` is at the end of its set-up."""
    endings = [one for one in seen.survey.model.endings if seen.survey.owns(one.span) and seen.is_possible(one)]
    found = list(_by_the_options(seen.survey, endings)) or list(_by_the_set_up(seen.survey, endings, tried))
    with seen.questioning():
        found += _over_budget(seen)
    return found


def _options_in(code: list[ir.Expr]) -> set[Variable]:
    stores = stores_read(through_values(code))
    return {store for store in stores if isinstance(store, Variable) and store.role == "option"}


def _tests_in(body: Body) -> Iterator[ir.Expr]:
    for statement in ir.statements(body.code):
        if isinstance(statement, ir.When):
            yield statement.condition
        elif isinstance(statement, ir.Let) and body.locals[statement.slot] == types.FLAG:
            yield statement.value


def _by_the_options(survey: Survey, endings: list[Ending]) -> Iterator[Diagnostic]:
    """An ending that tests an option, or that stands under such a test, plainly belongs to a variant."""
    tests = [test for body in survey.own_bodies for test in _tests_in(body)]
    switches = {option for option in _options_in(tests) if option.type != types.NUMBER}
    if not switches or not endings:
        return
    usual = Interpreter(survey, Budget(STEPS))
    usual.world.chosen = {option: constant(option.initial) for option in switches}
    try:
        usual.begin()
        usual.finish()
    except GaveUp:
        return
    dead = [one for one in endings if one not in usual.record.reached and not _options_in(ways_to(survey.model, one))]
    is_won = any(one.result == "victory" and one in usual.record.reached for one in survey.model.endings)
    names = either(sorted(option.name for option in switches), "or")
    help = f"It needs another value of {names}. If that is meant, test the option in the ending too."
    for ending in dead:
        if ending.result == "victory" and not is_won:
            message = f"With the default options nobody can win, since {ending.name} can never come about"
            yield warning("dead-ending", message, ending.span, help)
        elif ways_to(survey.model, ending):
            message = f"Is {ending.name} meant to be out of reach with the default options?"
            yield Diagnostic("note", "dead-ending", message, ending.span, help)


def _over_budget(seen: Outlook) -> Iterator[Diagnostic]:
    """A default of 0 is taken to switch something off."""
    for action in seen.survey.model.actions:
        for rule in action.clauses:
            if rule.effect is not Effect.REQUIRE or rule.waivers or not seen.survey.owns(rule.span):
                continue
            figures = [one for one in _options_in([rule.condition]) if one.type == types.NUMBER]
            if not figures or any(option.initial == ir.Number(0) for option in figures):
                continue
            usual = Interpreter(seen.survey, seen.free.budget)
            usual.world = seen.free.world.fork()
            usual.world.chosen = {option: constant(option.initial) for option in figures}
            if usual.assume(rule.condition, False, {}) is None:
                names = either(sorted(option.name for option in figures), "and")
                message = f"Is nobody meant to {action.name}? With the default {names}, this always refuses"
                yield Diagnostic("note", "dead-action", message, rule.span, "Check its figures against the default.")


def _by_the_set_up(survey: Survey, endings: list[Ending], tried: Game) -> Iterator[Diagnostic]:
    """The forecast takes the printed ground to be there still, so it does not see a wall that the set-up raises."""
    position = PositionFacts(tried)
    is_the_only_start = not tried.history and not position.has_used_chance
    if not position.changes or not is_the_only_start or tried.over:
        return
    if _options_in([test for body in survey.model.setups for test in _tests_in(body)]):
        return
    from scnc.compiler.analysis.prospects import Prospects  # Not at the top, since few checks get here.

    plain = [ending for ending in endings if not _options_in(ways_to(survey.model, ending))]
    changing = [body for body in survey.model.setups if any(isinstance(one, ir.Change) for one in ir.walk(body.code))]
    for ending in Prospects(survey.model, STEPS).out_of_reach(position, plain):
        message = f"{ending.name} can never come about on the map as the set-up leaves it"
        related = [Related("this changes the map", body.span) for body in changing[:1]]
        help = "Leave a way through, or open one in play with `clear` or `put`. Only the default options were tried."
        yield warning("unreachable-ending", message, ending.span, help, related)
