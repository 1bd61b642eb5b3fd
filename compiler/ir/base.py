"""What every node of the IR has: named fields, and a row of facts from the table of instructions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, Self, TypeVar, dataclass_transform

from scnc.runtime.stored.instructions import INSTRUCTIONS, Instruction


class Node:
    """Nodes never change, and two with equal fields are equal.

    All classes share these methods. To have attrs write some for each would slow the start of every command.
    """

    instruction: ClassVar[Instruction]
    __match_args__: ClassVar[tuple[str, ...]] = ()
    _operands: tuple[object, ...]
    _hash: int | None = None
    _children: tuple[Node, ...] | None = None

    def __init__(self, *operands: object, **named: object) -> None:
        names = self.__match_args__
        if named:
            operands += tuple(named[name] for name in names[len(operands) :])
        if len(operands) != len(names):
            raise TypeError(f"{type(self).__name__} takes {names}")
        fields = self.__dict__
        fields["_operands"] = operands
        for place, name in enumerate(names):
            fields[name] = operands[place]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a node never changes")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._operands == other._operands

    def __hash__(self) -> int:
        if (known := self._hash) is None:
            known = self.__dict__["_hash"] = hash((type(self).__name__, self._operands))
        return known

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), self._operands

    def operands(self) -> list[object]:
        """The fields, in the order in which a Program writes them."""
        return list(self._operands)

    def children(self) -> tuple[Node, ...]:
        """The expressions and statements directly inside this node."""
        if (known := self._children) is None:
            found: list[Node] = []
            for operand in self._operands:
                if isinstance(operand, Node):
                    found.append(operand)
                elif isinstance(operand, tuple):
                    found += operand
            known = self.__dict__["_children"] = tuple(found)
        return known

    def with_children(self, change: Callable[[Node], Node]) -> Self:
        """This node with `change` applied to each child, in order. It is copied only if some child is replaced."""
        operands: list[object] = []
        is_changed = False
        for old in self._operands:
            operand = old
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
        own = tuple(cls.__annotations__)
        inherited = tuple(name for name in cls.__match_args__ if name not in own)
        cls.__match_args__ = inherited + own  # type: ignore[misc]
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
