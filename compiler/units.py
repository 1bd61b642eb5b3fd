"""The pieces of a Program before they are numbered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Action, Clause, Movement, Offer, Parameter, Value
from scnc.compiler.types import Type
from scnc.dsl.source import Span

# Lowering takes its own slots from above any that checked code uses, each stage from a range of its own.
FIRST_INLINED, FIRST_LASTING, FIRST_ROW, FIRST_KEPT = 50_000, 70_000, 80_000, 90_000
RESULT, AMOUNT, ALREADY_SET, NUMERATOR, DENOMINATOR, ROUTE = range(99_000, 99_006)


@attrs.define(eq=False, repr=False)
class Function:
    """`name` is for messages. It is empty when the compiler made the function up.

    `code` notes each line that it applies. `meaning`, where there is one, is the same as a single expression,
    and `fast` is what the optimiser makes of either.
    """

    name: str
    span: Span
    parameters: tuple[int, ...]
    code: ir.Code = ()
    meaning: ir.Expr | None = None
    fast: ir.Code | None = None
    types: tuple[Type, ...] | None = None  # Of its parameters. Without them, its results are not remembered.
    memo: int | None = None  # Tells its remembered results from other functions'.


@attrs.frozen
class Redraw:
    """A recipe for a secret local. `value` can read an Answer, rolled with the count and sides that `dice` gives."""

    dice: Function | None
    value: Function


@attrs.frozen
class SecretLocal:
    slot: int
    label: int
    redraws: list[Redraw]


@attrs.frozen
class Resume:
    point: int
    live: tuple[int, ...]
    handed_on: Function | None


@attrs.define(eq=False, repr=False)
class Procedure:
    """`code` is the whole body, and `blocks` the same cut wherever it may have to wait."""

    name: str
    span: Span
    arity: int
    locals: list[Type]
    code: ir.Code = ()
    blocks: list[ir.Code] = attrs.Factory(list)
    has_secrets: bool = False
    secret_locals: list[SecretLocal] = attrs.Factory(list)
    resumes: list[Resume] = attrs.Factory(list)

    def new_slot(self, kind: Type) -> int:
        self.locals.append(kind)
        return len(self.locals) - 1


@attrs.define(eq=False, repr=False)
class ParameterUnit:
    """`check` and `limit` hold the rules that can be tried once this parameter is known.

    The rest join them with the domain: does it `accept` a value, what are its `options`, and does a `search` find a
    way to finish the action from here?
    """

    parameter: Parameter
    domain: Function
    check: Function | None
    limit: Function | None
    accepts: Function
    options: Function | None = None
    search: Function | None = None
    prospect: Function | None = None  # Of a set. It says no only if neither this set nor any larger one can be used.


@attrs.define(eq=False, repr=False)
class ActionUnit:
    """An action's legality. One that stands for meeting an obligation has no effect, advice or previews."""

    action: Action
    gate: Function | None
    parameters: list[ParameterUnit]
    effect: Procedure | None = None
    advice: Function | None = None
    previews: list[tuple[str, Function]] = attrs.Factory(list)
    by_route: ActionUnit | None = None  # The same legality for a route that the player names, if rules read it.

    @property
    def name(self) -> str:
        return self.action.name

    @property
    def span(self) -> Span:
        return self.action.span


@attrs.define(eq=False, repr=False)
class MovementUnit:
    """`parts` are the lines as written, which serve refusals. Searches use the rest, which put them together."""

    movement: Movement
    parts: dict[str, Function]
    terms: Function
    empty_terms: Function
    step: Function
    clause: Clause
    has_free_steps: bool = True
    profile: Function | None = None

    @property
    def name(self) -> str:
        return self.movement.name

    @property
    def span(self) -> Span:
        return self.movement.span


@attrs.define(eq=False, repr=False)
class OfferUnit:
    offer: Offer
    may_decline: Function | None
    skips_by_secrets: bool = False
    may_order: list[Function | None] = attrs.Factory(list)  # For each action, where each piece has one order.
    name = ""

    @property
    def span(self) -> Span:
        return self.offer.span


Unit = Function | Procedure | ActionUnit | MovementUnit | OfferUnit


@attrs.frozen
class Units:
    """What stands in the Program for each rule of the model."""

    values: dict[Value, Function]
    movements: dict[Movement, MovementUnit]
    actions: dict[Action, ActionUnit]
    offers: dict[Offer, OfferUnit]

    def __iter__(self) -> Iterator[Unit]:
        for table in (self.values, self.movements, self.actions, self.offers):
            yield from table.values()

    def called_by(self, node: ir.Node) -> Unit | None:
        """The unit that runs as part of an instruction, by the operand that its row names."""
        operand = node.instruction.calls
        if operand is None:
            return None
        callee: Value | Movement | Action | Offer | Unit = getattr(node, operand)
        match callee:
            case Value():
                return self.values[callee]
            case Movement():
                return self.movements[callee]
            case Action():
                return self.actions[callee]
            case Offer():
                return self.offers[callee]
        return callee


def function_of(span: Span, parameters: Iterable[int], result: ir.Expr) -> Function:
    return Function("", span, tuple(parameters), (ir.Return(result),))


def calling(function: Function | None) -> ir.Expr:
    """A call that hands on the same slots. A check that does not exist is passed."""
    if function is None:
        return ir.YES
    return ir.CallFunction(function, ir.local_values(function.parameters))
