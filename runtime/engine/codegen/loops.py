"""What the shape of a loop's code tells about how to charge and run it."""

from collections.abc import Iterator, Sequence

from scnc.runtime.engine.budget import Subject, subject_of_type
from scnc.runtime.stored.code import Expression, Operation, Stored
from scnc.runtime.stored.instructions import Failure, Operand

_NOT_PIECES = ("list of space", "list of number", "list of Direction", "list of Terrain")


def is_heavy(loop: Operation) -> bool:
    """Whether a round may be charged for more than its own instructions."""
    return any(part.instruction.fails is not Failure.NEVER for part in _repeated(loop))


def subject(loop: Operation, types: Sequence[str]) -> Subject:
    """`types` are those of the locals, which a Program gives only for a procedure."""
    if any(part.instruction.name == "create" for part in _repeated(loop)):
        return Subject.NEW_PIECES
    if types:
        return subject_of_type(types[loop.index("slot")])
    source = loop.value("source")
    while isinstance(source, Operation) and "inner" in source.instruction.operands:
        source = source.value("inner")
    if isinstance(source, Operation) and source.instruction.result in _NOT_PIECES:
        return Subject.OTHER
    return Subject.PIECES


def list_stepped_through(let: Operation) -> int | None:
    """The slot of the list, if this is how a `for` that may wait takes its next item."""
    match let.operands["value"]:
        case ["item", ["local", int(items)], ["local", _]]:
            return items
    return None


def room_sought(otherwise: Operation) -> Operation | None:
    """If this is how `place` picks a space in an area, the loop over the spaces where the piece may stand.

    As it is written, it takes the first that is empty, or else sorts them all by how many pieces are there.
    """
    match otherwise.operands["preferred"], otherwise.operands["fallback"]:
        case (
            ["find", slot, area, ["and", _, allowed], _] as empty,
            ["first", ["sorted_by", ["collect", *by_crowding]]],
        ):
            space: Stored = ["local", slot]
            occupants: Stored = ["occupants", space]
            is_free: Stored = ["and", ["not", ["some", occupants]], allowed]
            seeks_empty = empty == ["find", slot, area, is_free, space]
            if seeks_empty and by_crowding == [slot, area, allowed, ["list", ["len", occupants], space]]:
                return _source(_source(otherwise.value("fallback")))
    return None


def _source(node: Expression) -> Operation:
    assert isinstance(node, Operation)
    source = node.value("source")
    assert isinstance(source, Operation)
    return source


def _repeated(loop: Operation) -> Iterator[Operation]:
    for name in loop.instruction.operands:
        if name != "source":
            yield from _within(loop, name)


def _within(node: Operation, operand: str) -> Iterator[Operation]:
    parts: list[Expression] = []
    match node.instruction.operands[operand]:
        case Operand.VALUE:
            parts.append(node.value(operand))
        case Operand.VALUES:
            parts += node.values(operand)
        case Operand.CODE:
            parts += node.code(operand)
    for part in parts:
        if isinstance(part, Operation):
            yield part
            for name in part.instruction.operands:
                yield from _within(part, name)
