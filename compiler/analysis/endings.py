"""Endings that miss a case, depend on the order of events, or come about together."""

import itertools
from collections.abc import Iterator
from contextlib import suppress

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.guesses import NOTHING, Sort, as_list
from scnc.compiler.analysis.forecast.search import Search
from scnc.compiler.analysis.forecast.world import Budget, GaveUp
from scnc.compiler.analysis.outlook import QUESTION_STEPS, Outlook, is_among
from scnc.compiler.analysis.survey import (
    WRITES,
    Survey,
    is_ending,
    pieces_named,
    spoken,
    through_procedures,
    through_values,
)
from scnc.compiler.analysis.triggers import fire_together
from scnc.compiler.model import Body, Ending, Member, Trigger, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span
from scnc.runtime.engine import state

_MOST_ENDINGS = 30


def _goal_in(term: ir.Expr) -> str | None:
    """The name behind a test that starts false and is made true in play, such as a flag or a piece's death."""
    if ir.is_op(term, "variable", "entry") and term[1].role == "variable" and term[1].initial is False:
        return str(term[1].name)
    if ir.is_op(term, "eq", "in_region") and ir.is_op(term[1], "field") and ir.is_op(term[1][2], "variable"):
        arrived = term[1][1] == state.SPACE and not ir.slots_read(term)
        if arrived or (term[1][1], term[2]) == (state.STATUS, state.GONE):
            return str(term[1][2][1].name)
    return None


def states_as_events(survey: Survey) -> Iterator[Diagnostic]:
    model = survey.model
    moments = [model.built_in[name] for name in ("step", "stops", "removed")]
    ways = {body: survey.endings_in(body) for body in survey.bodies if survey.owns(body.span)}
    for trigger in model.triggers:
        if trigger.body not in ways or (trigger.event not in moments and trigger.event.node is None):
            continue
        cases = [(term, ways[trigger.body]) for term in ir.terms(trigger.clause.condition)]
        for statement in trigger.body.code:
            if statement[0] == "when" and not statement[3]:
                reached = survey.endings_in(Body(statement[2], [], trigger.span))
                cases += [(term, reached) for term in ir.terms(statement[1])]
        for term, ending in ((term, ending) for term, endings in cases for ending in endings):
            goal = _goal_in(term)
            elsewhere = any(ending in found for body, found in ways.items() if body not in (trigger.body, ending.body))
            if goal and ending.result == "victory" and not elsewhere and ending.cases is None:
                if term[0] != "in_region" and term[1] in survey.never_set:
                    continue
                yield warning(
                    "state-as-event",
                    f"{ending.name} is tested only at the moment when {spoken(trigger.span)}."
                    f" If the part about {goal} comes true later, nobody wins",
                    trigger.span,
                    f"Write it as a state, which is tested all the time:\n{_state_form(survey, ending, trigger)}",
                )
                break


def _state_form(survey: Survey, ending: Ending, trigger: Trigger) -> str:
    happening = trigger.node.happening
    words = [word.text for word in happening.subject]
    place = happening.object.span.text if happening.object else "..."
    is_region = any(member.name == place for member in survey.model.enums["Region"].members)
    if happening.verb == "is" and place == "removed":
        form = f"{words[0]} is gone" if len(words) == 1 else f"no({words[1]})"
    elif happening.verb in ("enters", "stops in"):
        form = f"{words[0]} {'in' if is_region else '=='} {place}" if len(words) == 1 else f"any({words[1]} at {place})"
    else:
        form = "..."
    inner = (line.condition for line in getattr(trigger.node, "body", ()) if isinstance(line, syntax.If))
    condition = trigger.node.condition.when or next(inner, None)
    rest = spoken(condition.span) if condition else "..."
    return f'ending {ending.name} "..." if {form} and {rest}: {spoken(ending.node.outcome.span)}'


def _needs(survey: Survey, ending: Ending) -> ir.Code:
    """The conditions on the ways to an ending."""
    ways = [trigger for trigger in survey.model.triggers if ending in survey.endings_in(trigger.body)]
    loops = (part[2] for way in ways if is_ending(way) and way.body for part in way.body.code if part[0] == "for")
    return (ending.cases, *(way.clause.condition for way in ways), *loops)


def open_questions(seen: Outlook) -> Iterator[Diagnostic]:
    survey, free = seen.survey, seen.free
    free.budget = Budget(QUESTION_STEPS)
    wins = [ending for ending in survey.model.endings[:_MOST_ENDINGS] if ending.result == "victory"]
    needed = {named: ending for ending in reversed(wins) for named in pieces_named(_needs(survey, ending))}
    asked: set[Ending] = set()
    with suppress(GaveUp):
        for named, ending in needed.items():
            sorts = frozenset(filter(is_among([named]), free.world.pieces()))
            if ending in asked or not sorts or not survey.owns(ending.span):
                continue
            if (removal := _removal(free, sorts)) and not _ends_without(seen, named, sorts):
                asked.add(ending)
                who = named.name if isinstance(named, Variable) else f"every {named.name}"
                test = f"{named.name} is gone" if isinstance(named, Variable) else f"no({named.name})"
                yield warning(
                    "no-ending-left",
                    f"What happens if {who} is gone? Nobody could win after that, and no ending covers it",
                    ending.span,
                    f'Add an ending for that case, such as:\nending Stalemate "..." if {test}: draw',
                    [Related("this can remove it", removal)],
                )


