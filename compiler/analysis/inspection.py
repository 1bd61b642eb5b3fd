"""Questions about what some checked code says, which need no forecast."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeAlias, TypeVar

from scnc.compiler import ir
from scnc.compiler.model import Attribute, Body, Effect, Member, Value, Variable
from scnc.dsl.source import Span
from scnc.runtime.stored.instructions import Part

Rule = TypeVar("Rule", bound=Hashable)
Nodes: TypeAlias = ir.Node | Iterable[ir.Node]
Store: TypeAlias = Variable | Attribute | ir.PieceField
# An instruction that touches just one of these parts names the variable or the field concerned.
_NAMED_PARTS = (Part.VARIABLE, Part.ENTRY, Part.FIELD)
REFUSALS = (Effect.FORBID, Effect.REQUIRE, Effect.LIMIT)
SIDES = (ir.PieceField.OWNER, ir.PieceField.CONTROLLER)


def begins_with(line: Span, *words: str) -> bool:
    return re.split(r"\W", line.text, maxsplit=1)[0] in words


def heading(span: Span) -> Span:
    """A line up to its block."""
    return Span(span.source, span.start, span.start + len(re.split("[{\n]", span.text[:200])[0].rstrip()))


def _store_named_by(node: ir.Node) -> Store:
    return next(operand for operand in node.operands() if isinstance(operand, Store))


def stores_read(nodes: Iterable[ir.Node]) -> set[Store]:
    """The variables and fields that these very nodes read. Those inside them do not count."""
    return {_store_named_by(node) for node in nodes if node.instruction.reads in _NAMED_PARTS}


def stores_written(nodes: Iterable[ir.Node]) -> set[Store]:
    return {_store_named_by(node) for node in nodes if node.instruction.writes in _NAMED_PARTS}


def values_called(nodes: Iterable[ir.Node]) -> list[Value]:
    return list(dict.fromkeys(node.function for node in nodes if isinstance(node, ir.Call)))


def is_guard(branch: ir.When) -> bool:
    """Whether this is a check that the language itself makes, which leads to nothing but a fault."""
    match branch:
        case ir.When(then=(ir.Fail(),), otherwise=()):
            return True
        case _:
            return False


def pieces_named(code: Nodes) -> list[Member | Variable]:
    """The kinds and the named pieces that some code speaks of."""
    named: list[Member | Variable] = []
    for node in ir.walk(code):
        if isinstance(node, ir.Named) and node.member.role == "kind":
            named.append(node.member)
        elif isinstance(node, ir.Var) and node.variable.role == "named piece":
            named.append(node.variable)
    return list(dict.fromkeys(named))


def through(
    code: Nodes, leads_to: Callable[[ir.Node], Iterable[Rule | None]], code_of: Callable[[Rule], Nodes]
) -> Iterator[ir.Node]:
    """The nodes of some code, and once each those of whatever rules they lead to."""
    seen: set[Rule] = set()
    pending = [code]
    for each in pending:
        for node in ir.walk(each):
            yield node
            for rule in leads_to(node):
                if rule is not None and rule not in seen:
                    seen.add(rule)
                    pending.append(code_of(rule))


def through_values(code: Nodes) -> Iterator[ir.Node]:
    """The nodes of some code, and of all the values that it draws on."""

    def called_by(node: ir.Node) -> list[Value]:
        return [node.function] if isinstance(node, ir.Call) else []

    def code_of(value: Value) -> Iterator[ir.Expr]:
        for clause in (value.base, *value.clauses):
            if clause is not None:
                yield clause.condition
                yield clause.amount

    return through(code, called_by, code_of)


def through_procedures(code: Nodes) -> Iterator[ir.Node]:
    """The nodes of some code, and of the procedures and events' own blocks that it runs."""

    def run_by(node: ir.Node) -> list[Body | None]:
        if isinstance(node, ir.Raise):
            return [node.event.body]
        if isinstance(node, ir.RunRoutine) and node.routine.role == "procedure":
            return [node.routine.body]
        return []

    return through(code, run_by, code_in)


def code_in(body: Body | None) -> ir.Code:
    return () if body is None else body.code
