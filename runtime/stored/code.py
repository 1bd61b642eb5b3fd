"""Code as a Program stores it, and the view of it in which operands have names."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias, cast

import attrs

from scnc.runtime.stored.instructions import INSTRUCTIONS, Instruction

# An instruction is `[name, operand, ...]`, and a body is a list of them. Anything else is a constant.
Stored: TypeAlias = int | str | None | list["Stored"]


@attrs.frozen
class Operation:
    """One use of an instruction. The code has been verified, so each operand is what the table says that it is."""

    instruction: Instruction
    operands: Mapping[str, Stored]

    def constant(self, name: str) -> int | str:
        """Text, or a number such as a slot or an index into a table."""
        return cast("int | str", self.operands[name])

    def index(self, name: str) -> int:
        return cast("int", self.operands[name])

    def value(self, name: str) -> "Expression":
        return _expression(self.operands[name])

    def values(self, name: str) -> "list[Expression]":
        return [_expression(stored) for stored in cast("list[Stored]", self.operands[name])]

    def code(self, name: str) -> "list[Operation]":
        return operations(cast("list[Stored]", self.operands[name]))


Expression: TypeAlias = Operation | int | str | None


def operations(body: list[Stored]) -> list[Operation]:
    return [_operation(statement) for statement in cast("list[list[Stored]]", body)]


def names_used(bodies: Iterable[list[Stored]]) -> set[str]:
    """The name of every instruction in these bodies, at any depth."""
    names = set()
    pending = list(bodies)
    while pending:
        parts = pending.pop()
        if parts and isinstance(parts[0], str):
            names.add(parts[0])
        for part in parts:
            if isinstance(part, list):
                pending.append(part)
    return names


def _expression(stored: Stored) -> Expression:
    return _operation(stored) if isinstance(stored, list) else stored


def _operation(stored: list[Stored]) -> Operation:
    name, *given = stored
    instruction = INSTRUCTIONS[cast("str", name)]
    if instruction.is_variadic:
        last = len(instruction.operands) - 1
        given = [*given[:last], given[last:]]
    return Operation(instruction, dict(zip(instruction.operands, given, strict=True)))
