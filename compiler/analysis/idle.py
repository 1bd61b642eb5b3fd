"""What is declared for play and never gets its turn: actions, duties, arrivals, and the later steps of pieces."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.domain import ABSENT, PieceClass, one
from scnc.compiler.analysis.forecast.evaluator import frame_of
from scnc.compiler.analysis.forecast.interpreter import Interpreter
from scnc.compiler.analysis.forecast.record import Landing, Task
from scnc.compiler.analysis.forecast.sequels import body_of
from scnc.compiler.analysis.inspection import REFUSALS, code_in, stores_read, through_values
from scnc.compiler.analysis.outlook import Outlook
from scnc.compiler.analysis.shortfalls import shortfall
from scnc.compiler.analysis.survey import abridged
from scnc.compiler.model import Action, Attribute, Body, Clause, Effect
from scnc.compiler.modifiers import applies
from scnc.dsl.diagnostics import Diagnostic, Related, either, warning
from scnc.dsl.source import Span


def faults(seen: Outlook) -> Iterator[Diagnostic]:
    if seen.review is None:
        return
    with seen.questioning():
        judge = seen.review.at_any_time(seen.free.budget)
        yield from list(_lost_arrivals(seen, judge)) or _dead_actions(seen, judge)
        yield from _unmet_duties(seen, judge)
        yield from _untaken_steps(seen)


def _dead_actions(seen: Outlook, judge: Interpreter) -> Iterator[Diagnostic]:
    """A rule set's action may well have no use in a scenario, unless that has rules of its own about it."""
    survey = seen.survey
    for action in survey.model.actions:
        if action not in judge.tasks or action in seen.record.reached:
            continue
        refusals = [clause for clause in action.clauses if clause.effect in REFUSALS]
        read = stores_read(through_values([clause.condition for clause in refusals]))
        if not read.isdisjoint(survey.never_set):
            continue
        rule = next((clause for clause in refusals if _always_refuses(judge, action, clause)), None)
        places = [span for span in (rule and rule.span, action.span) if span and survey.owns(span)]
        if not places:
            continue
        message, help = f"No player can ever {action.name}", "Check that it has something to act on, and its rules."
        if rule and (short := shortfall(seen.record, rule.condition, wanted=False)):
            message, help = f"{message}: {short}", short.help
        elif rule:
            message, help = f"{message}: this rule always refuses it", "Check its numbers and names."
        yield warning("dead-action", message, places[0], help, [Related("the action", span) for span in places[1:]])


def _always_refuses(judge: Interpreter, action: Action, clause: Clause) -> bool:
    judge.world.suppose(judge.moments.get(action, {}))
    is_refused = _never(judge, action, ir.negate(applies(clause)))
    judge.world.suppose({})
    return is_refused


def _never(judge: Interpreter, action: Action, condition: ir.Expr) -> bool:
    frame = frame_of(judge.world.everything(kind) for _, kind in action.signature)
    return all(frame.values()) and judge.assume(condition, True, frame) is None


def _unmet_duties(seen: Outlook, judge: Interpreter) -> Iterator[Diagnostic]:
    """A duty binds only while a legal action would meet it, so one that none can meet is silently lost."""
    offered = {action for offer in seen.survey.model.offers for action in offer.actions}
    for action in seen.survey.model.actions:
        for duty in action.clauses:
            if duty.effect not in (Effect.OBLIGE, Effect.DUTY) or not seen.survey.owns(duty.span):
                continue
            if _never(judge, action, duty.condition):
                continue  # That is a dead condition.
            if action not in seen.record.reached:
                if seen.survey.owns(action.span):
                    continue  # The action itself is reported.
                why = f"no player {'can ever' if action in offered else 'is ever allowed to'} {action.name}"
            elif judge.legal_choice(action, {}, duty.condition, deeply=False) is None:
                why = f"those whom it binds can never {action.name}"
            elif duty.effect is Effect.OBLIGE and duty.amount != ir.YES and not _may_attain(judge, action, duty):
                why = f"no legal {action.name} does what it asks"
            else:
                continue
            help = "It binds only while a legal action would meet it. Check its condition, and what forbids the action."
            yield warning("dead-duty", f"This duty can never be met: {why}", duty.span, help)


def _may_attain(judge: Interpreter, action: Action, duty: Clause) -> bool:
    frame = judge.legal_choice(action, {}, duty.condition, duty.amount, deeply=False)
    return frame is not None and all(judge.may_arrive(parameter, frame) for parameter in action.parameters)


