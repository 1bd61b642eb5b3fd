"""Short ways to write common nodes, and to take them apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, cast

from scnc.compiler.ir.base import N, Node, walk
from scnc.compiler.ir.calculations import And, Collect, Eq, ListOf, Ne, Not, Or, Weighed
from scnc.compiler.ir.expressions import Constant
from scnc.compiler.ir.lowered import With
from scnc.compiler.ir.queries import FamilyOf, Field, Local
from scnc.compiler.ir.shapes import (
    Absent,
    Expr,
    FamilyLiteral,
    Flag,
    Named,
    PieceField,
    Search,
    Space,
    Status,
    StatusLiteral,
)
from scnc.compiler.ir.statements import Code, Statement, When
from scnc.runtime.engine import geometry
from scnc.runtime.stored.instructions import Operand

if TYPE_CHECKING:
    from scnc.compiler.model import Family, Member
    from scnc.compiler.types import Type

YES, NO = Flag(True), Flag(False)
NONE = Absent()
NOWHERE = Space(geometry.NOWHERE)
EMPTY = ListOf(())


def is_constant(code: Expr) -> bool:
    """Whether a Program writes this as a bare value. Text and lists are instructions there."""
    return isinstance(code, Constant)


def list_of(*items: Expr) -> ListOf:
    return ListOf(items)


def members(listed: Iterable[Member]) -> ListOf:
    return ListOf(tuple(map(Named, listed)))


def local_values(slots: Iterable[int]) -> tuple[Local, ...]:
    return tuple(map(Local, slots))


def space_of(piece: Expr) -> Field:
    return Field(PieceField.SPACE, piece)


def kind_of(piece: Expr) -> Field:
    return Field(PieceField.KIND, piece)


def controller_of(piece: Expr) -> Field:
    return Field(PieceField.CONTROLLER, piece)


def holder_of(piece: Expr) -> Field:
    return Field(PieceField.HOLDER, piece)


def has_status(piece: Expr, status: Status) -> Eq:
    return Eq(Field(PieceField.STATUS, piece), StatusLiteral(status))


def is_of_family(kind: Expr, family: Family) -> Eq:
    return Eq(FamilyOf(kind), FamilyLiteral(family.index))


def holds_a_list(kind: Type) -> bool:
    return (kind.inner if kind.name == "maybe" else kind).is_list


def weighed(code: Expr, kind: Type) -> Expr:
    """The same value. If it is a list that the Program does not spell out, its whole size is charged in steps."""
    return Weighed(code) if holds_a_list(kind) and not isinstance(code, ListOf) else code


def negate(condition: Expr) -> Expr:
    match condition:
        case Flag(value=value):
            return Flag(not value)
        case Eq(left=left, right=right):
            return Ne(left, right)
        case Ne(left=left, right=right):
            return Eq(left, right)
        case Not(operand=operand):
            return operand
    return Not(condition)


def conjuncts(condition: Expr) -> tuple[Expr, ...]:
    """The terms of an `and`. Anything else is its own one term."""
    return condition.terms if isinstance(condition, And) else (condition,)


def disjuncts(condition: Expr) -> tuple[Expr, ...]:
    return condition.terms if isinstance(condition, Or) else (condition,)


def all_of(*conditions: Expr) -> Expr:
    terms = tuple(term for condition in conditions for term in conjuncts(condition) if term != YES)
    if len(terms) > 1:
        return And(terms)
    return terms[0] if terms else YES


def any_of(*conditions: Expr) -> Expr:
    terms = tuple(term for condition in conditions for term in disjuncts(condition) if term != NO)
    if len(terms) > 1:
        return Or(terms)
    return terms[0] if terms else NO


def when(condition: Expr, then: Iterable[Statement], otherwise: Iterable[Statement] = ()) -> Code:
    """A branch, or just the side that is taken if the condition is a constant."""
    if isinstance(condition, Flag):
        return tuple(then if condition.value else otherwise)
    return (When(condition, tuple(then), tuple(otherwise)),)


def is_selection(loop: Collect) -> bool:
    """Whether a loop only picks items out of its source, and leaves them as they are."""
    return loop.item == Local(loop.slot)


def subexpressions(code: Expr) -> list[Expr]:
    """The children of an expression, which are all expressions."""
    return cast("list[Expr]", list(code.children()))


def map_expressions(parent: N, change: Callable[[Expr], Expr]) -> N:
    """The node with `change` applied to each outermost expression inside it, those of nested statements included."""

    def visit(child: Node) -> Node:
        return change(child) if isinstance(child, Expr) else child.with_children(visit)

    return parent.with_children(visit)


def replaced(code: Expr, old: Expr, new: Expr) -> Expr:
    if code == old:
        return new
    return map_expressions(code, lambda part: replaced(part, old, new))


def slots_read(code: Node | Iterable[Node]) -> set[int]:
    return {part.slot for part in walk(code) if isinstance(part, Local)}


def expression_operands(parent: Node) -> dict[str, Expr]:
    """The operands that are single expressions, by the names that the node's row gives them."""
    named = zip(parent.instruction.operands, parent.operands(), strict=True)
    return {name: operand for name, operand in named if isinstance(operand, Expr)}


def free_slots(*code: Expr) -> set[int]:
    """The slots that some expressions read and do not fill themselves."""
    read, filled = set(), set()
    for part in walk(code):
        if isinstance(part, Local):
            read.add(part.slot)
        elif isinstance(part, Search | With):
            filled.add(part.slot)
    return read - filled


def statements(code: Code) -> Iterator[Statement]:
    """Every statement of some code, each before those inside it."""
    for statement in code:
        yield statement
        for operand in statement.operands():
            if isinstance(operand, tuple):
                yield from statements(operand)


def renumbered(root: N, slots: Mapping[int, int]) -> N:
    """A copy in which each slot has its new number."""
    operands = root.with_children(lambda child: renumbered(child, slots)).operands()
    for place, kind in enumerate(root.instruction.operands.values()):
        if kind is Operand.SLOT:
            operands[place] = slots[cast("int", operands[place])]
    return type(root)(*operands)
