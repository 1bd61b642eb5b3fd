"""The small nodes that generated code is made of, and the count of the work that it will do."""

import ast
from collections.abc import Sequence

from scnc.runtime.engine.codegen import templates
from scnc.runtime.engine.codegen.templates import Statements, located

# Work is counted in instructions and charged ahead: a loop pays for all its rounds, and a function as it starts.
WORK_PER_STEP = 3


class Emitter:
    def __init__(self, unit: str, types: Sequence[str], tracing: bool) -> None:
        self.unit = unit  # The name of the function that is being made.
        self.types = types  # Of the locals, if it is a procedure.
        self.tracing = tracing
        self.line = 1
        self.work = 0
        self.makes_calls = False
        self._temporaries = self._loops = 0

    def move_to(self, position: int) -> None:
        self.line = position + 1

    def fill(self, template: str, /, **holes: ast.expr | Statements) -> Statements:
        return templates.fill(template, self.line, holes)

    def fill_expression(self, template: str, /, **holes: ast.expr) -> ast.expr:
        return templates.fill_expression(template, self.line, holes)

    def located(self, node: ast.expr) -> ast.expr:
        return located(node, self.line)

    def constant(self, value: int | str | None) -> ast.expr:
        return located(ast.Constant(value), self.line)

    def name(self, identifier: str) -> ast.expr:
        return located(ast.Name(identifier, ast.Load()), self.line)

    def slot(self, number: int) -> ast.expr:
        return self.name(f"v{number}")

    def tuple_of(self, items: list[ast.expr]) -> ast.expr:
        return located(ast.Tuple(items, ast.Load()), self.line)

    def assign(self, target: ast.expr, value: ast.expr) -> Statements:
        return self.fill("_target = _value", target=target, value=value)

    def branch(self, test: ast.expr, then: Statements, otherwise: Statements) -> ast.stmt:
        return located(ast.If(test, then, otherwise), self.line)

    def temporary(self) -> ast.expr:
        self._temporaries += 1
        return self.name(f"t{self._temporaries}")

    def loop_name(self) -> ast.expr:
        """What tells a loop from every other in the budget's accounts."""
        self._loops += 1
        return self.constant(f"{self.unit}.{self._loops}")

    def hold(self, value: ast.expr, out: Statements) -> ast.expr:
        """A temporary that holds this value. One that already does has no other reader, so it will serve."""
        if isinstance(value, ast.Name) and value.id.startswith("t"):
            return value
        temporary = self.temporary()
        out += self.assign(temporary, value)
        return temporary

    def charge(self, steps: ast.expr) -> Statements:
        return self.fill("s.fuel -= _steps\nif s.fuel < 0: s.spend(0)", steps=steps)
