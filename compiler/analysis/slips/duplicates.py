"""A modifier or a trigger that says again what another has said, so that it counts twice."""

from collections.abc import Iterator

from scnc.compiler import ir, types
from scnc.compiler.analysis.inspection import code_in, heading, through, through_values, values_called
from scnc.compiler.analysis.logic.changes import accumulates, gain
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import implies
from scnc.compiler.analysis.logic.steps import Rule, Step
from scnc.compiler.analysis.logic.terms import conjunction, unknowns_in
from scnc.compiler.analysis.slips import mending, words
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.analysis.slips.paths import routine_of
from scnc.compiler.model import Action, Clause, Effect, Routine, Trigger, Value, Variable
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Related, warning
from scnc.dsl.source import Span

_MOST_MODIFIERS = 60


def counted_twice(rules: Rules) -> Iterator[Diagnostic]:
    for value in rules.model.values:
        modifiers = [one for one in value.clauses if one.effect in (Effect.ADD, Effect.TIMES)][:_MOST_MODIFIERS]
        for place, clause in enumerate(modifiers):
            if rules.survey.owns(clause.span) and not words.EXTRA.search(clause.label.text):
                found = (_repeating(rules, value, clause, earlier) for earlier in modifiers[:place])
                yield from sorted(filter(None, found), key=lambda one: one.severity == "note")[:1]
    for trigger, rule in rules.triggers:
        if not trigger.instead and not words.EXTRA.search(trigger.label.text):
            yield from _repeated_effects(rules, trigger, rule)
    yield from _second_clocks(rules)


def _cases(rules: Rules, clause: Clause) -> list[ir.Expr]:
    """The conditions on any of which a modifier applies."""
    condition = rules.normaliser.term(clause.condition, {})
    return [condition, *ir.disjuncts(condition)]


def _are_equivalent(first: ir.Expr, second: ir.Expr) -> bool:
    return first == second or (implies([first], second) and implies([second], first))


def _repeating(rules: Rules, value: Value, clause: Clause, earlier: Clause) -> Diagnostic | None:
    is_own = rules.survey.owns(earlier.span)
    if earlier.effect is not clause.effect or earlier.waivers or clause.waivers or value.type.is_list:
        return None
    amount, other = (rules.normaliser.term(one.amount, {}) for one in (clause, earlier))
    is_same_way = isinstance(amount, ir.Number) and isinstance(other, ir.Number) and amount.value * other.value > 0
    if amount != other and (is_own or not is_same_way):
        return None
    ours, theirs = _cases(rules, clause), _cases(rules, earlier)
    rules.budget.spend(20 * len(ours) * len(theirs))
    if ours[0] == ir.YES and ir.is_constant(amount) and clause.label.text != earlier.label.text:
        return None
    if not any(_are_equivalent(one, another) for one in ours for another in theirs):
        return None
    related = (Related("this applies too", heading(earlier.span)),)
    span = heading(clause.span)
    if amount != other:
        help = f'To use yours in its place, write: waive "{earlier.label.text}"'
        message = f"Is this meant to add to the rule set's own modifier of {value.name}, for the same case?"
        return Diagnostic("note", "counts-twice", message, span, help, related)
    is_needless = implies(ours[:1], theirs[0])
    return warning(
        "counts-twice",
        f"{'Another line' if is_own else 'The rule set'} makes this change to {value.name} already, so it counts twice",
        span,
        "Remove this line. If it is meant to count twice, say `extra` in its label.",
        related,
        mending.mend("Remove this modifier", mending.removal(clause.span)) if is_needless and not clause.name else None,
    )


def in_a_table(inquiry: Inquiry) -> Iterator[Diagnostic]:
    """A modifier for a terrain whose figure the rule set reads off a chart."""
    rules = inquiry.rules
    for value in inquiry.model.values:
        modifiers = [one for one in value.clauses if one.effect is Effect.ADD and not one.waivers]
        theirs = [one for one in modifiers if not rules.survey.owns(one.span) and one.condition == ir.YES]
        for clause in modifiers if theirs else ():
            if not rules.survey.owns(clause.span) or words.EXTRA.search(clause.label.text):
                continue
            amount = rules.normaliser.term(clause.amount, {})
            terrains = [
                case.right
                for case in _cases(rules, clause)
                if isinstance(case, ir.Eq) and isinstance(case.left, ir.Terrain)
            ]
            cells = (cell for other in theirs for terrain in terrains for cell in _cells_read(other, terrain))
            for cell in cells if isinstance(amount, ir.Number) else ():
                if inquiry.free.evaluate(cell, {}) == inquiry.free.evaluate(amount, {}):
                    yield warning(
                        "counts-twice",
                        f"{cell.function.name} makes this change to {value.name} already, so it counts twice",
                        heading(clause.span),
                        "Remove this line. If it is meant to count twice, say `extra` in its label.",
                        [Related("the table", cell.function.span)],
                    )
                    break


