"""Finds the rules whose failure depends on a secret. Such a failure costs nothing, since the game is as it was."""

from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.secrecy.knowledge import Facts
from scnc.compiler.secrecy.legality import facts_in_effects
from scnc.compiler.secrecy.reading import Leak, is_tested
from scnc.compiler.secrecy.steps import Step, flattened, reads_of
from scnc.compiler.secrecy.taint import Taint
from scnc.compiler.units import Procedure
from scnc.dsl.source import Span
from scnc.runtime.errors import FaultCode

_PLACING = (FaultCode.MAY_NOT_STAND, FaultCode.NO_ROOM)


@attrs.frozen
class TellingFailure:
    span: Span
    leaks: tuple[Leak, ...]  # Empty if the secret is in a local.


def telling_failures(taint: Taint) -> Iterator[TellingFailure]:
    model = taint.model
    setting_up = {body.span for body in (*model.placements, *model.setups)}
    for procedure, tree in taint.trees.items():
        steps = list(flattened(tree))
        has_a_player = procedure.span not in setting_up or not taint.waiting.isdisjoint(steps)
        if steps and has_a_player:
            yield from _in_procedure(taint, procedure, steps)


def _in_procedure(taint: Taint, procedure: Procedure, steps: list[Step]) -> Iterator[TellingFailure]:
    """Whoever has just acted knows their own pieces and their own choices, until the next question is put."""
    anyones = taint.facts[procedure] | _made_here(taint, steps)
    facts, chosen = anyones, set[int]()
    for action in taint.model.actions:
        if action.done and action.done.body and action.done.body.span is procedure.span:
            facts = anyones | facts_in_effects(taint.reader, action)
            chosen = set(range(1, len(action.signature)))
    secret = _secret_slots(taint, steps)
    if procedure not in taint.in_secret_action:
        facts = _with_secret(facts, secret)
    for step in steps:
        yield from _at_step(taint, step, facts, chosen)
        if isinstance(step.statement, ir.Question):
            chosen = {parameter.slot for action in step.statement.offer.actions for parameter in action.parameters}
            if any(action.done for action in step.statement.offer.actions):
                chosen = set()  # Those are the slots of other procedures.
            own = {inner.assigned for inner in step.inside()} if step.statement.offer.secret else set()
            facts = _with_secret(anyones, secret - own)


def _secret_slots(taint: Taint, steps: list[Step]) -> set[int]:
    """The secret locals of a procedure, but for a loop's item where only the round that it is in is a secret."""
    loops = (step for step in steps if isinstance(step.statement, ir.For))
    rounds = {loop.assigned for loop in loops if not taint.reads_a_secret(loop)}
    return {slot for procedure, slot in taint.secret if procedure is steps[0].procedure and slot not in rounds}


def _with_secret(facts: Facts, slots: Iterable[int]) -> Facts:
    return facts | {local: attrs.evolve(facts[local], is_secret=True) for local in ir.local_values(slots)}


def _made_here(taint: Taint, steps: list[Step]) -> Facts:
    """A piece that has only just been made is no secret from the player whose action made it."""
    made = [(step, ir.Local(step.statement.slot)) for step in steps if isinstance(step.statement, ir.Create)]
    return {piece: attrs.evolve(taint.facts[step.procedure][piece], is_shown=True) for step, piece in made}


def _at_step(taint: Taint, step: Step, facts: Facts, chosen: set[int]) -> Iterator[TellingFailure]:
    """`chosen` has the slots that hold a player's choices."""
    reader, statement = taint.reader, step.statement
    conditions = [guard.statement.condition for guard in step.guards if isinstance(guard.statement, ir.When)]
    deciding = [reader.read(code, facts) for code in (*conditions, *step.operands)]
    leaks = tuple(leak for reading in deciding for leak in reading.leaks)
    if not any(reading.known.is_secret for reading in deciding):
        return
    # If a secret decides whether something runs, a player can make a choice on which it would fail, and see if it does.
    facts = _with_secret(facts, chosen)
    for operand in step.operands:
        yield from (TellingFailure(span, leaks) for span in reader.read(operand, facts, conditions).failures)
    if isinstance(statement, ir.Fail) and statement.message.kind in _PLACING and _can_be_refused(taint, step):
        line = [other for other in flattened(taint.trees[step.procedure]) if other.line is step.line]
        tests = [test for guard in line if guard in step.guards for test in guard.operands]
        if not chosen.isdisjoint(reads_of(line)) or any(reader.read(test, facts).known.is_secret for test in tests):
            yield TellingFailure(step.line, leaks)
    if isinstance(statement, ir.Let) and _is_drawn_from(step):
        items = statement.value
        if _may_be_empty(items, conditions) and reader.read(items, facts).known.is_secret:
            yield TellingFailure(step.line, leaks)


def _is_drawn_from(step: Step) -> bool:
    """Whether this keeps the list of a `draw`, which fails if it is empty."""
    if step.assigned is None or not step.later:
        return False
    following = step.later[0].statement
    return isinstance(following, ir.Dice) and following.sides == ir.Len(ir.Local(step.assigned))


def _may_be_empty(items: ir.Expr, conditions: list[ir.Expr]) -> bool:
    source = items.source if isinstance(items, ir.Collect) else items  # `any` of a selection searches its source.
    return not isinstance(items, ir.ListOf) and not is_tested(source, conditions)


def _can_be_refused(taint: Taint, failure: Step) -> bool:
    """Whether there is a place where a piece may not stand, and the scenario has not asked before it puts one there."""
    may_stand = taint.model.built_in.may_stand
    if not may_stand.clauses and may_stand.base and may_stand.base.amount == ir.YES:
        return False
    own_tests = [guard for guard in failure.guards if guard.line is not failure.line]
    asked = (part for guard in own_tests for part in ir.walk(guard.operands) if isinstance(part, ir.Call))
    return all(call.function is not may_stand for call in asked)
