"""Finds the rules whose failure depends on a secret. Such a failure costs nothing, since the game is as it was."""

from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Action, Attribute, Family, Member, Variable
from scnc.compiler.secrecy.census import is_remade
from scnc.compiler.secrecy.knowledge import Facts
from scnc.compiler.secrecy.leaks import Leak
from scnc.compiler.secrecy.legality import facts_in_effects, secret_precondition
from scnc.compiler.secrecy.reading import is_tested
from scnc.compiler.secrecy.steps import Step, flattened
from scnc.compiler.secrecy.taint import Slot, Taint
from scnc.compiler.units import Procedure
from scnc.dsl.source import Span
from scnc.runtime.errors import FaultCode
from scnc.runtime.stored.instructions import Secret

_PLACING = (FaultCode.MAY_NOT_STAND, FaultCode.NO_ROOM)
_LACKING = (FaultCode.NOT_ENOUGH, FaultCode.EMPTY_PILE, FaultCode.NO_SUCH_STEP)


@attrs.frozen
class TellingFailure:
    span: Span
    leaks: tuple[Leak, ...]  # Empty if the secret is in a local.


def telling_failures(taint: Taint) -> Iterator[TellingFailure]:
    model = taint.model
    setting_up = {body.span for body in (*model.placements, *model.setups)}
    deploying = {unit.span for unit in model.box.order_of_battle.values()}  # It offers only where there is room.
    played: list[Step] = []
    choices = _choices(taint)
    for procedure, tree in taint.trees.items():
        steps = list(flattened(tree))
        has_a_player = procedure.span not in setting_up or not taint.waiting.isdisjoint(steps)
        if has_a_player and procedure.span not in deploying:
            played += steps
            yield from _ProcedureCheck(taint, procedure, steps).failures(choices)
    yield from _unanswerable(taint, played)
    yield from _out_of_counters(taint, played)


def _action_of(taint: Taint, procedure: Procedure) -> Action | None:
    """The action whose effects these are."""
    actions = taint.model.actions
    return next((one for one in actions if one.done and one.done.body and one.done.body.span is procedure.span), None)


def _chosen_at(question: ir.Question) -> set[int]:
    """The slots that take the answer. The actions of an `allow` have theirs in procedures of their own."""
    return {parameter.slot for action in question.offer.actions if not action.done for parameter in action.parameters}


def _choices(taint: Taint) -> set[Slot]:
    """The slots that hold what a player chose, and the parameters that it is passed on to."""
    found: set[Slot] = set()
    for procedure in taint.procedures:
        if action := _action_of(taint, procedure):
            found |= {(procedure, slot) for slot in range(1, len(action.signature))}
    passed_to: dict[Slot, set[Slot]] = {}
    for step in taint.steps:
        match step.statement:
            case ir.Question():
                found |= {(step.procedure, slot) for slot in _chosen_at(step.statement)}
            case ir.CallProcedure(procedure=callee, arguments=given) | ir.Enqueue(procedure=callee, arguments=given):
                for place, argument in enumerate(given.items):
                    for slot in ir.slots_read(argument):
                        passed_to.setdefault((step.procedure, slot), set()).add((callee, place))
    pending = list(found)  # Not by networkx, which a check seldom has to import.
    while pending:
        further = passed_to.get(pending.pop(), set()) - found
        found |= further
        pending += further
    return found


class _ProcedureCheck:
    """Whoever has just acted knows their own pieces and their own choices, until the next question is put."""

    def __init__(self, taint: Taint, procedure: Procedure, steps: list[Step]) -> None:
        self.taint, self.reader, self.procedure, self.steps = taint, taint.reader, procedure, steps
        self.lines: dict[Span, list[Step]] = {}
        for step in steps:
            self.lines.setdefault(step.line, []).append(step)
        self.anyones = taint.facts[procedure] | self._made_here()
        self.facts = self.anyones
        self.chosen: set[int] = set()  # The slots that hold a player's choices.

    def _made_here(self) -> Facts:
        """A piece that has only just been made is no secret from the player whose action made it."""
        made = ir.local_values(step.statement.slot for step in self.steps if isinstance(step.statement, ir.Create))
        return {piece: attrs.evolve(self.taint.facts[self.procedure][piece], is_shown=True) for piece in made}

    def _secret_slots(self) -> set[int]:
        """The secret locals, but for a loop's item where only the round that it is in is a secret."""
        loops = (step for step in self.steps if isinstance(step.statement, ir.For))
        rounds = {loop.assigned for loop in loops if not self.taint.reads_a_secret(loop)}
        slots = range(len(self.procedure.locals))
        return {slot for slot in slots if (self.procedure, slot) in self.taint.secret and slot not in rounds}

    def failures(self, choices: set[Slot]) -> Iterator[TellingFailure]:
        procedure, secret = self.procedure, self._secret_slots()
        if action := _action_of(self.taint, procedure):
            self.facts = self.anyones | facts_in_effects(self.reader, action)
            self.chosen = set(range(1, len(action.signature)))
        if procedure not in self.taint.in_secret_action:
            self.facts = _with_secret(self.facts, secret)
            if procedure in self.taint.secretly_run:  # A player can see whether it runs by a number on which it fails.
                numbers = [slot for slot in range(procedure.arity) if procedure.locals[slot].name == "number"]
                self.facts = _with_secret(self.facts, (slot for slot in numbers if (procedure, slot) in choices))
        after_a_question = _with_secret(self.anyones, secret)
        for step in self.steps:
            yield from self._at(step)
            if isinstance(step.statement, ir.For) and self.reader.read(step.statement.source, self.facts).known.is_own:
                item = ir.Local(step.statement.slot)
                self.facts = self.facts | {item: attrs.evolve(self.facts[item], is_own=True)}
            if isinstance(step.statement, ir.Question):
                self.chosen = _chosen_at(step.statement)
                self.facts = after_a_question
                if step.statement.offer.secret:
                    own = ir.local_values(inner.assigned for inner in step.inside() if inner.assigned is not None)
                    self.facts = after_a_question | {local: self.anyones[local] for local in own}

    def _at(self, step: Step) -> Iterator[TellingFailure]:
        # If a secret decides whether this runs, a player can make a choice on which it would fail, and see if it does.
        facts = _with_secret(self.facts, self.chosen)
        if not any(self._failing(step, facts, [])):  # Most steps are spared the reading of all their guards.
            return
        conditions = _conditions(step)
        deciding = [self.reader.read(code, self.facts) for code in (*conditions, *step.operands, *_lack_tests(step))]
        if any(reading.known.is_secret for reading in deciding):
            leaks = tuple(leak for reading in deciding for leak in reading.leaks)
            yield from (TellingFailure(span, leaks) for span in self._failing(step, facts, conditions))

    def _failing(self, step: Step, facts: Facts, conditions: list[ir.Expr]) -> Iterator[Span]:
        """The places in a step that what `facts` calls secret can make fail."""
        for operand in step.operands:
            yield from self.reader.read(operand, facts, conditions).failures
        match step.statement:
            case ir.Fail(message=message) if message.kind in _PLACING and _can_be_refused(self.taint, step):
                line = self.lines[step.line]
                tests = [test for guard in line if guard in step.guards for test in guard.operands]
                is_chosen = any(self.chosen & ir.slots_read(other.operands) for other in line)
                if is_chosen or any(self.reader.read(test, facts).known.is_secret for test in tests):
                    yield step.line
            case ir.Fail() if not _is_tested_first(step):
                if any(self.reader.read(test, facts).known.is_secret for test in _lack_tests(step)):
                    yield step.line
            case ir.Let(value=items) if _is_drawn_from(step) and _may_be_empty(items, conditions):
                if self.reader.read(items, facts).known.is_secret:
                    yield step.line


