"""How a sample draws afresh a local that its player does not know."""

import attrs

from scnc.compiler import ir
from scnc.compiler.model import Model
from scnc.compiler.types import FLAG, NUMBER, PLAYER, SPACE, UNKNOWN, Type
from scnc.compiler.units import ActionUnit, Procedure, calling

_ONE = ir.Number(1)
_SIDES_TO_SORT_BY = ir.Number(1_000_000)
_FACE = ir.First(ir.Answer())


@attrs.frozen
class Recipe:
    """`value` is worked out on the sample. It can read an Answer, rolled with the count and sides in `dice`."""

    value: ir.Expr
    dice: ir.ListOf | None = None


def one_of(candidates: ir.Expr) -> Recipe:
    return Recipe(ir.Item(candidates, _FACE), ir.list_of(_ONE, ir.Len(candidates)))


def one_round_of(items: ir.Expr) -> Recipe:
    return Recipe(_FACE, ir.list_of(_ONE, ir.Len(items)))


def reshuffled(items: ir.Expr, procedure: Procedure) -> Recipe:
    """The items are sorted first, so that their old order leaves no trace, and then sorted by a die each."""
    item, place = ir.Local(procedure.new_slot(UNKNOWN)), ir.Local(procedure.new_slot(NUMBER))
    in_order = ir.SortedBy(ir.Collect(item.slot, items, ir.YES, ir.list_of(item, item)))
    pile = ir.Local(procedure.new_slot(UNKNOWN))
    keyed = ir.list_of(ir.Item(ir.Answer(), place), ir.Item(pile, place))
    mixed = ir.SortedBy(ir.Collect(place.slot, ir.Numbers(_ONE, ir.Len(pile)), ir.YES, keyed))
    return Recipe(ir.With(pile.slot, in_order, mixed), ir.list_of(ir.Len(items), _SIDES_TO_SORT_BY))


def rest_reshuffled(items: ir.Expr, dealt: ir.Expr, procedure: Procedure) -> Recipe:
    """The first `dealt` items stay where they are."""
    rest = reshuffled(ir.Slice(items, dealt, ir.Len(items)), procedure)
    return Recipe(ir.Join(ir.Slice(items, ir.Number(0), dealt), rest.value), rest.dice)


def of_arguments(action: ActionUnit) -> list[Recipe]:
    """For each parameter, and then for the route of a move: something that the actor could have chosen."""
    recipes, routes = [], []
    for unit in action.parameters:
        parameter, domain = unit.parameter, calling(unit.domain)
        if unit.options is None:  # It is a set, for which one member will do.
            member = one_of(domain)
            recipes.append(Recipe(ir.list_of(member.value), member.dice))
            continue
        # The action has begun to change the game, so perhaps nothing is legal any more.
        legal, conceivable = calling(unit.options), ir.AllSpaces() if parameter.movement else domain
        recipes.append(one_of(ir.If(ir.Some(legal), legal, conceivable)))
        if parameter.movement:
            routes.append(Recipe(ir.Route(parameter.movement, domain, ir.Local(parameter.slot))))
    return recipes + routes


def of_type(kind: Type, model: Model) -> list[Recipe]:
    """Any value of a type that has few. The runtime has a blank for the rest."""
    if kind.name == "piece":
        return [one_of(ir.Roster(kind.family, ir.NONE, status)) for status in (ir.Status.IN_PLAY, ir.Status.RESERVE)]
    if kind.name == "Kind" and kind.family:
        return [one_of(ir.members(kind.family.kinds))]
    if kind == PLAYER:
        return [one_of(ir.members(model.players))]
    if kind.name in model.enums:
        return [one_of(ir.members(model.enums[kind.name].members))]
    if kind == SPACE:
        return [one_of(ir.AllSpaces())]
    if kind == FLAG:
        return [one_of(ir.list_of(ir.NO, ir.YES))]
    return [Recipe(_ONE)] if kind == NUMBER else []  # 1 will do for a die, a divisor and a place in a list.
