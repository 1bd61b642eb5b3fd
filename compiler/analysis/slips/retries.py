"""An action that uses nothing up, so that its roll can be tried, or its points or pieces taken, without end."""

import itertools
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.logic.changes import accumulates, can_undo, direction, reading
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule, Source, Step
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.paths import avoiding, consequences, for_anyone, shares_parameters
from scnc.compiler.analysis.slips.periods import only_line, period_for
from scnc.compiler.model import Action, Trigger, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.runtime.stored.instructions import Part


def unlimited(inquiry: Inquiry) -> Iterator[Diagnostic]:
    model = inquiry.model
    limited = {role.action for quota in model.usage.quotas for role in quota.roles}
    for action, rule in inquiry.actions:
        offers = [one for one in model.offers if action in one.actions and not one.once and not one.one_order_for]
        if action in limited or not offers or not inquiry.survey.owns(action.span):
            continue
        if not isinstance(action.node, syntax.Action) or not (prize := _prize(inquiry.rules, action, rule)):
            continue
        if _can_be_free(inquiry, action, rule, prize):
            is_a_roll = isinstance(prize.statement, ir.Dice)
            gain = "can go on rolling until it succeeds" if is_a_roll else "can take it again and again"
            period = period_for(model, action, action.label.text)
            line = only_line(1, period or "game", _own_piece(action, rule))
            yield warning(
                "no-limit",
                f"{action.name} uses nothing up, so a player {gain}",
                action.span,
                f"Give it a price with `spend`, or a limit:\n{line}",
                [Related("this allows any number", offers[0].span)],
                mending.mend(f"Write `{line}`", mending.line_before(action.node.body[0].span, line)),
            )


def _prize(rules: Rules, action: Action, rule: Rule) -> Step | None:
    """A roll on which something turns, or else a sure gain."""
    rolls = [step for step in rule.steps if isinstance(step.statement, ir.Dice)]
    for step in rule.changes if rolls else ():
        if any(rules.is_chancy(term) for term in (*step.conditions, *step.loops, *step.statement.children())):
            return rolls[0]
    is_said = words.EACH_PERIOD.search(action.label.text)
    for step in rule.changes:
        purse = step.write.store if step.write and direction(step.write) > 0 else None
        is_money = isinstance(purse, Variable) and words.MONEY.search(words.words_of(purse))
        if purse is rules.model.built_in.points or is_money or (is_said and purse):
            return step
        if isinstance(step.statement, ir.Create) and (is_said or _is_blind_to_pieces(rules, rule, step)):
            return step
    return None


def _is_blind_to_pieces(rules: Rules, rule: Rule, step: Step) -> bool:
    """Whether nothing that a step needs could notice one more piece."""
    read = reading(rules, *itertools.filterfalse(_asks_a_kind, step.conditions), *rule.domains.values())
    return not (read.has_whereabouts or read.has_everything or Part.MIX in read.parts)


def _asks_a_kind(term: ir.Expr) -> bool:
    return isinstance(term, ir.Eq) and isinstance(term.left, ir.Field) and term.left.field is ir.PieceField.KIND


def _can_be_free(inquiry: Inquiry, action: Action, rule: Rule, prize: Step) -> bool:
    """Whether there is a way through that leaves the action as legal as it was, and costs nothing."""
    rules, model = inquiry.rules, inquiry.model
    needs = [*prize.conditions, *(ir.In(ir.Local(slot), listed) for slot, listed in rule.domains.items())]
    needs += (part for one in action.parameters if one.movement for part in one.movement.parts.values())
    if not reading(rules, *prize.conditions).stores.isdisjoint(tally.variable for tally in model.usage.tallies):
        return False
    is_a_roll = isinstance(prize.statement, ir.Dice)
    costs = [step for step in rule.changes if _is_a_cost(rules, step, needs, None if is_a_roll else prize)]
    ways = [_certainty(rules, step) for step in costs]
    for other in consequences(rules, rule):
        is_sure = shares_parameters(rule, other)
        terms = needs if is_sure else [for_anyone(rules, term) for term in prize.conditions]
        if isinstance(other.owner, Trigger) and other.owner.instead and is_sure:
            return False
        causes = [
            step
            for step in rule.steps
            if isinstance(other.owner, Trigger) and other.owner.event in rules.events_of(step)
        ]
        if not other.is_whole or any(_is_a_cost(rules, step, terms, None) for step in other.changes):
            ways += [[]] if is_sure else [_certainty(rules, step) for step in causes]
    return can_hold([*prize.conditions, *_faces(rules, rule), *avoiding(model, ways)])


def _is_a_cost(rules: Rules, step: Step, needs: list[ir.Expr], prize: Step | None) -> bool:
    """Anything counts that cannot be done again to no effect, apart from the prize itself."""
    if any(can_undo(rules, step, term) for term in needs if step.write):
        return True
    if prize and step.line == prize.line:
        return False
    if step.write:
        return accumulates(step.write) and not (prize and step.write.store is rules.model.built_in.points)
    return not isinstance(step.statement, ir.Raise) or step.statement.event.node is None


def _certainty(rules: Rules, step: Step) -> list[ir.Expr]:
    """The conditions on which a step is done. A loop that chance fills may be empty."""
    chancy = [ir.Lt(ir.Number(0), ir.Len(source)) for source in step.loops if rules.is_chancy(source)]
    return [*step.conditions, *chancy]


def _faces(rules: Rules, rule: Rule) -> Iterator[ir.Expr]:
    """The least and the most that each total of dice can be."""
    for slot in {slot for step in rule.steps for term in step.conditions for slot in rules.behind(term)}:
        source, terms = rules.unknowns[slot]
        if source is Source.CHANCE and len(terms) == 2:
            yield from (ir.Not(ir.Lt(ir.Local(slot), terms[0])), ir.Not(ir.Lt(terms[1], ir.Local(slot))))


def _own_piece(action: Action, rule: Rule) -> str | None:
    """The parameter that is the piece which acts."""
    first = next(iter(action.parameters), None)
    if first is None or first.type.name != "piece":
        return None
    listed = rule.domains[first.slot]
    source = listed.source if isinstance(listed, ir.Collect) else listed
    return first.name if isinstance(source, ir.Roster) and source.controller == ir.Local(action.actor) else None
