"""Builds Python functions from a Program's instructions.

Every identifier is of our own making, and a designer's text enters only as a constant's value. A node's
line number is its index into the Program's positions plus one, so a traceback says where a rule failed.
"""

import ast
import re
from collections.abc import Callable, Sequence
from types import CodeType
from typing import Any

from scnc.runtime.engine.templates import fill, fill_expression, located
from scnc.runtime.limits import LARGEST_NUMBER
from scnc.runtime.stored.instructions import INSTRUCTIONS, Instruction, Operand, Secret

FILENAME = "<scenario rules>"
Code = list[ast.stmt]

# Work is counted in instructions and charged ahead: a loop pays for all its rounds, and a function as it starts.
# One that calls no other leaves its caller to notice an empty budget and, if it is light, to pay for it.
_WORK_PER_STEP = 3
_CALL_WORK = 15
_LIGHT_WORK = 80
# For each loop that makes a value: how the result starts, how an item joins it, and how it is finished.
_GATHERING = {
    "any": ("False", "_0 = True\nbreak", "_0"),
    "find": ("None", "_0 = _1\nbreak", "_0"),
    "sum": ("0", "_0 += _1", "bounded(_0)"),
    "collect": ("[]", "_0.append(_1)", "tuple(_0)"),
    "flatten": ("[]", "_0 += charged(s, _1)", "tuple(_0)"),
}
_COMPARISONS = {INSTRUCTIONS[name] for name in ("eq", "ne", "lt", "le", "gt", "ge")}
_IN_BOUNDS = f"_0 if abs(_0 := _1) <= {LARGEST_NUMBER} else bounded(_0)"


def generate(data: dict[str, Any], table: str, index: int, tracing: bool) -> CodeType:
    """The code of one of the Program's "functions" or "procedures". Function N is `fN` there, and column N is `cN`."""
    generator = _Generator(tracing)
    definition = (generator.function if table == "functions" else generator.procedure)(index, data[table][index])
    module = compile(ast.Module([definition], []), FILENAME, "exec")
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))


