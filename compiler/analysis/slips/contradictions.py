"""A condition whose own parts cannot hold together. The forecast finds most, but not those behind a value's name."""

from collections.abc import Iterator

from scnc.compiler import ir
from scnc.compiler.analysis.inspection import heading
from scnc.compiler.analysis.logic.solver import can_hold
from scnc.compiler.analysis.logic.steps import Rule
from scnc.compiler.analysis.slips import mending
from scnc.compiler.analysis.slips.inquiry import Inquiry
from scnc.compiler.model import Ending, Trigger
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Diagnostic, warning

_HELP = "Check its numbers and names. Perhaps an `and` should be an `or`."


def contradictions(inquiry: Inquiry) -> Iterator[Diagnostic]:
    for rule in inquiry.rules.own:
        if not inquiry.survey.owns(rule.span) or not inquiry.has_run(rule):
            continue
        if isinstance(rule.owner, Trigger | Ending) and _clash(rule.conditions):
            if isinstance(rule.owner.node, syntax.Ending):
                name = rule.owner.node.name
                yield warning(
                    "dead-ending", f"{name.text} can never come about: its condition never holds", name.span, _HELP
                )
            else:
                yield warning(
                    "dead-trigger", "This trigger can never fire: its condition never holds", rule.span, _HELP
                )
        else:
            yield from _in_the_block(inquiry, rule)


def _clash(terms: list[ir.Expr]) -> bool:
    """One that is plainly `no` has been switched off by a setting."""
    return len(terms) > 1 and not can_hold(terms)


def _in_the_block(inquiry: Inquiry, rule: Rule) -> Iterator[Diagnostic]:
    """A procedure's test may clash only for what one caller gives it, so those are left alone."""
    tests = dict.fromkeys(test for step in rule.steps for test in step.tests if test.is_written and not test.clause)
    for line in dict.fromkeys(test.line for test in tests):
        ways = (
            [test.term for test in step.tests if test.line == line] for step in rule.steps if line.contains(step.line)
        )
        first = next(ways, [])
        if _clash(first) and mending.declaration_of(inquiry.survey, line) is mending.declaration_of(
            inquiry.survey, rule.span
        ):
            yield warning("dead-condition", "This condition never holds", heading(line), _HELP)