def _cells_read(clause: Clause, terrain: ir.Expr) -> list[ir.Call]:
    """For one terrain, the cell of each table whose other keys a modifier names."""
    named = {part.member.type: part for part in ir.walk(clause.amount) if isinstance(part, ir.Named)}
    keys = {**named, types.TERRAIN: terrain}
    tables = (one for one in values_called(through_values(clause.amount)) if one.rows is not None)
    fitting = (table for table in tables if {types.TERRAIN} <= {kind for _, kind in table.parameters} <= keys.keys())
    return [ir.Call(table, tuple(keys[kind] for _, kind in table.parameters)) for table in fitting]


def _repeated_effects(rules: Rules, trigger: Trigger, rule: Rule) -> Iterator[Diagnostic]:
    steps = [step for step in rule.changes if _adds_up(step)]
    if not steps:
        return
    earlier: list[Trigger | Action] = [*trigger.event.triggers[: trigger.event.triggers.index(trigger)]]
    earlier += (action for action in rules.model.actions if action.done is trigger.event)
    for owner in earlier[-_MOST_MODIFIERS:]:
        is_other_reason = rules.survey.owns(owner.span) and owner.label.text != trigger.label.text
        if isinstance(owner, Trigger) and (owner.instead or owner.once != trigger.once or owner.clause.waivers):
            continue
        other = rules.of(owner)
        rules.budget.spend(len(steps) * len(other.steps))
        for step in steps:
            for twin in other.changes:
                theirs = twin.conditions[len(other.tests) :] if isinstance(owner, Action) else twin.conditions
                if is_other_reason and not theirs:
                    continue  # Two incomes may well be equal.
                if twin.write == step.write and _are_equivalent(conjunction(step.conditions), conjunction(theirs)):
                    yield warning(
                        "counts-twice",
                        "Another rule does this already, on the same conditions, so it is done twice",
                        step.line,
                        "Remove this line. If it is meant to count twice, say `extra` in the trigger's label.",
                        [Related("done here too", twin.line)],
                    )
                    return


def _adds_up(step: Step) -> bool:
    return step.write is not None and accumulates(step.write) and not unknowns_in(step.statement) and not step.loops


def _second_clocks(rules: Rules) -> Iterator[Diagnostic]:
    """The scenario counts the turns in a variable that its rule set counts them in."""
    for rule in rules.own:
        for step in rule.changes:
            clock = step.write.store if step.write and not step.conditions else None
            if not isinstance(clock, Variable) or rules.survey.owns(clock.span) or not rules.survey.owns(step.line):
                continue
            assert step.write is not None
            if clock.keys or gain(step.write) != ir.Number(1) or not _is_in_the_order_of_play(rules, rule):
                continue
            for routine in _routines_played(rules):
                twins = (one for one in rules.of(routine).changes if one.write == step.write and not one.conditions)
                if twin := next((one for one in twins if not rules.survey.owns(one.line)), None):
                    message = f"{routine.name} adds 1 to {clock.name} already, so it goes up twice"
                    cure = mending.mend("Remove this line", mending.removal(_with_its_trigger(rule, step.line)))
                    yield warning(
                        "counts-twice", message, step.line, "Remove this line.", [Related("here", twin.line)], cure
                    )
                    return


def _is_in_the_order_of_play(rules: Rules, rule: Rule) -> bool:
    if isinstance(rule.owner, Trigger):
        return not rule.owner.once and routine_of(rules.model, rule.owner.event) is not None
    return not isinstance(rule.owner, Action)


def _routines_played(rules: Rules) -> list[Routine]:
    def run_by(node: ir.Node) -> list[Routine]:
        return [node.routine] if isinstance(node, ir.RunRoutine) else []

    nodes = through(code_in(rules.model.play), run_by, lambda routine: code_in(routine.body))
    return list(dict.fromkeys(routine for node in nodes for routine in run_by(node) if routine.role != "procedure"))


def _with_its_trigger(rule: Rule, line: Span) -> Span:
    """A trigger goes with its only line."""
    node = rule.owner.node if isinstance(rule.owner, Trigger) else None
    is_alone = isinstance(node, syntax.Trigger) and [statement.span for statement in node.body] == [line]
    return node.span if node and is_alone else line
