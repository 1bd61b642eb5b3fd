"""What expressions are built on: their base class, the constants, and the shapes that several instructions share."""

from __future__ import annotations

import enum
from typing import TYPE_CHECKING, Self

from scnc.compiler.ir.base import Node, node
from scnc.runtime.stored import values
from scnc.runtime.stored.instructions import VARIES, Failure, Instruction, Operand, Part, Secret, Usage

if TYPE_CHECKING:
    from scnc.compiler.model import Member


class Expr(Node):
    """A node that gives a value."""


class PieceField(enum.IntEnum):
    """What every piece has, besides the attributes of its family."""

    KIND = values.KIND
    NAME = values.NAME
    OWNER = values.OWNER
    CONTROLLER = values.CONTROLLER
    SPACE = values.SPACE
    HOLDER = values.HOLDER
    STATUS = values.STATUS
    FACING = values.FACING
    HIDDEN = values.HIDDEN


class Status(enum.IntEnum):
    RESERVE = values.RESERVE
    IN_PLAY = values.IN_PLAY
    GONE = values.GONE


def _constant(*fields: str) -> Instruction:
    return Instruction(
        name="constant",
        usage=Usage.EXPRESSION,
        operands=dict.fromkeys(fields, Operand.VALUE),
        result=VARIES,
        reads=Part.NOTHING,
        writes=Part.NOTHING,
        reveals=Secret.NOTHING,
        fails=Failure.NEVER,
    )


_CONSTANT, _MEMBER, _NOTHING = _constant("value"), _constant("member"), _constant()

# Constants. A Program writes each as a bare JSON value, but here a space is not a number.


@node()
class Literal(Expr):
    value: int


@node(_CONSTANT)
class Number(Literal):
    pass


@node(_CONSTANT)
class Flag(Literal):
    value: bool


@node(_CONSTANT)
class Space(Literal):
    pass


@node(_CONSTANT)
class StatusLiteral(Literal):
    value: Status


@node(_CONSTANT)
class FamilyLiteral(Literal):
    """A family's index, to compare with `FamilyOf`."""


@node(_MEMBER)
class Named(Expr):
    """A player, terrain, kind, region, phase, direction or member of an enumeration."""

    member: Member


@node(_NOTHING)
class Absent(Expr):
    pass


@node(_NOTHING)
class Unknown(Expr):
    """Stands for what has a mistake in it, or what an analysis cannot know. No Program holds one."""


@node("text")
class Text(Expr):
    text: str


# Shapes that several instructions share


@node()
class Binary(Expr):
    left: Expr
    right: Expr


@node()
class Comparison(Binary):
    pass


@node()
class Variadic(Expr):
    terms: tuple[Expr, ...]


@node()
class OfNumber(Expr):
    number: Expr


@node()
class OfList(Expr):
    source: Expr


@node()
class ItemInList(Expr):
    item: Expr
    source: Expr


@node()
class OfSpace(Expr):
    space: Expr


@node()
class OfTwoSpaces(Expr):
    here: Expr
    there: Expr


@node()
class OfRegion(Expr):
    region: Expr


@node()
class OfKind(Expr):
    kind: Expr


@node()
class OfPiece(Expr):
    piece: Expr


@node()
class Search(Expr):
    """A loop that puts each item of `source` in `slot`, and passes over those that fail `condition`."""

    slot: int
    source: Expr
    condition: Expr

    def over(self, source: Expr, condition: Expr) -> Self:
        """The same loop over other items."""
        return type(self)(self.slot, source, condition)


@node()
class Gathering(Search):
    item: Expr

    def over(self, source: Expr, condition: Expr) -> Self:
        return type(self)(self.slot, source, condition, self.item)
