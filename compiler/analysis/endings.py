"""Endings that miss a case, depend on the order of events, or come about together."""

import itertools
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.domain import BOTTOM, PieceClass, as_list, may_equal, one
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.inspection import (
    code_in,
    pieces_named,
    stores_read,
    stores_written,
    through_procedures,
    through_values,
    values_called,
)
from scnc.compiler.analysis.outlook import Outlook, is_among
from scnc.compiler.analysis.survey import Survey, endings_reached_by, is_ending, spoken
from scnc.compiler.analysis.triggers import fire_together
from scnc.compiler.model import Ending, Member, Trigger, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span

_MOST_ENDINGS = 30
_GONE = ir.StatusLiteral(ir.Status.GONE)


def _goal_in(survey: Survey, term: ir.Expr) -> Variable | None:
    """What is behind a test that starts false and is made true in play, such as a flag or a piece's death."""
    if isinstance(term, (ir.Var, ir.Entry)):
        flag = term.variable
        return flag if flag.role == "variable" and flag.initial == ir.NO and flag not in survey.never_set else None
    piece = _piece_gone(term) or _piece_arrived(term)
    return piece.variable if isinstance(piece, ir.Var) else None


def _piece_in(code: ir.Expr, field: ir.PieceField) -> ir.Expr | None:
    """The piece whose field this is, if it is that field."""
    return code.piece if isinstance(code, ir.Field) and code.field is field else None


def _piece_gone(test: ir.Expr) -> ir.Expr | None:
    if isinstance(test, ir.Eq) and test.right == _GONE:
        return _piece_in(test.left, ir.PieceField.STATUS)
    return None


def _piece_arrived(test: ir.Expr) -> ir.Expr | None:
    """The piece that a test wants in some fixed place."""
    if not isinstance(test, (ir.Eq, ir.InRegion)) or ir.slots_read(test):
        return None
    return _piece_in(test.left if isinstance(test, ir.Eq) else test.space, ir.PieceField.SPACE)


def _tests_before_endings(survey: Survey, trigger: Trigger) -> Iterator[tuple[ir.Expr, Ending]]:
    """Each test that a trigger makes on its way to an ending, with that ending."""
    yield from itertools.product(ir.conjuncts(trigger.clause.condition), survey.endings_in(trigger.body))
    for statement in code_in(trigger.body):
        if isinstance(statement, ir.When) and not statement.otherwise:
            yield from itertools.product(ir.conjuncts(statement.condition), endings_reached_by(statement.then))


def _is_only_way(survey: Survey, trigger: Trigger, ending: Ending) -> bool:
    others = (body for body in survey.own_bodies if body not in (trigger.body, ending.body))
    return ending.cases is None and not any(ending in survey.endings_in(body) for body in others)


def states_as_events(survey: Survey) -> Iterator[Diagnostic]:
    built_in = survey.model.built_in
    for trigger in survey.model.triggers:
        is_a_moment = trigger.event in (built_in.step, built_in.stops, built_in.removed) or trigger.event.node
        if trigger.body is None or not survey.owns(trigger.body.span) or not is_a_moment:
            continue
        for term, ending in _tests_before_endings(survey, trigger):
            goal = _goal_in(survey, term)
            if goal and ending.result == "victory" and _is_only_way(survey, trigger, ending):
                yield warning(
                    "state-as-event",
                    f"{ending.name} is tested only at the moment when {spoken(trigger.span)}."
                    f" If the part about {goal.name} comes true later, nobody wins",
                    trigger.span,
                    f"Write it as a state, which is tested all the time:\n{_state_form(survey, ending, trigger)}",
                )
                break


