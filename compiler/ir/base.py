"""What every node of the IR has: named fields, and a row of facts from the table of instructions."""

from __future__ import annotations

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
        for operand in self.operands():
            if isinstance(operand, Node):
                found.append(operand)
            elif isinstance(operand, tuple):
                found += operand
        return found

    def with_children(self, change: Callable[[Node], Node]) -> Self:
        """A copy with `change` applied to each child, in order."""
        operands = self.operands()
        for place, operand in enumerate(operands):
            if isinstance(operand, Node):
                operands[place] = change(operand)
            elif isinstance(operand, tuple):
                operands[place] = tuple(map(change, operand))
        return type(self)(*operands)


N = TypeVar("N", bound=Node)


@dataclass_transform(frozen_default=True)
def node(row: str | Instruction | None = None) -> Callable[[type[N]], type[N]]:
    """Make a class of nodes for a row of the table. Without a row, it only gives its fields to other classes."""

    def define(cls: type[N]) -> type[N]:
        inherits_its_fields = attrs.has(cls) and not cls.__annotations__
        if not inherits_its_fields:
            attrs.frozen(cls, slots=False, cache_hash=True)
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
        pending += current.children()[::-1]
