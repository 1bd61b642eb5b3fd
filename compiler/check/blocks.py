"""The setting in which statements are checked, and the parts that several kinds of statement share."""

from __future__ import annotations

import functools
import re
from collections.abc import Sequence

import attrs

from scnc.compiler import ir
from scnc.compiler.check.scope import BROKEN, Facts, Scope
from scnc.compiler.model import Abandoned, Body, Event, Message, Routine, Signature, Variable
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.diagnostics import Mistake
from scnc.dsl.parser import parse_expression
from scnc.dsl.source import Span

_HOLE = re.compile(r"\{([^{}]+)\}")


@functools.singledispatch
def check_statement(node: syntax.Node, block: Block) -> ir.Code:
    help = "Nothing else may come before it, not even a `let`. To name something that it needs, declare a `value`."
    raise Mistake(
        "misplaced", "This belongs at the top of an action or a question, before its effects", node.span, help
    )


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
    audience: ir.Expr = None  # In a secret question, who sees its dice.
    settable: set[int] = attrs.Factory(set)

    def body(self, statements: Sequence[syntax.Node], span: Span) -> Body:
        return Body(self.code(statements), self.scope.slots, span)

    def nested(self, facts: Facts | None = None, loop: bool = False) -> Block:
        return attrs.evolve(self, scope=self.scope.nested(facts), in_loop=self.in_loop or loop)

    def code(self, statements: Sequence[syntax.Node]) -> ir.Code:
        code: list[ir.Statement] = []
        for statement in statements:
            try:
                code += (("line", statement.span), *check_statement(statement, self))
            except (Mistake, Abandoned) as problem:
                self.scope.model.diagnostics += [problem.diagnostic] if isinstance(problem, Mistake) else []
                if isinstance(statement, syntax.NamingStatement) and statement.name:
                    self.scope.names[statement.name.text] = BROKEN
        return tuple(code)

    def keep(self, kind: Type, value: ir.Expr, code: list[ir.Statement]) -> ir.Expr:
        """Work a value out once, now, since the statements to come may change what it depends on."""
        if not isinstance(value, tuple):
            return value
        slot = self.scope.slot(kind)
        code.append(("let", slot, value))
        return ir.local(slot)

    def raising(self, event: Event, *arguments: ir.Expr) -> ir.Statement:
        return ("raise", event, ir.items(arguments), event is self.replacing)

    def forget(self, changed: ir.Expr | None = None) -> None:
        """Drop what was proved about something that has just changed, or (None) about all but locals."""

        def is_stale(fact: ir.Expr) -> bool:
            if changed is None:
                return not ir.is_op(fact, "local")
            return any(part[:2] == changed[:2] for part in ir.walk(fact)) or (
                changed[0] != "local" and ir.is_op(fact, "call")
            )

        for fact in list(filter(is_stale, self.scope.facts)):
            del self.scope.facts[fact]


def message(kind: str, template: str, /, **fields: Type) -> Message:
    """One of the language's own messages. Its holes are named after its fields."""
    parts: list[str | int] = []
    for place, part in enumerate(_HOLE.split(template)):
        parts += [list(fields).index(part)] if place % 2 else [part] * bool(part)
    return Message(kind, parts, list(fields.items()))


def worded(scope: Scope, kind: str, label: syntax.Label | None, default: str = "") -> tuple[Message, list[ir.Expr]]:
    """A designer's words, in which `{unit}` or `{count(army)}` stands for a value, and those values."""
    if label is None:
        return Message(kind, [default] * bool(default), []), []
    parts: list[str | int] = []
    fields: Signature = []
    values = []
    whole = label.words.span
    holes = _HOLE.finditer(whole.text)
    for place, part in enumerate(_HOLE.split(label.words.text)):
        if not place % 2:
            parts += [part] * bool(part)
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


def log(entry: Message, audience: ir.Expr, *values: ir.Expr) -> ir.Statement:
    return ("log", entry, audience, ir.items(values))


def fail(template: str, *values: ir.Expr, **fields: Type) -> ir.Statement:
    return ("fail", message("fault", template, **fields), ir.items(values))
