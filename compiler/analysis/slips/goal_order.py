"""Two goals that win in only one order, since the ending is tested at a moment and not as a state."""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.logic.changes import can_meet, cells_in
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule, Step, store_of
from scnc.compiler.analysis.logic.terms import is_closed, literals, mentions
from scnc.compiler.analysis.slips import mending
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.outcomes import SUBJECT, arriving, event_meets, step_meets, winners
from scnc.compiler.analysis.slips.paths import for_anyone, ticks
from scnc.compiler.analysis.survey import spoken
from scnc.compiler.model import Ending, Trigger, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Edit, Mend, warning
from scnc.dsl.source import Span


def states_as_events(inquiry: Inquiry) -> Iterator[Diagnostic]:
    built_in = inquiry.model.built_in
    for trigger, rule in inquiry.triggers:
        if trigger.event not in (built_in.step, built_in.stops, built_in.removed) and not trigger.event.node:
            continue
        for step in rule.changes:
            ending = _ending_behind(inquiry, rule, step)
            if (
                ending
                and ending.result == "victory"
                and any(_is_a_goal(inquiry, rule, step, t) for t in step.conditions)
            ):
                form, cure = _as_a_state(inquiry, trigger, rule, step, ending)
                yield warning(
                    "state-as-event",
                    f"{ending.name} is tested only at the moment when {spoken(trigger.span)}."
                    " If the rest comes true later, nobody wins",
                    trigger.span,
                    f"Write it as a state, which is tested all the time:\n{form}",
                    mend=cure,
                )
                break


def _ending_behind(inquiry: Inquiry, rule: Rule, step: Step) -> Ending | None:
    """The ending to which this is the only way. It may be by a flag, which nothing else sets."""
    if step.ending:
        return step.ending if all(other is rule for other, _ in inquiry.ways_to(step.ending)) else None
    if not step.write or step.write.value != ir.YES or len(inquiry.rules.writers(step.write.store)) > 1:
        return None
    return next((ending for ending, _, way in inquiry.ways() if way.conditions == [step.write.cell]), None)


def _is_a_goal(inquiry: Inquiry, rule: Rule, step: Step, term: ir.Expr) -> bool:
    """Whether a test is made true in play, at some other moment than this, and no ending covers that order."""
    tests = list(literals(term))
    if not any(_is_achieved(inquiry, rule, test) for test in tests) or event_meets(
        inquiry, rule, step.conditions, term
    ):
        return False
    assert isinstance(rule.owner, Trigger)
    for trigger, other in inquiry.triggers:
        is_alongside = trigger.event is rule.owner.event and inquiry.can_happen(
            rule, [*rule.conditions, *other.conditions]
        )
        if is_alongside and any(step_meets(inquiry, other, change, term) for change in other.changes):
            return False
    for raiser in inquiry.rules.own if rule.owner.event.node else ():
        raises_it = any(rule.owner.event in inquiry.rules.events_of(one) for one in raiser.steps)
        if raises_it and any(step_meets(inquiry, raiser, change, term) for change in raiser.changes):
            return False
    outcome = step.ending and winners(inquiry.model, step.ending)
    others = (
        way
        for ending, way, _ in inquiry.ways()
        if ending is not step.ending and winners(inquiry.model, ending) == outcome
    )
    return not any(way.tests and event_meets(inquiry, way, way.conditions, term) for way in others)


def _is_achieved(inquiry: Inquiry, rule: Rule, test: ir.Expr) -> bool:
    """A flag that is set, a count that is reached, a piece that is slain or that gets somewhere."""
    rules = inquiry.rules
    assert isinstance(rule.owner, Trigger)
    if is_closed(test) and (inquiry.dwindling(test) or arriving(test)):
        return rule.owner.event.node is None or not isinstance(test, ir.Exists | ir.Not | ir.Lt)
    stores = {store_of(cell) for cell in cells_in(test)}
    goals = [store for store in stores if isinstance(store, Variable) and store.role != "named piece"]
    if len(goals) != 1 or isinstance(test, ir.Exists) or ticks(inquiry.model, goals[0]):
        return False
    first = test
    for cell in cells_in(test):
        if store_of(cell) is goals[0]:
            first = rules.normaliser.replacing(first, cell, goals[0].initial)
    is_about_it = any(cell == SUBJECT for cell in test.children()) or (mentions(test, SUBJECT) and first != ir.NO)
    if is_about_it or can_hold([first]) or any(one.stored is goals[0] for one in inquiry.model.usage.lasting):
        return False
    anyones = for_anyone(rules, test)
    return any(can_meet(rules, step, anyones) for _, step, _ in rules.writers(goals[0]))


def _as_a_state(inquiry: Inquiry, trigger: Trigger, rule: Rule, step: Step, ending: Ending) -> tuple[str, Mend | None]:
    """The declaration to show, and the edits that make it so, if all of it can be written."""
    node, tests = trigger.node, _tests_as_written(inquiry, trigger, step)
    assert node.happening is not None
    words = [word.text for word in node.happening.subject]
    name = words[2] if len(words) == 3 else "unit"
    used = {word for part in (*(tests or ()), ending.node.outcome) for word in mending.names_in(part)}
    rest = " and ".join(map(mending.as_term, tests)) if tests else "..."
    state = _state_after(inquiry, node.happening)
    if name in used and state.startswith("any("):
        form = f"for {name} in {state[4:-1]} where {rest}"
    else:
        form = f"if {state} and {rest}"
        used &= {name, "space", "origin", *mending.names_given(node)}
        if used or state.startswith("no("):
            tests = None
    shown = f'ending {ending.name} "..." {form}: {spoken(ending.node.outcome.span)}'
    if not tests or state == "..." or used & {"space", "origin", *mending.names_given(node)} or step.ending is None:
        return shown, None
    target = ending.node
    between = Span(target.span.source, target.label.span.end, target.outcome.span.start)
    edits = [Edit(between, f" {form}: ")]
    if isinstance(node, syntax.Trigger):
        if rule.changes != [step] or target.parameters:
            return shown, None
        edits.append(mending.removal(node.span))
    return shown, mending.mend("Write the ending as a state", *edits)


def _tests_as_written(inquiry: Inquiry, trigger: Trigger, step: Step) -> list[syntax.Expr] | None:
    """The `if` of the header and those around a step, unless it has other tests too."""
    node = trigger.node
    around = mending.ancestry(inquiry.survey, step.line) if node.span.contains(step.line) else []
    branches = [
        one for one, inner in zip(around, around[1:], strict=False) if isinstance(one, syntax.If) and inner in one.then
    ]
    lines = {test.line for test in step.tests if test.is_written and test.clause is None}
    if node.condition.unless or lines != {branch.span for branch in branches} or step.loops:
        return None
    return [*filter(None, [node.condition.when]), *(branch.condition for branch in branches)]


def _state_after(inquiry: Inquiry, happening: syntax.Happening) -> str:
    """The condition that holds once something has happened."""
    words = [word.text for word in happening.subject]
    names_one_piece = len(words) == 1  # Or else it has an article and a kind.
    if happening.object is None:
        return "..."
    place = mending.written(happening.object)
    if happening.verb == "is" and place == "removed":
        return f"{words[0]} is gone" if names_one_piece else f"no({words[1]})"
    if happening.verb not in ("enters", "stops in"):
        return "..."
    if not names_one_piece:
        return f"any({words[1]} at {place})"
    kind = inquiry.model.type_of.get(happening.object, types.SPACE)
    is_an_area = kind.is_list or kind in (types.REGION, types.TERRAIN)
    return f"{words[0]} in {place}" if is_an_area else f"{words[0]} == {place}"