def _conditions(step: Step) -> list[ir.Expr]:
    return [guard.statement.condition for guard in step.guards if isinstance(guard.statement, ir.When)]


def _lack_tests(step: Step) -> list[ir.Expr]:
    """What decides, on its own line, whether a `spend`, a `deal` or a `flip` finds too little."""
    if not isinstance(step.statement, ir.Fail) or step.statement.message.kind not in _LACKING:
        return []
    guards = [guard.statement for guard in step.guards if guard.line is step.line]
    counts = [ir.Len(one.source) for one in guards if isinstance(one, ir.For) and isinstance(one.source, ir.Numbers)]
    return [*(one.condition for one in guards if isinstance(one, ir.When)), *counts]


def _is_tested_first(step: Step) -> bool:
    """Whether the scenario's own condition speaks of the purse, the pile or the steps. We trust that it is enough."""
    own = [code for guard in step.guards if guard.line is not step.line for code in guard.operands]
    return not _stores_in(own).isdisjoint(_stores_in(_lack_tests(step)))


def _stores_in(code: list[ir.Expr]) -> set[Variable | Attribute]:
    found: set[Variable | Attribute] = set()
    for part in ir.walk(code):
        match part:
            case ir.Var(variable=store) | ir.Entry(variable=store):
                found.add(store)
            case ir.Field(field=Attribute() as attribute) | ir.Column(attribute):
                found.add(attribute)
    return found


def _with_secret(facts: Facts, slots: Iterable[int]) -> Facts:
    marked: Facts = {local: attrs.evolve(facts[local], is_secret=True) for local in ir.local_values(slots)}
    return facts | marked if marked else facts


def _is_drawn_from(step: Step) -> bool:
    """Whether this keeps the list of a `draw`, which fails if it is empty."""
    if step.assigned is None or step.following is None:
        return False
    following = step.following.statement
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


def _unanswerable(taint: Taint, steps: list[Step]) -> Iterator[TellingFailure]:
    """An `ask` with no `otherwise` fails if its player's secrets leave no answer. A test of a secret may prevent it."""
    for step in steps:
        match step.statement:
            case ir.Question(offer=offer, declined=(ir.Line(), ir.Fail())) if not taint.runs_in_secret(step):
                (question,) = offer.actions
                if leak := secret_precondition(taint.reader, question):
                    yield TellingFailure(offer.span, (leak,))


def _out_of_counters(taint: Taint, steps: list[Step]) -> Iterator[TellingFailure]:
    """Where kinds are taken from the mix in secret, a `place` by anyone else fails if they took the last."""
    creations = [(step, step.statement) for step in steps if isinstance(step.statement, ir.Create)]
    creations = [(step, creation) for step, creation in creations if not is_remade(step)]
    taken_in_secret = {
        step.procedure.locals[creation.slot].family
        for step, creation in creations
        if creation.hidden and taint.is_behind_a_screen(step)
    }
    for step, creation in creations:
        family = step.procedure.locals[creation.slot].family
        if family is None or family not in taken_in_secret or taint.is_behind_a_screen(step):
            continue
        is_counted_first = any(isinstance(part, ir.Supply) for part in ir.walk(_conditions(step)))
        if not is_counted_first and any("counters" in kind.details for kind in _kinds(creation, family)):
            yield TellingFailure(step.line, (Leak(Secret.KINDS, "how many counters are hidden", family),))


def _kinds(creation: ir.Create, family: Family) -> list[Member]:
    return [creation.kind.member] if isinstance(creation.kind, ir.Named) else family.kinds
