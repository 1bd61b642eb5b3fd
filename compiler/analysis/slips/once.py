"""A trigger that fires only once, and can be used up for nothing."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import Store, heading
from scnc.compiler.analysis.logic.changes import can_meet, reading, surely_undoes, terms_of
from scnc.compiler.analysis.logic.rules import Rules
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule, Step, Test
from scnc.compiler.analysis.logic.terms import parameters_in, unknowns_in
from scnc.compiler.analysis.slips import mending
from scnc.compiler.analysis.slips.paths import avoiding, for_anyone
from scnc.compiler.analysis.survey import spoken
from scnc.compiler.model import Trigger
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, Mend, Related, warning


def latch_of(rules: Rules, rule: Rule) -> Step | None:
    """The step that makes a trigger a `once` by hand: it sets a variable that bars the way for good."""
    for step in rule.steps:
        if step.write and isinstance(step.write.cell, ir.Var) and ir.is_constant(step.write.value):
            for term in step.conditions:
                if surely_undoes(rules, step.write, term):
                    others = (other for _, other, _ in rules.writers(step.write.store))
                    if not any(can_meet(rules, other, for_anyone(rules, term)) for other in others):
                        return step
    return None


def wasted(rules: Rules) -> Iterator[Diagnostic]:
    for trigger, rule in rules.triggers:
        if not isinstance(trigger.node, syntax.Trigger) or not rule.is_whole:
            continue
        latch = None if trigger.once else latch_of(rules, rule)
        if (trigger.once or latch) and (test := _late_test(rules, trigger, rule, latch)):
            line = mending.statement_at(rules.survey, test.line)
            span = line.condition.span if isinstance(line, syntax.If) else heading(test.line)
            what, spent = ("trigger", Related("this uses it up", latch.line)) if latch else ("`once`", None)
            cure = _moving_up(trigger.node, line) if isinstance(line, syntax.If) and not latch else None
            yield warning(
                "once-wasted",
                f"This {what} is used up the first time that it fires, even if this test then fails",
                span,
                f"Move the test in front of the block: once when {spoken(trigger.span)} if ... {{",
                [spent or Related("it fires only once", trigger.span)],
                cure,
            )


def _late_test(rules: Rules, trigger: Trigger, rule: Rule, latch: Step | None) -> Test | None:
    """A test that can leave the one firing with nothing to show, or without the ending that it alone leads to."""
    spent = latch.tests if latch else rule.tests
    given = [test.term for test in spent if test.is_written]
    outcomes = [step for step in rule.outcomes if step is not latch]
    endings = [step for step in outcomes if step.ending and _is_only_way(rules, rule, step)]
    if latch and latch.write and _is_read_elsewhere(rules, rule, latch.write.store):
        outcomes = []  # To set the variable is then an outcome in itself.
    for steps, must_be_personal in ((outcomes, _has_one_moment(given)), (endings, True)):
        ways = [[test for test in _tests_of(step) if test not in spent and _is_known(rules, test)] for step in steps]
        ways = [[test for test in way if not must_be_personal or _is_personal(rules, test)] for way in ways]
        if ways and can_hold([*given, *avoiding(rules.model, ([test.term for test in way] for way in ways))]):
            return None if _happens_once(rules, trigger, given) else ways[0][0]
    return None


def _tests_of(step: Step) -> list[Test]:
    """On the way to an ending, a loop is a test that its list has something in it."""
    searches = (Test(ir.Lt(ir.Number(0), ir.Len(source)), step.line) for source in step.loops if step.ending)
    return [*step.tests, *searches]


def _is_known(rules: Rules, test: Test) -> bool:
    """Whether the header could have made the test. One try at a roll is as it should be."""
    return test.is_written and not unknowns_in(test.term) and rules.survey.owns(test.line)


def _is_personal(rules: Rules, test: Test) -> bool:
    """Whether a test is about who or what set the trigger off."""
    return bool(parameters_in(test.term)) or rules.model.built_in.active in reading(rules, test.term).stores


def _has_one_moment(given: list[ir.Expr]) -> bool:
    """With `if turn == 5` it would not fire later in any case."""
    return any(isinstance(term, ir.Eq) and isinstance(term.right, ir.Number) for term in given)


def _happens_once(rules: Rules, trigger: Trigger, given: list[ir.Expr]) -> bool:
    is_named = any(isinstance(term, ir.Eq) and term.left == ir.Local(0) for term in given)
    return trigger.event is rules.model.built_in.removed and is_named


def _is_only_way(rules: Rules, rule: Rule, step: Step) -> bool:
    return not any(other.ending is step.ending for each in rules.own if each is not rule for other in each.steps)


def _is_read_elsewhere(rules: Rules, rule: Rule, store: Store) -> bool:
    others = (term for other in rules.own if other is not rule for term in terms_of(other))
    amendments = (clause.condition for value in rules.model.values for clause in value.clauses)
    return store in reading(rules, *others, *amendments).stores


def _moving_up(node: syntax.Trigger, branch: syntax.If) -> Mend | None:
    if branch not in node.body or branch.otherwise or not branch.then:
        return None
    if not mending.names_in(branch.condition).isdisjoint(mending.names_given(node)):
        return None
    title = "Move the test in front of the block"
    doing = [line for line in node.body if line is not branch and not isinstance(line, syntax.Say | syntax.Let)]
    match branch.then:
        case [syntax.Jump(word="finish")] if all(line.span.start > branch.span.start for line in doing):
            test = mending.as_denied(branch.condition)
            return mending.mend(title, mending.adding_test(node, test), mending.removal(branch.span))
    if doing:
        return None
    return mending.mend(title, mending.adding_test(node, mending.as_term(branch.condition)), mending.unwrapping(branch))
