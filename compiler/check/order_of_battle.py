"""Makes the named units, and puts them where their rows say.

They are made with the printed map, so that a test's `given` finds them in reserve. They are deployed as a `setup`.
"""

import functools

from scnc.compiler import ir, types
from scnc.compiler.check.attributes import DERIVED_ATTRIBUTES
from scnc.compiler.check.blocks import Block, fail
from scnc.compiler.check.pieces import into_pile, landing
from scnc.compiler.check.scope import Scope, spaces_listed
from scnc.compiler.check.steps import step_lacked
from scnc.compiler.model import (
    Action,
    Attribute,
    Body,
    Clause,
    Deployment,
    Effect,
    Family,
    Label,
    Member,
    Message,
    Model,
    Offer,
    Parameter,
    Typed,
)
from scnc.compiler.types import NUMBER, PLAYER, SPACE, list_of
from scnc.dsl.diagnostics import Mistake
from scnc.runtime.errors import FaultCode

_ARRIVALS: dict[str, tuple[types.Type, ir.Expr]] = {"due": (NUMBER, ir.Number(0)), "entry": (list_of(SPACE), ir.EMPTY)}


def _arrival(name: str, scope: Scope, subject: Typed) -> Typed | None:
    if subject.type.name != "piece" or subject.type.family is None:
        return None
    kind, nothing = _ARRIVALS[name]
    column = subject.type.family.arrivals.get(name)
    return Typed(kind, ir.Column(column, ir.kind_of(subject.code)) if column else nothing)


DERIVED_ATTRIBUTES.update({name: functools.partial(_arrival, name) for name in _ARRIVALS})


def name_units(model: Model) -> None:
    """Before any rule can name one."""
    for family in model.families:
        for kind in family.kinds:
            if kind.is_named_unit and not family.secret:
                kind.piece = model.internal(f"{kind.name}#", types.piece_of(family), ir.NONE)
                kind.piece.role = "named piece"


def create_units(model: Model) -> None:
    for family in model.families:
        units = [unit for unit in model.box.order_of_battle.values() if unit.kind.type.family is family]
        for unit in units:
            with model.reporting():
                _record_arrival(model, family, unit)
        if units and not model.has_errors:
            model.placements.append(_making(model, family, units))


def _record_arrival(model: Model, family: Family, unit: Deployment) -> None:
    """A family's own `due` or `entry` takes what the row says, as does one of the language's."""
    if unit.is_reduced and unit.kind.details.get("steps", 1) == 1:
        raise step_lacked(unit.kind, unit.span)
    if unit.is_chosen and "side" not in unit.kind.details:
        raise Mistake("incomplete", "Nobody would choose where this unit starts", unit.span, "Give it a `side`.")
    for name, value in (("due", ir.Number(unit.due)), ("entry", spaces_listed(unit.spaces))):
        kind, nothing = _ARRIVALS[name]
        if value == nothing:
            continue
        if name not in family.arrivals:
            family.arrivals[name] = model.internal_attribute(name, family, kind, nothing, is_column=True)
        family.arrivals[name].values[unit.kind.index] = value
        for own in family.declared_attributes:
            if own.name == name and own.type == kind and own.is_column:
                own.values[unit.kind.index] = value
            elif own.name == name and own.type == kind:
                unit.settings.append((own, value))


def _side(model: Model, kind: Member) -> ir.Named:
    return ir.Named(model.enums["Player"].members[kind.details.get("side", model.nobody.index)])


def _making(model: Model, family: Family, units: list[Deployment]) -> Body:
    scope = Scope(model, family.module)
    piece = ir.Local(scope.slot(types.piece_of(family)))
    code: list[ir.Statement] = [ir.Line(units[0].span)]
    if family.secret:  # Made in the written order, their numbers would tell which is which.
        sides = {_side(model, unit.kind): None for unit in units}
        kind, mixed = ir.Local(scope.slot(types.kind_of(family))), scope.slot(list_of(types.kind_of(family)))
        for side in sides:
            kinds = ir.members(unit.kind for unit in units if _side(model, unit.kind) == side)
            making = ir.Create(piece.slot, kind, side, ir.NONE, hidden=True)
            code += (ir.Shuffle(mixed, kinds), ir.For(kind.slot, ir.Local(mixed), (making,)))
    for unit in units:
        code.append(ir.Line(unit.span))
        settings = _first_values(family, unit)
        if unit.kind.piece is not None:
            name = ir.Text(unit.kind.name)
            code.append(ir.Create(piece.slot, ir.Named(unit.kind), _side(model, unit.kind), name, hidden=False))
            code.append(ir.Set(unit.kind.piece, piece))
        elif settings:
            code.append(ir.Let(piece.slot, _piece(scope, unit).code))
        code += (ir.SetField(field, piece, value) for field, value in settings)
    return Body(tuple(code), scope.slots, units[0].span)


