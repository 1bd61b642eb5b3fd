"""Two endings with different outcomes that can come about at one moment."""

import itertools
from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.forecast.world import Pieces
from scnc.compiler.analysis.logic.changes import cells_in, reading
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import conjunction, is_closed
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import SUBJECT, event_meets, step_meets, winners
from scnc.compiler.analysis.survey import spoken
from scnc.compiler.model import Action, Ending, Model, Trigger
from scnc.dsl.diagnostics import Diagnostic, Related
from scnc.dsl.source import Span

_MOST_ENDINGS = 30
_Way = tuple[Rule, Step]


def at_once(inquiry: Inquiry) -> Iterator[Diagnostic]:
    endings = [end for end in inquiry.model.endings[:_MOST_ENDINGS] if inquiry.survey.owns(end.span)]
    endings = [end for end in endings if inquiry.seen.is_possible(end) and not end.node.query]
    for first, second in itertools.combinations(endings, 2):
        if not _disagree(inquiry.model, first, second):
            continue
        pairs = itertools.product(inquiry.ways_to(first), inquiry.ways_to(second))
        if cause := next(filter(None, (_common_cause(inquiry, *pair) for pair in pairs)), None):
            yield Diagnostic(
                "note",
                "endings-at-once",
                f"Can {first.name} and {second.name} come about at the same moment?",
                second.span,
                f"Both would count, and the result would be called {first.name}, which is declared first."
                "\nFor another outcome, make their conditions exclude each other and add an ending for both.",
                (Related("this can bring about both", cause),),
            )


def _disagree(model: Model, first: Ending, second: Ending) -> bool:
    """Goals that whoever acts may meet are no clash."""
    one, other = winners(model, first), winners(model, second)
    if one is not None and other is not None:
        return one != other
    said, also_said = (spoken(ending.node.outcome.span).partition(" scoring")[0] for ending in (first, second))
    are_states = first.cases is not None and second.cases is not None
    return said != also_said and (are_states or said.endswith("loses") or also_said.endswith("loses"))


def _common_cause(inquiry: Inquiry, first: _Way, second: _Way) -> Span | None:
    if isinstance(first[0].owner, Ending):
        first, second = second, first
    (rule, step), (other, other_step) = first, second
    both = [*step.conditions, *other_step.conditions]
    if isinstance(other.owner, Ending):
        if not inquiry.can_happen(rule, both):
            return None
        state = conjunction(other.conditions)
        if isinstance(rule.owner, Ending):
            return _cause_of_states(inquiry, conjunction(rule.conditions), state)
        if not isinstance(rule.owner, Trigger | Action):
            return None
        if _meets(inquiry, rule, step.conditions, state):
            return rule.span
        return _common_removal(inquiry, _lost(inquiry, rule, step), inquiry.victims(state))
    if rule is other or not (isinstance(rule.owner, Trigger) and isinstance(other.owner, Trigger)):
        return None
    if rule.owner.event is not other.owner.event or rule.owner.instead or other.owner.instead:
        return None
    ours, theirs = set(step.conditions), set(other_step.conditions)
    if _share_a_subject(inquiry, conjunction(ours - theirs), conjunction(theirs - ours)):
        return None
    if inquiry.can_happen(rule, both):
        return rule.span
    lost, also_lost = _lost(inquiry, rule, step), _lost(inquiry, other, other_step)
    return _common_removal(inquiry, lost, also_lost) if lost.isdisjoint(also_lost) else None


def _lost(inquiry: Inquiry, rule: Rule, step: Step) -> Pieces:
    """The pieces whose removal is by itself enough for a step."""
    is_on_removal = isinstance(rule.owner, Trigger) and rule.owner.event is inquiry.model.built_in.removed
    if not is_on_removal or any(map(is_closed, step.conditions)):
        return frozenset()
    return inquiry.pieces(rule, step.conditions, SUBJECT)


def _meets(inquiry: Inquiry, rule: Rule, conditions: list[ir.Expr], state: ir.Expr) -> bool:
    """Whether a state can come true as a rule is run on these conditions."""
    steps = (step for step in rule.changes if can_hold([*conditions, *step.conditions]))
    return event_meets(inquiry, rule, conditions, state) or any(step_meets(inquiry, rule, one, state) for one in steps)


def _share_a_subject(inquiry: Inquiry, first: ir.Expr, second: ir.Expr) -> bool:
    """Two conditions that read nothing in common can hardly exclude each other in a way that the solver misses."""
    one, other = (reading(inquiry.rules, *filter(is_closed, ir.conjuncts(term))) for term in (first, second))
    return bool(one.stores & other.stores or (one.has_whereabouts and other.has_whereabouts))


def _cause_of_states(inquiry: Inquiry, first: ir.Expr, second: ir.Expr) -> Span | None:
    """A removal or a rule that can make both conditions true."""
    victims, other_victims = inquiry.victims(first), inquiry.victims(second)
    if victims and other_victims:
        return _common_removal(inquiry, victims, other_victims)
    are_entries = _are_two_entries(first, second)
    if _share_a_subject(inquiry, first, second) and not are_entries:
        return None
    for rule in inquiry.rules.own:
        if not isinstance(rule.owner, Trigger | Action) and any(_waits(step) for step in rule.steps):
            continue  # Endings are tested between its steps.
        for ours, theirs in ((first, second), (second, first)):
            steps = (step for step in rule.changes if step_meets(inquiry, rule, step, ours))
            # One step changes two entries only if it goes round the players.
            steps = (step for step in steps if not are_entries or _is_for_several(inquiry, step))
            if any(_meets(inquiry, rule, step.conditions, theirs) for step in steps):
                return rule.span
    return None


def _are_two_entries(first: ir.Expr, second: ir.Expr) -> bool:
    match cells_in(first), cells_in(second):
        case [ir.Entry() as one], [ir.Entry() as other]:
            return one != other
    return False


def _is_for_several(inquiry: Inquiry, step: Step) -> bool:
    return step.write is not None and bool(step.loops) and bool(inquiry.rules.behind(step.write.cell))


def _waits(step: Step) -> bool:
    return isinstance(step.statement, ir.Question | ir.RunRoutine)


def _common_removal(inquiry: Inquiry, victims: Pieces, other_victims: Pieces) -> Span | None:
    record = inquiry.free.record
    for site, removed in record.removals.items():
        by_same_task = [pieces for other, pieces in record.removals.items() if other.task == site.task]
        removes_several = len(by_same_task) > 1 or site in record.sweeps
        if removes_several and removed & victims and any(pieces & other_victims for pieces in by_same_task):
            return site.line
    return None
