"""Cuts a procedure into basic blocks wherever it may have to wait, so that a half-run procedure is just data."""

from scnc.compiler import ir
from scnc.compiler.loops import counted_loop
from scnc.compiler.units import Procedure
from scnc.runtime.stored.instructions import Usage


def split(procedure: Procedure) -> None:
    splitter = _Splitter(procedure)
    splitter.emit(procedure.code, None)
    splitter.add(ir.Leave())
    procedure.blocks = _thread_jumps(splitter.blocks, keep_resumes_apart=procedure.has_secrets)


def _thread_jumps(blocks: list[list[ir.Statement]], keep_resumes_apart: bool) -> list[ir.Code]:
    """The blocks that can be reached, renumbered. A jump to a mere jump goes straight to where that leads.

    A sample tells what a procedure is waiting for by its resume point, so it may need those kept apart.
    """
    numbers, order = {0: 0}, [0]

    def number(point: int, is_resume: bool = False) -> int:
        if not (is_resume and keep_resumes_apart):
            point = _destination(blocks, point)
        if point not in numbers:
            numbers[point] = len(order)
            order.append(point)
        return numbers[point]

    def renumbered(statement: ir.Statement) -> ir.Statement:
        match statement:
            case ir.When(condition=condition, then=then, otherwise=otherwise):
                return ir.When(condition, tuple(map(renumbered, then)), tuple(map(renumbered, otherwise)))
            case ir.Goto(point=point):
                return ir.Goto(number(point))
            case ir.Run(resume=resume, procedure=procedure, arguments=arguments):
                return ir.Run(number(resume, is_resume=True), procedure, arguments)
            case ir.Settle(resume=resume):
                return ir.Settle(number(resume, is_resume=True))
            case ir.Roll(resume=resume, offer=offer, context=context):
                return ir.Roll(number(resume, is_resume=True), offer, context)
            case ir.Ask(taken=taken, declined=declined, offer=offer, seats=seats, context=context):
                return ir.Ask(number(taken, is_resume=True), number(declined), offer, seats, context)
        return statement

    return [tuple(map(renumbered, blocks[point])) for point in order]  # `order` grows as jumps are met.


def _destination(blocks: list[list[ir.Statement]], point: int) -> int:
    passed = set()
    while point not in passed:
        passed.add(point)
        first = next(statement for statement in blocks[point] if not isinstance(statement, ir.Line))
        if isinstance(first, ir.Goto):
            point = first.point
    return point


def _may_jump(statement: ir.Statement) -> bool:
    match statement:
        case ir.When(then=then, otherwise=otherwise):
            return any(map(_may_jump, then + otherwise))
        case ir.For(body=body):
            return any(map(_may_jump, body))
    return statement.instruction.usage is Usage.JUMP


class _Splitter:
    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self.blocks: list[list[ir.Statement]] = [[]]
        self.current = 0
        self.line = ir.Line(procedure.span)

    def add(self, *statements: ir.Statement) -> None:
        self.blocks[self.current] += statements

    def new_block(self) -> int:
        self.blocks.append([self.line])
        return len(self.blocks) - 1

    def go_on_in(self, point: int) -> None:
        self.add(ir.Goto(point))
        self.current = point

    def emit(self, code: ir.Code, after_loop: int | None) -> None:
        for statement in code:
            match statement:
                case ir.Line():
                    self.line = statement
                    self.add(statement)
                case ir.Stop():
                    assert after_loop is not None
                    self.add(ir.Goto(after_loop))
                case ir.RunQueue():
                    self.go_on_in(self.new_block())
                    self.add(ir.Settle(self.current))
                case ir.CallProcedure(procedure=callee, arguments=arguments):
                    resume = self.new_block()
                    self.add(ir.Run(resume, callee, arguments))
                    self.current = resume
                case ir.Dice(offer=offer, count=count, sides=sides, fields=fields):
                    resume = self.new_block()
                    self.add(ir.Roll(resume, offer, ir.list_of(count, sides, *fields.items)))
                    self.current = resume
                case ir.Question():
                    self.question(statement, after_loop)
                case ir.Loop(body=body):
                    self.loop(body)
                case ir.When() if _may_jump(statement):
                    self.branch(statement, after_loop)
                case ir.For() if _may_jump(statement):
                    self.counted_loop(statement)
                case _:
                    self.add(statement)

    def arm(self, start: int, code: ir.Code, joined: int, after_loop: int | None) -> None:
        self.current = start
        self.emit(code, after_loop)
        self.go_on_in(joined)

    def question(self, question: ir.Question, after_loop: int | None) -> None:
        taken, declined, joined = self.new_block(), self.new_block(), self.new_block()
        self.add(ir.Ask(taken, declined, question.offer, question.seats, question.context))
        self.arm(taken, question.taken, joined, after_loop)
        self.arm(declined, question.declined, joined, after_loop)

    def branch(self, branch: ir.When, after_loop: int | None) -> None:
        then = self.new_block()
        self.add(ir.When(branch.condition, (ir.Goto(then),), ()))
        self.emit(branch.otherwise, after_loop)
        joined = self.new_block()
        self.add(ir.Goto(joined))
        self.arm(then, branch.then, joined, after_loop)

    def loop(self, body: ir.Code) -> None:
        head, after = self.new_block(), self.new_block()
        self.go_on_in(head)
        self.emit(body, after)
        self.add(ir.Goto(head))
        self.current = after

    def counted_loop(self, loop: ir.For) -> None:
        counted = counted_loop(self.procedure, loop)
        self.add(*counted.start)
        head, after = self.new_block(), self.new_block()
        self.go_on_in(head)
        self.add(ir.When(counted.is_over, (ir.Goto(after),), ()), *counted.advance)
        self.emit(loop.body, after)
        self.add(ir.Goto(head))
        self.current = after
