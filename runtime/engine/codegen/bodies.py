"""Python for statements, and for whole functions and procedures."""

import ast
import enum
from collections.abc import Sequence
from types import CodeType
from typing import assert_never

from scnc.runtime.engine.budget import subject_of_type
from scnc.runtime.engine.codegen import loops
from scnc.runtime.engine.codegen.dependence import Dependences
from scnc.runtime.engine.codegen.emitter import WORK_PER_STEP
from scnc.runtime.engine.codegen.expressions import Expressions
from scnc.runtime.engine.codegen.templates import Statements, located, uses
from scnc.runtime.stored import tables
from scnc.runtime.stored.code import Operation, operations
from scnc.runtime.stored.instructions import INSTRUCTIONS, Operand, Secret, Usage

FILENAME = "<scenario rules>"
# A function that calls no other leaves its caller to notice an empty budget and, if it is light, to pay for it.
_LIGHT_WORK = 80
_STEPS_PER_BLOCK = 5


class Form(enum.Enum):
    """The statements that no template can stand for."""

    LINE = "line"
    LET = "let"
    WHEN = "when"
    FOR = "for"
    NOTE = "note"
    REFUSE = "refuse"


# A row that has neither Python nor a form stops the import here.
_FORMS = {row: Form(row.name) for row in INSTRUCTIONS.values() if row.usage is not Usage.EXPRESSION and not row.python}


def function_code(index: int, function: tables.Function, dependences: Dependences, tracing: bool) -> CodeType:
    return _compiled(_Body(f"f{index}", index, (), dependences, tracing).function(function))


def procedure_code(index: int, procedure: tables.Procedure, dependences: Dependences, tracing: bool) -> CodeType:
    return _compiled(_Body(f"p{index}", index, procedure.locals, dependences, tracing).procedure(procedure))


def _compiled(definition: ast.stmt) -> CodeType:
    module = compile(ast.Module([definition], []), FILENAME, "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))


class _Body(Expressions):
    def __init__(self, unit: str, index: int, types: Sequence[str], dependences: Dependences, tracing: bool) -> None:
        super().__init__(unit, types, dependences, tracing)
        self.index = index
        self.saved_slots = range(len(types))

    def function(self, function: tables.Function) -> ast.stmt:
        code = function.fast if function.fast and not self.tracing else function.code
        self.move_to(function.position)
        body = self.code(operations(code))
        self.move_to(function.position)
        steps = self.constant(self.work // WORK_PER_STEP)
        if self.makes_calls:
            body = self.charge(steps) + body
        elif self.work > _LIGHT_WORK:
            body = self.fill("s.fuel -= _steps", steps=steps) + body
        return self.define(["s", *(f"v{slot}" for slot in function.parameters)], body)

    def procedure(self, procedure: tables.Procedure) -> ast.stmt:
        blocks: list[Statements] = []
        for block in procedure.blocks:
            self.move_to(procedure.position)
            self.work = 0
            body = self.code(operations(block))
            self.move_to(procedure.position)
            steps = _STEPS_PER_BLOCK + (self.work + len(self.saved_slots)) // WORK_PER_STEP
            blocks.append(self.charge(self.constant(steps)) + body)
        padding = self.tuple_of([self.constant(None) for _ in self.saved_slots[procedure.arity :]])
        start = self.fill("if not point: values += _padding", padding=padding)
        slots = [self.located(ast.Name(f"v{slot}", ast.Store())) for slot in self.saved_slots]
        unpack = located(ast.Assign([self.located(ast.Tuple(slots, ast.Store()))], self.name("values")), self.line)
        rounds = self.fill("while True: _body", body=self.dispatch(blocks, 0))
        return self.define(["s", "point", "values", "parent"], [*start, unpack, *rounds])

    def dispatch(self, blocks: list[Statements], first: int) -> Statements:
        """A binary search for the block at `point`. No block runs off its end."""
        half = len(blocks) // 2
        if not half:
            return blocks[0]
        earlier, later = self.dispatch(blocks[:half], first), self.dispatch(blocks[half:], first + half)
        return self.fill("if point < _middle: _body", middle=self.constant(first + half), body=earlier) + later

    def define(self, parameters: list[str], body: Statements) -> ast.stmt:
        (definition,) = self.fill("def f(): _body", body=body)
        assert isinstance(definition, ast.FunctionDef)
        definition.name = self.unit
        definition.args.args = [located(ast.arg(parameter), self.line) for parameter in parameters]
        return definition

    def code(self, statements: list[Operation]) -> Statements:
        out: Statements = []
        for statement in statements:
            self.work += 1
            self.statement(statement, out)
        return out or self.fill("pass")

    def statement(self, node: Operation, out: Statements) -> None:
        row = node.instruction
        if Secret.NEWS in row.reveals:
            out += self.fill("s.exposed = True")
        if row.python is not None:
            holes = self.operands(node, row.python, out)
            if uses(row.python)["frame"]:
                holes["frame"] = self.frame(node)
            out += self.fill(row.python, **holes)
            return
        match form := _FORMS[row]:
            case Form.LINE:
                self.move_to(node.index("span"))
            case Form.LET:
                self.let(node, out)
                if self.types and (items := loops.list_stepped_through(node)) is not None:
                    out += self.next_round(node.index("slot"), items)
            case Form.WHEN:
                test = self.value(node.value("condition"), out)
                then, otherwise = self.code(node.code("then")), node.code("otherwise")
                out.append(self.branch(test, then, self.code(otherwise) if otherwise else []))
            case Form.FOR:
                self.loop(node, self.value(node.value("source"), out), lambda: self.code(node.code("body")), out)
            case Form.NOTE:
                if self.tracing:
                    amount = self.value(node.value("amount"), out)
                    clause = self.constant(node.index("clause"))
                    out += self.fill("s.trace.note(_clause, _amount)", clause=clause, amount=amount)
            case Form.REFUSE:
                # An explanation goes on, to find every line that says no.
                template = "s.trace.refuse(_clause)" if self.tracing else "return False"
                out += self.fill(template, clause=self.constant(node.index("clause")))
            case _:
                assert_never(form)

    def next_round(self, slot: int, items: int) -> Statements:
        subject = subject_of_type(self.types[slot])
        return self.fill(
            "if len(_items) > SHORT_LOOP: next_round(s, _loop, _subject, _item)",
            items=self.slot(items),
            loop=self.loop_name(),
            subject=self.constant(subject.value),
            item=self.slot(slot),
        )

    def frame(self, jump: Operation) -> ast.expr:
        """The continuation at a jump's first resume point."""
        resume = next(name for name, kind in jump.instruction.operands.items() if kind is Operand.POINT)
        saved = self.tuple_of([self.slot(slot) for slot in self.saved_slots])
        return self.tuple_of([self.constant(self.index), self.constant(jump.index(resume)), saved, self.name("parent")])