def _arrivals(seen: Outlook) -> Iterator[tuple[PieceClass, Span]]:
    """The pieces that wait in reserve for a later turn, each with the line that says so."""
    compared = stores_read(side for sides in seen.record.figures for side in sides)
    numbers = [store for store in compared if isinstance(store, Attribute)]
    rows = {row.kind.index: row for row in seen.survey.model.box.order_of_battle.values()}
    for piece in sorted(seen.free.world.pieces()):
        if row := rows.get(piece.kind):
            if row.due and not row.bag:
                yield piece, row.span
        elif piece.waiting_at and any(_is_given(seen.free, piece, number) for number in numbers):
            yield piece, piece.waiting_at


def _is_given(forecast: Interpreter, piece: PieceClass, number: Attribute) -> bool:
    return forecast.evaluate(number.initial, {}) != forecast.world.cells.get(number, {}).get(piece, ABSENT) != ABSENT


def _lost_arrivals(seen: Outlook, judge: Interpreter) -> Iterator[Diagnostic]:
    for piece, line in _arrivals(seen):
        if not seen.survey.owns(line) or piece not in seen.record.made:
            continue
        tasks = [landing.task for landing in seen.record.landings if _brings_on(seen, landing, piece)]
        if any(not isinstance(task, Action) or _may_bring_on(judge, task, piece) for task in dict.fromkeys(tasks)):
            continue
        who = piece.name or seen.free.kinds[piece.kind].name
        timely = (landing for landing in seen.free.record.landings if _brings_on(seen, landing, piece))
        if any(timely) and not tasks:
            why, help = "the game is over before it is due", "Bring it on earlier, or play more turns."
        elif any(_takes_from_reserve(action) for _, action in seen.record.offered):
            why, help = "it has nowhere to enter", "Name a space where it may stand, and that no rule keeps it out of."
        elif any(isinstance(landing.task, Action) for landing in seen.record.landings):
            why, help = "no rule brings it on", "Add one that does, or `use reinforcements`."
        else:
            continue  # Nothing moves at all, so the rules are yet to be written.
        yield warning("dead-arrival", f"{who} can never arrive: {why}", line, help)


def _brings_on(seen: Outlook, landing: Landing, piece: PieceClass) -> bool:
    """A march, or a rule set's retreat, moves only what is on the map already."""
    if piece not in landing.pieces or not landing.is_a_move:
        return piece in landing.pieces
    if isinstance(landing.task, Action):
        return _takes_from_reserve(landing.task)
    return isinstance(landing.task, Body) and seen.survey.owns(landing.task.span)


def _takes_from_reserve(action: Action) -> bool:
    offered = through_values([parameter.domain for parameter in action.parameters])
    return any(isinstance(node, ir.Roster) and node.status is ir.Status.RESERVE for node in offered)


def _may_bring_on(judge: Interpreter, action: Action, piece: PieceClass) -> bool:
    code = list(ir.statements(code_in(body_of(action))))
    copies: dict[ir.Expr, ir.Expr] = {ir.Local(line.slot): line.value for line in code if isinstance(line, ir.Let)}
    landed = [copies.get(line.piece, line.piece) for line in code if isinstance(line, ir.Put | ir.Travel)]
    slots = [parameter.slot for parameter in action.parameters if ir.Local(parameter.slot) in landed]
    return len(slots) != len(set(landed)) or any(judge.legal_choice(action, {slot: one(piece)}) for slot in slots)


def _removes(seen: Outlook, task: Task | None) -> bool:
    """A shuffle takes pieces away too, but only to make them anew."""
    code = ir.statements(code_in(None if task is None else body_of(task)))
    return any(isinstance(line, ir.Raise) and line.event is seen.survey.model.built_in.removed for line in code)


def _untaken_steps(seen: Outlook) -> Iterator[Diagnostic]:
    """Those of pieces that are lost whole. A scenario in which nothing is lost at all may have no combat yet."""
    forecast = seen.free
    removals = forecast.record.removals.items()
    removed = {piece.kind for site, pieces in removals if _removes(seen, site.task) for piece in pieces}
    for family in seen.survey.model.families:
        lost = forecast.world.cells.get(family.steps_lost, {}) if family.steps_lost else {}
        changing = {piece.kind for piece in forecast.world.pieces() if lost.get(piece) not in (one(0), None)}
        kinds = [kind for kind in family.kinds if kind.details.get("steps", 1) > 1 and seen.survey.owns(kind.span)]
        if fixed := [kind for kind in kinds if kind.index in removed - changing]:
            names = either(abridged([kind.label.text or kind.name for kind in fixed], 4), "or")
            help = "Write `reduce` where a piece is hit, in place of `remove`, or give it only one value in each cell."
            yield warning("dead-step", f"Nothing can take a {family.step_word} from {names}", fixed[0].span, help)