def _first_values(family: Family, unit: Deployment) -> list[tuple[Attribute | ir.PieceField, ir.Expr]]:
    values: list[tuple[Attribute | ir.PieceField, ir.Expr]] = [*unit.settings]
    if unit.is_reduced and family.steps_lost is not None:
        values.append((family.steps_lost, ir.Number(1)))
    if unit.is_revealed and family.secret:
        values.append((ir.PieceField.HIDDEN, ir.NO))
    return values


def _piece(scope: Scope, unit: Deployment) -> Typed:
    return scope.as_piece(Typed(unit.kind.type, ir.Named(unit.kind)))


def deploy_units(model: Model) -> None:
    """The units whose places are given, and then those that each player places."""
    units = [unit for unit in model.box.order_of_battle.values() if not unit.due and (unit.spaces or unit.bag)]
    if not units or model.has_errors:
        return
    block = Block(Scope(model, units[0].kind.module), directs=True)
    code: list[ir.Statement] = []
    for group in _placed_together(model, [unit for unit in units if not unit.is_chosen]):
        code += (ir.Line(group[0].span), *_placing(block, group))
    for bag in {unit.bag: None for unit in units}:
        if bag and bag.remaking:
            code.append(block.raising(bag.remaking))
    for player in model.players:
        for family in model.families:
            own = [unit for unit in units if unit.is_chosen and _side(model, unit.kind).member is player]
            if chosen := [unit for unit in own if unit.kind.type.family is family]:
                code += _choosing(block, player, family, chosen)
    model.setups.insert(0, Body(tuple(code), block.scope.slots, units[0].span))


def _placed_together(model: Model, units: list[Deployment]) -> list[list[Deployment]]:
    """Face-down units that start alike form a group, since to place them row by row would show which is which."""
    groups: dict[object, list[Deployment]] = {}
    for unit in units:
        alike = (unit.kind.type, _side(model, unit.kind), tuple(unit.spaces), unit.bag)
        groups.setdefault(alike if unit.kind.piece is None else unit, []).append(unit)
    return list(groups.values())


def _placing(block: Block, group: list[Deployment]) -> ir.Code:
    scope, first = block.scope, group[0]
    found = _piece(scope, first)
    piece, other = (ir.Local(scope.slot(found.type)) for _ in range(2))
    pieces: ir.Expr = ir.list_of(found.code)
    if len(group) > 1:  # In the order in which they were made, which was shuffled.
        is_listed = ir.Among(ir.kind_of(other), ir.members(unit.kind for unit in group))
        pieces = ir.Collect(other.slot, ir.Roster(found.type.family, ir.NONE, ir.Status.RESERVE), is_listed, other)
    if first.bag:
        return (ir.For(piece.slot, pieces, into_pile(scope.model, first.bag, piece)),)
    where = Typed(SPACE, ir.Space(first.spaces[0]))
    if len(first.spaces) > 1:
        where = Typed(list_of(SPACE), spaces_listed(first.spaces))
    return (ir.For(piece.slot, pieces, landing(block, piece, where)),)


def _choosing(block: Block, player: Member, family: Family, units: list[Deployment]) -> ir.Code:
    """`deploy UNIT SPACE`, until the player has placed them all."""
    scope, model, span = block.scope, block.scope.model, units[0].span
    actor, other, unit, space = (ir.Local(scope.slot(kind)) for kind in (PLAYER, *[types.piece_of(family)] * 2, SPACE))
    is_waiting = ir.Among(ir.kind_of(other), ir.members(one.kind for one in units))
    waiting = ir.Collect(other.slot, ir.Roster(family, actor, ir.Status.RESERVE), is_waiting, other)
    entry = ir.Column(family.arrivals["entry"], ir.kind_of(unit))

    def rule(words: str, condition: ir.Expr = ir.YES) -> Clause:
        return Clause("", span, scope.module, Effect.REQUIRE, [], condition, label=Label(words))

    question = Action(
        "deploy", span, scope.module, actor=actor.slot, asked=ir.Named(player), label=Label("Set up a unit")
    )
    question.parameters = [
        Parameter("unit", types.piece_of(family), unit.slot, rule("That unit is not waiting to be set up"), waiting),
        Parameter("space", SPACE, space.slot, rule("That unit does not start there"), entry),
    ]
    question.clauses = [rule("There must be room for it", ir.Not(ir.Call(model.built_in.may_stand, (unit, space))))]
    offer = Offer(span, Message("prompt", ["Set up your units"], []), [question])
    model.actions.append(question)
    model.offers.append(offer)
    answers = (ir.Let(one.slot, ir.Item(ir.Answer(), ir.Number(place))) for place, one in enumerate((unit, space), 1))
    taken = (*answers, *landing(block, unit, Typed(SPACE, space)))
    no_room = fail(FaultCode.NO_ROOM, "There is no room for all of {player}'s units", actor, player=PLAYER)
    asking = ir.Question(offer, ir.list_of(actor), ir.EMPTY, taken, (no_room,))
    each = (*ir.when(ir.Not(ir.Some(waiting)), (ir.Stop(),)), ir.WorkOff(), asking)
    return (ir.Line(span), ir.Let(actor.slot, ir.Named(player)), ir.Loop(each))
