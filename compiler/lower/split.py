"""Cuts a procedure into blocks wherever it may have to wait, so that a half-run procedure is just data."""

from scnc.compiler import ir, types
from scnc.compiler.instruction_sets import JUMPS
from scnc.compiler.lower.units import Procedure

_JUMPS = ("call_procedure", "settle", "question", "dice", "loop", "stop", "leave", "finish")


def split(procedure: Procedure, code: ir.Code) -> None:
    splitter = _Splitter(procedure)
    splitter.emit(code, None)
    splitter.add(("leave",))
    procedure.blocks = _threaded(splitter.blocks)


def _threaded(blocks: list[list[ir.Statement]]) -> list[ir.Code]:
    """The blocks that can be reached, renumbered. A jump to a mere jump goes straight to where that leads."""
    numbers, order = {0: 0}, [0]

    def number(point: int) -> int:
        passed = {point}
        while (start := next(line for line in blocks[point] if line[0] != "line"))[0] == "goto":
            if (point := start[1]) in passed:
                break
            passed.add(point)
        if point not in numbers:
            numbers[point] = len(order)
            order.append(point)
        return numbers[point]

    def renumbered(statement: ir.Statement) -> ir.Statement:
        if statement[0] == "when":
            return (*statement[:2], *(tuple(map(renumbered, code)) for code in statement[2:]))
        points = JUMPS.get(statement[0], 0)
        return (statement[0], *map(number, statement[1 : 1 + points]), *statement[1 + points :])

    return [tuple(map(renumbered, blocks[point])) for point in order]  # `order` grows as jumps are met.


def _jumps(code: ir.Code) -> bool:
    nested = {"when": slice(2, 4), "for": slice(3, 4)}
    return any(line[0] in _JUMPS or (line[0] in nested and any(map(_jumps, line[nested[line[0]]]))) for line in code)


class _Splitter:
    def __init__(self, procedure: Procedure) -> None:
        self.procedure = procedure
        self.blocks: list[list[ir.Statement]] = [[]]
        self.current = 0
        self.line: ir.Statement = ("line", procedure.span)

    def add(self, *statements: ir.Statement) -> None:
        self.blocks[self.current] += statements

    def new(self) -> int:
        self.blocks.append([self.line])
        return len(self.blocks) - 1

    def go_on_in(self, point: int) -> None:
        self.add(("goto", point))
        self.current = point

    def slot(self, kind: types.Type) -> int:
        self.procedure.locals.append(kind)
        return len(self.procedure.locals) - 1

    def emit(self, code: ir.Code, after_loop: int | None) -> None:
        for statement in code:
            name, *operands = statement
            if name == "line":
                self.line = statement
            if not _jumps((statement,)) or name in ("leave", "finish"):
                self.add(statement)
            elif name == "stop":
                self.add(("goto", after_loop))
            elif name == "settle":
                self.go_on_in(self.new())
                self.add(("settle", self.current))
            elif name in ("call_procedure", "dice"):
                resume = self.new()
                self.add(("run" if name == "call_procedure" else "roll", resume, *operands))
                self.current = resume
            elif name == "when":
                self.branch(operands[0], operands[1], operands[2], after_loop)
            elif name == "question":
                taken, declined, joined = self.new(), self.new(), self.new()
                self.add(("ask", taken, declined, *operands[:3]))
                self.arms(((taken, operands[3]), (declined, operands[4])), joined, after_loop)
            else:
                self.loop(statement)

    def branch(self, condition: ir.Expr, then: ir.Code, otherwise: ir.Code, after_loop: int | None) -> None:
        yes = self.new()
        self.add(("when", condition, (("goto", yes),), ()))
        self.emit(otherwise, after_loop)
        joined = self.new()
        self.add(("goto", joined))
        self.arms(((yes, then),), joined, after_loop)

    def arms(self, arms: tuple[tuple[int, ir.Code], ...], joined: int, after_loop: int | None) -> None:
        for point, code in arms:
            self.current = point
            self.emit(code, after_loop)
            self.add(("goto", joined))
        self.current = joined

    def loop(self, statement: ir.Statement) -> None:
        body = statement[-1]
        if statement[0] == "for":
            _, slot, source, _ = statement
            items, done = self.slot(types.list_of(self.procedure.locals[slot])), self.slot(types.NUMBER)
            self.add(("let", items, source), ("let", done, 0))
            advance = (
                ("let", done, ("add", ir.local(done), 1)),
                ("let", slot, ("item", ir.local(items), ir.local(done))),
            )
        head, after = self.new(), self.new()
        self.go_on_in(head)
        if statement[0] == "for":
            self.add(("when", ("ge", ir.local(done), ("len", ir.local(items))), (("goto", after),), ()), *advance)
        self.emit(body, after)
        self.add(("goto", head))
        self.current = after
