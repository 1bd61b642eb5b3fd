"""What happens in a game: actions, events, triggers, routines and endings."""

from __future__ import annotations

from typing import Literal

import attrs

from scnc.compiler.ir import At, Code, Expr, Local, Route
from scnc.compiler.model.components import Member, Variable
from scnc.compiler.model.rules import Clause, Movement
from scnc.compiler.model.symbols import Signature, Symbol
from scnc.compiler.types import Type
from scnc.dsl import syntax
from scnc.dsl.source import Span


@attrs.define(eq=False)
class Body:
    """Statements, and the types of the slots that they use."""

    code: Code
    locals: list[Type]
    span: Span


@attrs.define(eq=False, repr=False)
class Trigger(Symbol):
    event: Event
    clause: Clause
    once: bool
    instead: bool
    fired: Variable
    body: Body | None = None
    node: syntax.Trigger | syntax.Ending = attrs.field(kw_only=True)


@attrs.define(eq=False, repr=False)
class Event(Symbol):
    """Something that triggers wait for. `body` is the change itself, which `instead` can replace."""

    parameters: Signature = attrs.Factory(list)
    body: Body | None = None
    triggers: list[Trigger] = attrs.Factory(list)
    node: syntax.Event | None = attrs.field(default=None, kw_only=True)


@attrs.define(eq=False)
class Parameter:
    """For a destination, `domain` lists the movement's arguments."""

    name: str
    type: Type
    slot: int
    clause: Clause
    domain: Expr
    movement: Movement | None = None


@attrs.define(eq=False, repr=False)
class Action(Symbol):
    """An action, or a question. Only an action has a `done` event, whose body is its effect."""

    signature: Signature = attrs.Factory(list)  # The actor, then the parameters.
    parameters: list[Parameter] = attrs.Factory(list)
    actor: int = 0
    asked: Expr | None = None  # Whom a question is put to.
    captured: list[int] = attrs.Factory(list)  # A question's slots from the code around it.
    clauses: list[Clause] = attrs.Factory(list)
    done: Event | None = None
    node: syntax.Action | syntax.Ask | None = attrs.field(default=None, kw_only=True)

    @property
    def route(self) -> Expr | None:
        """What `route` means in its rules: the cheapest. The destination's own place tells this from a `path(...)`."""
        for parameter in self.parameters:
            if parameter.movement:
                return At(parameter.clause.span, Route(parameter.movement, parameter.domain, Local(parameter.slot)))
        return None


@attrs.define(eq=False)
class Message:
    """Text with numbered holes for its fields. A fault's `kind` is its FaultCode."""

    kind: str
    text: list[str | int]
    fields: Signature
    ruling: bool = False


@attrs.define(eq=False)
class Offer:
    span: Span
    prompt: Message
    actions: list[Action] = attrs.Factory(list)
    context: list[Type] = attrs.Factory(list)
    once: bool = True
    optional: bool = False
    always: bool = False  # Whether a player is asked even when all they can do is decline.
    sealed: bool = False
    secret: bool = False
    faces: tuple[str, ...] = ()  # Of a die that has its own, one for each side.
    in_turn: bool = False  # Whether the players take turns until all pass.
    one_order_for: str | None = None  # The parameter that names the piece, if each has one sealed order.


@attrs.define(eq=False, repr=False)
class Routine(Symbol):
    """`role` is "phase", "sequence" or "procedure". Only the first two start and end."""

    role: str
    parameters: Signature = attrs.Factory(list)
    body: Body | None = None
    starts: Event | None = None
    ends: Event | None = None
    member: Member | None = None
    running: Variable | None = None  # Kept only if some rule asks `during`.
    offers: list[Offer] = attrs.Factory(list)
    node: syntax.Routine = attrs.field(kw_only=True)

    @property
    def noun(self) -> str:
        return self.role


@attrs.define(eq=False, repr=False)
class Ending(Symbol):
    """`body` awards the points and adds the winners. `cases`, in a state form, lists what it holds for."""

    index: int
    parameters: Signature = attrs.Factory(list)
    result: Literal["victory", "draw", "defeat"] = "victory"
    most_points: bool = False
    subject: Expr | None = None  # The list of those who win or lose.
    scoring: Expr | None = None
    cases: Expr | None = None
    body: Body | None = None
    node: syntax.Ending = attrs.field(kw_only=True)
