"""The setting in which statements are checked, and the parts that several kinds of statement share."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.check.scope import BROKEN, Scope
from scnc.compiler.model import Abandoned, Body, Event, Facts, Message, Routine, Signature, Variable
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.parser import parse_expression
from scnc.dsl.source import Span
from scnc.runtime.errors import FaultCode

_HOLE = re.compile(r"\{([^{}]+)\}")


Place = ir.Local | ir.Var | ir.Entry | ir.Field


@functools.singledispatch
def check_statement(node: syntax.Node, block: Block) -> ir.Code:
    """Each class of statement registers its own checker."""
    raise NotImplementedError(f"syntax.{type(node).__name__} has no checker")


@attrs.define
class Block:
    """Where some statements stand.

    Only code that `directs` play (a phase, a sequence, `setup`, `play`) may let players take actions and
    work off the queue. `replacing` is the event that an `instead` trigger stands in for.
    """

    scope: Scope
    directs: bool = False
    routine: Routine | None = None
    event: Event | None = None
    replacing: Event | None = None
    named_pieces: dict[str, Variable] | None = None  # In a test's `given`, and in `place` at the top level.
    in_loop: bool = False
    audience: ir.Expr | None = None  # In a secret question, who sees its dice.
    settable: set[int] = attrs.Factory(set)

    def body(self, statements: Sequence[syntax.Node], span: Span) -> Body:
        return Body(self.code(statements), self.scope.slots, span)

    def nested(self, facts: Facts | None = None, loop: bool = False) -> Block:
        return attrs.evolve(self, scope=self.scope.nested(facts), in_loop=self.in_loop or loop)

    def code(self, statements: Sequence[syntax.Node]) -> ir.Code:
        code: list[ir.Statement] = []
        for statement in statements:
            try:
                code += (ir.Line(statement.span), *check_statement(statement, self))
            except (Mistake, Abandoned) as problem:
                if isinstance(problem, Mistake):
                    self.scope.model.diagnostics.append(problem.diagnostic)
                if isinstance(statement, syntax.NamingStatement) and statement.name:
                    self.scope.names[statement.name.text] = BROKEN
        return tuple(code)

    def keep(self, kind: Type, value: ir.Expr, code: list[ir.Statement]) -> ir.Expr:
        """Work a value out once, now, since the statements to come may change what it depends on."""
        if ir.is_constant(value):
            return value
        slot = self.scope.slot(kind)
        code.append(ir.Let(slot, value))
        return ir.Local(slot)

    def raising(self, event: Event, *arguments: ir.Expr) -> ir.Raise:
        return ir.Raise(event, ir.ListOf(arguments), raw=event is self.replacing)

    def forget(self, changed: Place | None = None) -> None:
        """Drop what was proved about something that has just changed, or (None) about all but locals."""
        for fact in [fact for fact in self.scope.facts if _is_stale(fact, changed)]:
            del self.scope.facts[fact]


def _is_stale(fact: ir.Expr, changed: Place | None) -> bool:
    if changed is None:
        return not isinstance(fact, ir.Local)
    if isinstance(changed, ir.Local):
        return changed.slot in ir.slots_read(fact)
    # A value may read anything.
    return isinstance(fact, ir.Call) or any(_reads(part, changed) for part in ir.walk(fact))


def _reads(part: ir.Node, changed: ir.Var | ir.Entry | ir.Field) -> bool:
    """Whether an instruction reads the same variable or field, under any key and of any piece."""
    stored = changed.field if isinstance(changed, ir.Field) else changed.variable
    if part.instruction.reads != changed.instruction.reads:
        return False
    return any(operand is stored for operand in part.operands())


def message(kind: str, template: str, /, **fields: Type) -> Message:
    """One of the language's own messages. Its holes are named after its fields."""
    parts: list[str | int] = []
    for place, part in enumerate(_HOLE.split(template)):
        is_hole = place % 2 == 1
        if is_hole:
            parts.append(list(fields).index(part))
        elif part:
            parts.append(part)
    return Message(kind, parts, list(fields.items()))


def worded(scope: Scope, kind: str, label: syntax.Label | None, default: str = "") -> tuple[Message, list[ir.Expr]]:
    """A designer's words, in which `{unit}` or `{count(army)}` stands for a value, and those values."""
    if label is None:
        return Message(kind, [default] if default else [], []), []
    parts: list[str | int] = []
    fields: Signature = []
    values = []
    whole = label.words.span
    holes = _HOLE.finditer(whole.text)
    for place, part in enumerate(_HOLE.split(label.words.text)):
        is_hole = place % 2 == 1
        if not is_hole:
            if part:
                parts.append(part)
            continue
        hole = next(holes, None)
        if hole is None or len(hole[1]) != len(part):
            raise Mistake("syntax", "A backslash cannot stand between { and }", whole)
        span = Span(whole.source, whole.start + hole.start(1), whole.start + hole.end(1))
        typed = scope.check(parse_expression(span, scope.model.limits.nesting))
        parts.append(len(fields))
        fields.append((part, typed.type))
        values.append(typed.code)
    return Message(kind, parts, fields, label.ruling is not None), values


def appended(variable: Variable, item: ir.Expr) -> ir.Set:
    return ir.Set(variable, ir.Join(ir.Var(variable), ir.list_of(item)))


def log(entry: Message, audience: ir.Expr, *values: ir.Expr) -> ir.Log:
    return ir.Log(entry, audience, ir.ListOf(values))


def fail(code: FaultCode, template: str, /, *values: ir.Expr, **fields: Type) -> ir.Fail:
    return ir.Fail(message(code.value, template, **fields), ir.ListOf(values))
