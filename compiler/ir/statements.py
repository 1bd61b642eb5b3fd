"""The statements of the IR."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeAlias

from scnc.compiler.ir import compound
from scnc.compiler.ir.base import Node, node
from scnc.compiler.ir.calculations import ListOf
from scnc.compiler.ir.shapes import Absent, Expr, PieceField, Text
from scnc.dsl.source import Span

if TYPE_CHECKING:
    from scnc.compiler.model import Attribute, Clause, Ending, Event, Member, Message, Offer, Routine, Variable
    from scnc.compiler.units import Procedure

# Locals and branches


@node("line")
class Line(Node):
    span: Span


@node("let")
class Let(Node):
    slot: int
    value: Expr


@node("when")
class When(Node):
    condition: Expr
    then: Code
    otherwise: Code


@node("for")
class For(Node):
    slot: int
    source: Expr
    body: Code


@node("leave")
class Leave(Node):
    pass


@node("fail")
class Fail(Node):
    message: Message
    values: ListOf


# Changes


@node("set")
class Set(Node):
    variable: Variable
    value: Expr


@node("set_entry")
class SetEntry(Node):
    variable: Variable
    key: Expr
    value: Expr


@node("set_field")
class SetField(Node):
    field: Attribute | PieceField
    piece: Expr
    value: Expr


@node("create")
class Create(Node):
    slot: int
    kind: Expr
    owner: Expr
    name: Text | Absent
    hidden: bool


@node("put")
class Put(Node):
    """With NOWHERE for a space, the piece goes inside `holder`, or if that is NONE to the reserve."""

    piece: Expr
    space: Expr
    holder: Expr


@node("change")
class Change(Node):
    """`what` is "terrain", "mark", "side" or "link"."""

    what: str
    present: bool
    feature: Member
    here: Expr
    there: Expr


@node("shuffle")
class Shuffle(Node):
    slot: int
    source: Expr


# What players are told. An `audience` of NONE is everyone.


@node("log")
class Log(Node):
    message: Message
    audience: Expr
    values: ListOf


@node("reveal")
class Reveal(Node):
    """`key` is an entry's key or a piece, or NONE for a plain variable."""

    secret: Variable | Attribute | PieceField
    key: Expr
    audience: Expr


@node("conceal")
class Conceal(Node):
    secret: Variable | Attribute | PieceField
    key: Expr


@node("expose")
class Expose(Node):
    """Stops undo."""


# What lowering spells out in the runtime's own instructions


@node(compound.LOOP)
class Loop(Node):
    body: Code


@node(compound.STOP)
class Stop(Node):
    """Leaves the innermost Loop or For."""


@node(compound.RUN_ROUTINE)
class RunRoutine(Node):
    routine: Routine
    arguments: ListOf


@node(compound.RAISE)
class Raise(Node):
    """`raw` skips the event's `instead` triggers."""

    event: Event
    arguments: ListOf
    raw: bool


@node(compound.TRAVEL)
class Travel(Node):
    """A move, step by step. If `together`, it is the whole body of a `For` over pieces, which go side by side."""

    piece: Expr
    route: Expr
    raw: bool
    together: bool


@node(compound.END)
class End(Node):
    ending: Ending
    arguments: ListOf


@node(compound.CONCLUDE)
class Conclude(Node):
    """Marks, for analyses, where an ending is reached."""

    ending: Ending


@node(compound.WORK_OFF)
class WorkOff(Node):
    """Runs the queued triggers, and then any ending that is due."""


@node(compound.QUESTION)
class Question(Node):
    offer: Offer
    seats: Expr
    context: ListOf
    taken: Code
    declined: Code


@node(compound.DICE)
class Dice(Node):
    """The faces are then the Answer. `fields` fill the offer's prompt."""

    offer: Offer
    count: Expr
    sides: Expr
    fields: ListOf
    audience: Expr


# What only lowering writes


@node()
class LoweredStatement(Node):
    """No checked code holds one of these."""


@node("return")
class Return(LoweredStatement):
    value: Expr


@node("note")
class Note(LoweredStatement):
    clause: Clause
    amount: Expr


@node("refuse")
class Refuse(LoweredStatement):
    clause: Clause


@node("remove")
class Remove(Node):
    piece: Expr
    recycle: Expr


@node("clear")
class Clear(LoweredStatement):
    """Gives entries their first value again: those whose last key is `last`, or with NONE all of them."""

    variable: Variable
    last: Expr


@node("enqueue")
class Enqueue(LoweredStatement):
    procedure: Procedure
    arguments: ListOf


@node("open_queue")
class OpenQueue(LoweredStatement):
    pass


@node("close_queue")
class CloseQueue(LoweredStatement):
    pass


@node("finish")
class Finish(LoweredStatement):
    ending: Ending
    winners: Expr


@node(compound.CALL_PROCEDURE)
class CallProcedure(LoweredStatement):
    """A Run whose resume point is not yet known."""

    procedure: Procedure
    arguments: ListOf


@node(compound.RUN_QUEUE)
class RunQueue(LoweredStatement):
    """A Settle whose resume point is not yet known."""


@node("goto")
class Goto(LoweredStatement):
    point: int


@node("run")
class Run(LoweredStatement):
    resume: int
    procedure: Procedure
    arguments: ListOf


@node("settle")
class Settle(LoweredStatement):
    resume: int


@node("ask")
class Ask(LoweredStatement):
    taken: int
    declined: int
    offer: Offer
    seats: Expr
    context: ListOf


@node("roll")
class Roll(LoweredStatement):
    resume: int
    offer: Offer
    context: ListOf


Statement: TypeAlias = (
    Line | Let | When | For | Leave | Fail | Set | SetEntry | SetField | Create | Put | Change | Shuffle | Log
    | Reveal | Conceal | Expose | Loop | Stop | RunRoutine | Raise | Travel | End | Conclude | WorkOff | Question
    | Dice | Return | Note | Refuse | Remove | Enqueue | OpenQueue | CloseQueue | Finish | CallProcedure | RunQueue
    | Goto | Run | Settle | Ask | Roll | Clear
)  # fmt: skip
Code: TypeAlias = tuple[Statement, ...]