def _as_state(survey: Survey, happening: syntax.Happening) -> str:
    """The condition that holds once something has happened."""
    words = [word.text for word in happening.subject]
    names_one_piece = len(words) == 1  # Or else it has an article and a kind.
    place = happening.object.span.text if happening.object else "..."
    if happening.verb == "is" and place == "removed":
        return f"{words[0]} is gone" if names_one_piece else f"no({words[1]})"
    if happening.verb not in ("enters", "stops in"):
        return "..."
    if not names_one_piece:
        return f"any({words[1]} at {place})"
    is_region = any(member.name == place for member in survey.model.enums["Region"].members)
    return f"{words[0]} in {place}" if is_region else f"{words[0]} == {place}"


def _state_form(survey: Survey, ending: Ending, trigger: Trigger) -> str:
    node = trigger.node
    condition = node.condition.when
    if condition is None and isinstance(node, syntax.Trigger):
        condition = next((line.condition for line in node.body if isinstance(line, syntax.If)), None)
    rest = spoken(condition.span) if condition else "..."
    state = _as_state(survey, node.happening) if node.happening else "..."
    return f'ending {ending.name} "..." if {state} and {rest}: {spoken(ending.node.outcome.span)}'


def _pieces_needed(survey: Survey, ending: Ending) -> list[Member | Variable]:
    """The pieces that the conditions on the ways to an ending speak of."""
    ways = [trigger for trigger in survey.model.triggers if ending in survey.endings_in(trigger.body)]
    conditions = [] if ending.cases is None else [ending.cases]
    conditions += [way.clause.condition for way in ways]
    for way in filter(is_ending, ways):
        conditions += [statement.source for statement in code_in(way.body) if isinstance(statement, ir.For)]
    return pieces_named(conditions)


def open_questions(seen: Outlook) -> Iterator[Diagnostic]:
    survey, free = seen.survey, seen.free
    wins = [ending for ending in survey.model.endings[:_MOST_ENDINGS] if ending.result == "victory"]
    needed = {named: ending for ending in reversed(wins) for named in _pieces_needed(survey, ending)}
    asked: set[Ending] = set()
    with seen.questioning():
        for named, ending in needed.items():
            pieces = frozenset(filter(is_among([named]), free.world.pieces()))
            if ending in asked or not pieces or not survey.owns(ending.span):
                continue
            if (removal := _removal(free, pieces)) and not _ends_without(seen, named, pieces):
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


def _removal(free: Interpreter, pieces: Pieces) -> Span | None:
    """A line that removes such pieces, if all of them can be removed. The designer's own is preferred."""
    statuses = free.field_by_piece(ir.PieceField.STATUS, pieces).values()
    if not all(may_equal(status, one(ir.Status.GONE)) for status in statuses):
        return None
    lines = [site.line for site, removed in free.record.removals.items() if not removed.isdisjoint(pieces)]
    return min(lines, key=lambda line: not free.survey.owns(line), default=None)


def _ends_without(seen: Outlook, named: Member | Variable, pieces: Pieces) -> bool:
    """Whether, with these pieces gone, an ending could still name a winner or answer to their loss."""
    survey, model, built_in = seen.survey, seen.survey.model, seen.survey.model.built_in
    for trigger in model.triggers:
        needs_them_there = trigger.event in (built_in.step, built_in.stops, built_in.removed)
        if not needs_them_there and named in pieces_named(trigger.clause.condition) and survey.endings_in(trigger.body):
            return True
    after = seen.free.supposing_gone(pieces)
    answers = [ending for ending in model.endings if named in _pieces_needed(survey, ending)]
    if any(after.cases_of(ending) for ending in answers):
        return True
    after.begin(with_setup=False)
    after.announce(built_in.removed, (pieces,))
    after.stabilise()
    can_be_replaced = not pieces.isdisjoint(after.record.made)
    is_timed = any(isinstance(node, ir.End) for node in through_procedures(code_in(model.play)))
    left = [ending for ending in model.endings if ending in after.record.reached]
    return can_be_replaced or is_timed or any(ending.result != "defeat" or ending in answers for ending in left)


