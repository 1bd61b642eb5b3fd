"""What every node of the IR has: named fields, and a row of facts from the table of instructions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, Self, TypeVar, dataclass_transform

import attrs

from scnc.runtime.stored.instructions import INSTRUCTIONS, Instruction


class Node:
    """Nodes never change, and two with equal fields are equal."""

    instruction: ClassVar[Instruction]
    __match_args__: ClassVar[tuple[str, ...]] = ()

    def operands(self) -> list[object]:
        """The fields, in the order in which a Program writes them."""
        return [getattr(self, name) for name in self.__match_args__]

    def children(self) -> list[Node]:
        """The expressions and statements directly inside this node."""
        found: list[Node] = []
        for name in self.__match_args__:
            operand = getattr(self, name)
            if isinstance(operand, Node):
                found.append(operand)
            elif isinstance(operand, tuple):
                found += operand
        return found

    def with_children(self, change: Callable[[Node], Node]) -> Self:
        """This node with `change` applied to each child, in order. It is copied only if some child is replaced."""
        operands: list[object] = []
        is_changed = False
        for name in self.__match_args__:
            operand = old = getattr(self, name)
            if isinstance(old, Node):
                operand = change(old)
                is_changed = is_changed or operand is not old
            elif isinstance(old, tuple):
                operand = tuple(map(change, old))
                is_changed = is_changed or any(map(operator.is_not, operand, old))
            operands.append(operand)
        return type(self)(*operands) if is_changed else self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.operands()))})"


N = TypeVar("N", bound=Node)


@dataclass_transform(frozen_default=True)
def node(row: str | Instruction | None = None) -> Callable[[type[N]], type[N]]:
    """Make a class of nodes for a row of the table. Without a row, it only gives its fields to other classes."""

    def define(cls: type[N]) -> type[N]:
        inherits_its_fields = attrs.has(cls) and not cls.__annotations__
        if not inherits_its_fields:
            attrs.frozen(cls, slots=False, repr=False, cache_hash=True)
        if row is not None:
            cls.instruction = INSTRUCTIONS[row] if isinstance(row, str) else row
            if cls.__match_args__ != tuple(cls.instruction.operands):
                raise TypeError(f"the fields of {cls.__name__} must be the operands of {cls.instruction.name}")
        return cls

    return define


def walk(root: Node | Iterable[Node]) -> Iterator[Node]:
    """Every node of an expression, a statement or some code, each before those inside it."""
    pending = [root] if isinstance(root, Node) else [*root][::-1]
    while pending:
        current = pending.pop()
        yield current
        pending += reversed(current.children())
