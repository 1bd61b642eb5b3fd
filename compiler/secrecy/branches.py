"""Finds where the point that play has come to depends on a secret. A sample keeps that point, and so can show it."""

import itertools
from collections.abc import Iterable, Iterator

from scnc.compiler import ir
from scnc.compiler.model import Attribute, Model, Offer
from scnc.compiler.secrecy.steps import Step, flattened
from scnc.compiler.secrecy.taint import Taint
from scnc.compiler.units import Procedure


def ambiguous_questions(taint: Taint) -> list[list[Step]]:
    """Questions that do not show which way a secret went, since play can come to one like them another way."""
    questions: dict[tuple[str, ...], list[Step]] = {}
    for step in taint.steps:
        # The one question with no text of its own is `activate`'s, which is put whatever a face-down piece may be.
        if isinstance(step.statement, ir.Question) and step.statement.offer.actions[0].node is not None:
            questions.setdefault(_look(step.statement.offer), []).append(step)
    many_ways = _reached_in_many_ways(taint)
    found = []
    for alike in questions.values():
        has_a_twin = len(alike) > 1 or alike[0].procedure in many_ways
        if has_a_twin and any(map(taint.runs_in_secret, alike)):
            found.append(alike)
    return found + list(_screened_questions(taint))


def _look(offer: Offer) -> tuple[str, ...]:
    return tuple(action.name for action in offer.actions)


def _reached_in_many_ways(taint: Taint) -> set[Procedure]:
    """The procedures that more than one call leads to, where a secret has a say in one of those calls."""
    calls: dict[Procedure, list[Step]] = {}
    for step in taint.steps:
        if step.callee:
            calls.setdefault(step.callee, []).append(step)
    pending = [callee for callee, sites in calls.items() if len(sites) > 1 and any(map(taint.runs_in_secret, sites))]
    found = set(pending)
    while pending:
        callees = {step.callee for step in flattened(taint.trees[pending.pop()]) if step.callee} - found
        found |= callees
        pending += callees
    return found


def _screened_questions(taint: Taint) -> Iterator[list[Step]]:
    """All secret questions look alike to those who are not asked, whoever is."""
    for step in taint.steps:
        match step.statement:
            case ir.Question(offer=Offer(secret=True), seats=seats) if taint.is_secret(step, seats):
                yield [step]
            case ir.When() if step in taint.branching:
                firsts = [next(filter(_is_a_secret_question, flattened(arm)), None) for arm in step.arms]
                if None not in firsts:
                    yield [question for question in firsts if question]


def _is_a_secret_question(step: Step) -> bool:
    return isinstance(step.statement, ir.Question) and step.statement.offer.secret


def unseen_consequences(taint: Taint) -> Iterator[tuple[Step, Step]]:
    """Each event or `stop moving` that an unseen branch leaves pending while a question is put, and that branch."""
    before_a_wait = taint.before_a_wait()
    for branch in taint.steps:
        if isinstance(branch.statement, ir.When) and branch in taint.branching and branch in before_a_wait:
            pending = [step for step in branch.inside() if _leaves_something_pending(step, taint.model)]
            others = (step.statement for step in branch.inside() if step not in pending)
            if pending and not is_seen(others) and _asks_before_the_queue_runs(taint, branch):
                yield pending[0], branch


def _leaves_something_pending(step: Step, model: Model) -> bool:
    statement = step.statement
    return isinstance(statement, ir.Enqueue) or statement == ir.Set(model.built_in.halted, ir.YES)


def _asks_before_the_queue_runs(taint: Taint, branch: Step) -> bool:
    meanwhile = itertools.takewhile(lambda step: not isinstance(step.statement, ir.RunQueue), branch.later())
    return any(step in taint.waiting and not isinstance(step.statement, ir.Dice) for step in flattened(meanwhile))


def is_seen(code: Iterable[ir.Statement]) -> bool:
    """Whether everyone can be taken to notice that these statements have run. Those inside them do not count."""
    for statement in code:
        match statement:
            case ir.Log() if statement.audience != ir.NONE:
                pass
            case ir.Set() | ir.SetEntry() if statement.variable.secret:
                pass
            case ir.SetField() if isinstance(statement.field, Attribute) and statement.field.secret:
                pass
            case ir.Line() | ir.Let() | ir.When() | ir.Conceal() | ir.Expose():
                pass
            case _:
                return True
    return False