def at_once(seen: Outlook) -> Iterator[Diagnostic]:
    """Two endings that one event or one block brings about, where one is won and the other lost."""
    survey = seen.survey
    endings = [end for end in survey.model.endings[:_MOST_ENDINGS] if survey.owns(end.span) and seen.is_possible(end)]
    moments = {way.node.name.text: way for way in survey.model.triggers if isinstance(way.node, syntax.Ending)}
    with seen.questioning():
        for first, second in itertools.combinations(endings, 2):
            if first.node.query or second.node.query or not _disagree(first, second):
                continue
            cause: Span | None = None
            if first.name in moments and second.name in moments:
                cause = _common_event(seen.free, moments[first.name], moments[second.name])
            elif isinstance(first.cases, ir.If) and isinstance(second.cases, ir.If):
                cause = _common_cause(seen, first.cases.condition, second.cases.condition)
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


def _subjects(condition: ir.Expr) -> set[Variable | Value]:
    """The variables and values that a condition reads."""
    nodes = list(through_values(condition))
    variables = [store for store in stores_read(nodes) if isinstance(store, Variable)]
    return {*variables, *values_called(nodes)}


def _are_independent(first: ir.Expr, second: ir.Expr) -> bool:
    """Two conditions that share no subject can hardly exclude each other."""
    one_reads, other_reads = _subjects(first), _subjects(second)
    return bool(one_reads and other_reads) and one_reads.isdisjoint(other_reads)


def _disagree(first: Ending, second: Ending) -> bool:
    """Goals that several players may each meet are no clash, unless they are about pieces being gone."""
    one_outcome, other = (spoken(ending.node.outcome.span).partition(" scoring")[0] for ending in (first, second))
    are_rivals = first.cases is not None and second.cases is not None
    return one_outcome != other and (are_rivals or one_outcome.endswith("loses") or other.endswith("loses"))


def _common_event(free: Interpreter, first: Trigger, second: Trigger) -> Span | None:
    if first.event is not second.event or not _are_independent(first.clause.condition, second.clause.condition):
        return None
    return first.span if fire_together(free, first, second) else None


def _common_cause(seen: Outlook, first: ir.Expr, second: ir.Expr) -> Span | None:
    """A removal or a block that can make both conditions true."""
    free = seen.free
    if free.assume(ir.all_of(first, second), True, {}) is None:
        return None
    victims, other_victims = _victims(free, first), _victims(free, second)
    if victims and other_victims:
        return _common_removal(free, victims, other_victims)
    if not _are_independent(first, second):
        return None
    one_reads, other_reads = _subjects(first), _subjects(second)
    for body in seen.survey.model.bodies:
        written = stores_written(body.code)
        if written & one_reads and written & other_reads and body not in seen.survey.model.setups:
            return body.span
    return None


def _common_removal(free: Interpreter, victims: Pieces, other_victims: Pieces) -> Span | None:
    removals = free.record.removals
    for site, removed in removals.items():
        by_same_task = [pieces for other, pieces in removals.items() if other.task == site.task]
        removes_several = len(by_same_task) > 1 or site in free.record.sweeps
        if removes_several and removed & victims and any(pieces & other_victims for pieces in by_same_task):
            return site.line
    return None


def _victims(free: Interpreter, condition: ir.Expr) -> Pieces:
    """The pieces whose loss a condition waits for, if that is all it does."""
    if piece := _piece_gone(condition):
        return free.world.pieces(free.evaluate(piece, {}))
    if not isinstance(condition, ir.Not):
        return BOTTOM
    test = condition.operand
    if isinstance(test, ir.Some):
        return _pieces_in(free, test.source)
    if isinstance(test, ir.Exists):
        return _pieces_in(free, ir.Collect(test.slot, test.source, test.condition, ir.Local(test.slot)))
    return BOTTOM


def _pieces_in(free: Interpreter, listed: ir.Expr) -> Pieces:
    item = as_list(free.evaluate(listed, {})).item
    if isinstance(item, frozenset) and all(isinstance(each, PieceClass) for each in item):
        return free.world.pieces(item)
    return BOTTOM
