"""Taint analysis: which locals may hold something that depends on a secret, and which code runs because of one.

A secret starts in what an instruction reveals, in a shuffle, in dice that only some see, and in the arguments of a
secret action or question. It flows through assignments, arguments and branches. The sets only grow, over finitely many
slots and procedures, so the iteration ends. Writing a secret where all can see it tells it on purpose, so the flow
stops there.
"""

from collections.abc import Mapping, Sequence, Sized

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Action, Family, Model, Offer
from scnc.compiler.secrecy.knowledge import Facts
from scnc.compiler.secrecy.open_cards import open_cards
from scnc.compiler.secrecy.reading import SecretReader
from scnc.compiler.secrecy.steps import Step, StepBuilder, escaping_slots, flattened
from scnc.compiler.units import Procedure
from scnc.runtime.stored.instructions import Secret

Slot = tuple[Procedure, int]


class Taint:
    def __init__(
        self, reader: SecretReader, procedures: Sequence[Procedure], effects: Mapping[Action, Procedure]
    ) -> None:
        model = reader.model
        self.model, self.reader, self.procedures = model, reader, procedures
        self.secret_effects = {
            effects[action]: action
            for offer in model.offers
            for action in offer.actions
            if offer.secret and action in effects
        }
        endings = {procedure for procedure in self.procedures if _ends_the_game(procedure, self.model)}
        self.trees: dict[Procedure, list[Step]] = {}
        self.facts: dict[Procedure, Facts] = {}
        shown = open_cards(model, procedures, set(effects.values()))
        for procedure in self.procedures:
            builder = StepBuilder(procedure, reader, endings)
            for local, known in builder.facts.items():
                if isinstance(local, ir.Local) and (procedure, local.slot) in shown:
                    builder.facts[local] = attrs.evolve(known, is_shown=True)
            self.trees[procedure], self.facts[procedure] = builder.block(procedure.code, []), builder.facts
        self.steps = [step for tree in self.trees.values() for step in flattened(tree)]
        self._escaping: dict[Step, set[int]] = {}
        for tree in self.trees.values():
            self._escaping |= escaping_slots(flattened(tree))
        self.waiting = self._waiting()
        self.secret: set[Slot] = set()
        self.shuffled: set[Slot] = set()  # Of these lists, the order is secret.
        self.secretly_run: set[Procedure] = set()  # Whether these run at all may depend on a secret.
        self.in_secret_action = set(self.secret_effects)
        self.branching: set[Step] = set()  # The branches and loops that a secret decides.
        self._solve()

    def _solve(self) -> None:
        for procedure, action in self.secret_effects.items():
            self.secret |= {(procedure, slot) for slot in range(1, procedure.arity)}
            if any(offer.secret and action in offer.actions and _gives_a_choice(offer) for offer in self.model.offers):
                self.secretly_run.add(procedure)
        size = None
        while size != (size := self._size()):
            for step in self.steps:
                self._spread(step)

    def _size(self) -> int:
        growing: list[Sized] = [self.secret, self.shuffled, self.secretly_run, self.in_secret_action, self.branching]
        return sum(map(len, growing))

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
        if step not in self.branching and self._branches_on_a_secret(step):  # An implicit flow.
            self.branching.add(step)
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

    def _branches_on_a_secret(self, step: Step) -> bool:
        match step.statement:
            case ir.When():
                return self.reads_a_secret(step)
            case ir.For(source=source):
                return self.is_secret(step, ir.Len(source))
            case ir.Question(offer=offer):
                return offer.secret and offer.optional
        return False

    def runs_in_secret(self, step: Step) -> bool:
        return step.procedure in self.secretly_run or not self.branching.isdisjoint(step.guards)

    def picks_a_round_in_secret(self, loop: Step) -> bool:
        """Whether a secret decides in which round of a loop a player is asked something."""
        return any(step in self.branching and self.may_wait(step) for step in loop.inside())

    def is_behind_a_screen(self, step: Step) -> bool:
        """Whether a step is part of a secret action or of the answer to a secret question."""
        questions = (guard.statement for guard in step.guards if isinstance(guard.statement, ir.Question))
        return step.procedure in self.in_secret_action or any(question.offer.secret for question in questions)

    def family_of(self, step: Step, piece: ir.Expr) -> Family | None:
        return self.reader.read(piece, self.facts[step.procedure]).known.family

    def escaping(self, guard: Step) -> set[int]:
        return self._escaping.get(guard, set())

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

    def before_a_wait(self) -> set[Step]:
        """The steps after which the game may wait in the same block."""
        found: set[Step] = set()
        for step in reversed(self.steps):
            if step.following and (step.following in found or self.may_wait(step.following)):
                found.add(step)
        return found


def _gives_a_choice(offer: Offer) -> bool:
    """Whether it can be a secret which of an offer's actions a player took, or how often."""
    return len(offer.actions) > 1 or offer.optional or not offer.once


def _ends_the_game(procedure: Procedure, model: Model) -> bool:
    return any(isinstance(one, ir.Set) and one.variable is model.built_in.ended for one in procedure.code)
