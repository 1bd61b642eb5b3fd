"""Taint analysis: which locals may hold something that depends on a secret, and which code runs because of one.

A secret starts in what an instruction reveals, in a shuffle, in dice that only some see, and in the arguments of a
secret action or question. It flows through assignments, arguments and branches. The sets only grow, over finitely many
slots and procedures, so the iteration ends. Writing a secret where all can see it tells it on purpose, so the flow
stops there.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from scnc.compiler import ir
from scnc.compiler.model import Action, Family, Model, Offer
from scnc.compiler.secrecy.knowledge import Facts
from scnc.compiler.secrecy.reading import SecretReader
from scnc.compiler.secrecy.steps import Step, StepBuilder, flattened, reads_of
from scnc.compiler.units import Procedure
from scnc.runtime.stored.instructions import Secret

Slot = tuple[Procedure, int]


def may_keep_secrets(model: Model, procedures: Sequence[Procedure]) -> bool:
    if model.has_secrets:
        return True
    statements = (statement for procedure in procedures for statement in ir.statements(procedure.code))
    return any(isinstance(one, ir.Shuffle) or (isinstance(one, ir.Dice) and one.offer.secret) for one in statements)


class Taint:
    def __init__(self, model: Model, procedures: Sequence[Procedure], effects: Mapping[Action, Procedure]) -> None:
        self.model, self.procedures = model, procedures
        self.secret_effects = {
            effects[action]: action
            for offer in model.offers
            for action in offer.actions
            if offer.secret and action in effects
        }
        self._analyse(SecretReader(model))
        # If pieces come and go in secret, to count them is to read a secret too.
        if uncounted := frozenset(family for _, family in self.unseen_changes()):
            self._analyse(SecretReader(model, uncounted))

    def _analyse(self, reader: SecretReader) -> None:
        self.reader = reader
        endings = {procedure for procedure in self.procedures if _ends_the_game(procedure, self.model)}
        self.trees: dict[Procedure, list[Step]] = {}
        self.facts: dict[Procedure, Facts] = {}
        for procedure in self.procedures:
            builder = StepBuilder(procedure, reader, endings)
            self.trees[procedure], self.facts[procedure] = builder.block(procedure.code, []), builder.facts
        self.steps = [step for tree in self.trees.values() for step in flattened(tree)]
        self._reads = {procedure: reads_of(flattened(tree)) for procedure, tree in self.trees.items()}
        self._escaping: dict[Step, set[int]] = {}
        self.waiting = self._waiting()
        self.secret: set[Slot] = set()
        self.shuffled: set[Slot] = set()  # Of these lists, the order is secret.
        self.secretly_run: set[Procedure] = set()  # Whether these run at all may depend on a secret.
        self.in_secret_action = set(self.secret_effects)
        for procedure, action in self.secret_effects.items():
            self.secret |= {(procedure, slot) for slot in range(1, procedure.arity)}
            if any(offer.secret and action in offer.actions and _gives_a_choice(offer) for offer in self.model.offers):
                self.secretly_run.add(procedure)
        size = None
        while size != (size := self._size()):
            for step in self.steps:
                self._spread(step)

    def _size(self) -> int:
        return len(self.secret) + len(self.shuffled) + len(self.secretly_run) + len(self.in_secret_action)

    def _spread(self, step: Step) -> None:
        procedure = step.procedure
        match step.statement:
            case ir.Let(slot=slot) if self.reads_a_secret(step):
                is_only_order = not self.is_secret(step, ir.Len(step.statement.value))
                tainted = self.shuffled if is_only_order else self.secret
                tainted.add((procedure, slot))
            case ir.For(slot=slot) if self.reads_a_secret(step) or self.picks_a_round_in_secret(step):
                self.secret.add((procedure, slot))
            case ir.Shuffle(slot=slot, source=source):
                self.shuffled.add((procedure, slot))
                if self.is_secret(step, ir.Len(source)):
                    self.secret.add((procedure, slot))
            case ir.CallProcedure(procedure=callee, arguments=given) | ir.Enqueue(procedure=callee, arguments=given):
                self.secret |= {(callee, slot) for slot, one in enumerate(given.items) if self.is_secret(step, one)}
                if self.runs_in_secret(step):
                    self.secretly_run.add(callee)
                if procedure in self.in_secret_action and isinstance(step.statement, ir.CallProcedure):
                    self.in_secret_action.add(callee)
        if self.branches_on_a_secret(step):  # An implicit flow.
            self.secret |= {(procedure, slot) for slot in self.escaping(step)}

    # Questions about one step

    def tainted_slots(self, step: Step, code: ir.Expr) -> list[int]:
        """The tainted locals that an expression reads. To count a shuffled list does not read its order."""
        found = set()
        pending: list[tuple[ir.Node, bool]] = [(code, False)]
        while pending:
            node, is_only_counted = pending.pop()
            if isinstance(node, ir.Local):
                slot = (step.procedure, node.slot)
                if slot in self.secret or (slot in self.shuffled and not is_only_counted):
                    found.add(node.slot)
            elif isinstance(node, ir.If):
                pending += [(node.condition, False), (node.then, is_only_counted), (node.otherwise, is_only_counted)]
            elif isinstance(node, ir.Join | ir.Reversed):
                pending += ((child, is_only_counted) for child in node.children())
            else:
                pending += ((child, node.instruction.only_counts) for child in node.children())
        return sorted(found)

    def is_tainted(self, slot: Slot) -> bool:
        return slot in self.secret or slot in self.shuffled

    def reads_a_secret_answer(self, step: Step, code: ir.Expr) -> bool:
        asked = step.answering
        if asked is None or not any(Secret.ANSWER in part.instruction.reveals for part in ir.walk(code)):
            return False
        assert isinstance(asked.statement, ir.Dice | ir.Question)
        if isinstance(asked.statement, ir.Dice) and step.procedure in self.in_secret_action:
            return True
        return asked.statement.offer.secret

    def is_secret(self, step: Step, code: ir.Expr) -> bool:
        if self.tainted_slots(step, code) or self.reads_a_secret_answer(step, code):
            return True
        return bool(step.leaks) and bool(self.reader.read(code, self.facts[step.procedure]).leaks)

    def reads_a_secret(self, step: Step) -> bool:
        return bool(step.leaks) or any(self.is_secret(step, operand) for operand in step.operands)

    def branches_on_a_secret(self, step: Step) -> bool:
        match step.statement:
            case ir.When():
                return self.reads_a_secret(step)
            case ir.For(source=source):
                return self.is_secret(step, ir.Len(source))
            case ir.Question(offer=offer):
                return offer.secret and offer.optional
        return False

    def is_guarded_by_a_secret(self, step: Step) -> bool:
        return any(map(self.branches_on_a_secret, step.guards))

    def runs_in_secret(self, step: Step) -> bool:
        return step.procedure in self.secretly_run or self.is_guarded_by_a_secret(step)

    def picks_a_round_in_secret(self, loop: Step) -> bool:
        """Whether a secret decides in which round of a loop a player is asked something."""
        return any(self.branches_on_a_secret(step) and self.may_wait(step) for step in loop.inside())

    def escaping(self, guard: Step) -> set[int]:
        """The slots that are assigned under a guard and read outside it, and so can show which way it went."""
        if guard not in self._escaping:
            under = [step for step in flattened(self.trees[guard.procedure]) if guard in step.guards]
            outside: Counter[int] = self._reads[guard.procedure] - reads_of(under)
            assigned = {step.assigned for step in under}
            self._escaping[guard] = {slot for slot in outside if slot in assigned}
        return self._escaping[guard]

    # Waiting

    def _waiting(self) -> set[Step]:
        """The steps during which the game may stop for a decision."""
        waiting = {step for step in self.steps if isinstance(step.statement, ir.Question | ir.Dice)}
        enqueued = {step.callee for step in self.steps if isinstance(step.statement, ir.Enqueue)}
        size = None
        while size != (size := len(waiting)):
            procedures = {step.procedure for step in waiting}
            for step in self.steps:
                calls = isinstance(step.statement, ir.CallProcedure) and step.callee in procedures
                if calls or (isinstance(step.statement, ir.RunQueue) and not enqueued.isdisjoint(procedures)):
                    waiting.add(step)
        return waiting

    def may_wait(self, step: Step) -> bool:
        return not self.waiting.isdisjoint(flattened([step]))

    # What labels cannot hide

    def unseen_changes(self) -> Iterator[tuple[Step, Family]]:
        """The steps that may make or remove a piece in secret, where others cannot see which, or how many."""
        removals = {step.procedure for step in self.steps if isinstance(step.statement, ir.Remove)}
        for step in self.steps:
            match step.statement:
                case ir.Create():
                    family = step.procedure.locals[step.statement.slot].family
                    if family and self._makes_unseen(step, step.statement, family):
                        yield step, family
                case ir.CallProcedure() if step.callee in removals:
                    piece, _ = step.statement.arguments.items
                    family = self.reader.read(piece, self.facts[step.procedure]).known.family
                    if family and family.is_secret_inside and self._is_behind_a_screen(step):
                        yield step, family

    def _makes_unseen(self, step: Step, creation: ir.Create, family: Family) -> bool:
        statements = (later.statement for later in flattened(step.later))
        puts = (one for one in statements if isinstance(one, ir.Put) and one.piece == ir.Local(creation.slot))
        put = next(puts, None)
        if creation.hidden:
            return put is None and self.runs_in_secret(step)  # On the board, or in a holder, it can be counted.
        # One that is secret only while held is named after its kind, so it is meant to be known that it exists.
        is_covered = family.secret_when_held and put is not None and put.holder != ir.NONE
        return is_covered and (self._is_behind_a_screen(step) or self.is_secret(step, creation.kind))

    def _is_behind_a_screen(self, step: Step) -> bool:
        """Whether a step is part of a secret action or of the answer to a secret question."""
        questions = (guard.statement for guard in step.guards if isinstance(guard.statement, ir.Question))
        return step.procedure in self.in_secret_action or any(question.offer.secret for question in questions)

    def ambiguous_questions(self) -> list[list[Step]]:
        """Questions that do not show which way a secret went, since play can come to one like them another way."""
        questions: dict[tuple[str, ...], list[Step]] = {}
        for step in self.steps:
            if isinstance(step.statement, ir.Question):
                questions.setdefault(_look(step.statement.offer), []).append(step)
        many_ways = self._reached_in_many_ways()
        found = []
        for alike in questions.values():
            has_a_twin = len(alike) > 1 or alike[0].procedure in many_ways
            if has_a_twin and any(map(self.runs_in_secret, alike)):
                found.append(alike)
        return found

    def _reached_in_many_ways(self) -> set[Procedure]:
        """The procedures that more than one call leads to, where a secret has a say in one of those calls."""
        calls: dict[Procedure, list[Step]] = {}
        for step in self.steps:
            if step.callee:
                calls.setdefault(step.callee, []).append(step)
        pending = [callee for callee, sites in calls.items() if len(sites) > 1 and any(map(self.runs_in_secret, sites))]
        found = set(pending)
        while pending:
            callees = {step.callee for step in flattened(self.trees[pending.pop()]) if step.callee} - found
            found |= callees
            pending += callees
        return found


def _gives_a_choice(offer: Offer) -> bool:
    """Whether it can be a secret which of an offer's actions a player took, or how often."""
    return len(offer.actions) > 1 or offer.optional or not offer.once


def _look(offer: Offer) -> tuple[str, ...]:
    return tuple(action.name for action in offer.actions)


def _ends_the_game(procedure: Procedure, model: Model) -> bool:
    return any(isinstance(one, ir.Set) and one.variable is model.built_in.ended for one in procedure.code)