class _Generator:
    def __init__(self, tracing: bool) -> None:
        self.tracing = tracing
        self.makes_calls = False
        self.line = 1
        self.work = 0
        self.temporaries = 0
        self.procedure_index = 0
        self.slots: range = range(0)

    def function(self, index: int, entry: dict[str, Any]) -> ast.stmt:
        self.line = entry["position"] + 1
        body = self.code(entry["code"] if self.tracing else entry["fast"] or entry["code"])
        self.line = entry["position"] + 1
        steps = self.constant(self.work // _WORK_PER_STEP)
        if self.makes_calls:
            body = self.charge(steps) + body
        elif self.work > _LIGHT_WORK:
            body = self.fill("s.fuel -= _0", steps) + body
        return self.define(f"f{index}", ["s", *(f"v{slot}" for slot in entry["parameters"])], body)

    def procedure(self, index: int, entry: dict[str, Any]) -> ast.stmt:
        self.procedure_index, self.slots = index, range(len(entry["locals"]))
        blocks: list[Code] = []
        for block in entry["blocks"]:
            self.line, self.work = entry["position"] + 1, 0
            body = self.code(block)
            self.line = entry["position"] + 1
            blocks.append(self.charge(self.constant(5 + (self.work + len(self.slots)) // _WORK_PER_STEP)) + body)
        padding = self.constant((None,) * (len(self.slots) - entry["arity"]))
        start = self.fill("if not point: values += _0", padding)
        slots: list[ast.expr] = [self.at(ast.Name(f"v{slot}", ast.Store())) for slot in self.slots]
        unpack = self.at(ast.Assign([self.at(ast.Tuple(slots, ast.Store()))], self.name("values")))
        rounds = self.fill("while True: _body", body=self.dispatch(blocks, 0))
        return self.define(f"p{index}", ["s", "point", "values", "parent"], [*start, unpack, *rounds])

    def dispatch(self, blocks: list[Code], first: int) -> Code:
        """Find the block for `point` by halving. No block runs off its end."""
        half = len(blocks) // 2
        if not half:
            return blocks[0]
        earlier, later = self.dispatch(blocks[:half], first), self.dispatch(blocks[half:], first + half)
        return self.fill("if point < _0: _body", self.constant(first + half), body=earlier) + later

    def define(self, name: str, parameters: list[str], body: Code) -> ast.stmt:
        (definition,) = self.fill("def f(): _body", body=body)
        assert isinstance(definition, ast.FunctionDef)
        definition.name = name
        definition.args.args = [self.at(ast.arg(parameter)) for parameter in parameters]
        return definition

    # Small nodes

    def at(self, node: Any) -> Any:
        return located(node, self.line)

    def fill(self, template: str, *operands: Any, **named: Any) -> Code:
        return fill(template, self.line, *operands, **named)

    def constant(self, value: Any) -> Any:
        return self.at(ast.Constant(value))

    def name(self, identifier: str) -> Any:
        return self.at(ast.Name(identifier, ast.Load()))

    def tuple_of(self, items: list[ast.expr]) -> Any:
        return self.at(ast.Tuple(items, ast.Load()))

    def temporary(self) -> Any:
        self.temporaries += 1
        return self.name(f"t{self.temporaries}")

    def hold(self, value: ast.expr, out: Code) -> Any:
        """A temporary that holds this value. One that already does has no other reader, so it will serve."""
        if isinstance(value, ast.Name) and value.id.startswith("t"):
            return value
        temporary = self.temporary()
        out += self.fill("_0 = _1", temporary, value)
        return temporary

    def charge(self, steps: ast.expr) -> Code:
        return self.fill("s.fuel -= _0\nif s.fuel < 0: s.spend(0)", steps)

    # Instructions

    def operands(self, instruction: Instruction, template: str, given: list[Any], out: Code) -> dict[str, Any]:
        built = {}
        for (name, kind), operand in zip(instruction.operands.items(), given, strict=True):
            if kind is not Operand.VALUE:
                built[name] = self.name(f"v{operand}") if kind is Operand.SLOT else self.constant(operand)
                continue
            value = self.term(operand, out) if instruction in _COMPARISONS else self.value(operand, out)
            repeated = len(re.findall(rf"\b_{name}\b", template)) > 1 and not isinstance(value, ast.Name | ast.Constant)
            built[name] = self.hold(value, out) if repeated else value
        return built

    def value(self, node: Any, out: Code) -> Any:
        """An expression for `node`. What must run before it is added to `out`."""
        if not isinstance(node, list):
            return self.constant(node)
        self.work += 1
        name, *given = node
        if self.tracing and name in ("len", "some") and isinstance(given[0], list) and given[0][0] == "contents":
            held = fill_expression("s.contents.get(_0, ())", self.line, self.value(given[0][1], out))
            return fill_expression("len(_0)" if name == "len" else "_0 != ()", self.line, held)  # Anyone can count.
        if name in _GATHERING:
            return self.gather(out, name, *given)
        instruction = INSTRUCTIONS[name]
        if instruction.calls:
            self.work, self.makes_calls = self.work + _CALL_WORK, True
        template = (self.tracing and instruction.traced) or instruction.python
        if template is None:
            return getattr(self, f"value_{name}")(out, *given)
        return fill_expression(template, self.line, **self.operands(instruction, template, given, out))

    def code(self, statements: list[Any]) -> Code:
        out: Code = []
        for name, *given in statements:
            self.work += 1
            instruction = INSTRUCTIONS[name]
            template = instruction.python
            if template is None:
                getattr(self, f"do_{name}")(out, *given)
                continue
            operands = self.operands(instruction, template, given, out)
            if Secret.NEWS in instruction.reveals:
                out += self.fill("s.exposed = True")
            out += self.fill(template, **operands, frame=self.frame(given[0]) if "_frame" in template else None)
        return out or self.fill("pass")

    def frame(self, point: int) -> Any:
        saved = self.tuple_of([self.name(f"v{slot}") for slot in self.slots])
        return self.tuple_of([self.constant(self.procedure_index), self.constant(point), saved, self.name("parent")])

    def value_local(self, out: Code, slot: int) -> Any:
        return self.name(f"v{slot}")

    def value_column(self, out: Code, column: int, kind: Any) -> Any:
        return fill_expression("_0[_1]", self.line, self.name(f"c{column}"), self.value(kind, out))

    def value_at(self, out: Code, position: int, inner: Any) -> Any:
        outer, self.line = self.line, position + 1
        value = self.value(inner, out)
        self.line = outer
        return value

    def value_with(self, out: Code, slot: int, value: Any, inner: Any) -> Any:
        self.do_let(out, slot, value)
        # Held at once, since a modifier or a waiver later in the same expression may use the same slot.
        return self.hold(self.value(inner, out), out)

    def value_kept(self, out: Code, slot: int, inner: Any) -> Any:
        before: Code = []
        self.do_let(before, slot, inner)
        out += self.fill("if _0 is None: _body", self.name(f"v{slot}"), body=before)
        return self.name(f"v{slot}")

    def value_remembered(self, out: Code, parts: Any, inner: Any) -> Any:
        key, found = self.temporary(), self.value(parts, out)
        # A key reads fields that the rule reads only of a piece that has them. Without one, nothing matches.
        out += self.fill("try: _0 = _1\nexcept (IndexError, TypeError): _0 = object()", key, found)
        return self.recalled(out, key, inner, "s.board.memos.get(_0)", "_0 = s.board.remember(_1, _2)")

    def value_settled(self, out: Code, parts: Any, inner: Any) -> Any:
        key = self.hold(self.value(parts, out), out)
        return self.recalled(out, key, inner, "s.settled.get(_0)", "_0 = s.settled[_1] = _2")

    def recalled(self, out: Code, key: ast.expr, inner: Any, recall: str, keep: str) -> Any:
        result = self.hold(fill_expression(recall, self.line, key), out)
        value, before = self.branch(inner)
        out += self.fill("if _0 is None: _body", result, body=before + self.fill(keep, result, key, value))
        return result

    def value_volatile(self, out: Code, inner: Any) -> Any:
        out += self.fill("s.volatile = True")
        return self.value(inner, out)

    def value_list(self, out: Code, *items: Any) -> Any:
        self.work += len(items) // 8
        return self.tuple_of([self.value(item, out) for item in items])

    def value_add(self, out: Code, *terms: Any) -> Any:
        return fill_expression(_IN_BOUNDS, self.line, self.temporary(), self.term(["add", *terms], out))

    def term(self, node: Any, out: Code) -> Any:
        """A value that is only compared or added to, so that a sum need not be within bounds."""
        if not isinstance(node, list) or node[0] != "add":
            return self.value(node, out)
        terms = [self.term(term, out) for term in node[1:]]
        self.work += 1 + len(terms) // 8
        if len(terms) != 2:
            return fill_expression("sum(_0)", self.line, self.tuple_of(terms))
        return fill_expression("_0 + _1", self.line, *terms)

    def value_call(self, out: Code, function: int, *arguments: Any) -> Any:
        values = [self.value(argument, out) for argument in arguments]
        return self.at(ast.Call(self.name(f"f{function}"), [self.name("s"), *values], []))

    def branch(self, node: Any) -> tuple[Any, Code]:
        """A value that may not be needed, with the statements that only it needs."""
        before: Code = []
        return self.value(node, before), before

    def value_and(self, out: Code, *terms: Any) -> Any:
        return self.chain(out, terms, ast.And(), "if _0: _body")

    def value_or(self, out: Code, *terms: Any) -> Any:
        return self.chain(out, terms, ast.Or(), "if not _0: _body")

    def chain(self, out: Code, terms: Sequence[Any], operator: ast.boolop, proceed: str) -> Any:
        if len(terms) < 2:
            return self.value(terms[0] if terms else isinstance(operator, ast.And), out)
        # A term that needs no statements of its own joins the run of terms before it.
        runs = [([self.value(terms[0], out)], out)]
        for value, before in map(self.branch, terms[1:]):
            if before:
                runs.append(([], before))
            runs[-1][0].append(value)
        first, *rest = (self.at(ast.BoolOp(operator, run)) if len(run) > 1 else run[0] for run, _ in runs)
        result = self.hold(first, out) if rest else first
        for value, (_, before) in zip(rest, runs[1:], strict=True):
            out += self.fill(proceed, result, body=before + self.fill("_0 = _1", result, value))
        return result

    def value_if(self, out: Code, condition: Any, then: Any, otherwise: Any) -> Any:
        test = self.value(condition, out)
        (yes, before_yes), (no, before_no) = self.branch(then), self.branch(otherwise)
        if not before_yes and not before_no:
            return self.at(ast.IfExp(test, yes, no))
        result = self.hold(yes, before_yes)
        out.append(self.at(ast.If(test, before_yes, before_no + self.fill("_0 = _1", result, no))))
        return result

    def value_otherwise(self, out: Code, preferred: Any, fallback: Any) -> Any:
        result = self.hold(self.value(preferred, out), out)
        value, before = self.branch(fallback)
        out += self.fill("if _0 is None: _body", result, body=before + self.fill("_0 = _1", result, value))
        return result

    def loop(self, out: Code, slot: int, source: Any, build_body: Callable[[], Code]) -> None:
        items = self.hold(self.value(source, out), out)
        outside, self.work = self.work, 0
        body = build_body()
        each, self.work = self.constant(1 + self.work // _WORK_PER_STEP), outside
        charge = self.charge(fill_expression("len(_0) * _1", self.line, items, each))
        rounds = self.fill("for _0 in _1: _body", self.name(f"v{slot}"), items, body=body)
        out += self.fill("if _0: _body", items, body=charge + rounds)

    def gather(self, out: Code, name: str, slot: int, source: Any, condition: Any, item: Any = None) -> Any:
        start, step, finish = _GATHERING[name]
        result = self.hold(fill_expression(start, self.line), out)

        def body() -> Code:
            test, code = self.branch(condition)
            value, before = self.branch(item)
            return code + self.fill("if _0: _body", test, body=before + self.fill(step, result, value))

        self.loop(out, slot, source, body)
        return fill_expression(finish, self.line, result)

    def do_line(self, out: Code, position: int) -> None:
        self.line = position + 1

    def do_let(self, out: Code, slot: int, node: Any) -> None:
        value = self.value(node, out)
        out += self.fill("_0 = _1", self.name(f"v{slot}"), value)

    def do_when(self, out: Code, condition: Any, then: list[Any], otherwise: list[Any]) -> None:
        test = self.value(condition, out)
        out.append(self.at(ast.If(test, self.code(then), self.code(otherwise) if otherwise else [])))

    def do_for(self, out: Code, slot: int, source: Any, body: list[Any]) -> None:
        self.loop(out, slot, source, lambda: self.code(body))

    def do_note(self, out: Code, clause: int, amount: Any) -> None:
        if self.tracing:
            value = self.value(amount, out)
            out += self.fill("s.trace.note(_0, _1)", self.constant(clause), value)

    def do_refuse(self, out: Code, clause: int) -> None:
        # An explanation goes on, to find every line that says no.
        out += self.fill("s.trace.refuse(_0)" if self.tracing else "return False", self.constant(clause))