def _removal(free: Search, sorts: frozenset[Sort]) -> Span | None:
    """A line that removes such pieces, if all of them can be removed and no more can be made in play."""
    if not all(state.GONE in status for status in free.fields(state.STATUS, sorts).values()):
        return None
    lines = [line for (_, line), removed in free.removals.items() if not removed.isdisjoint(sorts)]
    return min(lines, key=lambda line: not free.survey.owns(line), default=None)


def _ends_without(seen: Outlook, named: Member | Variable, sorts: frozenset[Sort]) -> bool:
    """Whether, with these pieces gone, an ending could still name a winner or answer to their loss."""
    survey, model = seen.survey, seen.survey.model
    moves = (model.built_in["step"], model.built_in["stops"])
    for trigger in model.triggers:
        about_them = named in pieces_named(trigger.clause.condition) and trigger.event not in moves
        if about_them and trigger.event is not model.built_in["removed"] and survey.endings_in(trigger.body):
            return True
    after = seen.free.supposing_gone(sorts)
    answers = [ending for ending in model.endings if named in pieces_named(_needs(survey, ending))]
    if any(ending.cases is not None and as_list(after.guess(ending.cases, {})).item for ending in answers):
        return True
    after.begin(with_setup=False)
    after.announce(model.built_in["removed"], (sorts,))
    after.settle()
    left = [ending for ending in model.endings if ending in after.reached]
    timed = any(part[0] == "end" for part in through_procedures(model.play.code if model.play else ()))
    return bool(sorts & after.made) or timed or any(end.result != "defeat" or end in answers for end in left)


def at_once(seen: Outlook) -> Iterator[Diagnostic]:
    """Two endings that one event or one block brings about, where one is won and the other lost."""
    survey, free = seen.survey, seen.free
    endings = [end for end in survey.model.endings[:_MOST_ENDINGS] if survey.owns(end.span) and seen.is_possible(end)]
    moments = {trigger.node.name.text: trigger for trigger in survey.model.triggers if is_ending(trigger)}
    free.budget = Budget(QUESTION_STEPS)
    with suppress(GaveUp):
        for first, second in itertools.combinations(endings, 2):
            if not _disagree(first, second):
                continue
            one_way, other_way = moments.get(first.name), moments.get(second.name)
            cause: Span | None = None
            if one_way and other_way and one_way.event is other_way.event:
                read = [_subjects(way.clause.condition) for way in (one_way, other_way)]
                plain = not (first.node.query or second.node.query) and all(read) and read[0].isdisjoint(read[1])
                cause = one_way.span if plain and fire_together(free, one_way, other_way) else None
            elif ir.is_op(first.cases, "if") and ir.is_op(second.cases, "if"):
                cause = _common_cause(seen, first, second)
            if cause:
                yield Diagnostic(
                    "note",
                    "endings-at-once",
                    f"{first.name} and {second.name} may come about at the same moment",
                    second.span,
                    f"Both would count, and the result would be called {first.name}, which is declared first."
                    "\nFor another outcome, make their conditions exclude each other and add an ending for both.",
                    (Related("this can bring about both", cause),),
                )


def _subjects(condition: ir.Expr) -> set[object]:
    """The variables and values that a condition reads. Two that share none can hardly exclude each other."""
    return {part[1] for part in through_values(condition) if part[0] in ("variable", "entry", "call")}


def _disagree(first: Ending, second: Ending) -> bool:
    """Goals that several players may each meet are no clash, unless they are about pieces being gone."""
    outcomes = [spoken(ending.node.outcome.span).split(" scoring")[0] for ending in (first, second)]
    rivals = all(ending.cases is not None for ending in (first, second))
    return outcomes[0] != outcomes[1] and (rivals or any(outcome.endswith("loses") for outcome in outcomes))


def _common_cause(seen: Outlook, first: Ending, second: Ending) -> Span | None:
    free = seen.free
    conditions = [ending.cases[1] for ending in (first, second)]
    if first.node.query or second.node.query or free.assume(ir.all_of(*conditions), True, {}) is None:
        return None
    victims = [_victims(free, condition) for condition in conditions]
    if all(victims):
        for (task, line), removed in free.removals.items():
            lines = [found for (other, _), found in free.removals.items() if other == task]
            several = len(lines) > 1 or (task, line) in free.sweeps
            if several and removed & victims[0] and any(found & victims[1] for found in lines):
                return line
        return None
    read = [_subjects(condition) for condition in conditions]
    for body in seen.survey.bodies if all(read) and read[0].isdisjoint(read[1]) else ():
        written = {part[1] for part in body.code if part[0] in WRITES}
        if written & read[0] and written & read[1] and body not in seen.survey.model.setups:
            return body.span
    return None


def _victims(free: Search, condition: ir.Expr) -> frozenset[Sort]:
    """The pieces whose loss a condition waits for, if that is all it does."""
    if ir.is_op(condition, "eq") and condition[2] == state.GONE and ir.is_op(condition[1], "field"):
        return free.world.pieces(free.guess(condition[1][2], {})) if condition[1][1] == state.STATUS else NOTHING
    if not ir.is_op(condition, "not") or not ir.is_op(condition[1], "some", "any"):
        return NOTHING
    test = condition[1]
    listed = test[1] if test[0] == "some" else ("collect", *test[1:], ir.local(test[1]))
    item = as_list(free.guess(listed, {})).item
    return item if isinstance(item, frozenset) and all(isinstance(sort, Sort) for sort in item) else NOTHING
