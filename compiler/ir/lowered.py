"""The expressions that only lowering and the optimiser write."""

from __future__ import annotations

from typing import TYPE_CHECKING

from scnc.compiler.ir.base import node
from scnc.compiler.ir.calculations import ListOf
from scnc.compiler.ir.shapes import Expr, PieceField, Status

if TYPE_CHECKING:
    from scnc.compiler.model import Attribute, Family, Movement
    from scnc.compiler.units import ActionUnit, Function


@node()
class Lowered(Expr):
    """No checked code holds one of these."""


@node("call")
class CallFunction(Lowered):
    function: Function
    arguments: tuple[Expr, ...]


@node("can")
class CanMeet(Lowered):
    """`Can`, of an action that the compiler made to stand for meeting an obligation."""

    action: ActionUnit
    player: Expr
    pattern: ListOf


@node("plays")
class Plays(Lowered):
    """The first `length` arguments of each legal action, with one member, or none, in place of each set."""

    action: ActionUnit
    player: Expr
    length: Expr


@node()
class LookAhead(Lowered):
    """`options` lists a player's ways to meet duties. An action meets the duties in `met`, and uses up `spent`."""

    options: Function
    player: Expr
    met: Expr
    spent: Expr


@node("shortfall")
class Shortfall(LookAhead):
    """How many fewer duties can be met in all after that action."""


@node("contested")
class Contested(LookAhead):
    """The plays that meet the duties which that action meets, or takes means from."""


@node("unaware")
class Unaware(Lowered):
    function: Function
    arguments: tuple[Expr, ...]


@node("quiet")
class Quiet(Lowered):
    pass


@node("easy_end")
class EasyEnd(Lowered):
    movement: Movement
    mover: Expr


@node("kin")
class Kin(Lowered):
    kind: Expr
    family: Family | None
    controller: Expr
    status: Status


@node("occupied")
class Occupied(Lowered):
    space: Expr


@node("nearby")
class Nearby(Lowered):
    space: Expr


@node("row")
class Row(Lowered):
    piece: Expr


@node("row_field")
class RowField(Lowered):
    field: Attribute | PieceField
    row: Expr


@node("with")
class With(Lowered):
    slot: int
    value: Expr
    inner: Expr


@node("kept")
class Kept(Lowered):
    slot: int
    inner: Expr


@node("volatile")
class Volatile(Lowered):
    inner: Expr


@node()
class Cached(Lowered):
    key: Expr
    inner: Expr


@node("remembered")
class Remembered(Cached):
    pass


@node("settled")
class Settled(Cached):
    pass
