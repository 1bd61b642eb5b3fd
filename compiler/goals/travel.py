"""Tests of where a piece stands: the spaces that they ask for, and how far the piece is from those."""

from scnc.compiler import ir
from scnc.compiler.model import Family, Model, Movement

FURTHEST = 300


def piece_placed(node: ir.Node) -> ir.Expr | None:
    """The piece, if this is a read of where one stands."""
    if isinstance(node, ir.Field) and node.field == ir.PieceField.SPACE:
        return node.piece
    return None


def first_piece_placed(test: ir.Expr) -> ir.Expr | None:
    """The first piece whose space a test reads, passing over those of the test's own loops."""
    outer = ir.free_slots(test)
    for part in ir.walk(test):
        piece = piece_placed(part)
        if piece is not None and ir.free_slots(piece) <= outer:
            return piece
    return None


def plain_destination(test: ir.Expr, piece: ir.Expr) -> tuple[ir.Expr, ir.Expr] | None:
    """Who must go, and to which spaces, if the test says so outright. Of two that must meet, `piece` goes."""
    here = ir.space_of(piece)
    match test:
        case ir.Eq(left=left, right=right) if here in (left, right):
            return piece, ir.list_of(right if left == here else left)
        case ir.In(item=there, source=ir.Neighbours(space=space)) if mover := piece_placed(space):
            return mover, ir.list_of(there)
        case ir.In(item=space, source=spaces) | ir.Among(item=space, source=spaces) if mover := piece_placed(space):
            return mover, spaces
        case ir.InRegion(space=there, region=ir.Region(space=space)) if mover := piece_placed(space):
            return mover, ir.RegionSpaces(ir.Region(there))
        case ir.InRegion(space=space, region=region) if mover := piece_placed(space):
            return mover, ir.RegionSpaces(region)
    return None


class Travel:
    """Each family travels by the first movement that an action moves it with."""

    def __init__(self, model: Model) -> None:
        self._movements: dict[Family | None, Movement] = {}
        for action in model.actions:
            for parameter in action.parameters:
                if parameter.movement is None:
                    continue
                match parameter.movement.parameters:
                    case [(_, mover)] if mover.name == "piece":
                        self._movements.setdefault(mover.family, parameter.movement)

    def cost(self, piece: ir.Expr, spaces: ir.Expr, spare_slot: int) -> ir.Expr:
        """At most FURTHEST, which is also the cost if there is no way. With no movement, it counts steps."""
        here, furthest = ir.space_of(piece), ir.Number(FURTHEST)

        def journey(movement: Movement) -> ir.Expr:
            return ir.Journey(movement, ir.list_of(piece), here, spaces)

        if None in self._movements:
            cost = journey(self._movements[None])
        else:
            steps = ir.Collect(spare_slot, spaces, ir.YES, ir.Steps(here, ir.Local(spare_slot)))
            cost = ir.Min(ir.Join(ir.list_of(furthest), steps))
        for family, movement in self._movements.items():
            if family is not None:
                cost = ir.If(ir.is_of_family(ir.kind_of(piece), family), journey(movement), cost)
        return ir.Min(ir.list_of(cost, furthest))
