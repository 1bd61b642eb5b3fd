"""A procedure as a tree of steps, each of which knows the branches and loops that decide whether it runs."""

from __future__ import annotations

import itertools
from collections.abc import Container, Iterable, Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.secrecy.knowledge import Facts, Known
from scnc.compiler.secrecy.leaks import Leak
from scnc.compiler.secrecy.reading import SecretReader
from scnc.compiler.units import Procedure
from scnc.dsl.source import Span


@attrs.define(eq=False, repr=False)
class Step:
    procedure: Procedure
    statement: ir.Statement
    line: Span
    leaks: tuple[Leak, ...]  # The secrets of the game that its own expressions read.
    guards: list[Step]  # What it is control dependent on, an early `finish` or `stop` included.
    answering: Step | None  # The roll or the question that an Answer here belongs to.
    arms: list[list[Step]] = attrs.Factory(list)
    following: Step | None = None  # The next in the same block.

    @property
    def operands(self) -> list[ir.Expr]:
        return list(ir.expression_operands(self.statement).values())

    @property
    def assigned(self) -> int | None:
        statement = self.statement
        return statement.slot if isinstance(statement, ir.Let | ir.For | ir.Shuffle | ir.Create) else None

    @property
    def callee(self) -> Procedure | None:
        return self.statement.procedure if isinstance(self.statement, ir.CallProcedure | ir.Enqueue) else None

    def inside(self) -> Iterator[Step]:
        for arm in self.arms:
            yield from flattened(arm)

    def later(self) -> Iterator[Step]:
        """The rest of its block."""
        step = self.following
        while step:
            yield step
            step = step.following


def flattened(steps: Iterable[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        yield from step.inside()


def escaping_slots(steps: Iterable[Step]) -> dict[Step, set[int]]:
    """For each guard in a procedure, the slots that are assigned under it and read outside it.

    These can show which way it went.
    """
    over_an_assignment: dict[int, set[Step]] = {}
    over_every_read: dict[int, set[Step]] = {}
    for step in steps:
        if step.assigned is not None:
            over_an_assignment.setdefault(step.assigned, set()).update(step.guards)
        for slot in ir.slots_read(step.operands):
            over_every_read.setdefault(slot, set(step.guards)).intersection_update(step.guards)
    escaping: dict[Step, set[int]] = {}
    for slot in over_an_assignment.keys() & over_every_read.keys():
        for guard in over_an_assignment[slot] - over_every_read[slot]:
            escaping.setdefault(guard, set()).add(slot)
    return escaping


class StepBuilder:
    """`endings` are the procedures that end the game. To leave after one of them decides nothing that is secret."""

    def __init__(self, procedure: Procedure, reader: SecretReader, endings: Container[Procedure]) -> None:
        self.procedure, self.reader, self.endings = procedure, reader, endings
        self.line = procedure.span
        self.facts: Facts = {ir.Local(slot): _in_slot(slot, procedure) for slot in range(len(procedure.locals))}
        self._leaving: list[Step] = []  # The guards of each `finish` so far.
        self._stopping: list[Step] = []  # The guards of each `stop` in the innermost loop.

    def block(self, code: ir.Code, guards: list[Step], answering: Step | None = None) -> list[Step]:
        steps: list[Step] = []
        for statement in code:
            if isinstance(statement, ir.Line):
                self.line = statement.span
            own_guards = list(dict.fromkeys(guards + self._leaving))
            step = Step(self.procedure, statement, self.line, self._leaks(statement), own_guards, answering)
            if isinstance(statement, ir.Leave) and not self._ends_the_game(steps):
                self._leaving += guards
            elif isinstance(statement, ir.Stop):
                self._stopping += guards
            elif isinstance(statement, ir.Dice):
                answering = step
            self._add_arms(step, guards)
            steps.append(step)
        for step, following in itertools.pairwise(steps):
            step.following = following
        return steps

    def _leaks(self, statement: ir.Statement) -> tuple[Leak, ...]:
        operands = ir.expression_operands(statement).values()
        return tuple(leak for operand in operands for leak in self.reader.read(operand, self.facts).leaks)

    def _ends_the_game(self, earlier: list[Step]) -> bool:
        return bool(earlier) and earlier[-1].callee in self.endings

    def _add_arms(self, step: Step, guards: list[Step]) -> None:
        inner = [*guards, step]
        match step.statement:
            case ir.When(then=then, otherwise=otherwise):
                step.arms = [self.block(then, inner), self.block(otherwise, inner)]
            case ir.Question(taken=taken, declined=declined):
                step.arms = [self.block(taken, inner, answering=step), self.block(declined, inner)]
            case ir.For(slot=slot, source=source, body=body):
                family = self.reader.read(source, self.facts).known.family
                known = self.facts[ir.Local(slot)]
                self.facts[ir.Local(slot)] = attrs.evolve(known, family=known.family or family)
                self._add_loop(step, body, inner)
            case ir.Loop(body=body):
                self._add_loop(step, body, inner)

    def _add_loop(self, loop: Step, body: ir.Code, guards: list[Step]) -> None:
        """Whatever decides that a loop is left decides whether any step of its next round runs."""
        outer, self._stopping = self._stopping, []
        loop.arms = [self.block(body, guards)]
        for step in loop.inside():
            step.guards = list(dict.fromkeys(step.guards + self._stopping + self._leaving))
        self._stopping = outer


def _in_slot(slot: int, procedure: Procedure) -> Known:
    kind = procedure.locals[slot]
    is_piece = (kind.inner if kind.name == "maybe" else kind).name == "piece"
    return Known(slot=slot if is_piece else None).of_type(kind)
